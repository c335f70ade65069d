"""Cate's latent percept with a power-law mean and a variance proportional to the numerosity."""

import math

import numpy as np

from ..parameters import Parameter
from .observer import Observer, normal_mass

CITATION = "Cate, Modeling Visual Enumeration Using Cumulative Link Regression"


def _mass(parameters: np.ndarray, numerosity: float, duration: float, lower: float, upper: float) -> float:
    mean = parameters[0] * numerosity ** parameters[1]
    return normal_mass(mean, math.sqrt(parameters[2] * numerosity), lower, upper)


OBSERVER = Observer(
    name="power",
    description="The percept is Normal with mean k * n^lambda and variance a * n, rounded",
    citation=CITATION,
    parameters=(
        Parameter("k", "percept of one item", "log", (0, 1), (0.1, 0.1)),
        Parameter("lambda", "exponent of compression", "identity", (1, 0.5), (0.9, 0.05)),
        Parameter("a", "variance of the percept for each item", "log", (-2, 1.5), (-2.3, 0.3)),
    ),
    mass=_mass,
)
