"""How much a fit's numbers would change under other priors."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from .fit import Fit
from .quantities import group_variables, sampled_variables

NOTABLE_SHIFT = 0.25
_POWERS = {"wider": 0.5, "narrower": 2.0}
_HIGHEST_PARETO_K = 0.7


def prior_sensitivity(fit: Fit) -> pd.DataFrame:
    """How far each posterior mean moves, in posterior sd, when all priors are raised to the powers 1/2 and 2."""
    from ..inference.hierarchy import log_prior

    problem, group = fit.problem, fit.group.reshape(-1, fit.group.shape[-1])
    named = (group_variables if problem.population.has_group else sampled_variables)(problem, group)
    draws = {name: quantity.draws for name, quantity in named.items()}
    return power_scaled_shifts(draws, log_prior(problem, group))


def power_scaled_shifts(draws: dict[str, np.ndarray], log_prior: np.ndarray) -> pd.DataFrame:
    """Reweight the draws by ArviZ's power scaling. A shift is not `reliable` if it is too far for that to measure."""
    from arviz_stats.base import array_stats

    values = np.array(list(draws.values()))
    table = pd.DataFrame({"parameter": list(draws), "reliable": True})
    for name, power in _POWERS.items():
        weights = softmax(array_stats.power_scale_lw(log_prior, alpha=power))
        table[name] = (values @ weights - values.mean(axis=1)) / values.std(axis=1)
        # Power scaling gives no Pareto k. psislw takes log-likelihoods, whose negatives are the log-ratios.
        _, pareto_k = array_stats.psislw(-(power - 1) * log_prior)
        table["reliable"] &= bool(pareto_k < _HIGHEST_PARETO_K)
    return table
