"""Priors, as users write them."""

import re
from dataclasses import dataclass
from typing import Self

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
