"""Answers in round numbers: the percept goes to the nearest multiple of a grain, and never to 0."""

from typing import NamedTuple

import numpy as np

from ..parameters import Parameter


class Rounding(NamedTuple):
    """With x = (parameter / n)^3, the grain is at least `grains[i]` with probability 1 / (1 + reluctance[i] * x)."""

    parameter: Parameter
    grains: tuple[int, ...]  # those above 1, rising
    reluctance: tuple[float, ...]

    def at_least(self, value: np.ndarray, shown: np.ndarray) -> np.ndarray:
        """The probability of each grain or a coarser one, along (grain, ...)."""
        return 1 / (1 + np.multiply.outer(self.reluctance, (value / shown) ** 3))


def percepts_rounded_into(lower: np.ndarray, upper: np.ndarray, grain: int) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of the percepts whose nearest multiple lies in (lower, upper]. With none, the bounds are equal."""

    def moved(edge: np.ndarray) -> np.ndarray:
        return np.where(edge < grain, -np.inf, grain * (np.floor(edge / grain) + 0.5))

    return moved(lower), moved(upper)
