"""The field's standard account: a compressed number line with scalar variability."""

import math

import numpy as np

from ..parameters import Parameter
from .observer import Observer, normal_mass
from .weber import W


def _mass(parameters: np.ndarray, numerosity: float, duration: float, lower: float, upper: float) -> float:
    mean = math.log(parameters[0] * numerosity ** parameters[1])
    return normal_mass(mean, parameters[2], math.log(lower) if lower > 0 else -math.inf, math.log(upper))


OBSERVER = Observer(
    name="log-normal",
    description="The log of the estimate is Normal(log c + gamma * log n, w), and the estimate is rounded",
    citation="The standard account of perceived number, with power-law bias and scalar variability",
    parameters=(
        Parameter("c", "estimate of one item", "log", (0, 1), (0.1, 0.1)),
        Parameter("gamma", "exponent of compression", "identity", (1, 0.5), (0.9, 0.05)),
        W,
    ),
    mass=_mass,
)
