"""The grid on which the scene model is tabulated."""

import math

import numpy as np

from ..kernels.compiling import kernel

ALPHAS = np.arange(1, 100) / 100
BITS_STEP = 0.1
STANDARD_NUMEROSITIES = 15
LARGEST_FULL_GRID = 64  # on larger ones, the bounds are thinned
_THINNING_TOLERANCE = 0.0015


def every_bound(saturation: float) -> np.ndarray:
    return np.round(np.arange(math.floor(saturation / BITS_STEP) + 2) * BITS_STEP, 1)


def expected_bounds(cells: int, saturation: float, numerosities: int) -> int:
    """About how many bounds a table of several numerosities will keep."""
    every = len(every_bound(saturation))
    # Fitted to tables on 100 and 225 cells, of 1 to 89 numerosities, so as to err on the high side.
    thinned = 1.15 * (100 + every / 32) * numerosities ** (1 / 3)
    return min(every, round(thinned)) if cells > LARGEST_FULL_GRID else every


def nodes_to_keep(*tables: np.ndarray) -> np.ndarray:
    """The bounds from which interpolation restores all the others, in tables along (alpha, bits, outcome).

    Gaps double in step, so that different numerosities keep mostly the same bounds.
    """
    count = tables[0].shape[1]
    keep = np.ones(count, bool)
    for width in (2, 4, 8, 16, 32):
        for start in range(0, count - width, width):
            only_middle = keep[start + 1 : start + width].sum() == 1
            if only_middle and all(_is_straight(table, start, width) for table in tables):
                keep[start + width // 2] = False
    return np.flatnonzero(keep)


@kernel
def _is_straight(table: np.ndarray, start: int, width: int) -> bool:
    for alpha in range(table.shape[0]):
        first, last = table[alpha, start], table[alpha, start + width]
        for step in range(1, width):
            between, share, misfits = table[alpha, start + step], np.float32(step / width), 0
            for outcome in range(table.shape[2]):
                line = first[outcome] + share * (last[outcome] - first[outcome])
                misfits += abs(line - between[outcome]) > _THINNING_TOLERANCE
            if misfits:
                return False
    return True
