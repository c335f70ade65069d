"""The scene model with a capacity that varies from trial to trial: a convolution of its table along bits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtr
from threadpoolctl import threadpool_limits

from numerosity.models import TASKS
from numerosity.models.observer import Observer, SceneSheets, Sheet, Tabulated
from numerosity.models.observers.scene import ALPHA, BITS, A, K, constant, power_law
from numerosity.models.parameters import Parameter
from numerosity.models.scene import Scene

SPREAD = Parameter("spread", "sd of log capacity across trials", "log", (-2, 1), (-1.9, 0.3), (-5, 0))
_SPREADS = np.array([0, 2, 4, 6, 8, 10, 12, 15, 18, 22, 27, 33, 40, 50, 62, 78, 100]) / 100
# Smoothed probabilities bend little in alpha, but for its extremes.
_ALPHA_NODES = np.r_[0:12, 12:88:2, 88:99]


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


def _sheets(source: SceneSheets, scene: Scene, numerosities: Sequence[int]) -> Iterator[Sheet]:
    # Steps of 1.5%, the same for every numerosity, up to where nearly all trials are saturated.
    ladder = np.unique(np.round(np.r_[np.arange(0, 5, 0.1), 5 * 1.015 ** np.arange(420)], 1))
    for sheet in source(scene, numerosities):
        medians = ladder[ladder <= max(6 * sheet.bits[-1], 1)]
        exact = sheet.values[0, _ALPHA_NODES]
        exact = np.where(exact > 1e-20, exact, 0)
        weights = np.concatenate([_smoothing(sheet.bits, medians, spread) for spread in _SPREADS])
        # One large product on one thread: many small ones make BLAS's threads wait on each other.
        with threadpool_limits(1):
            values = (
                np.tensordot(weights, exact, (1, 1)).reshape(len(_SPREADS), len(medians), len(exact), -1).swapaxes(1, 2)
            )
        yield Sheet(_SPREADS, sheet.alphas[_ALPHA_NODES], medians, values)


_AT_ONE_DURATION = Observer(
    name="scene-variable",
    description="The scene model, with a log-normal capacity that is drawn anew for each display",
    citation="This package's extension of Cheyette, Wu & Piantadosi (2024), doi 10.1037/rev0000478",
    parameters=(BITS, ALPHA, SPREAD),
    table=Tabulated(constant, _sheets),
    tasks=TASKS,
    uses_grid=True,
)
OBSERVER = replace(
    _AT_ONE_DURATION,
    parameters=(A, K, ALPHA, SPREAD),
    table=Tabulated(power_law, _sheets),
    needs_durations=True,
    with_one_duration=_AT_ONE_DURATION,
)
