"""One model of one task."""

from typing import NamedTuple

from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import GAIN

from ...inference.maximum_likelihood import held_nuisances, without_population
from ...problem.assuming import assume
from ...problem.options import ModelOptions
from ...problem.problem import Problem
from ...reading.trials import Trials, tasks_in
from ...support.errors import InputError


class Candidate(NamedTuple):
    """One model of one task. It is not `fair` if it alone is denied guessing, as the paper's Weber models were."""

    label: str
    problem: Problem
    fair: bool = True

    @property
    def task(self) -> str:
        return self.problem.trials.tasks[0]


def make_candidate(
    trials: Trials, options: ModelOptions, observer: Observer, top: int, **also_fixed: float
) -> Candidate:
    """The user's fixed values apply to each model that has a parameter of that name.

    Estimates from `top` up are one answer, as they are for the candidate's rivals.
    """
    untimed = observer.with_one_duration if trials.table["duration_s"].nunique() < 2 else None
    (task,) = tasks_in(trials.table)
    assumptions = assume(trials, options, observer, top)
    of_task = task.under(assumptions).own_parameters
    names = {parameter.name for parameter in (*observer.parameters, *(untimed.parameters if untimed else ()), *of_task)}
    fix = {name: value for name, value in options.fix.items() if name in names} | also_fixed
    label = " ".join([observer.name, *(f"{name}={value:g}" for name, value in fix.items())])
    alone = without_population(options, held_nuisances(of_task) | fix, options.effect)
    problem = Problem.of(trials, alone, observer, assumptions)
    has_terms = any(each.term for each in problem.population.coefficients)
    has_other_slopes = any(column.slope and column.parameter != GAIN for column in problem.population.columns)
    if has_terms or has_other_slopes:
        raise InputError("`mle` fits each participant alone, and its only effects are their cues' weights. Use `fit`.")
    return Candidate(label, problem)
