"""Participants who have several modes, and the maps that lead from one to another.

One person's slips may be guesses or else a low capacity. Such modes differ in width as well as in place, so that with
many columns a difference of two past states seldom lands in the other one.
"""

import numpy as np

from .state import Hops

_MOST_CUTS = 3  # of one participant, each in a different column
_FEWEST_DRAWS = 10  # in a mode
_LEAST_GAIN = 0.1  # in log-likelihood for each draw, of two Normals over one
_NARROWEST = 0.05  # of a mode, in the sd of both together
_SLIGHT = 0.5  # a difference, in sd or in log width, that is as likely to be noise


def no_hops(size: int, people: int) -> Hops:
    cuts, shapes = (people, _MOST_CUTS), (people, _MOST_CUTS, 2, size)
    return Hops(np.zeros(people, np.int64), np.zeros(cuts, np.int64), np.zeros(cuts), np.zeros(shapes), np.ones(shapes))


def fit_hops(theta: np.ndarray) -> Hops:
    """Learn from draws along (draw, column, participant)."""
    hops = no_hops(*theta.shape[1:])
    if len(theta) <= 2 * _FEWEST_DRAWS:
        return hops
    gains, cuts = np.stack([_best_cuts(values) for values in np.moveaxis(theta, 1, 0)], axis=1)
    for person in np.flatnonzero(gains.max(axis=0) > _LEAST_GAIN):
        hops.counts[person] = min(np.sum(gains[:, person] > _LEAST_GAIN), _MOST_CUTS)
        draws, columns = theta[..., person], np.argsort(-gains[:, person])[: hops.counts[person]]
        for cut, column in enumerate(columns):
            is_above = draws[:, column] > cuts[column, person]
            hops.columns[person, cut], hops.cuts[person, cut] = column, cuts[column, person]
            hops.centres[person, cut], hops.widths[person, cut] = _shapes(draws[~is_above], draws[is_above])
    return hops


def _best_cuts(values: np.ndarray) -> np.ndarray:
    """The gain from the best division of each participant's draws (Kittler & Illingworth, 1986), and its cut."""
    ordered = np.sort(values.T)
    scores = (ordered - ordered.mean(axis=1, keepdims=True)) / (ordered.std(axis=1, keepdims=True) + 1e-9)
    total = len(values)
    counts = np.arange(_FEWEST_DRAWS, total - _FEWEST_DRAWS + 1)
    gains = _gains(scores, counts) + _gains(scores[:, ::-1], total - counts)
    gains[ordered[:, counts - 1] == ordered[:, counts]] = -np.inf
    people, below = np.arange(len(ordered)), counts[gains.argmax(axis=1)]
    return np.array([gains.max(axis=1), (ordered[people, below - 1] + ordered[people, below]) / 2])


def _gains(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """From giving each count of the first draws a Normal of their own."""
    mean, square = (np.cumsum(powers, axis=1)[:, counts - 1] / counts for powers in (scores, scores * scores))
    share = counts / scores.shape[1]
    return share * (np.log(share) - np.log(square - mean * mean + _NARROWEST**2) / 2)


def _shapes(below: np.ndarray, above: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each mode's centre and width. A column in which they hardly differ is left nearly as it is by a hop."""
    least = _NARROWEST * np.concatenate([below, above]).std(axis=0) + 1e-9
    first, second = (np.hypot(draws.std(axis=0), least) for draws in (below, above))
    shift = first * _shrunk((above.mean(axis=0) - below.mean(axis=0)) / first)
    stretch = np.exp(_shrunk(np.log(second / first)))
    return below.mean(axis=0) + np.array([0 * shift, shift]), np.array([first, first * stretch])


def _shrunk(differences: np.ndarray) -> np.ndarray:
    return differences * differences**4 / (differences**4 + _SLIGHT**4)
