"""`predict` and `precompute`: the scene model's exact values, and its cache."""

from pathlib import Path

import numpy as np
import pandas as pd

from numerosity.data.experiments import NUMEROSITIES

from ..support.errors import InputError
from ..support.signatures import takes_options
from .options import PrecomputeOptions, PredictOptions


@takes_options("bits", "alpha", "numerosities")
def predict(*, options: PredictOptions) -> pd.DataFrame:
    """The scene model's exact predictions for each numerosity, without guessing."""
    counts, rows = np.arange(1, options.grid + 1), []
    for numerosity in _numerosities(options):
        percepts = options.scene.solve(numerosity, options.alpha, options.bits)
        estimates, miss, false, appear, disappear = (values[0, 0] for values in percepts)
        mean = estimates @ counts
        sd = np.sqrt(estimates @ (counts - mean) ** 2)
        rows.append((numerosity, miss, false, mean, sd, estimates[numerosity - 1], appear, disappear))
    names = ["numerosity", "miss_rate", "false_alarm_rate", "mean", "sd", "p_exact", "p_appear", "p_disappear"]
    return pd.DataFrame(rows, columns=names)


@takes_options("numerosities")
def precompute(*, options: PrecomputeOptions) -> list[Path]:
    """Build the NetCDF cache where it is missing, stale or damaged, and return its files."""
    from ..problem.cache import build_missing

    return build_missing(options.scene, _numerosities(options), verify=True)


def _numerosities(options: PrecomputeOptions) -> tuple[int, ...]:
    if not all(1 <= numerosity <= options.grid for numerosity in options.numerosities):
        raise InputError(f"Numerosities go from 1 to the number of cells, {options.grid}. See --cells.")
    return options.numerosities or NUMEROSITIES[: options.grid]
