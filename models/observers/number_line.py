"""The information-bounded model of counts, not scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..count_prior import count_prior
from ..parameters import Parameter
from .observer import Observer, Predictions, ScenePredictions, Tabulated
from .scene import constant
from .scene_solver import Scene

LARGEST = 100
_BITS_STEP = 0.01


def solve(numerosity: int, bits: np.ndarray, prior_exponent: float = 2.0) -> np.ndarray:
    """The distribution over counts 1..100 with the least squared error at each bound."""
    prior = count_prior(LARGEST, prior_exponent)
    loss = (np.arange(1.0, LARGEST + 1) - numerosity) ** 2
    low, high = np.full(len(bits), -30.0), np.full(len(bits), 6.0)
    for _ in range(40):
        middle = (low + high) / 2
        weights = prior * np.exp(np.maximum(-np.exp(middle)[:, None] * loss, -300))
        total = weights.sum(1)
        too_sharp = -np.exp(middle) * (weights @ loss) / total - np.log(total) > bits * np.log(2)
        low, high = np.where(too_sharp, low, middle), np.where(too_sharp, middle, high)
    return weights / total[:, None]


def _predictions(source: ScenePredictions, scene: Scene, numerosities: Sequence[int]) -> Iterator[Predictions]:
    for numerosity in numerosities:
        saturation = -np.log2(count_prior(LARGEST, scene.prior_exponent)[numerosity - 1])
        bits = np.arange(int(saturation / _BITS_STEP) + 2) * _BITS_STEP
        values = np.zeros((len(bits), max(scene.cells, LARGEST)), np.float32)
        values[:, :LARGEST] = solve(numerosity, bits, scene.prior_exponent)
        values[:, scene.cells - 1] = values[:, scene.cells - 1 :].sum(1)
        yield Predictions(np.zeros(1), np.zeros(1), bits, values[None, None, :, : scene.cells])


def _capped(parameters: np.ndarray, duration: float) -> float:
    return np.minimum(parameters[1], parameters[0] * duration)


_AT_ONE_DURATION = Observer(
    name="number-line",
    description="Counts from 1 to 100 are represented as well as a bound on information allows",
    citation="Cheyette & Piantadosi (2020), Nature Human Behaviour, 4, 1265-1272",
    parameters=(Parameter("bits", "capacity, in bits", "identity", (4, 3), (4.2, 0.6), (0, 15)),),
    table=Tabulated(constant, _predictions, _BITS_STEP),
    largest_count=LARGEST,
)
OBSERVER = replace(
    _AT_ONE_DURATION,
    parameters=(
        Parameter("rate", "bits gained each second", "log", (3.9, 1), (3.88, 0.22)),
        Parameter("cap", "most bits that are ever gained", "identity", (4, 3), (4.2, 0.6), (0, 15)),
    ),
    table=Tabulated(_capped, _predictions, _BITS_STEP),
    needs_durations=True,
    with_one_duration=_AT_ONE_DURATION,
)
