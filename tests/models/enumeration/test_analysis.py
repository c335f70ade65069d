import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import logistic, lognorm

from numerosity.models.enumeration.analysis import LinkSettings, analyse, verdicts
from numerosity.models.enumeration.one_process import holm
from numerosity.models.enumeration.tally import Tally


def line(x):
    return 1.0 * x


def two(x):
    return np.maximum(1.6 * np.sqrt(x), 0.8 * x)


def verdict(tally, **settings):
    return verdicts([tally], LinkSettings(**settings))[0]


def with_typo(tally):
    tally.response[np.argmax(tally.numerosity == 5)] = 55
    return tally


def liking_evens(tally):
    """Every third odd answer from 5 goes up."""
    moved = (tally.response % 2 == 1) & (tally.response >= 5) & (np.arange(tally.response.size) % 3 == 0)
    return tally._replace(response=tally.response + moved)


def guessing(tally, rate=0.05):
    """Guesses from the count prior, most of which are 1."""
    rng = np.random.default_rng(tally.response[:50])
    guesses = np.minimum(rng.zipf(2, tally.response.size), 49)
    return tally._replace(response=np.where(rng.random(guesses.size) < rate, guesses, tally.response))


def perfect_to_4(tally):
    return tally._replace(response=np.where(tally.numerosity <= 4, tally.numerosity, tally.response))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("design", "spoil"),
    [
        ({}, with_typo),
        ({"trials": 300}, liking_evens),
        ({}, perfect_to_4),
        ({"people": 3, "trials": 30}, with_typo),
        ({"people": 20, "trials": 10}, perfect_to_4),
        ({"people": 20, "trials": 50, "sd": lambda x: np.where(x <= 4, 0.05, 1)}, with_typo),
    ],
)
def test_false_alarms_are_rare(observe, design, spoil):
    assert sum(verdict(spoil(observe(line, seed, **design))).several for seed in range(50)) <= 4


def test_guesses_from_the_count_prior_are_no_second_process(observe):
    tallies = [guessing(observe(line, seed, people=100, trials=6)) for seed in range(20)]
    assert sum(verdict(tally).several for tally in tallies) <= 1
    assert verdict(guessing(observe(two, 0, people=100, trials=6))).several


@pytest.mark.parametrize(
    "percept",
    [lambda x: lognorm(0.15, scale=x), lambda x: lognorm(np.sqrt(0.1 / x), scale=x), lambda x: logistic(x, 0.1 * x)],
)
def test_the_shape_of_the_percept_is_no_second_process_in_millions_of_trials(percept):
    x, answers = (each.ravel() for each in np.mgrid[1:13, 1:40])
    shares = percept(x).cdf(answers + 0.5) - percept(x).cdf(answers - 0.5) * (answers > 1)
    tally = Tally(0 * x, x, answers, np.rint(1e6 * shares).astype(int))
    assert not verdict(tally.where(tally.count > 0)).several


@pytest.mark.parametrize("thresholds", ["fixed", "flexible"])
def test_guesses_do_not_bias_the_percepts(observe, thresholds):
    honest = observe(line, 0, trials=2000)
    (clean,), (spoilt,) = (analyse([each], LinkSettings(thresholds)) for each in (honest, guessing(honest, 0.1)))
    assert clean.guess_rate == 0
    assert spoilt.guess_rate == pytest.approx(0.1, abs=0.01)
    assert spoilt.percepts.perceived[1:] == pytest.approx(clean.percepts.perceived[1:], abs=0.03)
    assert spoilt.percepts.sd[1:] == pytest.approx(clean.percepts.sd[1:], rel=0.05)
    assert np.all(spoilt.percepts.se[1:] > clean.percepts.se[1:])
    assert (spoilt.percepts.lower[0], spoilt.percepts.upper[0]) == (0.5, 1.5)


@pytest.mark.slow
def test_p_values_of_one_process_are_not_all_large(observe):
    assert 0.35 < np.median([verdict(observe(line, seed)).adjusted_p_value for seed in range(80)]) < 0.7


@pytest.mark.slow
@pytest.mark.parametrize(("people", "trials"), [(1, 100), (2, 50), (5, 20), (6, 17), (20, 5), (300, 1)])
def test_two_processes_are_found_despite_a_typo_and_a_liking(observe, people, trials):
    tallies = [with_typo(liking_evens(observe(two, seed, people=people, trials=trials))) for seed in range(20)]
    assert sum(verdict(tally).several for tally in tallies) >= 18


def test_a_liking_that_fools_the_plain_test_does_not_decide_the_verdict(observe):
    tally = observe(line, 0, trials=2000)
    rounded = (tally.response > 2) & (np.arange(tally.response.size) % 3 == 0)
    found = verdict(tally._replace(response=np.where(rounded, (tally.response + 2) // 5 * 5, tally.response)))
    assert found.one_process.plain.p_value < 0.01
    assert not found.several


def test_perfect_numerosities_stay_in_the_test(observe):
    tally = perfect_to_4(observe(lambda x: x - 1.5, 0))
    assert verdict(tally).several
    assert not verdict(tally, tested=np.arange(5, 13)).several


@given(st.lists(st.integers(1, 90), min_size=3, max_size=7, unique=True), st.sampled_from([1, 3, 12, 40, 500]))
def test_a_faultless_observer_has_one_process(observe, shown, trials):
    assert not verdict(observe(line, 0, shown=shown, trials=trials, sd=np.zeros_like)).several


def test_domains_and_faulty_differences_point_at_the_crossing(observe):
    (found,) = analyse([observe(two, 0, trials=400)], LinkSettings())
    (places,) = found.domains.acceptable
    assert {3, 4} & set(places) and set(places) <= {2, 3, 4, 5}
    worst = found.differences[0]
    assert worst.order == 2 and worst.numerosities[0] < 4 < worst.numerosities[-1]
    assert found.by_domain == pytest.approx(two(np.arange(1, 13)), abs=0.25)


@pytest.mark.slow
def test_three_domains_are_found(observe):
    tally = observe(lambda x: x + 1.5 * (x > 5) + 2 * (x > 10), 0, shown=range(1, 16))
    first, second = analyse([tally], LinkSettings())[0].domains.acceptable
    # A single process can rise steeply at its start, so each break may also come one early.
    assert (first, second) == ([4, 5], [9, 10])


def test_only_the_typo_is_a_stray_and_it_hardly_moves_the_percept(observe):
    (clean,), (spoilt,) = (analyse([each], LinkSettings()) for each in (observe(line, 4), with_typo(observe(line, 4))))
    assert not clean.strays.any()
    assert list(spoilt.tally.response[spoilt.strays]) == [55]
    assert spoilt.percepts.perceived[4] == pytest.approx(clean.percepts.perceived[4], abs=0.02)


def test_a_typo_at_the_largest_numerosity_is_a_stray(observe):
    tally = observe(line, 4)
    tally.response[-1] = 122
    assert list(np.flatnonzero(analyse([tally], LinkSettings())[0].strays)) == [tally.response.size - 1]


def test_holms_adjustment():
    assert holm(np.array([0.04, 0.01, 0.03, 0.9])) == pytest.approx([0.09, 0.04, 0.09, 0.9])
