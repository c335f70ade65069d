"""Curved ridges in participants' likelihoods, which a Gaussian cannot follow.

Where two displays are compared, capacity makes up for alpha along an S-shaped curve. Participants share a ridge's
shape and differ in its height: free curves would be so noisy that moving everyone along them would always be
rejected.
"""

import numpy as np

from .state import Ridges

_KNOTS = 24
_PRIOR_DRAWS = 40
_LEAST_VARIANCE_EXPLAINED = 0.03
_ALTERNATIONS = 4  # between fitting the shape and the participants' heights
_LEAST_RESIDUAL = 0.05  # in a participant's own sd


def fit_ridges(theta: np.ndarray, columns: list[int]) -> Ridges:
    """Learn from draws along (draw, column, participant) how the other columns vary along each of `columns`."""
    knots, pivots = np.empty((len(columns), _KNOTS)), np.empty(len(columns))
    centres = np.zeros((len(columns), _KNOTS, *theta.shape[1:]))
    widths = np.ones_like(centres)
    for ridge, own in enumerate(columns):
        knots[ridge] = _knots(theta[:, own])
        bends = np.full(_KNOTS - 1, 1e-12)
        for column in set(range(theta.shape[1])) - {own}:
            shape, *curves = _fit_curves(knots[ridge], theta[:, own], theta[:, column])
            if shape.var() > _LEAST_VARIANCE_EXPLAINED:
                centres[ridge, :, column], widths[ridge, :, column] = curves
                bends += np.diff(shape) ** 2
        pivots[ridge] = np.average(knots[ridge, 1:] + knots[ridge, :-1], weights=bends) / 2
    return Ridges(np.array(columns, np.int64), pivots, knots, centres, widths)


def curvature(theta: np.ndarray, own: int) -> float:
    """The share of other columns' variance that curves along this one explain, and straight lines do not."""
    knots = _knots(theta[:, own])
    shapes = [_fit_curves(knots, theta[:, own], theta[:, other])[0] for other in range(theta.shape[1]) if other != own]
    return sum(np.var(shape - np.polynomial.Polynomial.fit(knots, shape, 1)(knots)) for shape in shapes)


def _knots(along: np.ndarray) -> np.ndarray:
    return np.quantile(along, (np.arange(_KNOTS) + 0.5) / _KNOTS) + 1e-9 * np.arange(_KNOTS)


def _fit_curves(knots: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The shared shape, in participants' own sd, and each participant's centre and width at each knot."""
    nearest = np.searchsorted((knots[1:] + knots[:-1]) / 2, x).ravel()
    mean, sd = y.mean(axis=0), y.std(axis=0) + 1e-9
    scores, level, height = (y - mean) / sd, np.zeros(y.shape[1]), np.ones(y.shape[1])
    for _ in range(_ALTERNATIONS):
        weights = np.broadcast_to(height**2, y.shape).ravel()
        shape = np.bincount(nearest, (height * (scores - level)).ravel(), _KNOTS) / (
            np.bincount(nearest, weights, _KNOTS) + 1
        )
        along = np.interp(x, knots, shape)
        level, height = _regress(along, scores)
    log_level, log_height = _regress(along, np.log(np.abs(scores - level - height * along) + _LEAST_RESIDUAL))
    return shape, mean + sd * (level + height * shape[:, None]), np.exp(log_level + log_height * shape[:, None])


def _regress(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each participant's intercept and slope, with slopes shrunk to the common one."""
    centred = x - x.mean(axis=0)
    products, squares = (centred * y).sum(axis=0), (centred**2).sum(axis=0) + 1e-12
    pull = _PRIOR_DRAWS * x.var()
    slope = (products + pull * products.sum() / squares.sum()) / (squares + pull)
    return y.mean(axis=0) - slope * x.mean(axis=0), slope
