"""Which models `mle` fits to which task."""

from collections.abc import Sequence
from typing import NamedTuple

from numerosity.errors import InputError, unknown
from numerosity.maximum_likelihood.estimates import trials_of_task, without_population
from numerosity.models.observer import Observer
from numerosity.models.observers import OBSERVERS
from numerosity.models.parameters import BIAS, GUESSING
from numerosity.problem import Problem
from numerosity.reading.trials import Trials
from numerosity.settings import ModelOptions


class Candidate(NamedTuple):
    """One model of one task. It is not `fair` if it alone is denied guessing, as the paper's Weber models were."""

    label: str
    problem: Problem
    fair: bool = True

    @property
    def task(self) -> str:
        return self.problem.trials.tasks[0]


def candidates(trials: Trials, options: ModelOptions, observers: Sequence[Observer] = ()) -> list[Candidate]:
    """The given observers on each task that they serve or, with none, the models that the paper compared."""
    for observer in observers:
        if not set(observer.tasks) & set(trials.tasks):
            raise InputError(f"The {observer.name} model has no account of {trials.tasks[0]}. Choose another --model.")
    found = []
    for task in trials.tasks:
        part = trials_of_task(trials, task)
        named = [_candidate(part, options, observer) for observer in observers if task in observer.tasks]
        if observers and not named:
            raise InputError(f"None of these models has an account of {task}. Leave it out: --keep 'task!={task}'.")
        found += named or _of_the_paper(part, options)
    known = {p.name: p for each in found for p in each.problem.parameters_of(each.task)}
    for name in options.fix.keys() - known:
        raise unknown("parameter to fix", name, known)
    return found


def _of_the_paper(trials: Trials, options: ModelOptions) -> list[Candidate]:
    found = [_candidate(trials, options, OBSERVERS["scene"])]
    free = {column.parameter.name for column in found[0].problem.population.columns}
    if free > {"alpha"}:
        found.append(_candidate(trials, options, OBSERVERS["scene"], alpha=0.5))
    if trials.tasks == ["estimation"]:
        is_timed = len(found[0].problem.durations("estimation")) > 1
        rivals = [OBSERVERS[name] for name in ("weber", "weber-time") if is_timed or name == "weber"]
        fair = [_candidate(trials, options, rival) for rival in rivals]
        found += fair
        for each in fair:
            if GUESSING.name in free and len(each.problem.population.columns) > 1:
                found.append(_candidate(trials, options, each.problem.observer, pg=0.0)._replace(fair=False))
    return found


def _candidate(trials: Trials, options: ModelOptions, observer: Observer, **also_fixed: float) -> Candidate:
    """The user's fixed values apply to each model that has a parameter of that name."""
    untimed = observer.with_one_duration if trials.table["duration_s"].nunique() < 2 else None
    names = {p.name for p in (*observer.parameters, *(untimed.parameters if untimed else ()), GUESSING)}
    names |= {BIAS.name} if trials.tasks == ["discrimination"] else set()
    fix = {name: value for name, value in options.fix.items() if name in names} | also_fixed
    label = " ".join([observer.name, *(f"{name}={value:g}" for name, value in fix.items())])
    return Candidate(label, Problem(trials, without_population(options, fix), observer))
