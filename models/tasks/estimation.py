"""Estimation: how many items were there?"""

import numpy as np
import pandas as pd

from ..count_prior import count_prior
from .readouts import Assumptions, Ranges, midpoints_between, open_ended, shares_of_counts
from .task import RESPONSE, DefaultDesign, Plot, Task


def _edges(assumptions: Assumptions) -> np.ndarray:
    return midpoints_between(assumptions.reportable_counts)


def _guess(trials: pd.DataFrame, assumptions: Assumptions) -> np.ndarray:
    answers, largest = assumptions.reportable_counts, assumptions.largest_count
    if assumptions.guess == "uniform":
        return np.full(len(trials), 1 / len(answers))
    shares = shares_of_counts(*open_ended(_edges(assumptions)), largest)
    of_each_answer = count_prior(largest, assumptions.prior_exponent) @ shares
    return of_each_answer[np.searchsorted(answers, trials["response"])]


def _plots(trials: pd.DataFrame) -> list[Plot]:
    shown = trials["numerosity"].to_numpy()
    return [
        Plot("Mean estimate", lambda answers: answers, statistic="mean", has_diagonal=True),
        Plot("SD of estimates", lambda answers: answers - shown, statistic="sd"),
        Plot("Proportion exact", lambda answers: answers == shown),
    ]


def _plots_of_misses(trials: pd.DataFrame) -> list[Plot]:
    shown = trials["numerosity"].to_numpy()
    return [
        Plot("Mean error", lambda answers: answers - shown, statistic="mean"),
        Plot("Proportion exact", lambda answers: answers == shown),
    ]


def _methods(assumptions: Assumptions) -> str:
    source = "from the prior over counts" if assumptions.guess == "prior" else "uniformly over the possible answers"
    text = f"Guessed estimates were drawn {source}."
    if assumptions.responses:
        text += f" Percepts went to the nearest of the answers {', '.join(map(str, assumptions.responses))}."
    return text


TASK = Task(
    name="estimation",
    answer=RESPONSE,
    readout=Ranges(_edges),
    guess=_guess,
    design=DefaultDesign(repeats=2),
    plots=_plots,
    plots_of_misses=_plots_of_misses,
    methods=_methods,
)
