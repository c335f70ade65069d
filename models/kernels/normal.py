"""The standard Normal distribution function Phi, from a table of cubics, and its inverse."""

import math

import numpy as np
from numba.extending import get_cython_function_address
from scipy.special import ndtr

from .compiling import inlined

_REACH = 8.0
_STEPS = 4096
_STEPS_PER_UNIT = _STEPS / (2 * _REACH)


def _cubics() -> np.ndarray:
    """For each step, the cubic that has Phi's values and slopes at both ends. Its relative error is under 1e-8."""
    nodes = np.linspace(-_REACH, _REACH, _STEPS + 1)
    values, slopes = ndtr(nodes), np.exp(-(nodes**2) / 2) / math.sqrt(2 * math.pi) / _STEPS_PER_UNIT
    rise, before, after = np.diff(values), slopes[:-1], slopes[1:]
    cubics = np.column_stack([values[:-1], before, 3 * rise - 2 * before - after, before + after - 2 * rise])
    return np.r_[cubics.ravel(), 1.0, 0.0, 0.0, 0.0]


_TABLE = _cubics()


def probit_address() -> int:
    return get_cython_function_address("scipy.special.cython_special", "ndtri")


@inlined
def phi(z: float) -> float:
    # NaN goes this way too: nothing checks the index that it would become.
    if not z > -_REACH:
        return 0.5 * math.erfc(-z * math.sqrt(0.5))
    position = (min(z, _REACH) + _REACH) * _STEPS_PER_UNIT
    step = int(position)
    share, cubic = position - step, _TABLE[np.uint64(4 * step) :]
    return cubic[0] + share * (cubic[1] + share * (cubic[2] + share * cubic[3]))
