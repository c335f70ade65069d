"""The scene model with a capacity that varies from trial to trial: a convolution of its table along bits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from ..parameters import Parameter
from .observer import Predictions, ScenePredictions
from .scene import ALPHA, AT_ONE_DURATION, BITS, TABLE, over_time
from .scene_nodes import ALPHAS
from .scene_solver import Scene

SPREAD = Parameter("spread", "sd of log capacity across trials", "log", (-2, 1), (-1.9, 0.3), (-5, 0), can_be_zero=True)
_SPREADS = np.array([0, 2, 4, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 62, 78, 100]) / 100
# Smoothed probabilities bend little in alpha, but for its extremes.
FEWER_ALPHAS = ALPHAS[np.r_[0:12, 12:88:2, 88:99]]
# Steps of 1.5%, the same for every numerosity.
LADDER = np.unique(np.round(np.r_[np.arange(0, 5, 0.1), 5 * 1.015 ** np.arange(420)], 1))


def _medians(saturation: float) -> np.ndarray:
    """Up to where nearly all trials are saturated."""
    return LADDER[max(6 * saturation, 1) >= LADDER]


def _size(scene: Scene, numerosities: Sequence[int]) -> tuple[int, int, int]:
    return len(_SPREADS), len(FEWER_ALPHAS), len(_medians(max(map(scene.saturation_bits, numerosities))))


def _smoothing(nodes: np.ndarray, medians: np.ndarray, spread: float) -> np.ndarray:
    """Weights that turn values at `nodes`, joined by straight lines, into their means under log-normal capacities."""
    median = medians[:, None]
    if spread == 0:
        excess = np.maximum(median - nodes, 0)
    else:
        z = np.log(np.maximum(median, 1e-12) / np.maximum(nodes, 1e-24)) / spread
        excess = median * np.exp(spread**2 / 2) * ndtr(z + spread) - nodes * ndtr(z)
    # E[max(B - node, 0)] differenced twice is the expected height of each node's triangle.
    beyond = -np.diff(excess) / np.diff(nodes)
    weights = -np.diff(beyond, prepend=1, append=0)
    return np.where(weights > 1e-10, weights, 0).astype(np.float32)


def on_ladder(predicted: Predictions, medians: np.ndarray, spreads: np.ndarray) -> Predictions:
    """The mean predictions under log-normal capacities, at fewer alphas."""
    is_kept = np.isin(predicted.alphas, FEWER_ALPHAS)
    exact = predicted.values[0, is_kept]
    exact = np.where(exact > 1e-20, exact, 0)
    weights = np.concatenate([_smoothing(predicted.bits, medians, spread) for spread in spreads])
    # One large product on one thread: many small ones make BLAS's threads wait on each other.
    with threadpool_limits(1):
        values = np.tensordot(weights, exact, (1, 1)).reshape(len(spreads), len(medians), len(exact), -1).swapaxes(1, 2)
    return Predictions(spreads, predicted.alphas[is_kept], medians, values)


def _predictions(source: ScenePredictions, scene: Scene, numerosities: Sequence[int]) -> Iterator[Predictions]:
    for predicted in source(scene, numerosities):
        yield on_ladder(predicted, _medians(predicted.bits[-1]), _SPREADS)


OBSERVER = over_time(
    replace(
        AT_ONE_DURATION,
        name="scene-variable",
        description="The scene model, with a log-normal capacity that is drawn anew for each display",
        citation="This package's extension of Cheyette, Wu & Piantadosi (2024), doi 10.1037/rev0000478",
        parameters=(BITS, ALPHA, SPREAD),
        table=replace(TABLE, predictions=_predictions, spread_axis=SPREAD, size=_size),
        saturation=None,
    )
)
