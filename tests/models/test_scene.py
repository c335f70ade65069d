import itertools
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.special import gammaln, logsumexp

import numerosity
from numerosity import data
from numerosity.models.observers.scene_solver import Scene


def brute_force(cells, n, bits, alpha, loss, exponent):
    """Solve over every scene, with no classes, and read out by choosing among cells."""
    scenes = np.array(list(itertools.product([0, 1], repeat=cells)))[1:]
    counts = scenes.sum(axis=1)
    prior = counts.astype(float) ** -exponent / np.bincount(counts)[counts]
    prior /= prior.sum()
    misses, falses = n - scenes[:, :n].sum(axis=1), scenes[:, n:].sum(axis=1)
    scale = (n, max(cells - n, 1)) if loss == "proportion" else (1, 1)
    cost = alpha * misses / scale[0] + (1 - alpha) * falses / scale[1]

    def q(theta):
        weights = prior * np.exp(-theta * cost)
        return weights / weights.sum()

    def divergence(theta):
        p = q(theta)
        return np.sum(p[p > 0] * np.log2(p[p > 0] / prior[p > 0]))

    p = q(1e5 if bits >= divergence(1e5) else brentq(lambda theta: divergence(theta) - bits, 0, 1e5, xtol=1e-13))
    filled = p @ scenes
    appear = (1 - filled[n]) / ((1 - filled[: n + 1]).sum()) if n < cells else np.nan
    disappear = filled[0] / (filled[0] + filled[n:].sum())
    return np.bincount(counts, p)[1:], 1 - filled[0], filled[n] if n < cells else 0, appear, disappear


@pytest.mark.parametrize("cells", [9, 12])
@pytest.mark.parametrize(
    ("loss", "exponent"), [("proportion", 2), ("absolute", 2), ("proportion", 0), ("absolute", -0.7)]
)
def test_equals_brute_force_over_every_scene(cells, loss, exponent):
    for n, bits, alpha in itertools.product([1, 2, 5, cells - 1, cells], [0.3, 3, 7, 30], [0.1, 0.6]):
        found = Scene(cells, loss, exponent).solve(n, alpha, bits)
        for ours, expected in zip(found, brute_force(cells, n, bits, alpha, loss, exponent), strict=True):
            np.testing.assert_allclose(ours[0, 0], expected, atol=1e-9)


def divergence_bits(scene, n, alpha, theta):
    def log_ways(total, chosen):
        return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)

    cells = scene.cells
    m, f = (x.ravel()[np.arange(x.size) != n * (cells - n + 1)] for x in np.mgrid[: n + 1, : cells - n + 1])
    count = n - m + f
    log_prior = -scene.prior_exponent * np.log(count) - logsumexp(
        -scene.prior_exponent * np.log(np.arange(1, cells + 1))
    )
    log_prior += log_ways(n, m) + log_ways(cells - n, f) - log_ways(cells, count)
    scale = (n, max(cells - n, 1)) if scene.loss == "proportion" else (1, 1)
    log_q = log_prior - theta * (alpha * m / scale[0] + (1 - alpha) * f / scale[1])
    log_q -= logsumexp(log_q)
    return np.exp(log_q) @ (log_q - log_prior) / math.log(2)


@pytest.mark.parametrize("scene", [Scene(), Scene(49, "absolute", 0), Scene(400)], ids=str)
def test_meets_the_bound_at_the_extremes(scene):
    for n, alpha in itertools.product([1, 4, 15, scene.cells // 2, scene.cells - 1, scene.cells], [0.01, 0.35, 0.99]):
        top = scene.saturation_bits(n)
        for bits in (1e-12, 1e-6, 0.01, top / 2, top - 1e-3, top - 1e-8):
            assert divergence_bits(scene, n, alpha, scene.sharpness(n, alpha, bits)) == pytest.approx(bits, abs=1e-9)


@given(
    st.integers(2, 80),
    st.floats(0, 1),
    st.floats(0.001, 0.999),
    st.floats(-3, 6),
    st.sampled_from(["proportion", "absolute"]),
)
def test_more_bits_never_raise_the_loss(cells, share, alpha, exponent, loss):
    n, scene = 1 + int(share * (cells - 1)), Scene(cells, loss, exponent)
    found = scene.solve(n, alpha, np.linspace(-1, scene.saturation_bits(n) + 1, 40))
    scale = (1, 1) if loss == "proportion" else (n, cells - n)
    cost = alpha * scale[0] * found.miss_rate[0] + (1 - alpha) * scale[1] * found.false_alarm_rate[0]
    assert np.all(np.diff(cost) <= 1e-9)
    np.testing.assert_allclose(found.estimates.sum(axis=2), 1)
    assert found.estimates[0, -1, n - 1] == 1


def test_saturation_is_as_published():
    assert [round(Scene().saturation_bits(n), 3) for n in (1, 2, 3, 4, 15)] == [6.315, 12.9, 18.039, 22.393, 49.033]


def test_matches_an_independent_solution(tests_folder):
    for row in pd.read_csv(tests_folder / "reference/channel_values.csv").to_dict("records"):
        options = {name: row.pop(name) for name in ("bits", "alpha", "prior_exponent", "loss")}
        found = numerosity.predict(numerosities=row["numerosity"], **options).iloc[0]
        assert found.to_dict() == pytest.approx(row, abs=1e-8)


def test_matches_the_papers_figure_2():
    for row in pd.read_csv(data.FIGURE_2).itertuples():
        assert numerosity.predict(row.bits, row.alpha, row.numerosity)[row.measure][0] == pytest.approx(
            row.rate, abs=0.003
        )


def test_follows_human_accuracy_at_the_published_parameters():
    human = pd.read_csv(data.HUMAN_MEANS)
    model = pd.concat(numerosity.predict(33.5 * (ms / 1000) ** 0.21, 0.35) for ms in (50, 150, 450))
    chance = 1 / (model.numerosity + 1) + 1 / (50 - model.numerosity)
    accuracy = (0.84 * (model.p_appear + model.p_disappear) + 0.16 * chance) / 2
    assert np.corrcoef(accuracy, human.localization_accuracy)[0, 1] >= 0.94
