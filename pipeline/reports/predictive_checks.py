"""The report's posterior predictive checks: statistics of the trials, against those of simulated repeats."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from numerosity.models.tasks.task import Task

from ..results.fit import Fit
from ..simulation.replies import draw_answers, observed_answers, one_row_a_trial
from ..support.page import COLOURS, Page, panels
from ..support.wording import as_written

_REPEATS, _FEWEST_REPEATS, _MOST_ANSWERS = 200, 40, 6_000_000
_MOST_LINES = 6
_KEY = "Points are the data. Lines and bands are the mean and 95% range of the model's repeats of the experiment."


def add_predictive_checks(page: Page, fit: Fit) -> tuple[int, int]:
    """Add the figures, and return how many of the points by duration lie outside their bands, and of how many."""
    table = one_row_a_trial(fit.trials.table)
    repeats = max(_FEWEST_REPEATS, min(_REPEATS, _MOST_ANSWERS // len(table)))
    drawn = draw_answers(fit.problem, table, fit.some_thetas(repeats), np.random.default_rng(fit.run["seed"]))
    everything = np.vstack([observed_answers(table).astype(np.int16), drawn])
    outside: list[bool] = []
    for name, task in fit.problem.tasks.items():
        mine = (table["task"] == name).to_numpy()
        rows, answers = table[mine], everything[:, mine]
        outside += _add_figure(page, name, task, rows, answers, _exposures(rows["duration_s"]))
        columns = {f.column for effect in fit.problem.effects.values() for f in effect.factors.values() if f.levels}
        plotted = {"duration_s", "numerosity", *(column.name for column in task.stimulus)}
        for number, column in enumerate(sorted(columns - plotted), start=1):
            levels = pd.Categorical(rows[column].map(lambda value, column=column: f"{column} = {as_written(value)}"))
            _add_figure(page, f"{name}_condition_{number}", task, rows, answers, levels)
    return sum(outside), len(outside)


def _add_figure(
    page: Page, name: str, task: Task, rows: pd.DataFrame, answers: np.ndarray, lines: pd.Categorical
) -> list[bool]:
    """`answers` is along (repeat, trial), with the real ones first. Returns which points lie outside their bands."""
    plots, (shown, across) = task.plots(rows), _horizontal_axis(task, rows)
    figure, axes = panels(len(plots), height=3.1)
    outside: list[bool] = []
    for axis, plot in zip(axes, plots, strict=True):
        values = plot.score(answers)
        for line, text in enumerate(lines.categories):
            some = plot.among & (lines.codes == line)
            if some.any():
                outside += _draw_line(axis, shown[some], values[:, some], plot.statistic == "sd", line, text)
        axis.set(title=plot.title, xlabel=across, ylabel=plot.label)
        axis.xaxis.set_major_locator(MaxNLocator(8, integer=shown.dtype.kind == "i"))
        if plot.statistic == "proportion":
            axis.set_ylim(-0.02, 1.02)
        if plot.has_diagonal:
            axis.axline((shown.min(), shown.min()), slope=1, color="0.7", linewidth=0.7, linestyle=":", zorder=0)
    if len(lines.categories) > 1:
        axes[0].legend()
    page.figure(name, figure, f"{task.name.capitalize()}. {_KEY} {describe_misses(sum(outside), len(outside))}")
    return outside


def _horizontal_axis(task: Task, rows: pd.DataFrame) -> tuple[np.ndarray, str]:
    shown = rows["numerosity"].to_numpy()
    if not task.has_two_displays:
        return shown, "Items shown"
    other = rows["numerosity_2"].to_numpy(int)
    if np.all(other == other[0]):
        return shown, f"Items in the first display, against {other[0]}"
    return np.round(np.log2(shown / other) * 5) / 5, "Ratio of the first display to the second (log 2)"


def describe_misses(misses: int, total: int) -> str:
    return (
        f"{misses} of {total} points lie outside their bands, where a true model would leave about {0.05 * total:.0f}."
    )


def _draw_line(axis: Any, x: np.ndarray, values: np.ndarray, spread: bool, line: int, text: str) -> list[bool]:
    """Draw one condition, and return which of its points lie outside the band."""
    places = np.unique(x)
    statistic = np.array([(np.std if spread else np.mean)(values[:, x == place], axis=1) for place in places])
    observed, repeats = statistic[:, 0], statistic[:, 1:]
    low, high = np.quantile(repeats, [0.025, 0.975], axis=1)
    colour = COLOURS[line % len(COLOURS)]
    # A line across a wide gap would suggest predictions where nothing was shown.
    gaps = np.diff(places)
    for part in np.split(np.arange(len(places)), np.flatnonzero(gaps > 4 * np.median(gaps)) + 1 if len(gaps) else []):
        axis.fill_between(places[part], low[part], high[part], color=colour, alpha=0.2, linewidth=6 * (len(part) == 1))
        axis.plot(places[part], repeats[part].mean(axis=1), color=colour, linewidth=1)
    axis.plot(places, observed, "o", color=colour, markersize=3.5, label=text)
    return ((observed < low) | (observed > high)).tolist()


def _exposures(seconds: pd.Series) -> pd.Categorical:
    """Each duration as its own line, or many of them in thirds."""
    if seconds.isna().all():
        return pd.Categorical(["all trials"] * len(seconds))
    if seconds.nunique() <= _MOST_LINES:
        return pd.Categorical(seconds).rename_categories(lambda value: f"{1000 * value:.10g} ms")
    thirds = pd.Categorical(pd.qcut(1000 * seconds, 3, duplicates="drop", precision=6))
    return thirds.rename_categories(lambda part: f"{part.left:.6g} to {part.right:.6g} ms")
