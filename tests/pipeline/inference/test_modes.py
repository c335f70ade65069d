"""Posteriors with several modes. In late_crossing.csv a crossing near 13 fits far better than one near 4.6."""

import numpy as np
import pandas as pd
import pytest

import numerosity
from numerosity.inference.blocked import rounds
from numerosity.inference.peaks import climb
from numerosity.inference.search import State, find_modes, region_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:Not converged")]
CROSSING = 2
POOR_PEAK = np.array([0.45, 0.52, np.log(4.6), -0.55, -2.3, -6.0, 3.3, -2.2])


@pytest.fixture(scope="module")
def trials(tests_folder):
    return pd.read_csv(tests_folder / "cases/late_crossing.csv")


def crossings(fit):
    """Along (chain, participant)."""
    return np.exp(np.median(fit.theta[:, :, CROSSING], axis=1))


@pytest.fixture(scope="module")
def fit(trials):
    return numerosity.fit(trials, model="two-process", seed=1)


@pytest.fixture(scope="module")
def poor_mode(fit):
    start = POOR_PEAK[None, :, None]
    theta = climb(fit.problem.likelihood, region_of(fit.problem), start, 30)[0][0]
    assert 4 < np.exp(theta[CROSSING, 0]) < 6
    return State(theta[:, 0], theta)


def test_the_fit_converges_on_the_better_mode(fit):
    assert fit.converged
    np.testing.assert_allclose(crossings(fit), 13.1, atol=0.2)


def test_the_search_finds_it_from_every_seed(fit):
    for seed in range(20):
        best = find_modes(fit.problem, np.random.default_rng(seed))[0]
        assert np.exp(best.theta[CROSSING]) == pytest.approx(13.1, abs=0.2)


def test_a_group_starts_in_it(trials):
    group = pd.concat([trials.assign(participant=name) for name in "abc"])
    np.testing.assert_allclose(crossings(numerosity.fit(group, model="two-process", budget=200)), 13.1, atol=0.5)


def test_chains_in_the_poor_mode_join_the_one_in_the_better(trials, poor_mode, monkeypatch):
    monkeypatch.setattr(rounds, "starts_in", lambda modes, *_: [poor_mode] * 3 + modes[:1])
    np.testing.assert_allclose(crossings(numerosity.fit(trials, model="two-process", budget=800)), 13.1, atol=0.3)


def test_chains_that_agree_on_the_poor_mode_have_not_converged(trials, poor_mode, monkeypatch):
    monkeypatch.setattr(rounds, "starts_in", lambda *_: [poor_mode] * 4)
    stuck = numerosity.fit(trials, model="two-process")
    assert crossings(stuck).max() < 6
    assert stuck.run["max_r_hat"] <= 1.01
    assert not stuck.converged
    assert "fit much better" in stuck.verdict
