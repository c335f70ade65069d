"""Which observers suit the trials, and with which settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from numerosity.models.observers.observer import Observer
from numerosity.models.observers.scene_nodes import is_large

from ...problem.assuming import largest_counted
from ...problem.options import ModelOptions
from ...problem.problem import Problem
from ...problem.settings import Settings
from ...problem.suitability import LARGEST_ON_DEFAULT_GRID, form_for_durations
from ...reading.limits import MOST_CELLS
from ...reading.trials import Trials, tasks_in
from ...registry.observers import known_observers
from ...support.errors import InputError
from .alike import formulas_for

_GRIDS = (100, 225, MOST_CELLS)
_GRIDS_TRIED = 2

# Reads the trials as an observer with these settings needs them.
type Reader = Callable[[Settings], Trials]


@dataclass(frozen=True, eq=False)
class PlannedFit:
    """A fit that could be made."""

    name: str
    settings: Settings
    trials: Trials
    top: int  # the answer that also stands for all above it
    cells: int | None  # None for an observer that sees no grid
    has_large_table: bool = False  # which no cache keeps


@dataclass(frozen=True)
class FitPlan:
    """For each observer that suits the trials, quickest first, a fit on each grid that is in question."""

    suited: dict[str, list[PlannedFit]]
    unsuited: dict[str, str]  # the reason, by name

    @property
    def chooser(self) -> str | None:
        """The observer that is fitted on each grid, to choose one for all."""
        return next((name for name, fits in self.suited.items() if len(fits) > 1), None)

    @property
    def top(self) -> int:
        return min(fit.top for fits in self.suited.values() for fit in fits)


def plan_fits(
    observers: Sequence[Observer], trials: Trials, settings: Settings, conditions: Sequence[str], read: Reader
) -> FitPlan:
    suited, unsuited = {}, {}
    for observer in sorted(observers, key=_expected_cost):
        try:
            _refuse_other_tasks(observer, trials)
            options = _options_for(observer, trials, settings.model, conditions)
            on_grids = [options.model_copy(update={"cells": cells}) for cells in _grids(observer, trials, settings)]
            suited[observer.name] = [_planned(observer, replace(settings, model=each), read) for each in on_grids]
        except InputError as error:
            unsuited[observer.name] = str(error)
    _refuse_unused_values(settings, suited)
    return FitPlan(suited, unsuited)


def _options_for(observer: Observer, trials: Trials, given: ModelOptions, conditions: Sequence[str]) -> ModelOptions:
    form = form_for_durations(observer, trials, given)
    names = {parameter.name for task in tasks_in(trials.table) for parameter in task.parameters_with(form)}
    changes = {
        "model": observer.name,
        "effect": formulas_for(form, trials, given, conditions),
        "fix": {name: value for name, value in given.fix.items() if name in names},
        "guess_by_duration": False,  # it is among the formulas
    }
    return given.model_copy(update=changes)


def _planned(observer: Observer, settings: Settings, read: Reader) -> PlannedFit:
    trials = read(settings)
    problem = Problem.of(trials, settings.model, observer)
    cells = settings.model.grid if observer.has_grid else None
    has_large_table = observer.table is not None and is_large(settings.model.scene)
    return PlannedFit(observer.name, settings, trials, problem.assumptions.top, cells, has_large_table)


def _expected_cost(observer: Observer) -> tuple[bool, bool, bool, int, bool]:
    """A free-form mass function is the slowest kind, and often the hardest to converge."""
    table = observer.table
    is_rough = table is not None and not table.is_smooth
    return observer.comparison is None, observer.mass is not None, table is not None, len(observer.parameters), is_rough


def _refuse_other_tasks(observer: Observer, trials: Trials) -> None:
    for task in (task for task in tasks_in(trials.table) if not task.readout.suits(observer)):
        raise InputError(f"It makes no predictions for {task.name}.")


def _grids(observer: Observer, trials: Trials, settings: Settings) -> Sequence[int | None]:
    """Past half of its cells the scene model grows more precise again, so a grid needs twice the largest display."""
    largest = largest_counted(trials, observer)
    if not observer.has_grid or settings.model.cells or largest <= LARGEST_ON_DEFAULT_GRID:
        return [settings.model.cells]
    gridless = [other for other in known_observers().values() if not other.table]
    if not all(any(task.readout.suits(other) for other in gridless) for task in tasks_in(trials.table)):
        raise InputError(f"Up to {largest} items were shown. Say with --cells how many cells the displays had.")
    if 2 * largest > MOST_CELLS:
        raise InputError(f"Displays of {largest} items need a grid of over {MOST_CELLS} cells, which is the limit.")
    return [cells for cells in _GRIDS if cells >= 2 * largest][:_GRIDS_TRIED]


def _refuse_unused_values(settings: Settings, suited: dict[str, list[PlannedFit]]) -> None:
    used = {name for fits in suited.values() for name in fits[0].settings.model.fix}
    for name in settings.model.fix.keys() - used if suited else ():
        raise InputError(f"No model that suits these trials has a parameter {name!r} to fix.")
