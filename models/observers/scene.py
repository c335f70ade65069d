"""The scene model, whose capacity grows with exposure as a * t^k."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from numerosity.models import TASKS
from numerosity.models.observer import Observer, SceneSheets, Sheet, Tabulated
from numerosity.models.parameters import Parameter
from numerosity.models.scene import Scene

A = Parameter("a", "capacity at 1 second, in bits", "identity", (30, 20), (33, 5), (0.5, 150))
K = Parameter("k", "growth of capacity with exposure", "identity", (0.3, 0.5), (0.19, 0.05), (-0.5, 1.5))
BITS = Parameter("bits", "capacity, in bits", "identity", (30, 20), (23, 3), (0, 60))
ALPHA = Parameter("alpha", "cost of misses against false alarms", "logit", (0, 1.5), (-0.75, 0.3), (-4.595, 4.595))


def power_law(parameters: np.ndarray, duration: float) -> float:
    return parameters[0] * duration ** parameters[1]


def constant(parameters: np.ndarray, duration: float) -> float:
    return parameters[0]


def _sheets(source: SceneSheets, scene: Scene, numerosities: Sequence[int]) -> Iterator[Sheet]:
    return source(scene, numerosities)


_AT_ONE_DURATION = Observer(
    name="scene",
    description="Scenes on a grid are represented as well as a bound on information allows",
    citation="Cheyette, Wu & Piantadosi (2024), Psychological Review, doi 10.1037/rev0000478",
    parameters=(BITS, ALPHA),
    table=Tabulated(constant, _sheets),
    tasks=TASKS,
    uses_grid=True,
)
OBSERVER = replace(
    _AT_ONE_DURATION,
    parameters=(A, K, ALPHA),
    table=Tabulated(power_law, _sheets),
    needs_durations=True,
    with_one_duration=_AT_ONE_DURATION,
)
