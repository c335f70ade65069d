"""Each prior as a SciPy distribution, for its density and quantiles without PyMC."""

import math
from collections.abc import Callable
from typing import Any

from scipy import stats

from .priors import Prior


class _HalfStudentT(stats.rv_continuous):
    def _pdf(self, x: Any, nu: Any) -> Any:
        return 2 * stats.t.pdf(x, nu)

    def _ppf(self, share: Any, nu: Any) -> Any:
        return stats.t.ppf((1 + share) / 2, nu)


_FAMILIES: dict[str, Callable[..., Any]] = {
    "Normal": lambda mu, sigma: stats.norm(mu, sigma),
    "StudentT": lambda nu, mu, sigma: stats.t(nu, mu, sigma),
    "HalfNormal": lambda sigma: stats.halfnorm(0, sigma),
    "HalfStudentT": lambda nu, sigma: _HalfStudentT(a=0)(nu, 0, sigma),
    "HalfCauchy": lambda beta: stats.halfcauchy(0, beta),
    "Exponential": lambda lam: stats.expon(0, 1 / lam),
    "Gamma": lambda alpha, beta: stats.gamma(alpha, 0, 1 / beta),
    "LogNormal": lambda mu, sigma: stats.lognorm(sigma, 0, math.exp(mu)),
    "Uniform": lambda lower, upper: stats.uniform(lower, upper - lower),
    "TruncatedNormal": lambda mu, sigma: stats.truncnorm((-1 - mu) / sigma, (1 - mu) / sigma, mu, sigma),
}


def distribution_of(prior: Prior) -> Any:
    return _FAMILIES[prior.family](**prior.arguments)
