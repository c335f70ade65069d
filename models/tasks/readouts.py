"""The ways in which a task reads its answer off an observer."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..parameters import Parameter
from .rounding import Rounding

if TYPE_CHECKING:
    from ..observers.observer import Observer

# Where answers have no upper end, those from here up are one category, which only a typing error reaches.
NO_TOP = 100_000


class Assumptions(NamedTuple):
    """What an analysis takes to be true of the experiment."""

    cells: int  # of the grid or, with none, how many counts a table or a choice tells apart
    top: int  # the answer that also stands for all above it
    largest_count: int  # of the prior over counts
    prior_exponent: float
    guess: str
    rounding: bool
    shown: tuple[tuple[int, float], ...]  # each numerosity that was to be counted, with its share of those trials
    responses: tuple[int, ...]  # the counts that could be reported; none for any
    known_standard: bool
    closed_form: str = ""  # the definition of the observer's closed form for comparisons, if it has one

    @property
    def is_open_ended(self) -> bool:
        return self.top == NO_TOP

    @property
    def reportable_counts(self) -> np.ndarray:
        return np.unique(np.minimum(self.responses, self.top)) if self.responses else np.arange(1, self.top + 1)

    def places_of(self, counts: ArrayLike) -> np.ndarray:
        """Where these answers are among the reportable counts."""
        return np.searchsorted(self.reportable_counts, np.minimum(counts, self.top))


class Ranges(NamedTuple):
    """Each answer is given when the percept lies in its range. `edges` gives the rising bounds between the answers."""

    edges: Callable[[Assumptions], np.ndarray]
    rounding: Rounding | None = None  # what may happen to the percept first

    def suits(self, observer: Observer) -> bool:
        return observer.gives_counts


class Events(NamedTuple):
    """The answer is 1 with the probability that the observer gives to an event, which the trial's `column` names."""

    column: str
    names: tuple[str, ...]

    def suits(self, observer: Observer) -> bool:
        return observer.table is not None and set(self.names) <= set(observer.table.events)


class Choice(NamedTuple):
    """One of two answers, after the observer has estimated two displays independently.

    `chances(parameters, cells, second, yes, no)` is compiled by numba. `second[i]` is the probability that the second
    display is seen as i + 1 items. For each i below `cells`, it sets `yes[i]` and `no[i]`: the chance of the answer 1,
    and of the other, if the first display is seen as i + 1. `parameters` holds the natural values of the task's.

    `bias` is added to the probit of the answer 1. `picks_larger` says that this answer means that the first percept
    was the larger, so that an observer's closed form can serve in place of `chances`.
    """

    chances: Callable[..., None]
    bias: Parameter | None = None
    picks_larger: bool = False

    def suits(self, observer: Observer) -> bool:
        return observer.gives_counts


type Readout = Ranges | Events | Choice


def midpoints_between(answers: np.ndarray) -> np.ndarray:
    return (answers[1:] + answers[:-1]) / 2


def shares_of_counts(lower: np.ndarray, upper: np.ndarray, largest: int) -> np.ndarray:
    """How much of each count 1..largest goes to each range. A count on an edge is split."""
    counts = np.arange(1, largest + 1)[:, None]
    return (np.sign(counts - lower) + np.sign(upper - counts)) / 2


def open_ended(edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The lower and upper bounds of the ranges that these edges divide."""
    return np.r_[-np.inf, edges], np.r_[edges, np.inf]
