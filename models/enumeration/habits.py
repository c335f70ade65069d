"""How a percept becomes an answer in someone who sometimes guesses and who likes even and round numbers.

Each habit moves a share of the percepts away from their nearest answer. The shares are fitted, so that
what a habit can explain is never taken as evidence about perception.
"""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from .guesses import guess_shapes
from .tally import Tally, midpoints, weighted_quantile

LEAST_GUESS_RATE = 1e-7
_MOST_GUESSES = 0.5
# A liking may set in, or grow, at any of these answers.
_ONSETS = np.array([1, 3, 4, 5, 7, 9, 11, 15, 21, 31])
_FEWEST_IN_AN_OUTER_ANSWER = 3
_GROUPED_IN_FIVES_FROM = 50
_HIGHEST_TYPICAL_ANSWER = 1_000


class Habits(NamedTuple):
    """The percept's axis is cut into slices, two for each answer, to know which neighbour is nearer.

    Shares have one entry a habit: first the rate of each shape of guess, then the likings.
    """

    answers: np.ndarray  # The first and last are open-ended.
    edges: np.ndarray
    guesses: np.ndarray  # (shape, answer)
    moves: csr_array  # (liking x answer, slice): the probability that each liking adds or takes away.
    taken: np.ndarray  # (liking, slice): whether the liking moves that slice.

    @classmethod
    def of(cls, tally: Tally, possible: np.ndarray | None = None) -> Self:
        """The habits that could have shaped these answers; `possible` lists the answers that could be given."""
        answers = _usual_answers(tally, possible)
        edges = np.sort(np.concatenate([midpoints(answers), answers]))
        own = np.arange(2 * answers.size) // 2
        targets = np.array(list(_likings(answers)), dtype=int).reshape(-1, own.size)
        liking, moved = np.nonzero(targets != own)
        rows = np.concatenate([liking * answers.size + place for place in (targets[liking, moved], own[moved])])
        shape = (len(targets) * answers.size, own.size)
        moves = csr_array((np.repeat([1.0, -1.0], moved.size), (rows, np.tile(moved, 2))), shape)
        return cls(answers, edges, guess_shapes(answers, tally), moves, targets != own)

    def without_likings(self) -> Self:
        return self._replace(moves=self.moves[:0], taken=self.taken[:0])

    @property
    def size(self) -> int:
        return len(self.guesses) + len(self.taken)

    def place(self, responses: np.ndarray) -> np.ndarray:
        """The index of each response among the answers."""
        return np.searchsorted(midpoints(self.answers), responses)

    def guessed(self, shares: np.ndarray) -> np.ndarray:
        """The probability of guessing each answer, whatever is shown."""
        return shares[: len(self.guesses)] @ self.guesses

    def mixing(self, shares: np.ndarray) -> np.ndarray:
        """The probability of each answer given a percept in each slice: (slice, answer)."""
        size, guessed = self.answers.size, self.guessed(shares)
        liking, answer = np.divmod(np.repeat(np.arange(self.moves.shape[0]), np.diff(self.moves.indptr)), size)
        mixing = np.repeat(np.eye(size), 2, axis=0) * (1 - guessed.sum()) + guessed
        np.add.at(mixing, (self.moves.indices, answer), self.moves.data * shares[len(self.guesses) + liking])
        return mixing

    def effects(self, masses: np.ndarray) -> np.ndarray:
        """The derivative of each answer's probability in each share: (habit, percept, answer)."""
        guesses = self.guesses[:, None] - (masses[:, ::2] + masses[:, 1::2])
        likings = (self.moves @ masses.T).reshape(-1, self.answers.size, len(masses)).transpose(0, 2, 1)
        return np.concatenate([guesses, likings])

    def within_limits(self, shares: np.ndarray) -> np.ndarray:
        """The shares, with any likings that would together move more than all of a slice cut back."""
        guesses, likings = shares[: len(self.guesses)], shares[len(self.guesses) :].copy()
        guesses = guesses / max(1, guesses.sum() / _MOST_GUESSES)
        room = np.full(self.taken.shape[1], 1 - guesses.sum())
        # Those that set in late give way: they touch few answers, so their shares are the wildest.
        used = np.flatnonzero(likings)
        for liking in used[np.argsort(self.taken[used].argmax(axis=1), kind="stable")]:
            likings[liking] = min(likings[liking], room[self.taken[liking]].min())
            room[self.taken[liking]] -= likings[liking]
        return np.concatenate([guesses, likings])


def _likings(answers: np.ndarray) -> Iterator[np.ndarray]:
    """For each liking, the index of the answer to which it sends each slice."""
    own, side = np.repeat(answers, 2), np.tile([-1, 1], answers.size)
    odd, five = own % 2, 5 * np.rint(own / 5)
    stay = np.searchsorted(answers, own)
    for liked in (
        own + odd * side,
        own + odd,
        own - odd,
        np.where((own > 2) & (np.abs(five - own) == 1), five, own),
        np.where(own > 2, five, own),
        np.where(own > 7, 10 * np.rint((own + side / 4) / 10), own),
    ):
        target = np.searchsorted(midpoints(answers), liked)
        moved = own[target != stay]
        for first in np.unique(np.searchsorted(moved, _ONSETS)):
            if first < moved.size:
                yield np.where(own >= moved[first], target, stay)


def _usual_answers(tally: Tally, possible: np.ndarray | None) -> np.ndarray:
    """The answers from the lowest to the highest, not letting a typo or two stretch the range."""
    outer = min(0.25, (_FEWEST_IN_AN_OUTER_ANSWER - 0.5) / tally.count.sum())
    lowest, highest = (int(weighted_quantile(tally.response, tally.count, share)) for share in (outer, 1 - outer))
    if possible is None:
        typical = min(int(weighted_quantile(tally.response, tally.count, 0.75)), _HIGHEST_TYPICAL_ANSWER)
        possible = np.arange(1, 3 * max(tally.numerosity.max(), typical) + 11)
        possible = possible[(possible < _GROUPED_IN_FIVES_FROM) | (possible % 5 == 0)]
    first, last = np.searchsorted(midpoints(possible), [lowest, highest])
    first = min(first, possible.size - 2)
    return possible[first : max(last, first + 1) + 1]
