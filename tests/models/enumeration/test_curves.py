import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import lognorm, norm

from numerosity.models.enumeration.cone import cone_rays, nearest_mixture
from numerosity.models.enumeration.curves import CurveDesign, fit_curve
from numerosity.models.enumeration.differences import derivative_weights
from numerosity.models.enumeration.habits import Habits
from numerosity.models.enumeration.percepts import skewed_masses

SHOWN = st.lists(st.integers(1, 60), min_size=5, max_size=15, unique=True).map(np.sort)


@given(SHOWN, st.floats(0.05, 1))
def test_the_cone_holds_power_laws_and_logarithms_but_no_curve_that_steepens_or_falls(x, exponent):
    for curve in (x**exponent - 7, np.log(x), x / (x + 3)):
        assert nearest_mixture(cone_rays(x), curve)[1] < 1e-5 * np.ptp(curve) ** 2
    for curve in (x**2.0, -1.0 * x):
        assert nearest_mixture(cone_rays(x), curve)[1] > 0.1


def test_a_concave_curve_with_a_corner_needs_a_break():
    x = np.arange(1, 13)
    corner = np.minimum(x, 3 + 0.5 * x)
    assert nearest_mixture(cone_rays(x), corner)[1] > 0.05
    assert nearest_mixture(cone_rays(x, [6]), corner)[1] < 1e-12


@given(SHOWN, st.integers(1, 4))
def test_differences_recover_a_polynomials_derivative(x, order):
    x, polynomial = x[: order + 1], np.polynomial.Polynomial([2, -1, 0.5, 3, -2][: order + 1])
    assert derivative_weights(x) @ polynomial(x) == pytest.approx(polynomial.deriv(order)(0))


@given(st.integers(0, 1000))
def test_habits_give_probabilities_and_their_derivatives(observe, seed):
    habits, rng = Habits.of(observe(lambda x: x, 0, shown=[1, 20, 70], trials=9)), np.random.default_rng(seed)
    mean, sd = rng.uniform(1, 70, 4), rng.uniform(0.2, 6, 4)
    shares, nudge = habits.within_limits(rng.exponential(0.2, habits.size)), rng.normal(0, 1e-6, habits.size)

    def answered(mean, sd, skew, shares):
        return skewed_masses(habits.edges, mean, sd, skew) @ habits.mixing(shares)

    skew = rng.uniform(0.01, 0.4)
    here, *slopes = answered(mean, sd, skew, shares)
    assert here.min() > 0
    assert here.sum(axis=1) == pytest.approx(1)
    expected = np.tensordot([1e-6, -2e-6, 3e-6], slopes, 1)
    expected += np.tensordot(nudge, habits.effects(skewed_masses(habits.edges, mean, sd, skew)[0]), 1)
    moved = answered(mean + 1e-6, sd - 2e-6, skew + 3e-6, shares + nudge)[0]
    assert moved - here == pytest.approx(expected, abs=1e-9)


def test_the_percept_runs_from_normal_to_log_normal_and_keeps_its_mean():
    edges, skewed = np.arange(1.0, 20), lognorm(0.3, scale=6)
    mean = np.array([skewed.mean()])
    for skew, percept in ((0, norm(mean, 0.3 * mean)), (0.3, skewed)):
        masses = skewed_masses(edges, mean, 0.3 * mean, skew)[0, 0]
        assert masses.cumsum()[:-1] == pytest.approx(percept.cdf(edges), abs=1e-5)


def test_the_best_single_process_is_as_good_as_a_general_optimisers(observe):
    x = np.arange(2, 8)
    design = CurveDesign.of(observe(lambda x: np.maximum(2 * x**0.5, x), 3, shown=x)).without_likings()
    answers, rates = design.habits.answers, np.geomspace(0.02, 8, 12)
    shapes = np.column_stack([x**0, x, 1 - np.exp(-np.outer(x - 2, rates))])

    def loss(parameters):
        weights, sd, skew, rates = np.split(parameters, [14, 20, 21])
        cuts, scale = np.r_[-np.inf, answers[:-1] + 0.5, np.inf], sd[:, None] / skew
        below = lognorm.cdf(cuts, skew, (shapes @ weights)[:, None] - scale, scale * np.exp(-(skew**2) / 2))
        return -np.sum(design.counts * np.log((1 - rates.sum()) * np.diff(below) + rates @ guesses))

    guesses = design.habits.guesses
    bounds = [(None, None)] + [(0, None)] * 13 + [(0.05, None)] * 6 + [(1e-4, 0.7)] + [(1e-7, 0.05)] * len(guesses)
    start = np.r_[0, 1, np.zeros(12), np.ones(6), 0.05, np.full(len(guesses), 0.001)]
    best = minimize(loss, start, bounds=bounds, method="SLSQP")
    assert fit_curve(design, design.rays(())).log_likelihood == pytest.approx(-best.fun, abs=0.02)
