"""How often each number of items is met with."""

import numpy as np


def count_prior(largest: int, exponent: float = 2.0) -> np.ndarray:
    """The probability of each count 1..largest."""
    weights = np.arange(1.0, largest + 1) ** -exponent
    return weights / weights.sum()
