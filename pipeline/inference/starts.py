"""Where chains start: far enough apart for R-hat to notice if they fail to meet."""

from typing import Any

import numpy as np

from numerosity.models.population import Population, Variable

from .search import State

_WIDER = 1.5  # than a typical sigma, so that participants too start dispersed
_SCATTER = 0.4  # of log sigmas, and of correlations' Fisher z


def scattered(variable: Variable, typical: np.ndarray, noise: Any) -> Any:
    """A start for one of the group's variables, from standard Normal noise: an array or a tensor."""
    if variable.kind == "spread":
        return typical * (_WIDER * np.exp(_SCATTER * noise))
    if variable.kind == "correlation":
        return np.tanh(_SCATTER * noise)
    return typical + variable.parameter.typical[1] * noise


def scattered_start(population: Population, around: np.ndarray, rng: np.random.Generator) -> State:
    """A group near `around`, and a theta drawn from it."""
    group = around.copy()
    for variable in population.group_variables:
        noise = rng.standard_normal(variable.places.shape)
        group[variable.places] = scattered(variable, group[variable.places], noise)
    return State(group, population.draw(group, rng))


def starts_in(modes: list[State], population: Population, count: int, rng: np.random.Generator) -> list[State]:
    """One chain in each mode, and the rest scattered about them."""
    spare = [modes[chain % len(modes)].group for chain in range(count - len(modes))]
    return modes[:count] + [scattered_start(population, group, rng) for group in spare]
