"""Where chains start: far enough apart for R-hat to notice if they fail to meet."""

from typing import Any

import numpy as np

from numerosity.models.population import Population, Variable

_WIDER = 1.5  # than a typical sigma, so that participants too start dispersed
_SCATTER = 0.4  # of log sigmas, and of correlations' Fisher z


def scattered(variable: Variable, typical: np.ndarray, noise: Any) -> Any:
    """A start for one of the group's variables, from standard Normal noise: an array or a tensor."""
    if variable.kind == "spread":
        return typical * (_WIDER * np.exp(_SCATTER * noise))
    if variable.kind == "correlation":
        return np.tanh(_SCATTER * noise)
    return typical + variable.parameter.typical[1] * noise


def scattered_start(population: Population, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A group, and a theta drawn from it."""
    group = population.typical_group()
    for variable in population.group_variables:
        noise = rng.standard_normal(variable.places.shape)
        group[variable.places] = scattered(variable, group[variable.places], noise)
    return group, population.draw(group, rng)
