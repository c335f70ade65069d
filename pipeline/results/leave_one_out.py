"""Each trial's leave-one-out predictive density, by Pareto-smoothed importance sampling."""

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

from .fit import Fit

_TRIALS_AT_ONCE = 1000
_MOST_DRAWS = 4000
_HARMLESS_WEIGHT = 2.5  # times the mean weight


def leave_one_out(fit: Fit, top: int | None = None) -> pd.DataFrame:
    """`elpd`, `p_loo` and `pareto_k` for one trial of each row of the fit's table.

    With `top`, an estimate of that or more is scored as "top or more", so that fits with different tops compare.
    """
    likelihood, thetas = fit.problem.likelihood, fit.some_thetas(_MOST_DRAWS)
    efficiency = min(1.0, fit.diagnostics["ess_bulk"].median() / len(thetas))
    parts = [_scores(values, values, efficiency) for _, values in likelihood.by_row_in_parts(thetas)]
    scores = np.concatenate(parts)[likelihood.row_of_trial]
    problem, table = fit.problem, fit.trials.table
    coarsened = np.flatnonzero(table["response"] >= top) if top and top < problem.assumptions.top else np.zeros(0, int)
    for start in range(0, len(coarsened), _TRIALS_AT_ONCE):
        some = coarsened[start : start + _TRIALS_AT_ONCE]
        fitted, scored = (problem.likelihood_of(table.iloc[some], top=each).by_trial(thetas) for each in (None, top))
        scores[some] = _scores(fitted, scored, efficiency)
    return pd.DataFrame(scores, columns=["elpd", "p_loo", "pareto_k"])


def _scores(fitted: np.ndarray, scored: np.ndarray, efficiency: float) -> np.ndarray:
    """Both are probabilities along (draw, trial): of the outcome that was fitted, and of the one that is scored."""
    weights = 1 / np.ascontiguousarray(fitted.T)
    weights /= weights.sum(axis=1, keepdims=True)
    pareto_k, largest = np.zeros(len(weights)), weights.max(axis=1)
    # Smoothing is slow, and changes nothing where no draw stands out, or where the largest weights are all alike.
    has_tail = largest * len(fitted) > _HARMLESS_WEIGHT
    has_tail[has_tail] = largest[has_tail] > 1.000001 * np.quantile(weights[has_tail], 0.97, axis=1)
    if has_tail.any():
        with np.errstate(all="ignore"):
            smoothed, pareto_k[has_tail] = array_stats.psislw(np.log(fitted.T[has_tail]), r_eff=efficiency)
        weights[has_tail] = np.exp(smoothed)
    elpd = np.log(np.einsum("td,dt->t", weights, scored))
    return np.column_stack([elpd, np.log(scored.mean(axis=0)) - elpd, pareto_k])
