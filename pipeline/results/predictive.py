"""Statistics of the trials beside those of simulated repeats, for the figures and for the check of misfit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from numerosity.models.tasks.task import Plot, Task

from ..problem.problem import Problem
from ..reading.limits import DEFAULT_CELLS
from ..reading.trials import one_row_a_trial
from ..simulation.replies import draw_answers, observed_answers
from .splits import Across, across_displays, splits_of

_REPEATS, _FEWEST_REPEATS, _MOST_ANSWERS = 200, 40, 6_000_000


class Repeats(NamedTuple):
    table: pd.DataFrame  # one row a trial
    answers: np.ndarray  # (repeat, trial), with the real answers first

    def of_task(self, task: str) -> Repeats:
        mine = (self.table["task"] == task).to_numpy()
        return self if mine.all() else Repeats(self.table[mine], self.answers[:, mine])


class Line(NamedTuple):
    """One condition in one panel."""

    condition: int
    places: np.ndarray  # indices into the chart's `across`
    statistics: np.ndarray  # (place, repeat), with the real one first
    trials: np.ndarray  # at each place

    @property
    def observed(self) -> np.ndarray:
        return self.statistics[:, 0]

    @property
    def expected(self) -> np.ndarray:
        return self.statistics[:, 1:].mean(axis=1)

    @property
    def band(self) -> np.ndarray:
        return np.quantile(self.statistics[:, 1:], [0.025, 0.975], axis=1)

    @property
    def outside(self) -> np.ndarray:
        low, high = self.band
        return (self.observed < low) | (self.observed > high)


class Chart(NamedTuple):
    """A task's plots, with a line for each condition."""

    name: str
    task: Task
    across: Across
    conditions: list[str]
    panels: list[tuple[Plot, list[Line]]]


def highest_plotted(problem: Problem) -> int:
    """Higher answers count as this, in the data and the repeats alike, so that one typo cannot swamp a figure."""
    return max(2 * problem.trials.largest_display, DEFAULT_CELLS)


def repeat_experiment(problem: Problem, some_thetas: Callable[[int], np.ndarray], seed: int) -> Repeats:
    table = one_row_a_trial(problem.trials.table)
    count = max(_FEWEST_REPEATS, min(_REPEATS, _MOST_ANSWERS // len(table)))
    drawn = draw_answers(problem, table, some_thetas(count), np.random.default_rng(seed))
    ceiling = highest_plotted(problem)
    observed = np.minimum(observed_answers(table), ceiling).astype(drawn.dtype)
    return Repeats(table, np.vstack([observed, np.minimum(drawn, ceiling)]))


def charts_of(problem: Problem, repeats: Repeats) -> list[Chart]:
    """For each task, a chart by exposure and one for each predictor."""
    charts = []
    for name, task in problem.tasks.items():
        rows, answers = repeats.of_task(name)
        across, plots = across_displays(task, rows), task.plots(rows)
        scores = [plot.score(answers) for plot in plots]
        for number, conditions in enumerate(splits_of(problem, task, rows)):
            panels = [
                (plot, lines_of(plot, values, across, conditions.codes))
                for plot, values in zip(plots, scores, strict=True)
            ]
            title = f"{name}_condition_{number}" if number else name
            charts.append(Chart(title, task, across, list(conditions.categories), panels))
    return charts


def lines_of(plot: Plot, scores: np.ndarray, across: Across, condition: np.ndarray) -> list[Line]:
    """`scores` is along (repeat, trial). A trial whose condition is -1 belongs to no line."""
    size = len(across.values)
    kept = np.flatnonzero(plot.among & (condition >= 0))
    cells, cell, trials = np.unique(
        condition[kept].astype(np.int64) * size + across.place[kept], return_inverse=True, return_counts=True
    )

    def means(power: int) -> np.ndarray:
        sums = [np.bincount(cell, repeat[kept].astype(float) ** power) for repeat in scores]
        return np.transpose(sums) / trials[:, None]

    statistics = means(1)
    if plot.statistic == "sd":
        statistics = np.sqrt(np.maximum(means(2) - statistics**2, 0))
    line, place = np.divmod(cells, size)
    starts = np.flatnonzero(np.diff(line, prepend=-1))
    parts = (np.split(values, starts[1:]) for values in (place, statistics, trials))
    return [Line(int(each), *rest) for each, *rest in zip(line[starts], *parts, strict=False)]
