"""One seed and task of the supplement's recovery study: simulate a population, and estimate it three ways."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import qmc

from numerosity.data import supplement

from ...inference.maximum_likelihood import estimate, theta_of
from ...problem.options import ModelOptions
from ...problem.problem import Problem
from ...reading.trials import Trials
from ...simulation.designs import planned_problem
from ...simulation.options import DesignOptions
from ...simulation.replies import simulate_trials

TASKS = tuple(supplement.RECOVERY)
PARAMETERS = list(supplement.RECOVERY_RANGES)
METHODS = {
    "posterior_mean": (
        "Posterior mean",
        "Each person alone, with the rate of guessing known, under the even priors from which the people were drawn.",
    ),
    "ml": (
        "Maximum likelihood",
        "With the rate of guessing known, and searching only the ranges from which the people were drawn. This is our "
        "reading of the supplement, which does not say where it searched.",
    ),
    "ml_free": (
        "Maximum likelihood, knowing nothing",
        "As the mle command fits real trials: the rate of guessing is fitted too, and the ranges are much wider.",
    ),
}
_LOWER, _UPPER = np.array(list(supplement.RECOVERY_RANGES.values())).T
_NODES, _NODES_AT_ONCE = 2**16, 2**8
_NEGLIGIBLE = -100  # a log-weight; those far below it are slow to exponentiate


class RecoveryPlan(NamedTuple):
    participants: int
    first_seed: int
    methods: tuple[str, ...] = tuple(METHODS)


def recover_one(plan: RecoveryPlan, index: int) -> dict[str, Any]:
    """The columns of a table of true and recovered parameters, one row a participant."""
    seed, task = plan.first_seed + index // len(TASKS), TASKS[index % len(TASKS)]
    problem, truth = simulated_population(task, plan.participants, seed)
    methods = {
        "posterior_mean": lambda: posterior_means(problem),
        "ml": lambda: estimate(problem, supplement.RECOVERY_RANGES),
        "ml_free": lambda: estimate(Problem.of(problem.trials, ModelOptions.of(published=True))),
    }
    least_bits = truth["a"] * problem.durations(task)[0] ** truth["k"]
    saturation = max(map(problem.options.scene.saturation_bits, problem.trials.table["numerosity"].unique()))
    table = truth.assign(saturated=least_bits >= saturation).join(
        [methods[method]()[PARAMETERS].add_suffix(f"_{method}") for method in plan.methods]
    )
    return {"seed": seed, "task": task, **table.reset_index().to_dict("list")}


def simulated_population(task: str, participants: int, seed: int) -> tuple[Problem, pd.DataFrame]:
    """Experiment 3's trials of one task, and the true parameters, which for one seed are the same in both tasks."""
    design = DesignOptions.of(experiment=task, participants=participants, repeats=1)
    problem = planned_problem(design, ModelOptions.of(published=True, fix={"pg": supplement.RECOVERY_GUESSING}))
    truth = _labelled(problem, np.random.default_rng(seed).uniform(_LOWER, _UPPER, (participants, len(PARAMETERS))))
    answers = simulate_trials(problem, theta_of(problem, truth), np.random.default_rng([seed, 1 + TASKS.index(task)]))
    return Problem.of(Trials.of(answers, simulated=True), problem.options), truth


def posterior_means(problem: Problem) -> pd.DataFrame:
    """Under the uniform priors that made the population, by summing over evenly spread nodes."""
    nodes = qmc.scale(qmc.Sobol(len(PARAMETERS), rng=0).random(_NODES), _LOWER, _UPPER)
    # People share their stimuli, so each distinct trial is scored once for them all.
    table = problem.trials.table
    kind = table.groupby(list(table.columns.drop(["participant", "count"])), dropna=False).ngroup()
    examples = table.iloc[np.unique(kind, return_index=True)[1]].assign(participant="anyone", count=1)
    likelihood = Problem.of(Trials.of(examples), problem.options, problem.observer, problem.assumptions).likelihood
    person = pd.Index(problem.population.participants).get_indexer(table["participant"])
    counts = csr_array((table["count"].astype(float), (person, likelihood.row_of_trial[kind])))
    peak, sums = np.full(counts.shape[0], -np.inf), np.zeros((1 + len(PARAMETERS), counts.shape[0]))
    for some in np.split(nodes, _NODES // _NODES_AT_ONCE):
        thetas = theta_of(problem, dict(zip(PARAMETERS, some.T, strict=True))).T[..., None]
        log_weights = (counts @ np.log(likelihood.by_row(thetas).T, order="C")).T
        before, peak = peak, np.maximum(peak, log_weights.max(axis=0))
        weights = np.exp(np.maximum(log_weights - peak, _NEGLIGIBLE))
        sums = sums * np.exp(before - peak) + np.vstack([np.ones(len(some)), some.T]) @ weights
    return _labelled(problem, (sums[1:] / sums[0]).T)


def _labelled(problem: Problem, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, pd.Index(problem.population.participants, name="participant"), PARAMETERS)
