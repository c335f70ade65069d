"""One seed and task of the supplement's recovery study: simulate a population, and estimate it three ways."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import logsumexp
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
_NODES, _NODES_AT_ONCE = 2**16, 2**10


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
        "ml": lambda: estimate(problem, supplement.RECOVERY_RANGES, threads=1),
        "ml_free": lambda: estimate(Problem.of(problem.trials, ModelOptions.of(published=True)), threads=1),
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
    shape = problem.likelihood.shape
    log_total, means = np.full(shape[1], -np.inf), np.zeros(shape)
    for some in np.split(nodes, _NODES // _NODES_AT_ONCE):
        thetas = np.broadcast_to(
            theta_of(problem, pd.DataFrame(some, columns=PARAMETERS)).T[..., None], (len(some), *shape)
        )
        log_weights = problem.likelihood.by_participant(thetas)
        before, log_total = log_total, np.logaddexp(log_total, logsumexp(log_weights, axis=0))
        means = means * np.exp(before - log_total) + some.T @ np.exp(log_weights - log_total)
    return _labelled(problem, means.T)


def _labelled(problem: Problem, values: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(values, pd.Index(problem.population.participants, name="participant"), PARAMETERS)
