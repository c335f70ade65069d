"""What a latent percept with any mean and variance function predicts, as labelled tables."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field

from numerosity.errors import InputError
from numerosity.models.enumeration import percepts
from numerosity.options import Options, WholeNumbers

# A function of an array of numerosities, or its values.
type Function = Callable[[np.ndarray], ArrayLike] | ArrayLike
type Numerosities = str | Sequence[int]

_MOST_SIMULATED = 10_000_000


class _Request(Options):
    numerosities: Annotated[WholeNumbers, Field(min_length=1)]
    highest: int | None = Field(None, ge=1, le=10_000)
    trials: int = Field(1, ge=1)
    reading: percepts.Reading = "larger-percept"
    seed: int = Field(0, ge=0)


def enumeration_accuracy(
    numerosities: Numerosities, mean: Function, variance: Function, *, open_ended: bool = True
) -> pd.DataFrame:
    """The probability of the right answer to each numerosity, when the percept is normal.

    `open_ended=False` gives the source's formula as it stands, in which a percept below 0 yields no answer.
    """
    x = _shown(_Request.of(numerosities=numerosities))
    means, sds = _moments(x, mean, variance)
    accuracy = percepts.answer_probability(x, means, sds, open_ended=open_ended)
    return pd.DataFrame({"numerosity": x, "mean": means, "sd": sds, "accuracy": accuracy})


def response_distribution(
    numerosities: Numerosities,
    mean: Function,
    variance: Function,
    *,
    highest: int | None = None,
    open_ended: bool = True,
) -> pd.DataFrame:
    """The probability of each answer from 1 to `highest` (the largest numerosity), over equally many trials of each.

    Open-ended, the last row is "`highest` or more" and the rows sum to 1. Otherwise it is the source's formula.
    """
    request = _Request.of(numerosities=numerosities, highest=highest)
    x = _shown(request)
    shares = percepts.response_distribution(
        request.highest or x.max(), *_moments(x, mean, variance), open_ended=open_ended
    )
    return pd.DataFrame({"response": np.arange(1, shares.size + 1), "probability": shares})


def simulate_enumeration(
    numerosities: Numerosities,
    *processes: tuple[Function, Function],
    trials: int = 100,
    reading: percepts.Reading = "larger-percept",
    seed: int = 0,
) -> pd.DataFrame:
    """Simulate `trials` answers to each numerosity from one or more processes, each a (mean, variance) pair.

    The answer follows the largest of the processes' percepts, or with `reading="larger-mean"` the percept of
    the process whose mean is largest.
    """
    request = _Request.of(numerosities=numerosities, trials=trials, reading=reading, seed=seed)
    x = _shown(request)
    if not processes:
        raise InputError("Give at least one process, as a pair of a mean and a variance function.")
    if x.size * request.trials > _MOST_SIMULATED:
        raise InputError(f"At most {_MOST_SIMULATED:,} trials can be simulated at once.")
    means, sds = np.stack([_moments(x, *process) for process in processes], axis=1).repeat(request.trials, axis=2)
    answers = percepts.nearest_answer(percepts.draw_percepts(means, sds, np.random.default_rng(request.seed), reading))
    return pd.DataFrame({"numerosity": x.repeat(request.trials), "response": answers, "simulated": True})


def _shown(request: _Request) -> np.ndarray:
    if min(request.numerosities) < 1:
        raise InputError("Numerosities start at 1.")
    return np.array(request.numerosities)


def _moments(x: np.ndarray, mean: Function, variance: Function) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of the percept of each numerosity."""
    means, variances = (np.asarray(f(x.astype(float)) if callable(f) else f, dtype=float) for f in (mean, variance))
    if {means.shape, variances.shape} - {(), x.shape}:
        raise InputError(f"The mean and the variance each need one value, or one for each of {x.size} numerosities.")
    means, variances, _ = np.broadcast_arrays(means, variances, x)
    if (bad := ~(np.isfinite(means + variances) & (variances > 0))).any():
        raise InputError(f"At numerosity {x[bad][0]} the mean must be finite, and the variance finite and above 0.")
    return means, np.sqrt(variances)
