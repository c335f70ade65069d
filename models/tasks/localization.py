"""Localization: which cell appeared or disappeared between two displays?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from .readouts import Assumptions, Events
from .task import CORRECT, DefaultDesign, Fault, Plot, Task, TaskColumn

_CHANGE = TaskColumn("change", "word", ("appear", "disappear"), usual_names=r"direction|change_?type")


def _guess(trials: pd.DataFrame, assumptions: Assumptions) -> np.ndarray:
    shown = trials["numerosity"].to_numpy()
    other_candidates = np.where(trials["change"] == "disappear", assumptions.cells - shown, shown)
    chance = 1 / (1 + other_candidates)
    return np.where(trials["correct"] == 1, chance, 1 - chance)


def _faults(trials: pd.DataFrame, cells: int | None) -> Iterator[Fault]:
    no_room = (trials["numerosity"] == cells) & (trials["change"] == "appear")
    yield Fault(no_room, "numerosity", "fills the grid, so that nothing can appear. Give the grid's size with --cells.")


def _plots(trials: pd.DataFrame) -> list[Plot]:
    return [
        Plot("Proportion correct", lambda answers: answers, f"A cell {change}s", trials["change"].eq(change).to_numpy())
        for change in sorted(trials["change"].unique())
    ]


TASK = Task(
    name="localization",
    other_names=("localisation",),
    stimulus=(_CHANGE,),
    answer=CORRECT,
    readout=Events(_CHANGE.name, _CHANGE.levels),
    guess=_guess,
    faults=_faults,
    design=DefaultDesign(repeats=1),
    plots=_plots,
    plots_of_misses=lambda trials: [Plot("Proportion correct", lambda answers: answers)],
)
