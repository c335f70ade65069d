import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.stats import CensoredData, norm

from numerosity.data import JEVONS
from numerosity.models.enumeration.link import fit_link
from numerosity.models.enumeration.perceived import coefficients, percepts
from numerosity.models.enumeration.tally import Tally

KINDS = ["fixed", "equidistant", "flexible"]


def seen(tally, thresholds="fixed", between_participants=False):
    return percepts(fit_link(tally, thresholds), tally, between_participants=between_participants)


@pytest.mark.parametrize("name", ["i_wellbehaved", "ii_large"])
@pytest.mark.parametrize("thresholds", KINDS)
def test_matches_r(tests_folder, tally_of, name, thresholds):
    folder = tests_folder / "reference" / "clm"
    # With no answer missing, fixed thresholds are equidistant ones in other units.
    r = json.loads((folder / f"{name}.json").read_text())["flexible" if thresholds == "flexible" else "equidistant"]
    fit = fit_link(tally_of(folder / f"{name}.csv"), thresholds)
    beta, zeta, theta, spacing = coefficients(fit)
    assert fit.log_likelihood == pytest.approx(r["logLik"], abs=1e-6)
    assert beta[0, 1:] == pytest.approx(list(r["beta"].values()), abs=1e-4)
    assert zeta[0, 1:] == pytest.approx(list(r["zeta"].values()), abs=1e-4)
    assert theta[0] == pytest.approx(r["theta"], abs=1e-4)
    of_thresholds = theta[1] if thresholds == "flexible" else [theta[1, 0], spacing[1]]
    assert np.r_[of_thresholds, beta[1, 1:], zeta[1, 1:]] == pytest.approx(list(r["se"].values()), rel=1e-4)


@pytest.mark.parametrize("thresholds", KINDS)
def test_perfect_answers_give_bounds_where_r_fails(tests_folder, tally_of, thresholds):
    for path, perfect in [(tests_folder / "reference/clm/iii_separated.csv", [1, 2, 3, 4]), (JEVONS, [3, 4])]:
        found, first = seen(tally_of(path), thresholds), len(perfect)
        assert np.isnan(found.perceived[:first]).all()
        assert np.isfinite(found.perceived[first + 1 :]).all()
        assert list(found.lower[:first] + 0.5) == list(found.upper[:first] - 0.5) == perfect


def test_a_general_optimiser_approaches_the_flexible_limit_from_below(tally_of):
    fit = fit_link(tally_of(JEVONS), "flexible")
    size = fit.numerosities.size

    def loss(parameters):
        location, log_scale, log_gaps = np.split(parameters, [size, 2 * size])
        cuts = np.r_[-np.inf, 2.5 + np.exp(log_gaps).cumsum(), np.inf]
        masses = np.diff(norm.cdf((cuts - location[:, None]) / np.exp(log_scale[:, None])))
        return -np.sum(fit.counts * np.log(masses + 1e-300))

    best = minimize(loss, np.r_[fit.numerosities, np.zeros(2 * size - 1)], method="BFGS")
    assert 0 <= fit.log_likelihood + best.fun < 0.01


def test_fixed_thresholds_match_a_censored_normal_fit_despite_gaps_and_a_typo(observe):
    tally = observe(lambda x: 0.9 * x, 1, shown=[4, 11, 30], sd=lambda x: 0.2 * x)
    tally.response[150] = 110
    found = seen(tally)
    for index, x in enumerate(tally.numerosities):
        answers = tally.response[tally.numerosity == x]
        low = np.where(answers == tally.response.min(), -np.inf, answers - 0.5)
        high = np.where(answers == tally.response.max(), np.inf, answers + 0.5)
        expected = norm.fit(CensoredData.interval_censored(low, high))
        assert (found.perceived[index], found.sd[index]) == pytest.approx(expected, abs=1e-3)


def test_flexible_thresholds_do_not_relate_numerosities_whose_answers_never_meet(observe):
    tally = observe(lambda x: x, 2, shown=[5, 6, 7, 30, 32], sd=lambda x: 0.12 * x)
    fit = fit_link(tally, "flexible")
    apart = [fit_link(tally.where(half), "flexible") for half in (tally.numerosity < 20, tally.numerosity > 20)]
    assert fit.log_likelihood == pytest.approx(sum(each.log_likelihood for each in apart))
    assert list(np.isnan(coefficients(fit).beta[0])) == [False, False, False, True, True]
    assert seen(tally, "flexible").perceived == pytest.approx(tally.numerosities, rel=0.05)


def test_an_even_split_between_two_answers_allows_both():
    found = seen(Tally(np.zeros(4, int), np.array([3, 3, 6, 6]), np.array([3, 4, 5, 6]), np.array([52, 48, 5, 95])))
    assert (list(found.lower), list(found.upper)) == ([2.5, 5.5], [4.5, 6.5])


@pytest.mark.parametrize("people", [1, 12])
def test_intervals_cover_the_truth(observe, people):
    covered = []
    for seed in range(150):
        tally = observe(lambda x: x, seed, shown=[6, 9, 12], trials=40, people=people)
        found = seen(tally, between_participants=people > 1)
        covered += list((found.lower < tally.numerosities) & (tally.numerosities < found.upper))
    assert 0.92 < np.mean(covered) < 0.98


@given(st.integers(0, 10_000), st.sampled_from(KINDS), st.sampled_from([2, 1000]))
def test_counts_multiply_the_likelihood_and_leave_the_estimates(observe, seed, thresholds, times):
    tally = observe(lambda x: x**0.9, seed, shown=[1, 2, 4, 5, 7], trials=60)
    once, often = (fit_link(each, thresholds) for each in (tally, tally._replace(count=tally.count * times)))
    assert often.log_likelihood == pytest.approx(times * once.log_likelihood)
    assert often.probabilities() == pytest.approx(once.probabilities(), abs=1e-4)
    assert once.probabilities().sum(axis=1) == pytest.approx(1)
