"""The field's standard account: a compressed number line with scalar variability."""

import math

import numpy as np

from ..parameters import Parameter
from .observer import ClosedForm, Observer, normal_mass
from .weber import W

_C = Parameter("c", "estimate of one item", "log", (0, 1), (0.1, 0.1))
_GAMMA = Parameter("gamma", "exponent of compression", "identity", (1, 0.5), (0.9, 0.05))


def _mass(parameters: np.ndarray, numerosity: float, duration: float, lower: float, upper: float) -> float:
    mean = math.log(parameters[0] * numerosity ** parameters[1])
    return normal_mass(mean, parameters[2], math.log(lower) if lower > 0 else -math.inf, math.log(upper))


def _fraction(parameters: np.ndarray, duration: float) -> float:
    return parameters[2]


OBSERVER = Observer(
    name="log-normal",
    description="The log of the percept is Normal(log c + gamma * log n, w)",
    citation="The standard account of perceived number, with power-law bias and scalar variability",
    parameters=(_C, _GAMMA, W),
    mass=_mass,
    comparison=ClosedForm("log", _fraction, cancels=(_C, _GAMMA)),
)
