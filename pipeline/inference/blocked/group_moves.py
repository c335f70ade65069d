"""Metropolis moves of the group: alone, and with the participants carried along."""

import math
from typing import Any

from numerosity.models.kernels.compiling import compiled, kernel

from .gaussians import copy, population_density, set_population, set_product, set_scores, solve_upper
from .participant_moves import DEGREES, follow_ridge
from .state import Chain, Layout, Scales, Tuning


@compiled
def move_group_alone(chain: Chain, scales: Scales, layout: Layout, prior: Any, rate: float, rng: Any) -> float:
    """Walk each coordinate of the group with the participants held still. Returns the new prior plus population."""
    group = chain.now.group
    density = population_density(layout, chain.now, chain.theta) + prior((group,))[0][()]
    for place in range(len(group)):
        before = group[place]
        spread = 1.0
        if place < len(layout.design):
            spread = math.exp(group[len(layout.design) + layout.column_of_coefficient[place]])
        # Steps of nearly one length mix better than Normal ones, which are often too short to matter.
        step = 0.3 * rng.standard_normal() + (0.95 if rng.random() < 0.5 else -0.95)
        group[place] += scales.group[place] * spread * step
        proposed = population_density(layout, chain.now, chain.theta) + prior((group,))[0][()]
        accepted = proposed - density > -rng.standard_exponential()
        if accepted:
            density = proposed
        else:
            group[place] = before
        scales.group[place] *= math.exp(rate * (accepted - 0.33))
    set_population(layout, chain.now)
    return density


@compiled
def propose_block(chain: Chain, tuning: Tuning, scales: Scales, layout: Layout, block: int, rng: Any) -> float:
    """Step through the Gaussian fitted to a block, as far as a fresh draw. Returns the log Hastings ratio."""
    group, proposed, scores = chain.now.group, chain.proposed.group, chain.vector
    start, stop, factor = tuning.blocks[block, 0], tuning.blocks[block, 1], tuning.factor[block]
    first_sigma = len(layout.design)
    first_rho = first_sigma + len(chain.theta)
    copy(group, proposed)
    if block and rng.random() < 0.25:
        # A walk on the transformed scale reaches the tails that the Gaussian misses.
        unit = 1.0 if start < first_sigma else tuning.centre[start] if start < first_rho else 0.5
        proposed[start] += 2 * factor[start, start] * rng.standard_normal() / unit
        return 0.0
    scale, correction, distance = scales.block[block], 0.0, 0.0
    for row in range(start, stop):
        value = (
            group[row] if row < first_sigma else math.exp(group[row]) if row < first_rho else math.tanh(group[row] / 2)
        )
        correction -= 0.0 if row < first_sigma else -group[row] if row < first_rho else -math.log(1 - value * value)
        for column in range(start, row):
            value -= factor[row, column] * scores[column]
        scores[row] = (value - tuning.centre[row]) / factor[row, row]
        distance += scores[row] ** 2
    # Drawing the Gaussian's width given the present state makes it a Student t, whose tails cannot trap the chain.
    width = math.sqrt((DEGREES + distance) / rng.chisquare(DEGREES + stop - start))
    moved = 0.0
    for row in range(start, stop):
        scores[row] = math.sqrt(1 - scale * scale) * scores[row] + scale * width * rng.standard_normal()
        moved += scores[row] ** 2
        value = tuning.centre[row]
        for column in range(start, row + 1):
            value += factor[row, column] * scores[column]
        proposed[row] = value if row < first_sigma else math.log(value) if row < first_rho else 2 * math.atanh(value)
        correction += 0.0 if row < first_sigma else -proposed[row] if row < first_rho else -math.log(1 - value * value)
    return correction + (DEGREES + stop - start) / 2 * math.log((DEGREES + moved) / (DEGREES + distance))


@kernel
def carry_participants(chain: Chain, tuning: Tuning, layout: Layout) -> float:
    """Give each participant the same standard scores under the proposed group. Returns the log-Jacobian."""
    now, proposed, theta = chain.now, chain.proposed, chain.proposed_theta
    size, people = theta.shape
    set_population(layout, proposed)
    set_product(tuning, proposed)
    set_scores(now, chain.theta, theta)
    solve_upper(proposed.factor, theta)
    log_jacobian = 0.0
    for row in range(size):
        for person in range(people):
            theta[row, person] += proposed.centre[row, person]
        for start in range(0, people, 32):
            ratio = 1.0
            for person in range(start, min(start + 32, people)):
                ratio *= proposed.factor[row, row, person] / now.factor[row, row, person]
            log_jacobian += math.log(ratio)
    return log_jacobian


@compiled
def propose_along_ridge(chain: Chain, tuning: Tuning, layout: Layout, ridge: int, of_sigma: bool, step: float) -> float:
    """Move one column's mean or sigma, with every participant following the ridge. Returns the log-Jacobian."""
    now, proposed, theta, moved = chain.now, chain.proposed, chain.theta, chain.proposed_theta
    own, people = tuning.ridges.columns[ridge], theta.shape[1]
    sigma = len(layout.design) + own
    copy(now.group, proposed.group)
    stretch, shift = 1.0, step * math.sqrt(math.exp(now.group[sigma]))
    if of_sigma:
        # Stretching about the bend leaves everyone on the side of it that their trials favour.
        stretch = math.exp(step)
        shift = (stretch - 1) * (now.group[layout.mean_of_column[own]] - tuning.ridges.pivots[ridge])
    proposed.group[sigma] += math.log(stretch)
    log_jacobian = (people + 1) * math.log(stretch)
    for person in range(people):
        moved[own, person] = now.means[own, person] + shift + stretch * (theta[own, person] - now.means[own, person])
        log_jacobian += follow_ridge(tuning.ridges, ridge, person, theta, moved)
    for column in range(len(theta)):
        proposed.group[layout.mean_of_column[column]] += (
            shift if column == own else moved[column].mean() - theta[column].mean()
        )
    set_population(layout, proposed)
    set_product(tuning, proposed)
    return log_jacobian


@kernel
def take_proposal(chain: Chain) -> None:
    now, proposed = chain.now, chain.proposed
    copy(proposed.group, now.group)
    copy(proposed.means, now.means)
    copy(proposed.inverse, now.inverse)
    copy(proposed.centre, now.centre)
    copy(proposed.factor, now.factor)
    copy(chain.proposed_theta, chain.theta)
    copy(chain.proposed_log_likelihood, chain.log_likelihood)
