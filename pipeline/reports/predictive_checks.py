"""The report's figures of the data against the model's repeats of the experiment."""

from typing import Any

import numpy as np
from matplotlib.ticker import FixedLocator, MaxNLocator, NullFormatter, StrMethodFormatter

from ..results.fit import Fit
from ..results.predictive import Chart, Line, highest_plotted
from ..results.splits import Across
from ..support.page import COLOURS, Page, panels

_KEY = "Points are the data. Lines and bands are the mean and 95% range of the model's repeats of the experiment."
_RATIOS = np.array([1.05, 1.1, 1.25, 1.5, 2, 3, 4, 8])


def add_predictive_checks(page: Page, fit: Fit) -> None:
    for chart in fit.drawn.charts:
        _add_chart(page, chart)
    ceiling = highest_plotted(fit.problem)
    if (fit.trials.table["response"] > ceiling).any():
        page.text(f"In these figures, and in the check of misfit, answers above {ceiling:,} count as {ceiling:,}.")


def _add_chart(page: Page, chart: Chart) -> None:
    figure, axes = panels(len(chart.panels), height=3.1)
    across, outside = chart.across, []
    for axis, (plot, lines) in zip(axes, chart.panels, strict=True):
        for line in lines:
            _draw_line(axis, across, line, chart.conditions[line.condition])
            outside += line.outside.tolist()
        axis.set(title=plot.title, ylabel=plot.label)
        _label_across(axis, across)
        if plot.statistic == "proportion":
            axis.set_ylim(-0.02, 1.02)
        if plot.has_diagonal:
            axis.plot(across.values, across.values, color="0.7", linewidth=0.7, linestyle=":", zorder=0)
        if plot.has_diagonal and across.is_binned:
            axis.set_yscale("log")
            _plain_numbers(axis.yaxis, axis.get_ylim())
    if len(chart.conditions) > 1:
        axes[0].legend()
    binned = " Neighbouring displays are pooled." if across.is_binned else ""
    misses = f"{sum(outside)} of {len(outside)} points lie outside their bands; a true model leaves out about 1 in 20."
    page.figure(chart.name, figure, f"{chart.task.name.capitalize()}. {_KEY}{binned} {misses}")


def _label_across(axis: Any, across: Across) -> None:
    if across.is_ratio:
        _label_ratios(axis, np.log(across.values))
        return
    axis.set_xlabel("Items shown")
    if across.is_binned:
        axis.set_xscale("log")
        _plain_numbers(axis.xaxis, axis.get_xlim())
    else:
        axis.xaxis.set_major_locator(MaxNLocator(8, integer=True))


def _plain_numbers(ruler: Any, limits: tuple[float, float]) -> None:
    ticks = np.outer(10.0 ** np.arange(5), [1, 2, 5] if limits[1] > 8 * limits[0] else [1, 1.5, 2, 3, 5, 7]).ravel()
    ruler.set_major_locator(FixedLocator(ticks.tolist()))
    ruler.set_major_formatter(StrMethodFormatter("{x:g}"))
    ruler.set_minor_formatter(NullFormatter())


def _label_ratios(axis: Any, logs: np.ndarray) -> None:
    axis.set_xlabel("First display over the second (log scale)")
    middle, reach = np.median(np.abs(logs)), max(np.abs(logs).max(), 0.05)
    if 0 < middle < reach / 5:
        axis.set_xscale("asinh", linear_width=middle)
        axis.set_xlabel("First display over the second (widened near 1)")
    # Ticks are taken from the outside in, wherever their labels have room.
    position = axis.xaxis.get_transform().transform
    ticks: list[float] = []
    room = 0.27 * position(reach)
    for tick in np.log(_RATIOS[np.log(_RATIOS) <= 1.05 * reach])[::-1]:
        if position(tick) >= room and (not ticks or position(ticks[-1]) - position(tick) >= room):
            ticks.append(tick)
    ticks = [tick for tick in (*np.negative(ticks), 0, *ticks[::-1]) if logs.min() - 0.05 <= tick <= logs.max() + 0.05]
    axis.set_xticks(ticks, [f"{np.exp(tick):.3g}" if tick >= 0 else f"{np.exp(tick):.2g}" for tick in ticks])
    axis.minorticks_off()


def _draw_line(axis: Any, across: Across, line: Line, condition: str) -> None:
    values, (low, high), colour = across.values[line.places], line.band, COLOURS[line.condition % len(COLOURS)]
    x = np.log(values) if across.is_ratio else values
    # A line across a wide gap would suggest predictions where nothing was shown.
    gaps = np.diff(np.log(values) if across.is_binned else x)
    widest = np.inf if across.is_ratio or not len(gaps) else 4 * np.median(gaps)
    for part in np.split(np.arange(len(x)), np.flatnonzero(gaps > widest) + 1):
        axis.fill_between(x[part], low[part], high[part], color=colour, alpha=0.2, linewidth=6 if len(part) == 1 else 0)
        axis.plot(x[part], line.expected[part], color=colour, linewidth=1)
    axis.plot(x, line.observed, "o", color=colour, markersize=3.5, label=condition)
