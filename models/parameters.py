"""Parameters, their links and their priors."""

import re
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

type Link = Literal["identity", "log", "logit"]
LINKS: tuple[Link, ...] = ("identity", "log", "logit")

# PyMC's distributions and the arguments that each takes, in order.
MEAN_FAMILIES = {"Normal": ("mu", "sigma"), "StudentT": ("nu", "mu", "sigma")}
SPREAD_FAMILIES = {
    "HalfNormal": ("sigma",),
    "HalfStudentT": ("nu", "sigma"),
    "HalfCauchy": ("beta",),
    "Exponential": ("lam",),
    "Gamma": ("alpha", "beta"),
    "LogNormal": ("mu", "sigma"),
}
CORRELATION_FAMILIES = {"Uniform": ("lower", "upper"), "TruncatedNormal": ("mu", "sigma")}
_FAMILIES = MEAN_FAMILIES | SPREAD_FAMILIES | CORRELATION_FAMILIES


@dataclass(frozen=True)
class Prior:
    family: str
    values: tuple[float, ...]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a prior written like "Normal(30, 20)"."""
        match = re.fullmatch(r"\s*(\w+)\s*\((.*)\)\s*", text)
        family = {name.casefold(): name for name in _FAMILIES}.get(match[1].casefold()) if match else None
        if not match or not family:
            raise ValueError(f"write a prior like Normal(30, 20), with one of: {', '.join(_FAMILIES)}")
        names, parts = _FAMILIES[family], match[2].split(",")
        if len(parts) != len(names) or not all(re.fullmatch(r"\s*[-+]?\d*\.?\d+(e[-+]?\d\d?)?\s*", x) for x in parts):
            raise ValueError(f"write it as {family}({', '.join(names)}), with a number for each")
        prior = cls(family, tuple(map(float, parts)))
        if any(value <= 0 for name, value in prior.arguments.items() if name not in ("mu", "lower", "upper")):
            raise ValueError(f"only a mean can be 0 or negative in {family}({', '.join(names)})")
        if family == "Uniform" and prior.values != (-1, 1):
            raise ValueError("Uniform(-1, 1) is the only uniform prior, and it is for correlations")
        return prior

    @property
    def arguments(self) -> dict[str, float]:
        return dict(zip(_FAMILIES[self.family], self.values, strict=True))

    def __str__(self) -> str:
        return f"{self.family}({', '.join(f'{value:.12g}' for value in self.values)})"


@dataclass(frozen=True)
class Parameter:
    """One of a participant's parameters. All its numbers are on the link scale."""

    name: str
    description: str
    link: Link
    prior: tuple[float, float]  # mean and sd of the Normal prior on the group's mean
    typical: tuple[float, float]  # mean and sd of a plausible group, for simulating and for starting chains
    bounds: tuple[float, float] | None = None  # where maximum likelihood searches; by default, 3 prior sd

    @property
    def link_name(self) -> str:
        return self.name if self.link == "identity" else f"{self.link}_{self.name}"

    @property
    def search_range(self) -> tuple[float, float]:
        return self.bounds or (self.prior[0] - 3 * self.prior[1], self.prior[0] + 3 * self.prior[1])

    def to_natural(self, value: ArrayLike) -> np.ndarray:
        value = np.asarray(value, float)
        if self.link == "identity":
            return value
        return np.exp(value if self.link == "log" else -np.logaddexp(0, -value))

    def to_link(self, value: ArrayLike) -> np.ndarray:
        value = np.asarray(value, float)
        if self.link == "identity":
            return value
        value = np.maximum(value, 1e-300)
        return np.log(value) if self.link == "log" else np.log(value / np.maximum(1 - value, 1e-16))


GUESSING = Parameter("pg", "rate of guessing", "logit", (-2, 2), (-3.5, 0.6), (-12, 6))
BIAS = Parameter("bias", "leaning to the first display, in log-odds", "identity", (0, 1.5), (0, 0.5))
