"""`predict` and `precompute`: the scene model's exact values, and its cache."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from numerosity.errors import InputError
from numerosity.options import WholeNumbers
from numerosity.settings import SceneOptions


class _Range(SceneOptions):
    numerosities: WholeNumbers = ()

    def listed(self) -> tuple[int, ...]:
        if not all(1 <= numerosity <= self.grid for numerosity in self.numerosities):
            raise InputError(f"Numerosities go from 1 to the number of cells, {self.grid}. See --cells.")
        return self.numerosities or tuple(range(1, min(15, self.grid) + 1))


class _Point(_Range):
    bits: float
    alpha: float = Field(gt=0, lt=1)


def predict(bits: float, alpha: float, numerosities: Any = None, **options: Any) -> pd.DataFrame:
    """The scene model's exact predictions for each numerosity, without guessing.

    Options are `cells`, `loss` and `prior_exponent`.
    """
    point = _Point.of(bits=bits, alpha=alpha, numerosities=numerosities, **options)
    counts, rows = np.arange(1, point.grid + 1), []
    for numerosity in point.listed():
        estimates, miss, false, appear, disappear = (x[0, 0] for x in point.scene.solve(numerosity, alpha, bits))
        mean = estimates @ counts
        sd = np.sqrt(estimates @ (counts - mean) ** 2)
        rows.append((numerosity, miss, false, mean, sd, estimates[numerosity - 1], appear, disappear))
    names = ["numerosity", "miss_rate", "false_alarm_rate", "mean", "sd", "p_exact", "p_appear", "p_disappear"]
    return pd.DataFrame(rows, columns=names)


def precompute(numerosities: Any = None, **options: Any) -> list[Path]:
    """Build the NetCDF cache where it is missing, stale or damaged, and return its files."""
    from numerosity.cache import build_missing

    wanted = _Range.of(numerosities=numerosities, **options)
    return build_missing(wanted.scene, wanted.listed(), verify=True)
