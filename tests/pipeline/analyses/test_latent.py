import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from numerosity import enumeration_accuracy, response_distribution, simulate_enumeration
from numerosity.support.errors import InputError


def test_the_sources_formula_loses_the_mass_below_zero():
    source, whole = (enumeration_accuracy("1-2", [1, 2.2], 0.25, open_ended=each).accuracy for each in (False, True))
    assert list(source) == pytest.approx([norm.cdf(1) - norm.cdf(-2), norm.cdf(0.6) - norm.cdf(-1.4)])
    assert list(whole - source) == pytest.approx([norm.cdf(-2), 0])
    shares = response_distribution("1-2", [1, 2.2], 0.25, open_ended=False).probability
    assert shares[1] == pytest.approx((norm.cdf(3) - norm.cdf(1) + source[1]) / 2)


@given(st.floats(0.5, 1.5), st.floats(0.5, 1), st.floats(0.01, 0.5))
def test_predictions_match_simulated_answers(k, exponent, a):
    process = (lambda x: k * x**exponent, lambda x: a * x)
    trials = simulate_enumeration("1-6", process, trials=5000)
    shares = response_distribution("1-6", *process).probability
    assert shares.sum() == pytest.approx(1)
    assert list(shares) == pytest.approx(np.bincount(trials.response.clip(upper=6), minlength=7)[1:] / 30_000, abs=0.01)
    right = (trials.response == trials.numerosity).groupby(trials.numerosity).mean()
    assert list(enumeration_accuracy("1-6", *process).accuracy) == pytest.approx(list(right), abs=0.03)


@pytest.mark.parametrize(
    ("reading", "expected"),
    [("larger-percept", norm.cdf(5.5, 5, 1) * norm.cdf(5.5, 4.8, 2)), ("larger-mean", norm.cdf(5.5, 5, 1))],
)
def test_both_readings_of_two_processes(reading, expected):
    trials = simulate_enumeration([5], (5, 1), (4.8, 4), trials=40_000, reading=reading)
    assert (trials.response <= 5).mean() == pytest.approx(expected, abs=0.01)
    assert trials.simulated.all()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [(("0-3", 1, 1), "start at 1"), (("1-3", [1, 2], 1), "each of 3"), (("1-3", 1, lambda x: 2 - x), "numerosity 2")],
)
def test_impossible_percepts_are_refused(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        enumeration_accuracy(*arguments)
