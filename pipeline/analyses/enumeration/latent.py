"""What a latent percept with any mean and variance function predicts, as labelled tables."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from numerosity.models.enumeration import percepts

from ...support.errors import InputError
from ...support.signatures import takes_options
from ..options import AccuracyOptions, DistributionOptions, EnumerationOptions, ShownOptions

# A function of an array of numerosities, or its values.
type Function = Callable[[np.ndarray], ArrayLike] | ArrayLike

_MOST_SIMULATED = 10_000_000


@takes_options("numerosities")
def enumeration_accuracy(mean: Function, variance: Function, *, options: AccuracyOptions) -> pd.DataFrame:
    """The probability of the right answer to each numerosity, when the percept is normal.

    `mean` and `variance` are functions of an array of numerosities, or their values.
    """
    x = _shown(options)
    means, sds = _moments(x, mean, variance)
    accuracy = percepts.answer_probability(x, means, sds, open_ended=options.open_ended)
    return pd.DataFrame({"numerosity": x, "mean": means, "sd": sds, "accuracy": accuracy})


@takes_options("numerosities")
def response_distribution(mean: Function, variance: Function, *, options: DistributionOptions) -> pd.DataFrame:
    """The probability of each answer from 1 to `highest` (the largest numerosity), over equally many trials of each.

    `mean` and `variance` are as for `enumeration_accuracy`. Open-ended, the last row is "`highest` or more" and the
    rows sum to 1.
    """
    x = _shown(options)
    shares = percepts.answer_shares(
        options.highest or x.max(), *_moments(x, mean, variance), open_ended=options.open_ended
    )
    return pd.DataFrame({"response": np.arange(1, shares.size + 1), "probability": shares})


@takes_options("numerosities")
def simulate_enumeration(*processes: tuple[Function, Function], options: EnumerationOptions) -> pd.DataFrame:
    """Simulate `trials` answers to each numerosity from one or more processes, each a (mean, variance) pair."""
    x = _shown(options)
    if not processes:
        raise InputError("Give at least one process, as a pair of a mean and a variance function.")
    if x.size * options.trials > _MOST_SIMULATED:
        raise InputError(f"At most {_MOST_SIMULATED:,} trials can be simulated at once.")
    means, sds = np.stack([_moments(x, *process) for process in processes], axis=1).repeat(options.trials, axis=2)
    answers = percepts.nearest_answer(
        percepts.draw_percepts(means, sds, np.random.default_rng(options.seed), options.reading)
    )
    return pd.DataFrame({"numerosity": x.repeat(options.trials), "response": answers, "simulated": True})


def _shown(options: ShownOptions) -> np.ndarray:
    if min(options.numerosities) < 1:
        raise InputError("Numerosities start at 1.")
    return np.array(options.numerosities)


def _moments(x: np.ndarray, mean: Function, variance: Function) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of the percept of each numerosity."""
    means, variances = (np.asarray(f(x.astype(float)) if callable(f) else f, dtype=float) for f in (mean, variance))
    if {means.shape, variances.shape} - {(), x.shape}:
        raise InputError(f"The mean and the variance each need one value, or one for each of {x.size} numerosities.")
    means, variances, _ = np.broadcast_arrays(means, variances, x)
    if (bad := ~(np.isfinite(means + variances) & (variances > 0))).any():
        raise InputError(f"At numerosity {x[bad][0]} the mean must be finite, and the variance finite and above 0.")
    return means, np.sqrt(variances)
