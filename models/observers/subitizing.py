"""The scene model's subitizing range and limit."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..kernels.compiling import kernel
from .observer import SUBITIZING_ACCURACY, Predictions, ScenePredictions
from .scene_nodes import STANDARD_NUMEROSITIES, every_bound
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
    lattice = every_bound(max(map(scene.saturation_bits, range(1, largest + 1))))
    limit = accuracy_limit(lambda n: _of_numerosity(source, scene, n)[0], (0.0, alpha, bits), lattice, largest)
    # The range never passes the limit, so later numerosities need not be solved.
    last = min(int(np.nanmax(limit, initial=0)) + 1, largest)
    needs = np.column_stack([_of_numerosity(source, scene, n)[1] for n in range(1, last + 1)])
    rows, whole = _positions(alpha, _of_numerosity(source, scene, 1)[0].alphas), np.empty(bits.size)
    _set_ranges(needs, bits.astype(float).ravel(), rows, whole)
    return whole.reshape(bits.shape), limit


def accuracy_limit(
    exact: Callable[[int], Predictions], point: tuple[ArrayLike, ArrayLike, ArrayLike], bits: np.ndarray, largest: int
) -> np.ndarray:
    """The interpolated n at which exact answers first fall to 0.9, at each point (spread, alpha, bits).

    `exact(n)` has their probability along those three axes, and its bounds are the first of `bits`.
    """
    arrays, first = np.broadcast_arrays(*point), exact(1)
    positions = np.array(list(map(_positions, arrays, (first.spreads, first.alphas, bits), strict=True)))
    limits = np.where(np.isnan(positions).any(axis=0), np.nan, largest)
    still_open = np.flatnonzero(~np.isnan(limits))
    before = np.ones(len(limits))
    for n in range(1, largest + 1):
        if not len(still_open):
            break
        still_open = still_open[: _close_fallen(exact(n).values, positions, n, still_open, before, limits)]
    return limits.reshape(arrays[0].shape)


def _positions(values: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    steps = np.diff(nodes)
    if len(steps) and np.allclose(steps, steps[0]):
        # Dividing is several times as quick as searching.
        return np.clip((values.ravel() - nodes[0]) * (len(steps) / (nodes[-1] - nodes[0])), 0, len(steps))
    return np.interp(values, nodes, np.arange(len(nodes))).ravel()


@lru_cache(maxsize=64)
def _of_numerosity(source: ScenePredictions, scene: Scene, n: int) -> tuple[Predictions, np.ndarray]:
    """The probability of an exact answer and, for each alpha, the bits that put n in the range."""
    (predicted,) = source(scene, [n])
    estimates, saturation = predicted.values[0, ..., : scene.cells], scene.saturation_bits(n)
    errors = np.einsum("abc,c->ab", estimates, ((np.arange(1, scene.cells + 1) - n) ** 2).astype(np.float32))
    # The error vanishes at saturation itself, which lies between two nodes.
    bits, lattice = np.minimum(predicted.bits, saturation), every_bound(saturation)
    needs = [np.interp(SUBITIZING_ERROR, np.maximum.accumulate(row[::-1]), bits[::-1]) for row in errors]
    exact = np.array([[np.interp(lattice, bits, row) for row in estimates[..., n - 1]]], np.float32)
    return predicted._replace(bits=lattice, values=exact), np.array(needs)


@kernel
def _close_fallen(
    exact: np.ndarray, positions: np.ndarray, n: int, still_open: np.ndarray, before: np.ndarray, limits: np.ndarray
) -> int:
    """Set the limits that fall at n, move the other points to the front of `still_open`, and count them."""
    count = 0
    for i in still_open:
        z = min(positions[0, i], max(exact.shape[0] - 1.000001, 0))
        y, x = min(positions[1, i], exact.shape[1] - 1.000001), min(positions[2, i], exact.shape[2] - 1.000001)
        row, node, now = int(y), int(x), 0.0
        up, along = y - row, x - node
        for sheet in range(int(z), min(int(z) + 2, len(exact))):
            low = (1 - along) * exact[sheet, row, node] + along * exact[sheet, row, node + 1]
            high = (1 - along) * exact[sheet, row + 1, node] + along * exact[sheet, row + 1, node + 1]
            now += (1 - abs(z - sheet)) * ((1 - up) * low + up * high)
        if now <= SUBITIZING_ACCURACY:
            limits[i] = n - 1 + (before[i] - SUBITIZING_ACCURACY) / (before[i] - now)
        else:
            before[i], still_open[count], count = now, i, count + 1
    return count


@kernel
def _set_ranges(needs: np.ndarray, bits: np.ndarray, rows: np.ndarray, ranges: np.ndarray) -> None:
    """`needs` is along (alpha, n), and `rows` holds each point's position along alpha."""
    for i in range(len(bits)):
        if np.isnan(bits[i]) or np.isnan(rows[i]):
            ranges[i] = np.nan
            continue
        y, n = min(rows[i], len(needs) - 1.000001), 0
        row, up = int(y), y % 1
        while n < needs.shape[1] and bits[i] >= (1 - up) * needs[row, n] + up * needs[row + 1, n]:
            n += 1
        ranges[i] = n
