"""The scene model with a gain on the count that is reported: its table, moved along the counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.interpolate import interpn
from threadpoolctl import threadpool_limits

from ..parameters import Parameter
from .observer import (
    SUBITIZING_ACCURACY,
    SUBITIZING_LIMIT,
    Measure,
    Predictions,
    ScenePredictions,
    Seen,
    Values,
    Viewing,
)
from .scene import ALPHA, AT_ONE_DURATION, BITS, TABLE, bits_at, cautions, over_time
from .scene_solver import Scene
from .scene_variable import FEWER_ALPHAS, LADDER, on_ladder
from .subitizing import subitizing_ceiling

_FACTORS = np.r_[40:80:5, 80:116:2, 116:140:4, 140:201:10] / 100
FACTOR = Parameter(
    "factor",
    "count that is reported over count that is seen",
    "log",
    (0, 0.5),
    (-0.05, 0.05),
    (-0.916, 0.693),
    spread=0.3,
    limits=(0.4, 2),
)


def _bounds(saturation: float) -> np.ndarray:
    return LADDER[: np.searchsorted(LADDER, saturation) + 1]


def _size(scene: Scene, numerosities: Sequence[int]) -> tuple[int, int, int]:
    return len(_FACTORS), len(FEWER_ALPHAS), len(_bounds(max(map(scene.saturation_bits, numerosities))))


def _reports(cells: int) -> np.ndarray:
    """Along (factor, count, report). A product is shared between the two nearest whole numbers, keeping its mean."""
    counts = np.arange(1, cells + 1)
    products = np.clip(np.outer(_FACTORS, counts), 1, cells)
    return np.maximum(1 - abs(products[..., None] - counts), 0).astype(np.float32)


def _seen(source: ScenePredictions, scene: Scene, numerosities: Sequence[int]) -> Iterator[Predictions]:
    for predicted in source(scene, numerosities):
        counts = predicted._replace(values=predicted.values[..., : scene.cells])
        yield on_ladder(counts, _bounds(predicted.bits[-1]), np.zeros(1))


def _predictions(source: ScenePredictions, scene: Scene, numerosities: Sequence[int]) -> Iterator[Predictions]:
    reports = _reports(scene.cells)
    for seen in _seen(source, scene, numerosities):
        with threadpool_limits(1):
            values = seen.values.reshape(-1, scene.cells) @ reports
        yield Predictions(_FACTORS, seen.alphas, seen.bits, values.reshape(-1, *seen.values.shape[1:]))


def _subitizing(values: Values, viewing: Viewing) -> dict[Measure, np.ndarray]:
    """The limit is that of the reports, so the gain lowers it."""
    arrays = np.broadcast_arrays(values[ALPHA.name], bits_at(values, viewing.duration), values[FACTOR.name])
    points, scene = np.stack(arrays, axis=-1).reshape(-1, 3), viewing.scene
    ceiling, reports = subitizing_ceiling(scene, viewing.largest_display), _reports(scene.cells)
    limits = np.where(np.isnan(points).any(axis=1), np.nan, ceiling)
    before, open_rows = np.ones(len(points)), np.flatnonzero(~np.isnan(limits))
    for n in range(1, ceiling + 1):
        if not len(open_rows):
            break
        seen = next(_seen(viewing.source, scene, [n]))
        axes = seen.alphas, seen.bits, _FACTORS
        inside = np.clip(points[open_rows], [axis[0] for axis in axes], [axis[-1] for axis in axes])
        now = interpn(axes, seen.values[0] @ reports[..., n - 1].T, inside)
        has_fallen = now <= SUBITIZING_ACCURACY
        fallen = open_rows[has_fallen]
        limits[fallen] = n - 1 + (before[fallen] - SUBITIZING_ACCURACY) / (before[fallen] - now[has_fallen])
        before[open_rows] = now
        open_rows = open_rows[~has_fallen]
    return {SUBITIZING_LIMIT: limits.reshape(arrays[0].shape)}


def _cautions(values: Values, seen: Seen, scene: Scene) -> dict[str, np.ndarray]:
    off_grid = (values[FACTOR.name] < _FACTORS[0]) | (values[FACTOR.name] > _FACTORS[-1])
    beyond = {"factor may lie beyond the grid (0.4 to 2), where all values predict alike": off_grid}
    return cautions(values, seen, scene) | beyond


OBSERVER = over_time(
    replace(
        AT_ONE_DURATION,
        name="scene-gain",
        description="The scene model, whose count is multiplied by a factor and rounded up or down at random",
        citation="This package's extension of Cheyette, Wu & Piantadosi (2024), doi 10.1037/rev0000478",
        parameters=(BITS, ALPHA, FACTOR),
        table=replace(TABLE, predictions=_predictions, spread_axis=FACTOR, events=(), size=_size),
        derived=_subitizing,
        cautions=_cautions,
    )
)
