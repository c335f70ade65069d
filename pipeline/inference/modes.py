"""Weighing modes against each other: for chains that are stuck in a poor one, and for the verdict."""

import numpy as np

from numerosity.models.population import Draws

from ..problem.problem import Problem
from .convergence import CLEARLY_BETTER
from .hierarchy import log_prior
from .peaks import slope_and_information, with_prior
from .search import State, region_of

_WEIGHED_DRAWS = 8  # of each chain
_STANDARD_ERRORS = 3


def stragglers(problem: Problem, window: Draws) -> tuple[np.ndarray, int]:
    """The chains whose mode has next to no mass beside the best chain's, and that chain.

    Chains in modes of comparable mass are left, to mix or to fail R-hat.
    """
    late = Draws(*(part[:, part.shape[1] // 2 :] for part in window))
    totals = late.log_likelihood.sum(axis=-1)
    if np.ptp(totals.mean(axis=1)) < 2 * totals.std(axis=1).min():
        return np.zeros(0, int), 0
    masses = _masses_of_chains(problem, late)
    mass, variance = masses.mean(axis=1), masses.var(axis=1) / masses.shape[1]
    best = int(mass.argmax())
    margin = CLEARLY_BETTER + _STANDARD_ERRORS * np.sqrt(variance + variance[best])
    return np.flatnonzero(mass < mass[best] - margin), best


def missed_mode(problem: Problem, modes: list[State], draws: Draws) -> float:
    """By how much the log-mass of a mode that the search found exceeds that of the draws; or else 0."""
    group, theta = map(np.stack, zip(*modes, strict=True))
    # Draws lie below their peak by a half for each coordinate. In a group, Laplace's errors add up too.
    allowance = theta[0].size * (1 if problem.population.has_group else 0.5)
    fits = problem.likelihood.by_participant(theta).sum(axis=-1)
    if not (fits - allowance > draws.log_likelihood.sum(axis=-1).mean()).any():
        return 0.0
    gap = _log_mass(problem, group, theta).max() - allowance - _masses_of_chains(problem, draws).mean(axis=1).max()
    return max(0.0, float(gap))


def _masses_of_chains(problem: Problem, draws: Draws) -> np.ndarray:
    some = np.linspace(0, draws.group.shape[1] - 1, _WEIGHED_DRAWS).astype(int)
    group, theta = np.concatenate(draws.group[:, some]), np.concatenate(draws.theta[:, some])
    return _log_mass(problem, group, theta).reshape(-1, _WEIGHED_DRAWS)


def _log_mass(problem: Problem, groups: np.ndarray, thetas: np.ndarray) -> np.ndarray:
    """Laplace's approximation to the mass around each state, but for a constant.

    The density alone would favour narrow peaks and tiny sigmas, and the likelihood alone large sigmas.
    """
    population, likelihood, unit = problem.population, problem.likelihood, region_of(problem).width
    masses = likelihood.by_participant(thetas).sum(axis=-1) + log_prior(problem, groups)
    for place, (group, theta) in enumerate(zip(groups, thetas, strict=True)):
        _, information = slope_and_information(likelihood, theta, unit)
        if population.has_group:
            factor = population.factor(group) / unit
            information = factor.T @ information @ factor
            masses[place] -= (population.standard_scores(group, theta) ** 2).sum() / 2
        masses[place] -= np.linalg.slogdet(with_prior(information))[1].sum() / 2
    return np.nan_to_num(masses, nan=-np.inf)
