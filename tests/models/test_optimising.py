"""The search against brute force, through the estimates that users get."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

import numerosity
from numerosity.analyses.studies.recovery_jobs import simulated_population
from numerosity.inference import maximum_likelihood
from numerosity.inference.maximum_likelihood import estimate
from numerosity.problem.intake import read_for_model
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.problem.settings import Settings
from numerosity.reading.trials import Trials
from numerosity.support.parallel import one_core

ALPHA, PG = logit(np.linspace(0.02, 0.98, 25)), logit([1e-9, 0.01, 0.03, 0.06, 0.1, 0.2, 0.35, 0.6])


def best_on_grid(problem, *axes):
    nodes = np.stack(np.meshgrid(*axes), -1).reshape(-1, len(axes), 1)
    shape = problem.likelihood.shape
    parts = (np.broadcast_to(part, (len(part), *shape)) for part in np.array_split(nodes, 20))
    return np.max([problem.likelihood.by_participant(part).max(axis=0) for part in parts], axis=0)


def problem_of(data, **options):
    settings = Settings.of(**options)
    return Problem.of(read_for_model(data, settings), settings.model)


@pytest.mark.slow
@pytest.mark.parametrize("task", ["estimation", "localization"])
def test_no_node_of_a_grid_beats_the_search(task):
    typical = problem_of(numerosity.simulate("exp3", participants=4)).trials.of_task(task)
    for trials in (typical, simulated_population(task, 4, 7)[0].trials):
        problem = Problem.of(trials, ModelOptions(published=True))
        best = best_on_grid(problem, np.geomspace(8, 120, 90), np.linspace(-0.1, 1.1, 41), ALPHA, PG)
        assert (estimate(problem)["log_likelihood"] > best - 0.001).all()


@pytest.mark.parametrize("name", ["dots_100ms.csv", "bars_150ms.csv"])
def test_no_node_of_a_grid_beats_the_search_on_real_trials(real_data, name):
    problem = problem_of(real_data / name, published=True)
    best = best_on_grid(problem, np.arange(0, 35, 0.1), logit(np.arange(1, 100) / 100), PG)
    assert (estimate(problem)["log_likelihood"] > best - 0.001).all()


def test_no_node_of_a_grid_beats_the_search_in_discrimination():
    problem = problem_of(numerosity.simulate("discrimination", participants=2, durations_ms=100, numerosities="4,7,12"))
    best = best_on_grid(problem, np.arange(5, 45, 0.5), ALPHA[::2], PG, np.linspace(-2, 2, 11))
    assert (estimate(problem)["log_likelihood"] > best - 0.001).all()


@given(st.lists(st.tuples(st.integers(1, 15), st.integers(1, 20), st.integers(1, 30)), min_size=1, max_size=12))
def test_any_answers_at_all_are_fitted_as_well_as_by_a_grid(rows):
    problem = Problem.of(
        Trials.of(pd.DataFrame(rows, columns=["numerosity", "response", "count"])), ModelOptions(published=True)
    )
    found = estimate(problem).iloc[0]
    assert found["log_likelihood"] > best_on_grid(problem, np.arange(0, 50, 0.2), ALPHA, PG).item() - 0.01
    theta = np.array([[found["bits"]], [logit(found["alpha"])], [logit(np.clip(found["pg"], 1e-300, 1 - 1e-16))]])
    assert problem.likelihood.by_participant(theta).item() == pytest.approx(found["log_likelihood"], abs=1e-6)


def test_an_estimate_depends_on_nobody_else_and_on_no_thread():
    trials = numerosity.simulate("exp1", participants=4)
    together = estimate(problem_of(trials))
    with one_core():
        alone = estimate(problem_of(trials[trials["participant"] == "sim003"]))
    pd.testing.assert_frame_equal(alone, together.loc[["sim003"]])


@pytest.mark.parametrize("task", ["estimation", "localization"])
def test_the_short_search_finds_what_the_thorough_one_does(task, monkeypatch):
    problem = Problem.of(simulated_population(task, 30, 11)[0].trials, ModelOptions(published=True))
    short = estimate(problem)
    monkeypatch.setattr(maximum_likelihood, "_FEW_TRIALS", 0)
    np.testing.assert_allclose(short["log_likelihood"], estimate(problem)["log_likelihood"], atol=0.002)


def test_what_is_not_pinned_down_agrees_with_profiles_on_a_grid():
    trials = numerosity.simulate("exp1", model="slots", durations_ms=150, participants=12)
    problem, steps = problem_of(trials, model="slots"), np.linspace(1e-9, 1 - 1e-9, 257)
    nodes = np.stack(np.meshgrid(9 * steps - 3, logit(steps), indexing="ij"), -1)
    heights = problem.likelihood.by_participant(np.repeat(nodes[..., None], 12, -1))
    decided = []
    for person, found in enumerate(estimate(problem).itertuples()):
        for name, profile in (("K", heights[..., person].max(axis=1)), ("pg", heights[..., person].max(axis=0))):
            first, last = steps[profile >= found.log_likelihood - 1.92][[0, -1]]
            if abs(last - first - 1 / 3) > 0.02:
                decided.append(last - first > 1 / 3 or last == steps[-1] or (first == steps[0] and name == "K"))
                assert (name in found.not_pinned_down.split()) == decided[-1]
    assert 4 <= sum(decided) <= len(decided) - 4
