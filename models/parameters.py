"""A participant's parameters, and their links."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

type Link = Literal["identity", "log", "logit"]
LINKS: tuple[Link, ...] = ("identity", "log", "logit")
_NATURAL_RANGES = {"identity": (-np.inf, np.inf), "log": (0, np.inf), "logit": (0, 1)}


@dataclass(frozen=True)
class Parameter:
    """One of a participant's parameters. Its numbers are on the link scale, but for `limits`."""

    name: str
    description: str
    link: Link
    prior: tuple[float, float]  # mean and sd of the Normal prior on the group's mean
    typical: tuple[float, float]  # mean and sd of a plausible group, for simulating and for starting chains
    bounds: tuple[float, float] | None = None  # where maximum likelihood searches; by default, 3 prior sd
    spread: float | None = None  # the scale of the HalfNormal prior on sigma; by default, 0.7 of the mean's prior sd
    limits: tuple[float, float] | None = None  # the natural values that a user may give, if narrower than the link's
    can_be_zero: bool = False  # whether it may be held at 0, which its link never reaches
    # A nuisance is fitted only to protect the others. Its prior may well decide it, so that draws no caution.
    is_nuisance: bool = False

    @property
    def link_name(self) -> str:
        return self.name if self.link == "identity" else f"{self.link}_{self.name}"

    @property
    def spread_scale(self) -> float:
        return self.spread or 0.7 * self.prior[1]

    @property
    def search_range(self) -> tuple[float, float]:
        return self.bounds or (self.prior[0] - 3 * self.prior[1], self.prior[0] + 3 * self.prior[1])

    @property
    def natural_range(self) -> tuple[float, float]:
        return self.limits or _NATURAL_RANGES[self.link]

    def to_natural(self, value: ArrayLike) -> np.ndarray:
        value = np.asarray(value, float)
        if self.link == "identity":
            return value
        if self.link == "log":
            return np.exp(value)
        with np.errstate(over="ignore"):
            return 1 / (1 + np.exp(-value))

    def to_link(self, value: ArrayLike) -> np.ndarray:
        value = np.asarray(value, float)
        if self.link == "identity":
            return value
        value = np.maximum(value, 1e-300)
        return np.log(value) if self.link == "log" else np.log(value / np.maximum(1 - value, 1e-16))


GUESSING = Parameter("pg", "rate of guessing", "logit", (-2, 2), (-3.5, 0.6), (-12, 6), spread=1.5, can_be_zero=True)
# It has no intercept: its only values are the weights of its effect's terms, whose means have half this prior's sd.
GAIN = Parameter("gain", "factor on the numerosity that is seen", "log", (0, 1), (0, 0.2), (-5, 5), spread=0.25)
