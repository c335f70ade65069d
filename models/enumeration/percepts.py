"""A percept, rounded to the nearest answer. Arrays of percepts have one entry a numerosity."""

from typing import Literal

import numpy as np
from scipy.special import ndtr

type Rule = Literal["larger-percept", "larger-mean"]

_LEAST_SKEW = 1e-5


def normal_density(z: np.ndarray) -> np.ndarray:
    return np.exp(-0.5 * z * z) / np.sqrt(2 * np.pi)


def standard_mass(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """The standard normal's mass between two points, accurate in both tails."""
    side = np.where(lower > 0, -1.0, 1.0)
    return side * (ndtr(side * upper) - ndtr(side * lower))


def skewed_masses(edges: np.ndarray, mean: np.ndarray, sd: np.ndarray, skew: float) -> np.ndarray:
    """The mass between the edges and beyond them, and its derivatives in mean, sd and skew: (4, percept, slice).

    The percept is `mean + sd * (exp(skew * Z - skew**2 / 2) - 1) / skew` for a standard normal Z. That is normal as
    the skew goes to 0, and log-normal when the skew is `sd / mean`.
    """
    skew = max(skew, _LEAST_SKEW)
    distance = (edges - mean[:, None]) / sd[:, None]
    stretch = np.maximum(1 + skew * distance, 1e-12)
    straightened = np.log(stretch) / skew
    z = straightened + skew / 2
    density = normal_density(z)
    slope = -density / stretch / sd[:, None]
    below = np.zeros((4, mean.size, edges.size + 2))
    below[:, :, 1:-1] = ndtr(z), slope, slope * distance, density * (0.5 + (distance / stretch - straightened) / skew)
    below[0, :, -1] = 1
    return below[:, :, 1:] - below[:, :, :-1]


def answer_probability(answers: np.ndarray, mean: np.ndarray, sd: np.ndarray, *, open_ended: bool) -> np.ndarray:
    """The mass within half a unit of each answer. Answer 1 takes all below it, or as in the source only down to 0."""
    lower = np.where(answers > 1, answers - 0.5, -np.inf if open_ended else 0.0)
    return standard_mass((lower - mean) / sd, (answers + 0.5 - mean) / sd)


def answer_shares(highest: int, mean: np.ndarray, sd: np.ndarray, *, open_ended: bool) -> np.ndarray:
    """The shares of answers 1..highest when each numerosity is shown equally often."""
    answers = np.arange(1, highest + 1)[:, None]
    shares = answer_probability(answers, mean, sd, open_ended=open_ended)
    if open_ended:
        shares[-1] += ndtr((mean - highest - 0.5) / sd)
    return shares.mean(axis=1)


def draw_percepts(
    means: np.ndarray, sds: np.ndarray, rng: np.random.Generator, reading: Rule = "larger-percept"
) -> np.ndarray:
    """One percept a trial, from means and spreads of shape (process, trial)."""
    percepts = rng.normal(means, sds)
    winner = (percepts if reading == "larger-percept" else means).argmax(axis=0)
    return percepts[winner, np.arange(winner.size)]


def nearest_answer(percepts: np.ndarray) -> np.ndarray:
    return np.maximum(np.rint(percepts), 1).astype(np.int64)
