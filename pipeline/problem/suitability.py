"""Whether an observer and the options suit a set of trials."""

from collections.abc import Sequence

import numpy as np

from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import Parameter
from numerosity.models.tasks.readouts import Assumptions
from numerosity.models.tasks.task import Task

from ..reading.limits import MOST_CELLS, MOST_ITEMS
from ..reading.trials import Trials, tasks_in
from ..registry.observers import known_observers
from ..registry.tasks import known_tasks
from ..support.errors import InputError, unknown
from .assuming import largest_counted
from .options import ModelOptions

LARGEST_ON_DEFAULT_GRID = 24


def exposures(trials: Trials, task: str, options: ModelOptions) -> np.ndarray:
    """The distinct exposures in a task."""
    rows = trials.of_task(task).table
    shown = np.unique(rows[["duration_s"] if options.known_standard else ["duration_s", "duration_2_s"]])
    return shown[~np.isnan(shown)]


def form_for_durations(observer: Observer, trials: Trials, options: ModelOptions) -> Observer:
    """The observer itself, or its simpler form if the trials cannot tell its parameters of time apart."""
    counts = {task: len(exposures(trials, task, options)) for task in trials.tasks}
    if not observer.needs_durations or min(counts.values()) > 1:
        return observer
    simpler = observer.with_one_duration
    about_time = set(observer.parameters) - set(simpler.parameters if simpler else ())
    if min(counts.values()) == 1 and any(parameter.name in options.fix for parameter in about_time):
        return observer
    if max(counts.values()) > 1:
        raise InputError(
            f"The {min(counts, key=counts.__getitem__)} trials have one duration and the others several, so the "
            "tasks have different parameters. Fit them apart with --by task."
        )
    if simpler is None:
        raise InputError(f"The {observer.name} model needs trials of at least two durations.")
    return simpler


def check_trials(observer: Observer, trials: Trials, options: ModelOptions, assumptions: Assumptions) -> None:
    tasks, cells, largest = tasks_in(trials.table), options.grid, largest_counted(trials, observer)
    if trials.largest_display > MOST_ITEMS:
        raise InputError(f"Up to {trials.largest_display:,} items were shown, over the limit of {MOST_ITEMS:,}.")
    for task in (task for task in tasks if not task.readout.suits(observer)):
        served = next(name for name, other in known_tasks().items() if other.readout.suits(observer))
        raise InputError(
            f"The {observer.name} model makes no predictions for {task.name}. "
            f"Choose another model, or keep one task with --keep task={served}."
        )
    if len(tasks) > 2:
        raise InputError(f"A joint fit takes two tasks, and these trials have {len(tasks)}. Use --by task, or --keep.")
    if observer.has_cells and largest > LARGEST_ON_DEFAULT_GRID and options.cells is None:
        gridless = [name for name, other in known_observers().items() if _needs_no_grid(other, tasks)]
        raise InputError(
            f"Up to {largest} items were shown, over half of the default {cells} cells, where the scene model "
            f"grows more precise again. Choose a grid with --cells (for dots, at least {3 * largest}), or keep "
            f"the smaller displays with --keep 'numerosity<={LARGEST_ON_DEFAULT_GRID}'."
            + f" These choices of --model need no grid: {', '.join(gridless)}."
            * bool(gridless)
        )
    most = min(assumptions.top, observer.largest_count or MOST_ITEMS)
    if any(task.has_two_displays and not task.closed_form(observer) for task in tasks):
        most = min(most, assumptions.cells, MOST_CELLS)
    if largest > most:
        remedy = f"Give a larger --cells (at most {MOST_CELLS}), or keep" if most == cells else "Keep"
        raise InputError(
            f"Up to {largest} items were shown, and the {observer.name} model here covers {most}. "
            f"{remedy} the smaller displays with --keep."
        )
    for task in tasks:
        rows = trials.of_task(task.name).table
        for fault in (fault for fault in task.faults(rows, cells) if fault.wrong.any()):
            raise InputError(f"A {fault.column} of {rows.at[fault.wrong.idxmax(), fault.column]} {fault.text}")
    if options.responses and options.responses[0] < 1:
        raise InputError("The answers given with --responses start from 1.")


def _needs_no_grid(observer: Observer, tasks: Sequence[Task]) -> bool:
    served = (task.closed_form(observer) if task.has_two_displays else task.readout.suits(observer) for task in tasks)
    return not observer.table and all(served)


def check_parameters(parameters: Sequence[Parameter], fixed: dict[str, float], cancelled: Sequence[Parameter]) -> None:
    by_name = {parameter.name: parameter for parameter in parameters}
    for parameter in (parameter for parameter in parameters if by_name[parameter.name] != parameter):
        raise InputError(
            f"The observer and the tasks have two different parameters named {parameter.name}. Rename one."
        )
    for name, value in fixed.items():
        if any(parameter.name == name for parameter in cancelled):
            if value != 1:
                raise InputError(f"{name} cancels between the displays of a comparison. Leave out --fix {name}.")
            continue
        if name not in by_name:
            raise unknown("parameter to fix", name, by_name)
        parameter = by_name[name]
        low, high = parameter.natural_range
        if parameter.limits and not low <= value <= high:
            raise InputError(f"{name} can be fixed from {low:g} to {high:g}, not at {value:g}.")
        if not (parameter.limits or low < value < high or (value == 0 and parameter.can_be_zero)):
            raise InputError(f"{name} can be fixed between {low:g} and {high:g}, not at {value:g}.")
