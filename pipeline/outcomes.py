"""The outcomes whose probabilities a set of trials needs, and what a guess gives each."""

import numpy as np
import pandas as pd

from numerosity.models.observer import Observer
from numerosity.models.scene import count_prior
from numerosity.settings import ModelOptions

# An outcome is a numerosity and one of these, or a count (in a comparison), or an answer.
_LOCALIZATION, _COUNT, _ANSWER = range(3)
_CODES = 1000


def possible_answers(options: ModelOptions) -> np.ndarray:
    """The response categories of estimation. An answer above the grid counts as its top value."""
    return np.unique(np.minimum(options.responses or np.arange(1, options.grid + 1), options.grid))


class Outcomes:
    def __init__(self, table: pd.DataFrame, observer: Observer, options: ModelOptions) -> None:
        self.cells, self.answers, self.known_standard = options.grid, possible_answers(options), options.known_standard
        shown = table["numerosity"].to_numpy()
        estimated, compared = ((table["task"] == task).to_numpy() for task in ("estimation", "discrimination"))
        answer = np.searchsorted(self.answers, table["response"].fillna(1))
        result = 2 * (table["change"] == "disappear").to_numpy() + (table["correct"] == 1).to_numpy()
        first = np.select(
            [estimated, compared],
            [_code(shown, _ANSWER, answer), _code(shown, _COUNT, 0)],
            _code(shown, _LOCALIZATION, result),
        )
        standard = table["numerosity_2"].fillna(0).to_numpy(np.int64)
        second = _code(standard, _COUNT, 0)
        displays = np.unique(first[compared] if options.known_standard else np.r_[first[compared], second[compared]])
        codes = np.union1d(first, (displays[:, None] + np.arange(self.cells)).ravel())
        self.keys = {
            "second": standard if options.known_standard else np.searchsorted(codes, second) * compared,
            "outcome": np.searchsorted(codes, first),
            "chose": table["chose"].fillna(0).to_numpy(np.int64) * compared,
        }
        self.numerosity, self._kind, self._index = codes // (3 * _CODES), codes // _CODES % 3, codes % _CODES
        self.bounds = self._bounds()
        self.guess = self._guess(observer, options)
        self.pairs, self.kept = np.zeros((0, 2), np.int64), np.flatnonzero(self._kind != _COUNT)
        same_bits = (
            options.known_standard
            or not observer.needs_durations
            or (table["duration_2_s"] == table["duration_s"])[compared].all()
        )
        if observer.table and compared.any() and same_bits:
            self._tabulate_pairs(compared)

    def _tabulate_pairs(self, compared: np.ndarray) -> None:
        """Point trials at a table of the `kept` outcomes and then each pair's two wins, which is quicker to read."""
        outcome = self.keys["outcome"]
        codes, pair = np.unique(
            self.keys["second"][compared] * len(self.guess) + outcome[compared], return_inverse=True
        )
        if len(self.kept) + 2 * len(codes) <= len(self.guess):
            self.pairs = np.column_stack(np.divmod(codes, len(self.guess)))
            self.keys["outcome"] = np.searchsorted(self.kept, outcome)
            self.keys["outcome"][compared] = len(self.kept) + 2 * pair
            self.guess = np.r_[self.guess[self.kept], np.full(2 * len(codes), 0.5)]

    def read_sheet(self, numerosity: int, values: np.ndarray) -> np.ndarray:
        """This numerosity's outcomes, in order, from the values of its sheet."""
        mine = self.numerosity == numerosity
        is_percept, index = self._kind[mine] != _LOCALIZATION, self._index[mine]
        found = np.empty((*values.shape[:-1], len(index)), np.float32)
        shares = self._shares(self.bounds[mine][is_percept], self.cells)
        if np.all(shares.max(axis=0) == shares.sum(axis=0)) and np.all(shares.sum(axis=0) == 1):
            found[..., is_percept] = values[..., shares.argmax(axis=0)]
        else:
            found[..., is_percept] = values[..., : self.cells] @ shares.astype(np.float32)
        right = values[..., self.cells + index[~is_percept] // 2]
        found[..., ~is_percept] = np.where(index[~is_percept] % 2, right, np.maximum(1 - right, 0))
        return found

    def _bounds(self) -> np.ndarray:
        """Each outcome's numerosity and range of percepts: those nearest to it, with the outer ranges open."""
        bounds = np.column_stack([self.numerosity, np.zeros((len(self.numerosity), 2))])
        for kind, centres in ((_COUNT, np.arange(1, self.cells + 1)), (_ANSWER, self.answers)):
            edges, mine = np.r_[-np.inf, (centres[1:] + centres[:-1]) / 2, np.inf], self._kind == kind
            bounds[mine, 1], bounds[mine, 2] = edges[self._index[mine]], edges[self._index[mine] + 1]
        return bounds

    @staticmethod
    def _shares(bounds: np.ndarray, largest: int) -> np.ndarray:
        """How much of each count 1..largest goes to each range. One halfway between two answers is split."""
        counts = np.arange(1, largest + 1)[:, None]
        return (np.sign(counts - bounds[:, 1]) + np.sign(bounds[:, 2] - counts)) / 2

    def _guess(self, observer: Observer, options: ModelOptions) -> np.ndarray:
        largest = observer.largest_count or self.cells
        by_prior = count_prior(largest, options.prior_exponent) @ self._shares(self.bounds, largest)
        chance = 1 / (1 + np.where(self._index // 2, self.cells - self.numerosity, self.numerosity))
        return np.select(
            [self._kind == _LOCALIZATION, self._kind == _COUNT],
            [np.where(self._index % 2, chance, 1 - chance), 0.5],
            by_prior if options.guess == "prior" else 1 / len(self.answers),
        )


def _code(numerosity: np.ndarray, kind: int, index: np.ndarray | int) -> np.ndarray:
    return (numerosity * 3 + kind) * _CODES + index
