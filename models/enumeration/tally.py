"""Counted answers, which every fit here works on."""

from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import coo_array

_HIGHEST_CORRELATION = 0.95


class Tally(NamedTuple):
    """Columns of equal length: who saw how many, what they answered, and how often. Participants are integers."""

    participant: np.ndarray
    numerosity: np.ndarray
    response: np.ndarray
    count: np.ndarray  # type: ignore[assignment]

    def where(self, kept: np.ndarray) -> Self:
        return type(self)(*(column[kept] for column in self))

    @property
    def numerosities(self) -> np.ndarray:
        return np.unique(self.numerosity)

    @property
    def n_participants(self) -> int:
        return np.unique(self.participant).size

    def table(self, row: np.ndarray, column: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
        """The counts, summed into the given row and column of each entry."""
        return coo_array((self.count.astype(float), (row, column)), shape).toarray()

    def sum_by_participant(self, place: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Each participant's sum of `values[place]` over their trials."""
        people, person = np.unique(self.participant, return_inverse=True)
        return coo_array((self.count.astype(float), (person, place)), (people.size, len(values))) @ values


def weighted_quantile(values: np.ndarray, counts: np.ndarray, share: float) -> np.ndarray:
    """A quantile along the last axis that is always one of the values."""
    values = np.broadcast_to(values, counts.shape)
    return np.quantile(values, share, axis=-1, weights=counts, method="inverted_cdf")


def midpoints(answers: np.ndarray) -> np.ndarray:
    """Where the nearest answer changes."""
    return (answers[1:] + answers[:-1]) / 2


def discounted(tally: Tally) -> Tally:
    """Scale each numerosity's counts down to the number of independent trials that they are worth.

    Someone who always answers 5 to 4 is one observation, however often asked. The design effect is Rao and
    Scott's: the dispersion across participants of answers below, at and above the median. Where people repeat
    themselves, the spread of the answers rests on the odd one or two among them, so those counts shrink further.
    """
    count = tally.count.astype(float)
    for x in tally.numerosities:
        shown = tally.numerosity == x
        part = tally.where(shown)
        side = np.sign(part.response - weighted_quantile(part.response, part.count, 0.5))
        sides, column = np.unique(side, return_inverse=True)
        table = part.sum_by_participant(column, np.eye(sides.size))
        if freedom := (len(table) - 1) * (sides.size - 1):
            expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
            effect = max(1, np.sum((table - expected) ** 2 / expected) / freedom)
            correlation = min((effect - 1) * len(table) / table.sum(), _HIGHEST_CORRELATION)
            count[shown] *= (1 - correlation) / effect
    return tally._replace(count=count)
