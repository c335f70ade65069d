"""Each participant's psychometric curve, for tasks of two displays."""

import math

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from numerosity.models.tasks.task import Task

from ..results.fit import Fit
from ..results.predictive import lines_of
from ..results.splits import across_displays
from ..support.page import COLOURS, Page, panels

_MOST_PEOPLE, _MOST_PLACES = 240, 12
_WIDTH, _HEIGHT = 0.86, 0.68  # of a person's frame, in a cell of 1 by 1


def add_own_curves(page: Page, fit: Fit, task: Task) -> None:
    """All frames are drawn on one pair of axes, as a hundred of matplotlib's own would take many seconds."""
    rows, answers = fit.drawn.repeats.of_task(task.name)
    across, plot = across_displays(task, rows, _MOST_PLACES), task.plots(rows)[0]
    person, names = pd.factorize(rows["participant"])
    lines = lines_of(plot, plot.score(answers), across, np.where(person < _MOST_PEOPLE, person, -1))
    columns = min(len(lines), 6 if len(lines) <= 30 else 10)
    height = math.ceil(len(lines) / columns)
    figure, (axis,) = panels(1)
    figure.set_size_inches(9.3 * columns / max(columns, 6), 7.5 * height / max(columns, 6) + 0.1)
    logs = np.log(across.values)
    reach = np.abs(logs).max() or 1
    frames, curves, points = [], [], []
    for number, line in enumerate(lines):
        corner = np.array([number % columns, -(number // columns) - 1])
        x = (0.5 + 0.47 * logs[line.places] / reach) * _WIDTH
        curves.append(corner + np.column_stack([x, _HEIGHT * line.expected]))
        points.append(corner + np.column_stack([x, _HEIGHT * line.observed]))
        for stroke in ([(0, 1), (0, 0), (1, 0), (1, 1), (0, 1)], [(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]):
            frames.append(corner + np.multiply(stroke, (_WIDTH, _HEIGHT)))
        name = names[line.condition]
        axis.text(corner[0], corner[1] + _HEIGHT + 0.04, name if len(name) <= 14 else f"{name[:13]}…", size=6.5)
    axis.add_collection(LineCollection(frames, colors="0.85", linewidths=0.5))
    axis.add_collection(LineCollection(curves, colors=COLOURS[0], linewidths=1))
    axis.plot(*np.concatenate(points).T, "o", color="0.2", markersize=1.8)
    axis.set(xlim=(-0.02, columns), ylim=(-height - 0.05, 0))
    axis.set_axis_off()
    shown = f" These are the first {_MOST_PEOPLE}." if len(names) > _MOST_PEOPLE else ""
    page.figure(
        f"{task.name}_participants",
        figure,
        f"Each participant's data (points) and fit (line).{shown} Upwards: {plot.label.lower()}, from 0 to 1. Across: "
        f"the first display over the second, from {np.exp(-reach):.2g} to {np.exp(reach):.2g} on a log scale.",
    )
