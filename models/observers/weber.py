"""Weber's law: unbiased estimates whose spread is a fixed share of the numerosity."""

import numpy as np

from ..parameters import Parameter
from .observer import Observer, normal_mass

W = Parameter("w", "Weber fraction", "log", (-1.6, 1), (-1.7, 0.25), (-6, 2))


def _mass(parameters: np.ndarray, numerosity: float, duration: float, lower: float, upper: float) -> float:
    return normal_mass(numerosity, parameters[0] * numerosity, lower, upper)


OBSERVER = Observer(
    name="weber",
    description="The estimate is Normal(n, w * n), rounded",
    citation="A rival in Cheyette, Wu & Piantadosi (2024), doi 10.1037/rev0000478",
    parameters=(W,),
    mass=_mass,
)
