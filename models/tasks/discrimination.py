"""Discrimination: which of two displays had more items?"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..parameters import Parameter
from .readouts import Assumptions, Choice
from .task import CORRECT, DefaultDesign, Fault, Plot, Task, TaskColumn

BIAS = Parameter("bias", "leaning to the first display, in probit units", "identity", (0, 1), (0, 0.3), spread=0.5)
_CHOSE = TaskColumn("chose", "code", ("the first display", "the second"), usual_names=r"choice|chosen|response")
_FIRST = Plot("Proportion choosing the first", lambda answers: answers == 1)


def _chances(parameters: np.ndarray, cells: int, second: np.ndarray, beats: np.ndarray, loses: np.ndarray) -> None:
    # Both are summed, since one taken from 1 would lose a small probability. Ties are split.
    below = above = 0.0
    for count in range(cells):
        beats[count] = below + second[count] / 2
        below += second[count]
        mirror = cells - 1 - count
        loses[mirror] = above + second[mirror] / 2
        above += second[mirror]


def _larger(trials: pd.DataFrame) -> pd.Series:
    """Which display is the larger, 1 or 2; missing where they are equal."""
    return np.sign(trials["numerosity_2"] - trials["numerosity"]).map({-1: 1.0, 1: 2.0})


def _complete(trials: pd.DataFrame) -> dict[str, pd.Series]:
    larger = _larger(trials)
    chose = trials["chose"].fillna(larger.where(trials["correct"] == 1, 3 - larger))
    return {"chose": chose, "correct": (chose == larger).astype(float).where(larger.notna())}


def _faults(trials: pd.DataFrame, cells: int | None) -> Iterator[Fault]:
    larger, chose, correct = _larger(trials), trials["chose"], trials["correct"]
    yield Fault(
        larger.isna() & chose.isna() & correct.notna(),
        "correct",
        "cannot say which of two equal displays was chosen. Give a column chose (1 or 2), "
        "or leave such trials out with --keep.",
    )
    yield Fault(
        (larger + chose + correct).notna() & ((chose == larger) != (correct == 1)),
        "correct",
        "contradicts chose: correct means that the larger display was chosen. Correct or remove one of the columns.",
    )


def _plots(trials: pd.DataFrame) -> list[Plot]:
    larger = _larger(trials).to_numpy()
    return [_FIRST, Plot("Proportion correct", lambda answers: answers == larger, among=~np.isnan(larger))]


def _methods(assumptions: Assumptions) -> str:
    bias = "A bias was added to the probit of choosing the first, and a guess chose either display equally often."
    if assumptions.closed_form:
        standard = (
            " The standard was known exactly, so only the first display added noise." * assumptions.known_standard
        )
        return f"Two continuous percepts were compared, and w is that of {assumptions.closed_form}.{standard} {bias}"
    other = "an independent estimate of the other"
    if assumptions.known_standard:
        other = "the standard, which was known exactly"
    return f"The estimate of one display was compared with {other}, and ties were split. {bias}"


TASK = Task(
    name="discrimination",
    answer=_CHOSE,
    instead_of_answer=(CORRECT,),
    complete=_complete,
    faults=_faults,
    readout=Choice(_chances, BIAS, picks_larger=True),
    design=DefaultDesign(6, lambda standard: [shown for shown in range(1, 16) if shown != standard]),
    plots=_plots,
    plots_of_misses=lambda trials: [_FIRST],
    methods=_methods,
)
