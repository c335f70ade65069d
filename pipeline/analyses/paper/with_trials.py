"""The published values that need the authors' trials. Each is listed, and computed if its experiment was given."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from numerosity.data import experiments, supplement

from ...inference.maximum_likelihood import free_parameters, theta_of
from ...problem.intake import read_for_model
from ...problem.options import ModelOptions
from ...problem.problem import Problem
from ...problem.settings import Settings
from ...reading.options import ReadOptions
from ...reading.trials import Trials
from ...support.errors import InputError
from ..experiment_3.section import PUBLISHED_CORRELATIONS
from ..experiment_3.task_pair import TaskPair, correlation, weighted_means
from ..fit import fit
from ..mle.aic import ALL_TASKS, MleResult, compare_candidates
from ..mle.choosing import candidates
from .checks import PublishedCheck

NEEDS_DATA, NOT_CONVERGED = "needs the authors' data", "our fit did not converge"
_HALF = "scene alpha=0.5"


@dataclass(frozen=True)
class GivenTrials:
    """The trials given for one experiment, and their analyses."""

    name: str
    trials: Trials

    @cached_property
    def mle(self) -> MleResult:
        return compare_candidates(candidates(self.trials, ModelOptions.of(published=True)))

    @cached_property
    def pair(self) -> TaskPair:
        scene = [each for each in self.mle.candidates if each.label == "scene"]
        return TaskPair(
            {each.task: each.problem for each in scene}, {each.task: self.mle.estimates_of(each) for each in scene}
        )

    @cached_property
    def fit(self) -> Any:
        return fit(self.trials, published=True)

    @property
    def obstacle(self) -> str:
        is_whole = len(self.trials.participants) == experiments.PARTICIPANTS
        return "" if is_whole and not self.trials.simulated else "not the paper's data"

    def summed(self, task: str, model: str, column: str) -> float:
        return self.mle.aic.set_index(["task", "model"])[column][task, model]

    def group_value(self, name: str) -> float:
        parameter = next(each for each in free_parameters(self.fit.problem) if each.name == name)
        return float(parameter.to_natural(self.fit.trace["posterior"][f"mu_{parameter.link_name}"].median()))

    def accuracy_against_model(self) -> float:
        scene = self.mle.candidates[0]
        trials = scene.problem.trials.table
        theta = theta_of(scene.problem, self.mle.estimates_of(scene))
        model = scene.problem.likelihood_of(trials.assign(correct=1.0)).by_trial(theta)
        cells = weighted_means(trials.assign(model=model), ["duration_s", "numerosity"], ["correct", "model"])
        return correlation(cells["correct"], cells["model"])["r"]


def read_experiments(data: Any, options: ReadOptions) -> dict[str, GivenTrials]:
    """Read each file, folder or DataFrame as one experiment, which its tasks identify."""
    if options.by:
        raise InputError("`reproduce` takes each experiment whole. For separate groups, use `mle --by`.")
    found: dict[str, GivenTrials] = {}
    for source in data if isinstance(data, Sequence) and not isinstance(data, str) else [data]:
        name = Path(source).name if isinstance(source, str | Path) else "a DataFrame"
        trials = read_for_model(source, Settings(options, ModelOptions.of(published=True)))
        key = next((key for key, each in experiments.EXPERIMENTS.items() if list(each.repeats) == trials.tasks), None)
        if key is None:
            raise InputError(f"{name} has discrimination trials, which none of the paper's experiments had.")
        if key in found:
            raise InputError(
                f"{found[key].name} and {name} both have the tasks of {experiments.EXPERIMENTS[key].title}. "
                "Give one file, or one folder, for each experiment."
            )
        if min(len(Problem.of(trials, ModelOptions.of(published=True)).durations(task)) for task in trials.tasks) < 2:
            raise InputError(f"The paper's analyses need several durations, which {name} lacks. Use `mle` or `fit`.")
        found[key] = GivenTrials(name, trials)
    return found


def checks_with_trials(given: dict[str, GivenTrials]) -> Iterator[PublishedCheck]:
    for key, experiment in experiments.EXPERIMENTS.items():
        mine = given.get(key)
        for quantity, published, tolerance, compute, *arguments in _published(key):
            if mine is None:
                yield PublishedCheck(experiment.title, quantity, published, np.nan, tolerance, obstacle=NEEDS_DATA)
                continue
            ours, obstacle, simulated = compute(mine, *arguments), mine.obstacle, mine.trials.simulated
            if compute is GivenTrials.group_value and not mine.fit.converged:
                ours, obstacle = np.nan, NOT_CONVERGED
            note = f"From {'SIMULATED trials in ' * simulated}{mine.name}, {len(mine.trials.participants):,} people."
            yield PublishedCheck(experiment.title, quantity, published, ours, tolerance, note, obstacle, simulated)


def _published(key: str) -> Iterator[tuple[Any, ...]]:
    """Each quantity, its published value, the tolerance, and the function and arguments that give ours."""
    estimates = experiments.EXPERIMENTS[key].estimates
    whole = ALL_TASKS if len(estimates) > 1 else next(iter(estimates))
    for task, of_task in estimates.items():
        for name, (value, lower, upper) in of_task.items():
            if lower is None or upper is None:
                tolerance = 1 if name == "a" else 0.02
                yield f"Mean of the estimates of {name}, {task}", value, tolerance, _across_tasks, name, task
            else:
                # Half the width of the published interval. Ours is a posterior median, and theirs a mode.
                tolerance = round((upper - lower) / 2, 3)
                yield f"The group's {name}", value, tolerance, GivenTrials.group_value, name
    summed, lead = GivenTrials.summed, supplement.AIC_OVER_HALF[key]
    yield "AIC in favour of free alpha over 0.5", lead, lead / 10, summed, whole, _HALF, "delta_aic"
    for task, count in supplement.FAVOUR_FREE_ALPHA[key].items():
        yield f"People who favour free alpha, {task}", count, 5, summed, task, _HALF, "favour_reference"
    if key == "exp1":
        quantity = "r of human and model accuracy, at each person's estimates"
        yield quantity, supplement.ACCURACY_AGAINST_MODEL, 0.02, GivenTrials.accuracy_against_model
    if key == "exp2":
        for model, total in supplement.LOG_LIKELIHOODS.items():
            label = model if model == "scene" else f"{model} pg=0"
            yield f"Log-likelihood of {label}", total, -total / 100, summed, whole, label, "log_likelihood"
            if lead := supplement.AIC_OVER_WEBER.get(model, 0):
                yield f"AIC in favour of scene over {label}", lead, lead / 10, summed, whole, label, "delta_aic"
    if key == "exp3":
        for name, r in PUBLISHED_CORRELATIONS.items():
            yield f"r of {name} across the tasks", r, 0.05, _across_tasks, name, "r"


def _across_tasks(given: GivenTrials, measure: str, statistic: str) -> float:
    return given.pair.statistics[statistic][measure]
