"""Parameters in the units that people report: capacity at each duration, and the subitizing range and limit."""

from functools import lru_cache

import numpy as np

from numerosity.cache import STANDARD_NUMEROSITIES, cached_sheets
from numerosity.models.compiling import compiled
from numerosity.models.grid import ALPHAS, BITS_STEP
from numerosity.models.scene import Scene
from numerosity.problem import Problem

SUBITIZING_ERROR = 0.001
SUBITIZING_ACCURACY = 0.9
_MOST_DURATIONS = 6


def subitizing(scene: Scene, bits: np.ndarray, alpha: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """The subitizing range and limit, without guessing. A value of `largest` means that many or more.

    The range is the largest n such that all of 1..n have a squared error below 0.001. The limit is the interpolated
    n at which the probability of an exact answer first falls to 0.9.
    """
    bits, alpha = np.broadcast_arrays(bits, alpha)
    # Numerosities far past the capacity cannot matter, and on large grids they are slow to tabulate.
    needed = min(STANDARD_NUMEROSITIES, largest)
    while needed < largest and scene.saturation_bits(needed - 1) < bits.max() + 3:
        needed += 1
    found = _subitizing(*_subitizing_tables(scene, needed), bits.astype(float).ravel(), alpha.astype(float).ravel())
    return found[0].reshape(bits.shape), found[1].reshape(bits.shape)


def reported_durations(problem: Problem, task: str) -> dict[str, float]:
    """The durations at which capacity is reported, by label: each one, or of many, the extremes and the median."""
    durations = problem.durations(task)
    if len(durations) > _MOST_DURATIONS:
        durations = np.unique([float(f"{value:.3g}") for value in np.quantile(durations, [0, 0.5, 1])])
    if not problem.observer.needs_durations:
        return {"": 1.0}
    return {f"{duration * 1000:.10g} ms": duration for duration in durations}


def largest_subitizing(problem: Problem) -> int:
    shown = int(problem.trials.table[["numerosity", "numerosity_2"]].max().max())
    return min(max(STANDARD_NUMEROSITIES, shown), problem.options.grid)


def natural_values(problem: Problem, task: str, theta: np.ndarray) -> dict[str, np.ndarray]:
    """Every parameter of a task, free or fixed, averaged over conditions. Theta has its columns first."""
    values = {name: np.full(theta.shape[1:], value) for name, value in problem.fixed.items()}
    for column, link_values in zip(problem.population.columns, theta, strict=True):
        if column.task == task and not column.slope:
            values[column.parameter.name] = column.parameter.to_natural(link_values)
    return values


def capacity(problem: Problem, values: dict[str, np.ndarray], duration: float | np.ndarray) -> np.ndarray:
    assert problem.observer.table
    return np.asarray(problem.observer.table.capacity([values[p.name] for p in problem.observer.parameters], duration))


def derived_measures(problem: Problem, task: str, values: dict[str, np.ndarray]) -> dict[tuple[str, str], np.ndarray]:
    """Measures that follow from natural values, keyed by name and duration."""
    observer = problem.observer
    found = {(name, ""): value for name, value in (observer.derived(values) if observer.derived else {}).items()}
    for when, duration in reported_durations(problem, task).items() if observer.table else ():
        bits = capacity(problem, values, duration)
        if observer.needs_durations:
            found["bits", when] = bits
        if observer.uses_grid:
            measures = subitizing(problem.options.scene, bits, values["alpha"], largest_subitizing(problem))
            found["subitizing_range", when], found["subitizing_limit", when] = measures
    return dict(sorted(found.items(), key=lambda item: item[0][0]))


@lru_cache(maxsize=2)
def _subitizing_tables(scene: Scene, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """The bits that each numerosity needs to be in the range, along (alpha, n), and p_exact along (alpha, bits, n)."""
    numerosities = range(1, largest + 1)
    lattice = np.arange(int(max(map(scene.saturation_bits, numerosities)) / BITS_STEP) + 3) * BITS_STEP
    needs, exact = np.empty((len(ALPHAS), largest)), np.empty((len(ALPHAS), len(lattice), largest), np.float32)
    for n, sheet in zip(numerosities, cached_sheets(scene, numerosities), strict=True):
        estimates = sheet.values[0, ..., : scene.cells]
        errors = estimates @ ((np.arange(1, scene.cells + 1) - n) ** 2).astype(np.float32)
        # The error vanishes at saturation itself, which lies between two nodes.
        bits = np.minimum(sheet.bits, scene.saturation_bits(n))
        for row in range(len(ALPHAS)):
            needs[row, n - 1] = np.interp(SUBITIZING_ERROR, np.maximum.accumulate(errors[row, ::-1]), bits[::-1])
            exact[row, :, n - 1] = np.interp(lattice, bits, estimates[row, :, n - 1])
    return needs, exact


@compiled
def _subitizing(needs: np.ndarray, exact: np.ndarray, bits: np.ndarray, alpha: np.ndarray) -> np.ndarray:
    largest = needs.shape[1]
    found = np.full((2, len(bits)), float(largest))
    for i in range(len(bits)):
        if np.isnan(bits[i]) or np.isnan(alpha[i]):
            found[:, i] = np.nan
            continue
        y = min(max(alpha[i] * 100 - 1, 0), len(needs) - 1.000001)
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
