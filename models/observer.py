"""The record that describes an observer: what it takes, and how it gives the probabilities of percepts."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from numerosity.models.compiling import kernel
from numerosity.models.parameters import Parameter
from numerosity.models.scene import Scene


class Sheet(NamedTuple):
    """An observer's probabilities for one numerosity, on a grid."""

    spreads: np.ndarray
    alphas: np.ndarray
    bits: np.ndarray
    # Along (spread, alpha, bits, outcome). The outcomes are the counts 1..cells, then a correct answer when a cell
    # appears, and when one disappears.
    values: np.ndarray


class SceneSheets(Protocol):
    """A source of the scene model's sheets, such as the cache."""

    def __call__(self, scene: Scene, numerosities: Sequence[int]) -> Iterator[Sheet]: ...


@dataclass(frozen=True)
class Tabulated:
    """Probabilities that are interpolated on a grid of capacity and, if the observer has them, `alpha` and `spread`.

    `capacity(parameters, duration)` gives the bits. Every node of an axis is a multiple of its step.
    """

    capacity: Callable[..., float]
    sheets: Callable[[SceneSheets, Scene, Sequence[int]], Iterator[Sheet]]
    bits_step: float = 0.1


@dataclass(frozen=True)
class Observer:
    """A model of one participant's percepts. Guessing, tasks, populations and inference are added elsewhere.

    Give either `table`, or `mass(parameters, numerosity, duration, lower, upper)`: the probability that the percept
    lies between `lower` and `upper`, which may be infinite. `parameters` holds natural values in the order listed
    here, and the function is compiled by numba.
    """

    name: str
    description: str
    citation: str
    parameters: tuple[Parameter, ...]
    mass: Callable[..., float] | None = None
    table: Tabulated | None = None
    tasks: tuple[str, ...] = ("estimation", "discrimination")
    needs_durations: bool = False
    with_one_duration: "Observer | None" = None  # what is fitted when there are not several durations
    uses_grid: bool = False  # whether its parameters depend on the number of cells
    largest_count: int | None = None  # of its prior, where that is not the number of cells
    derived: Callable[[dict[str, np.ndarray]], dict[str, np.ndarray]] | None = None  # further measures to report

    def __post_init__(self) -> None:
        names = [parameter.name for parameter in self.parameters]
        if (self.mass is None) == (self.table is None):
            raise ValueError(f"Observer {self.name!r} needs either `mass` or `table`.")
        if self.mass and "localization" in self.tasks:
            raise ValueError(f"Observer {self.name!r} has no cells, so it cannot serve localization.")
        if len({*names, "pg", "bias"}) < len(names) + 2:
            raise ValueError(f"The parameters of {self.name!r} need distinct names, other than pg and bias.")


@kernel
def normal_mass(mean: float, sd: float, lower: float, upper: float) -> float:
    """P(lower < Normal(mean, sd) <= upper), accurate far into both tails."""
    scale = math.sqrt(0.5) / sd
    low, high = (lower - mean) * scale, (upper - mean) * scale
    if low > 0:
        return 0.5 * (math.erfc(low) - math.erfc(high))
    return 0.5 * (math.erfc(-high) - math.erfc(-low))
