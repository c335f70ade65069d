"""Settling what the options leave to the trials and the observer: guesses, rounding and the highest answer."""

from collections.abc import Iterable

import numpy as np

from numerosity.models.observers.observer import Observer
from numerosity.models.tasks.readouts import NO_TOP, Assumptions

from ..reading.limits import DEFAULT_CELLS
from ..reading.trials import Trials, tasks_in
from .options import ModelOptions

_FEWEST_ITEMS_ROUNDED = 10
_REACH = 3  # times the largest display: how far guesses and compared counts go, where no grid says


def largest_counted(trials: Trials, observer: Observer) -> int:
    """The largest display that no closed form serves."""
    tasks = [task for task in tasks_in(trials.table) if not task.closed_form(observer)]
    return max((trials.of_task(task.name).largest_display for task in tasks), default=0)


def reach(largest_display: int) -> int:
    return max(DEFAULT_CELLS, _REACH * largest_display)


def shared_top(trials: Trials, options: ModelOptions, observers: Iterable[Observer]) -> int:
    """The answer that also stands for all above it, for models that are to be scored alike."""

    def top_of(observer: Observer) -> int:
        if observer.has_grid or (options.published and largest_counted(trials, observer) <= options.grid):
            return options.grid
        return observer.largest_count if observer.table and observer.largest_count else NO_TOP

    return min(map(top_of, observers))


def assume(trials: Trials, options: ModelOptions, observer: Observer, top: int | None = None) -> Assumptions:
    top = top or shared_top(trials, options, [observer])
    counts = reach(largest_counted(trials, observer)) if top == NO_TOP else top
    cells = options.grid if observer.has_grid else (observer.table and observer.largest_count) or counts
    counting = [task for task in tasks_in(trials.table) if task.answer.holds == "count"]
    rows = trials.table[trials.table["task"].isin([task.name for task in counting])]
    shares = rows.groupby("numerosity")["count"].sum() / rows["count"].sum()
    rounding = options.rounding
    if rounding is None:
        has_gaps = bool((np.diff(options.responses) > 1).any())
        rounding = not (options.published or has_gaps) and bool((shares.index >= _FEWEST_ITEMS_ROUNDED).any())
    return Assumptions(
        cells=cells,
        top=top,
        largest_count=observer.largest_count or cells,
        prior_exponent=options.prior_exponent,
        guess=options.guess or ("prior" if options.published else "range"),
        rounding=rounding and any(task.rounding for task in counting),
        shown=tuple(zip(shares.index.tolist(), shares.tolist(), strict=True)),
        responses=options.responses,
        known_standard=options.known_standard,
        closed_form=observer.comparison.definition if observer.comparison else "",
    )
