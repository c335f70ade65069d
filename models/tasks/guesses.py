"""Where a guessed count falls."""

from functools import lru_cache

import numpy as np

from ..count_prior import count_prior
from .readouts import Assumptions, midpoints_between

BLUR = 0.35  # the sd of the log of a guess about one of the numerosities shown
# Where answers have no upper end, this share of guesses lies beyond all others, so that a typing error is a guess.
_STRAY_SHARE = 1e-4
_MOST_EXACT_EDGES = 1000


@lru_cache(maxsize=4)
def guessed_counts(assumptions: Assumptions) -> np.ndarray:
    """The probability that a guess gives each of the reportable counts. `range` leaves out the prior's share."""
    answers, largest = assumptions.reportable_counts, assumptions.largest_count
    edges = midpoints_between(answers)
    if assumptions.guess == "uniform":
        is_possible = (answers <= largest) | bool(assumptions.responses)
        found = is_possible / is_possible.sum()
    elif assumptions.guess == "prior":
        found = _to_nearest(count_prior(largest, assumptions.prior_exponent), edges)
    else:
        found = _about_those_shown(assumptions.shown, edges)
    if not assumptions.is_open_ended or assumptions.responses:
        return found
    stray = np.where(answers > largest, 1 / answers**2, 0)
    return (1 - _STRAY_SHARE) * found + _STRAY_SHARE * stray / stray.sum()


def _to_nearest(of_counts: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Share out the probabilities of the counts from 1 among the answers. A count on an edge is split."""
    counts = np.arange(1, len(of_counts) + 1)
    halves = [np.bincount(edges.searchsorted(counts, side), of_counts, len(edges) + 1) for side in ("left", "right")]
    return (halves[0] + halves[1]) / 2


def _about_those_shown(shown: tuple[tuple[int, float], ...], edges: np.ndarray) -> np.ndarray:
    from scipy.special import ndtr  # reading imports the tasks, and must start quickly

    nodes = edges
    if len(edges) > 2 * _MOST_EXACT_EDGES:
        nodes = np.r_[edges[:_MOST_EXACT_EDGES], np.geomspace(edges[_MOST_EXACT_EDGES], edges[-1], _MOST_EXACT_EDGES)]
    above = sum(share * ndtr(np.log(numerosity / nodes) / BLUR) for numerosity, share in shown)
    return np.maximum(-np.diff(np.interp(edges, nodes, above) if len(edges) else edges, prepend=1, append=0), 0)
