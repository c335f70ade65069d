"""How much a fit's numbers would change under other priors."""

import numpy as np
import pandas as pd

from .fit import Fit
from .quantities import group_variables, sampled_variables

NOTABLE_SHIFT = 0.25


def prior_sensitivity(fit: Fit) -> pd.DataFrame:
    """How far each posterior mean moves, in posterior sd, when all priors are raised to the powers 1/2 and 2.

    The draws are reweighted by Pareto-smoothed importance sampling. A high Pareto k says that the posterior moves
    too far for that to measure.
    """
    from arviz_stats.base import array_stats

    from ..inference.hierarchy import log_prior

    problem, group = fit.problem, fit.group.reshape(-1, fit.group.shape[-1])
    density = log_prior(problem, group)
    named = (group_variables if problem.population.has_group else sampled_variables)(problem, group)
    table = pd.DataFrame({"parameter": list(named)})
    draws = np.array([quantity.draws for quantity in named.values()])
    for name, power in (("wider", 0.5), ("narrower", 2.0)):
        # psislw takes log-likelihoods, whose negatives are the log-ratios.
        log_weights, pareto_k = array_stats.psislw(-(power - 1) * density)
        table[name] = (draws @ np.exp(log_weights) - draws.mean(axis=1)) / draws.std(axis=1)
        table["reliable"] = table.get("reliable", True) & bool(pareto_k < 0.7)
    return table
