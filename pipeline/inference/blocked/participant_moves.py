"""Metropolis moves of participants, who are independent given the group."""

import math
from typing import Any

import numpy as np

from numerosity.models.kernels.compiling import compiled, inlined, kernel

from .gaussians import own_density
from .state import Chain, Layout, Ridges, Scales, Tuning

DEGREES = 6  # of the Student t that proposes from a fitted Gaussian


@kernel
def follow_ridge(ridges: Ridges, ridge: int, person: int, theta: np.ndarray, proposed: np.ndarray) -> float:
    """Given a proposal for the ridge's own column, keep the others' places across it. Returns the log-Jacobian."""
    own, knots, ratio = ridges.columns[ridge], ridges.knots[ridge], 1.0
    old, old_share = _between(knots, theta[own, person])
    new, new_share = _between(knots, proposed[own, person])
    for column in range(len(theta)):
        if column != own:
            centres, widths = ridges.centres[ridge, :, column, person], ridges.widths[ridge, :, column, person]
            stretch = _blend(widths, new, new_share) / _blend(widths, old, old_share)
            offset = theta[column, person] - _blend(centres, old, old_share)
            proposed[column, person] = _blend(centres, new, new_share) + stretch * offset
            ratio *= stretch
    return math.log(ratio)


@kernel
def _between(knots: np.ndarray, value: float) -> tuple[int, float]:
    below = 0
    while below < len(knots) - 2 and value > knots[below + 1]:
        below += 1
    return below, min(max((value - knots[below]) / (knots[below + 1] - knots[below]), 0.0), 1.0)


@kernel
def _blend(values: np.ndarray, below: int, share: float) -> float:
    return (1 - share) * values[below] + share * values[below + 1]


@inlined
def _redraw(chain: Chain, column: int, person: int, score: float) -> float:
    """Propose one coordinate from a little more than the population's spread. Returns the log Hastings ratio."""
    mean, spread = chain.now.means[column, person], 1.2 / math.sqrt(chain.now.inverse[column, column])
    chain.proposed_theta[column, person] = mean + spread * score
    return (score**2 - ((chain.theta[column, person] - mean) / spread) ** 2) / 2


@compiled
def propose_participants(
    chain: Chain, tuning: Tuning, scales: Scales, people: np.ndarray, independent: bool, rng: Any
) -> None:
    """Set proposals, and the logarithms of their Hastings ratios."""
    theta, proposed, state, step = chain.theta, chain.proposed_theta, chain.now, chain.vector
    size = len(theta)
    for person in people:
        kind, correction, scale = rng.random(), 0.0, 1.0
        if len(tuning.ridges.columns) and not independent and rng.random() < 0.5:
            ridge, kind = int(kind * len(tuning.ridges.columns)), 1.0
            correction = _redraw(chain, tuning.ridges.columns[ridge], person, rng.standard_normal())
            correction += follow_ridge(tuning.ridges, ridge, person, theta, proposed)
        elif independent or kind < 0.35:
            if independent:
                scale = math.sqrt(DEGREES / (-2 * math.log(rng.random() * rng.random() * rng.random() + 1e-300)))
            else:
                scale = scales.walk[person] * (0.3 + 4 * kind)
            before = after = 0.0
            for row in range(size - 1, -1, -1):
                value = scale * rng.standard_normal()
                after += value * value
                score = (theta[row, person] - state.centre[row, person]) / state.factor[row, row, person]
                for column in range(row + 1, size):
                    value -= state.factor[column, row, person] * step[column]
                    score += state.factor[column, row, person] * (theta[column, person] - state.centre[column, person])
                before += score * score
                step[row] = value * state.factor[row, row, person]
                proposed[row, person] = step[row] + (state.centre[row, person] if independent else theta[row, person])
            if independent:
                correction = (DEGREES + size) / 2 * math.log((DEGREES + after) / (DEGREES + before))
        elif kind < 0.65:
            # A whole difference of two past states can lead from one mode to another.
            first, second = int(rng.random() * len(tuning.archive)), int(rng.random() * len(tuning.archive))
            scale = 1.0 if kind < 0.45 else 4 * (kind - 0.42)
            for row in range(size):
                difference = tuning.archive[first, row, person] - tuning.archive[second, row, person]
                proposed[row, person] = theta[row, person] + scale * difference
        else:
            # A jump redraws some coordinates from the population, wherever the surrogate is.
            certain = int(rng.random() * size)
            for row in range(size):
                proposed[row, person] = theta[row, person]
                if row == certain or rng.random() * size < 1.5:
                    correction += _redraw(chain, row, person, rng.standard_normal())
        chain.corrections[person], chain.walked[person] = correction, kind < 0.35 and not independent


@compiled
def accept_participants(
    chain: Chain, scales: Scales, layout: Layout, prior: Any, people: np.ndarray, rate: float, rng: Any
) -> None:
    theta, proposed, state = chain.theta, chain.proposed_theta, chain.now
    for person in people:
        gain = chain.proposed_log_likelihood[person] - chain.log_likelihood[person] + chain.corrections[person]
        if layout.has_group:
            gain += own_density(state, proposed, person) - own_density(state, theta, person)
        else:
            gain += prior((proposed.ravel(),))[0][()] - prior((theta.ravel(),))[0][()]
        accepted = gain > -rng.standard_exponential()
        if accepted:
            chain.log_likelihood[person] = chain.proposed_log_likelihood[person]
            for row in range(len(theta)):
                theta[row, person] = proposed[row, person]
        if rate and chain.walked[person]:
            scales.walk[person] *= math.exp(2 * rate * (accepted - 0.3))
