"""How trials are divided for a chart: along its horizontal axis, and into lines."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from numerosity.models.tasks.task import Task

from ..support.wording import as_written

# `describe` divides trials too, and must not wait for numba.
if TYPE_CHECKING:
    from ..problem.problem import Problem

_MOST_PLACES, _BINS = 24, 14
_MOST_LINES = 6


class Across(NamedTuple):
    """The horizontal axis: numbers of items, or ratios of the first display to the second."""

    place: np.ndarray  # of each trial
    values: np.ndarray  # of each place; of a bin, its geometric mean
    is_ratio: bool
    is_binned: bool

    def describe(self, place: int) -> str:
        value = "about " * self.is_binned + format(self.values[place], ".3g" if self.is_ratio else ",.0f")
        return f"a ratio of {value}" if self.is_ratio else f"{value} item{'s' * (value != '1')}"


def across_displays(task: Task, rows: pd.DataFrame, most: int = _MOST_PLACES) -> Across:
    shown = (rows["numerosity"] / rows["numerosity_2"] if task.has_two_displays else rows["numerosity"]).to_numpy(float)
    values, place = np.unique(shown.round(9), return_inverse=True)
    if len(values) <= most:
        return Across(place, values, task.has_two_displays, is_binned=False)
    logs, bins = np.log(shown), min(_BINS, most)
    if task.has_two_displays:
        # Hard ratios are often most of the trials, so bins hold equal shares of them, mirrored around 1.
        inner = np.quantile(np.abs(logs), np.linspace(0, 1, bins // 2 + 1)[1:-1])
        codes = np.sign(logs) * (1 + np.searchsorted(inner + 1e-9, np.abs(logs)))
    else:
        codes = np.searchsorted(np.linspace(logs.min(), logs.max(), bins + 1)[1:-1], logs)
    place = np.unique(codes, return_inverse=True)[1]
    return Across(place, np.exp(np.bincount(place, logs) / np.bincount(place)), task.has_two_displays, is_binned=True)


def splits_of(problem: Problem, task: Task, rows: pd.DataFrame) -> Iterator[pd.Categorical]:
    """The lines of each chart: first the exposures, and then each predictor of the model."""
    yield by_exposure(rows)
    plotted = {"duration_s", "numerosity", *(column.name for column in task.stimulus)}
    factors = {factor.column: factor for effect in problem.effects.values() for factor in effect.factors.values()}
    for column in sorted(factors.keys() - plotted):
        yield by_column(task, rows, column, bool(factors[column].levels))


def by_column(task: Task, rows: pd.DataFrame, column: str, has_levels: bool) -> pd.Categorical:
    if has_levels:
        return pd.Categorical(rows[column]).rename_categories(lambda level: f"{column} = {as_written(level)}")
    if task.has_two_displays and f"{column}_2" in rows:
        return _by_congruence(rows, column)
    return _in_thirds(rows[column], f"{column} {{}}")


def by_exposure(rows: pd.DataFrame) -> pd.Categorical:
    first, second = 1000 * rows["duration_s"], 1000 * rows["duration_2_s"].fillna(rows["duration_s"])
    if first.isna().all():
        return pd.Categorical(["all trials"] * len(rows))
    codes, pairs = pd.MultiIndex.from_arrays([first, second]).factorize(sort=True)
    if len(pairs) > _MOST_LINES:
        return _in_thirds(first, "{} ms")
    names = [f"{one:.10g} ms" + (f" against {other:.10g} ms" if other != one else "") for one, other in pairs]
    return pd.Categorical.from_codes(codes, names)


def _by_congruence(rows: pd.DataFrame, cue: str) -> pd.Categorical:
    """Whether the display with more items also has more of the cue."""
    agreement = np.sign(rows["numerosity"] - rows["numerosity_2"]) * np.sign(rows[cue] - rows[f"{cue}_2"])
    names = {1: f"{cue} congruent", -1: f"{cue} incongruent", 0: f"{cue} or number equal"}
    return pd.Categorical(agreement.map(names), list(names.values())).remove_unused_categories()


def _in_thirds(values: pd.Series, template: str) -> pd.Categorical:
    """A few values each as a line of its own, and many in thirds."""
    if values.nunique() <= _MOST_LINES:
        return pd.Categorical(values).rename_categories(lambda value: template.format(f"{value:.6g}"))
    third = np.searchsorted(np.quantile(values, [1 / 3, 2 / 3]), values)
    ends = values.groupby(third).agg(["min", "max"])
    names = [template.format(f"{low:.4g} to {high:.4g}") for low, high in ends.itertuples(index=False)]
    return pd.Categorical(ends.index.get_indexer(third)).rename_categories(names)
