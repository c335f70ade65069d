"""One model of one task."""

from typing import NamedTuple

from numerosity.models.observers.observer import Observer

from ...inference.maximum_likelihood import without_population
from ...problem.options import ModelOptions
from ...problem.problem import Problem
from ...reading.trials import Trials, tasks_in


class Candidate(NamedTuple):
    """One model of one task. It is not `fair` if it alone is denied guessing, as the paper's Weber models were."""

    label: str
    problem: Problem
    fair: bool = True

    @property
    def task(self) -> str:
        return self.problem.trials.tasks[0]


def make_candidate(trials: Trials, options: ModelOptions, observer: Observer, **also_fixed: float) -> Candidate:
    """The user's fixed values apply to each model that has a parameter of that name."""
    untimed = observer.with_one_duration if trials.table["duration_s"].nunique() < 2 else None
    (task,) = tasks_in(trials.table)
    names = {p.name for p in (*observer.parameters, *(untimed.parameters if untimed else ()), *task.own_parameters)}
    fix = {name: value for name, value in options.fix.items() if name in names} | also_fixed
    label = " ".join([observer.name, *(f"{name}={value:g}" for name, value in fix.items())])
    return Candidate(label, Problem.of(trials, without_population(options, fix), observer))
