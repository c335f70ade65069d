"""Each participant's psychometric curve, for tasks of two displays."""

import numpy as np
import pandas as pd

from numerosity.models.tasks.task import Task

from ..results.fit import Fit
from ..results.predictive import lines_of
from ..results.splits import across_displays
from ..support.page import COLOURS, Page
from .frames import Frames
from .people import short_name

_MOST_PEOPLE, _MOST_PLACES = 240, 12
_GRID = (([0, 0, 1, 1, 0], [1, 0, 0, 1, 1]), ([0, 1], 0.5), (0.5, [0, 1]))


def add_own_curves(page: Page, fit: Fit, task: Task) -> None:
    rows, answers = fit.drawn.repeats.of_task(task.name)
    across, plot = across_displays(task, rows, _MOST_PLACES), task.plots(rows)[0]
    person, names = pd.factorize(rows["participant"])
    lines = lines_of(plot, plot.score(answers), across, np.where(person < _MOST_PEOPLE, person, -1))
    columns = 6 if len(lines) <= 30 else 10
    frames = Frames(len(lines), columns, size=(8 / columns, 5.1 / columns), gap=(1.3 / columns, 2.4 / columns))
    logs = np.log(across.values)
    reach = np.abs(logs).max() or 1
    grids, curves, points = [], [], []
    for number, line in enumerate(lines):
        x, name = 0.5 + 0.47 * logs[line.places] / reach, names[line.condition]
        curves.append(frames.place(number, x, line.expected))
        points.append(frames.place(number, x, line.observed))
        grids += [frames.place(number, *stroke) for stroke in _GRID]
        frames.text(number, 0, 1.06, short_name(name), size=6.5)
    frames.lines(grids, colors="0.85", linewidths=0.5)
    frames.lines(curves, colors=COLOURS[0], linewidths=1)
    frames.axis.plot(*np.concatenate(points).T, "o", color="0.2", markersize=1.8)
    shown = f" These are the first {_MOST_PEOPLE}." if len(names) > _MOST_PEOPLE else ""
    page.figure(
        f"{task.name}_participants",
        frames.figure,
        f"Each participant's data (points) and fit (line).{shown} The vertical axis is the {plot.label.lower()}, "
        "from 0 to 1. The horizontal axis is the first display over the second, "
        f"from {np.exp(-reach):.2g} to {np.exp(reach):.2g} on a log scale.",
    )
