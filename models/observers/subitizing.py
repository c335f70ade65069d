"""The scene model's subitizing range and limit."""

from functools import lru_cache

import numpy as np

from ..kernels.compiling import compiled
from .observer import SUBITIZING_ACCURACY, ScenePredictions
from .scene_nodes import BITS_STEP, STANDARD_NUMEROSITIES
from .scene_solver import Scene

SUBITIZING_ERROR = 0.001


def subitizing_ceiling(scene: Scene, largest_display: int) -> int:
    return min(max(STANDARD_NUMEROSITIES, largest_display), scene.cells)


def subitizing(
    source: ScenePredictions, scene: Scene, bits: np.ndarray, alpha: np.ndarray, largest: int
) -> tuple[np.ndarray, np.ndarray]:
    """The subitizing range and limit, without guessing. A value of `largest` means that many or more.

    The range is the largest n such that all of 1..n have a squared error below 0.001. The limit is the interpolated
    n at which the probability of an exact answer first falls to 0.9.
    """
    bits, alpha = np.broadcast_arrays(bits, alpha)
    # Numerosities far past the capacity cannot matter, and on large grids they are slow to tabulate.
    needed = min(STANDARD_NUMEROSITIES, largest)
    while needed < largest and scene.saturation_bits(needed - 1) < bits.max() + 3:
        needed += 1
    alphas, needs, exact = _subitizing_tables(source, scene, needed)
    rows = np.interp(alpha, alphas, np.arange(len(alphas)))
    found = _subitizing(needs, exact, bits.astype(float).ravel(), np.ravel(rows))
    return found[0].reshape(bits.shape), found[1].reshape(bits.shape)


@lru_cache(maxsize=2)
def _subitizing_tables(source: ScenePredictions, scene: Scene, largest: int) -> tuple[np.ndarray, ...]:
    """The alphas, the bits that put each n in the range along (alpha, n), and p_exact along (alpha, bits, n)."""
    numerosities = range(1, largest + 1)
    lattice = np.arange(int(max(map(scene.saturation_bits, numerosities)) / BITS_STEP) + 3) * BITS_STEP
    alphas = next(source(scene, [1])).alphas
    needs, exact = np.empty((len(alphas), largest)), np.empty((len(alphas), len(lattice), largest), np.float32)
    for n, predicted in zip(numerosities, source(scene, numerosities), strict=True):
        estimates = predicted.values[0, ..., : scene.cells]
        errors = estimates @ ((np.arange(1, scene.cells + 1) - n) ** 2).astype(np.float32)
        # The error vanishes at saturation itself, which lies between two nodes.
        bits = np.minimum(predicted.bits, scene.saturation_bits(n))
        for row in range(len(alphas)):
            needs[row, n - 1] = np.interp(SUBITIZING_ERROR, np.maximum.accumulate(errors[row, ::-1]), bits[::-1])
            exact[row, :, n - 1] = np.interp(lattice, bits, estimates[row, :, n - 1])
    return alphas, needs, exact


@compiled
def _subitizing(needs: np.ndarray, exact: np.ndarray, bits: np.ndarray, rows: np.ndarray) -> np.ndarray:
    largest = needs.shape[1]
    found = np.full((2, len(bits)), float(largest))
    for i in range(len(bits)):
        if np.isnan(bits[i]) or np.isnan(rows[i]):
            found[:, i] = np.nan
            continue
        y = min(rows[i], len(needs) - 1.000001)
        x = min(max(bits[i] / BITS_STEP, 0), exact.shape[1] - 1.000001)
        row, up, node, along = int(y), y % 1, int(x), x % 1
        for n in range(largest):
            if bits[i] < (1 - up) * needs[row, n] + up * needs[row + 1, n]:
                found[0, i] = n
                break
        before = 1.0
        for n in range(largest):
            low = (1 - along) * exact[row, node, n] + along * exact[row, node + 1, n]
            high = (1 - along) * exact[row + 1, node, n] + along * exact[row + 1, node + 1, n]
            now = (1 - up) * low + up * high
            if now <= SUBITIZING_ACCURACY:
                found[1, i] = n + (before - SUBITIZING_ACCURACY) / (before - now)
                break
            before = now
    return found
