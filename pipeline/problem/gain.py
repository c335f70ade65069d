"""The effect on the gain: the cues that make a display look more or less numerous."""

import numpy as np
import pandas as pd

from numerosity.models.observers.observer import Observer
from numerosity.models.tasks.readouts import Choice
from numerosity.models.tasks.task import Task

from ..reading.trials import tasks_in
from ..support.errors import InputError
from .effects import Effect, Factor
from .options import ModelOptions
from .twins import second_display

_INTERCEPT = ()


def learn(
    formula: str, table: pd.DataFrame, twins: dict[str, str], observer: Observer, options: ModelOptions
) -> tuple[Effect, list[str]]:
    """The effect without the terms that cancel, and the tasks in which it does something."""
    if observer.table:
        raise InputError(
            f"The {observer.name} model sees whole numbers of items, so it has no gain. Put the effect on one of "
            f"{', '.join(parameter.name for parameter in observer.parameters)}, or use a model such as log-normal."
        )
    effect, tasks = Effect(formula, table, twins, in_own_units=True), tasks_in(table)
    trials = {task.name: table[table["task"] == task.name] for task in tasks}
    cancelling: dict[str, set[tuple[str, ...]]] = {task.name: {_INTERCEPT} for task in tasks}
    if not options.known_standard:
        cancelling |= {task.name: effect.cancelling(trials[task.name]) for task in tasks if task.has_two_displays}
    # In a joint fit, a gain that cancels altogether in one task belongs to the other alone.
    served = [task for task in tasks if cancelling[task.name] != effect.within_parts] or tasks
    for factor in effect.leave_out(set().union(*(cancelling[task.name] for task in served))):
        raise InputError(_why_unused(factor, formula))
    for task in (task for task in served if task.has_two_displays):
        _refuse_confounded(effect, task, trials[task.name], observer, options)
    return effect, [task.name for task in served]


def cues_of_displays(effect: Effect, table: pd.DataFrame, known_standard: bool) -> dict[str, np.ndarray]:
    """Each cue along (display, trial). A known standard has the average of a cue that is not its own."""
    first, second = effect.slopes(table), effect.slopes(second_display(table, effect.twins))
    own = effect.twinned_slopes(table)
    return {name: np.array([first[name], second[name] * (name in own or not known_standard)]) for name in first}


def _why_unused(factor: Factor, formula: str) -> str:
    if not factor.within:
        return (
            f"In {formula!r}, {factor.column} differs only between participants. The gain has no intercept, and in a "
            f"comparison it would cancel. Put {factor.column} on another parameter, or let it change a cue's weight, "
            f"as in 'gain ~ log(hull) * {factor.column}'."
        )
    return (
        f"In {formula!r}, {factor.column} is the same for both displays of every trial, so it cancels. Give the "
        f"second display's own value in a twin column (hull_2 for hull, duration_2_s for duration_s), put "
        f"{factor.column} on another parameter, or let it change a cue's weight, as in "
        f"'gain ~ log(hull) * {factor.column}'."
    )


def _refuse_confounded(
    effect: Effect, task: Task, trials: pd.DataFrame, observer: Observer, options: ModelOptions
) -> None:
    """A choice shows only the difference of a cue between the displays, which may mimic the bias or number itself."""
    cues = cues_of_displays(effect, trials, options.known_standard)
    differences = [first - second for first, second in cues.values()]
    rivals: dict[str, list[np.ndarray]] = {"each other": []} | _rivals(task, trials, observer, options)
    for name, others in rivals.items():
        rank = np.linalg.matrix_rank(np.array(others)) if others else 0
        if np.linalg.matrix_rank(np.array([*differences, *others]), rtol=1e-9) < len(differences) + rank:
            raise InputError(
                f"These trials cannot tell the terms of {effect.formula!r} from {name}, because of how they differ "
                "between the two displays. Remove a term."
            )


def _rivals(task: Task, trials: pd.DataFrame, observer: Observer, options: ModelOptions) -> dict[str, list[np.ndarray]]:
    found, bias = {}, task.readout.bias if isinstance(task.readout, Choice) else None
    constant = [np.ones(len(trials))] if bias and bias.name not in options.fix else []
    if constant:
        found["the bias"] = constant
    if any(
        parameter.name not in options.fix
        for parameter in set(task.parameters_with(observer)) - set(task.own_parameters)
    ):
        found["number itself"] = [*constant, np.log(trials["numerosity"] / trials["numerosity_2"]).to_numpy()]
    return found
