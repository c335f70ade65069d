"""Metropolis moves of the group: alone, and with the participants carried along."""

import math
from typing import Any

from numerosity.models.kernels.compiling import part

from .gaussians import copy, population_density, prior_density, set_population, set_product, set_scores, solve_upper
from .participant_moves import DEGREES, adaptation, follow_ridge
from .state import Chain, GroupLayout, Scales, Tuning

# Steps of nearly one length mix better than Normal ones, which are often too short to matter.
_STEP_LENGTH, _STEP_JITTER = 0.95, 0.3
_ALONE_ACCEPTANCE = 0.33
_TAIL_WALK_SHARE = 0.25  # of a single coordinate's moves with the participants carried along
_TAIL_WALK_WIDTH = 2  # times the fitted Gaussian's
_RHO_PER_LOG_ODDS = 0.5  # at rho = 0
_RATIOS_PER_LOGARITHM = 32  # few enough that their product cannot overflow


@part
def move_group_alone(chain: Chain, scales: Scales, layout: GroupLayout, prior: Any, rate: float, rng: Any) -> float:
    """Walk each coordinate of the group with the participants held still. Returns the new prior plus population."""
    group = chain.now.group
    log_sigmas = group[layout.sigmas]
    density = population_density(layout, chain.now, chain.theta) + prior_density(prior, group)
    for place in range(len(group)):
        before = group[place]
        spread = 1.0
        if place < layout.betas.stop:
            spread = math.exp(log_sigmas[layout.column_of_coefficient[place]])
        jitter = _STEP_JITTER * rng.standard_normal()
        step = jitter + (_STEP_LENGTH if rng.random() < 0.5 else -_STEP_LENGTH)
        group[place] += scales.group[place] * spread * step
        proposed = population_density(layout, chain.now, chain.theta) + prior_density(prior, group)
        accepted = proposed - density > -rng.standard_exponential()
        if accepted:
            density = proposed
        else:
            group[place] = before
        scales.group[place] *= adaptation(accepted, _ALONE_ACCEPTANCE, rate)
    set_population(layout, chain.now)
    return density


@part
def propose_block(chain: Chain, tuning: Tuning, scales: Scales, layout: GroupLayout, block: int, rng: Any) -> float:
    """Step through the Gaussian fitted to a block, as far as a fresh draw. Returns the log Hastings ratio."""
    group, proposed, scores = chain.now.group, chain.proposed.group, chain.vector
    start, stop, factor = tuning.blocks[block, 0], tuning.blocks[block, 1], tuning.factor[block]
    copy(group, proposed)
    is_single = stop - start == 1
    if is_single and rng.random() < _TAIL_WALK_SHARE:
        # A walk on the transformed scale reaches the tails that the Gaussian misses.
        unit = _typical_slope(layout, start, tuning.centre[start])
        proposed[start] += _TAIL_WALK_WIDTH * factor[start, start] * rng.standard_normal() / unit
        return 0.0
    scale, correction, distance = min(scales.block[block], 1.0), 0.0, 0.0
    for row in range(start, stop):
        value = _untransformed(layout, row, group[row])
        correction += _log_slope(layout, row, group[row], value)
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
        proposed[row] = _transformed(layout, row, value)
        correction -= _log_slope(layout, row, proposed[row], value)
    return correction + (DEGREES + stop - start) / 2 * math.log((DEGREES + moved) / (DEGREES + distance))


@part
def _untransformed(layout: GroupLayout, place: int, transformed: float) -> float:
    if place < layout.betas.stop:
        return transformed
    if place < layout.sigmas.stop:
        return math.exp(transformed)
    return math.tanh(transformed / 2)


@part
def _transformed(layout: GroupLayout, place: int, value: float) -> float:
    """Not finite for a sigma or a correlation that is out of its range."""
    if place < layout.betas.stop:
        return value
    if place < layout.sigmas.stop:
        return math.log(value)
    return 2 * math.atanh(value)


@part
def _log_slope(layout: GroupLayout, place: int, transformed: float, value: float) -> float:
    """The logarithm of d value / d transformed, but for a constant."""
    if place < layout.betas.stop:
        return 0.0
    if place < layout.sigmas.stop:
        return transformed
    return math.log(1 - value * value)


@part
def _typical_slope(layout: GroupLayout, place: int, typical_value: float) -> float:
    """Roughly d value / d transformed. It must not depend on the state, or the walk would not be symmetric."""
    if place < layout.betas.stop:
        return 1.0
    if place < layout.sigmas.stop:
        return typical_value
    return _RHO_PER_LOG_ODDS


@part
def carry_participants(chain: Chain, tuning: Tuning, layout: GroupLayout) -> float:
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
        for start in range(0, people, _RATIOS_PER_LOGARITHM):
            ratio = 1.0
            for person in range(start, min(start + _RATIOS_PER_LOGARITHM, people)):
                ratio *= proposed.factor[row, row, person] / now.factor[row, row, person]
            log_jacobian += math.log(ratio)
    return log_jacobian


@part
def propose_along_ridge(
    chain: Chain, tuning: Tuning, layout: GroupLayout, ridge: int, of_sigma: bool, width: float, rng: Any
) -> float:
    """Move one column's mean or sigma, with every participant following the ridge. Returns the log-Jacobian."""
    now, proposed, theta, moved = chain.now, chain.proposed, chain.theta, chain.proposed_theta
    own, people = tuning.ridges.columns[ridge], theta.shape[1]
    step = width * rng.standard_normal()
    log_sigma = now.group[layout.sigmas][own]
    copy(now.group, proposed.group)
    stretch, shift = 1.0, step * math.sqrt(math.exp(log_sigma))
    if of_sigma:
        # Stretching about the bend leaves everyone on the side of it that their trials favour.
        stretch = math.exp(step)
        shift = (stretch - 1) * (now.group[layout.mean_of_column[own]] - tuning.ridges.pivots[ridge])
    proposed.group[layout.sigmas][own] += math.log(stretch)
    log_jacobian = (people + 1) * math.log(stretch)
    for person in range(people):
        moved[own, person] = now.means[own, person] + shift + stretch * (theta[own, person] - now.means[own, person])
        log_jacobian += follow_ridge(tuning.ridges, ridge, person, theta, moved)
    for column in range(len(theta)):
        change = shift if column == own else moved[column].mean() - theta[column].mean()
        proposed.group[layout.mean_of_column[column]] += change
    set_population(layout, proposed)
    set_product(tuning, proposed)
    return log_jacobian


@part
def take_proposal(chain: Chain) -> None:
    now, proposed = chain.now, chain.proposed
    copy(proposed.group, now.group)
    copy(proposed.means, now.means)
    copy(proposed.inverse, now.inverse)
    copy(proposed.centre, now.centre)
    copy(proposed.factor, now.factor)
    copy(chain.proposed_theta, chain.theta)
    copy(chain.proposed_log_likelihood, chain.log_likelihood)
