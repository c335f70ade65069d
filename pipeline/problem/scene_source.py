"""Where a model gets the scene model's predictions: from the cache or, if alpha is fixed, near that value alone."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from numerosity.models.observers.observer import Predictions, ScenePredictions
from numerosity.models.observers.scene import ALPHA
from numerosity.models.observers.scene_nodes import ALPHAS, LARGEST_FULL_GRID, every_bound, nodes_to_keep
from numerosity.models.observers.scene_solver import Scene

from ..support.parallel import available_cores
from .cache import cached_predictions

_NEIGHBOURS = 2  # on each side, since an observer may use only every other node


def scene_source(fixed: dict[str, float]) -> ScenePredictions:
    return _NearAlpha(fixed[ALPHA.name]) if ALPHA.name in fixed else cached_predictions


@dataclass(frozen=True)
class _NearAlpha:
    """So few rows are solved about as quickly as they would be read."""

    alpha: float

    def __call__(self, scene: Scene, numerosities: Sequence[int]) -> Iterator[Predictions]:
        above = int(np.searchsorted(ALPHAS, self.alpha))
        rows = range(max(above - _NEIGHBOURS, 0), min(above + _NEIGHBOURS, len(ALPHAS)))
        with ThreadPoolExecutor(available_cores()) as pool:
            yield from pool.map(partial(_solved, scene, rows), numerosities)


@lru_cache(maxsize=200)
def _solved(scene: Scene, rows: range, numerosity: int) -> Predictions:
    alphas, bits = ALPHAS[rows], every_bound(scene.saturation_bits(numerosity))
    percepts = scene.solve(numerosity, alphas, bits, np.float32)
    # Subnormal numbers would slow every later sum.
    estimates = np.where(percepts.estimates > 1e-30, percepts.estimates, 0)
    events = np.stack([percepts.p_appear, percepts.p_disappear], axis=-1, dtype=np.float32)
    is_thinned = scene.cells > LARGEST_FULL_GRID
    keep = nodes_to_keep(estimates, np.nan_to_num(events)) if is_thinned else np.arange(len(bits))
    return Predictions(np.zeros(1), alphas, bits[keep], np.concatenate([estimates, events], axis=2)[None, :, keep])
