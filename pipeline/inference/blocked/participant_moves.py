"""Metropolis moves of participants, who are independent given the group.

There are six proposals. Some rounds of a sweep give everyone a *fresh draw*. In the others, each participant takes a
*walk*, a *difference* or a *jump*. Where warm-up found them, they may also *slide* along a ridge, or *hop* to another
mode.
"""

import math
from typing import Any

import numpy as np

from numerosity.models.kernels.compiling import inlined, part

from .gaussians import copy, own_density, prior_density
from .state import Chain, GroupLayout, Hops, Ridges, Scales, Tuning

DEGREES = 6  # of the Student t that proposes from a fitted Gaussian

_HOP_SHARE = 0.3  # for someone with several modes
_SLIDE_SHARE = 0.5  # where there are ridges; the next three share what is left
_WALK_SHARE = 0.35
_DIFFERENCE_SHARE = 0.3
_JUMP_SHARE = 1 - _WALK_SHARE - _DIFFERENCE_SHARE

# The uniform number that chooses a walk or a difference also sets its length.
_LENGTH_PER_CHOICE = 4
_SHORTEST_WALK = 0.3  # times the participant's step size
_WHOLE_DIFFERENCES_BELOW = 0.45  # a third of the differences
_NO_DIFFERENCE_AT = 0.42  # so the others run from 0.12 to 0.92 of a whole one

_FURTHER_REDRAWN = 1.5  # coordinates in a jump, on average, beside the one that is certain
_REDRAW_WIDTH = 1.2  # times the population's spread
_WALK_ACCEPTANCE = 0.3
_WALK_ADAPTATION = 2  # times the rate of other step sizes
_TINY = 1e-300


@part
def adaptation(accepted: bool, goal: float, rate: float) -> float:
    """The factor on a step size that leads, in the long run, to a share `goal` of proposals being accepted."""
    outcome = 1.0 if accepted else 0.0
    return math.exp(rate * (outcome - goal))


@part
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


@part
def _between(knots: np.ndarray, value: float) -> tuple[int, float]:
    below = 0
    while below < len(knots) - 2 and value > knots[below + 1]:
        below += 1
    share = (value - knots[below]) / (knots[below + 1] - knots[below])
    return below, min(max(share, 0.0), 1.0)


@part
def _blend(values: np.ndarray, below: int, share: float) -> float:
    return (1 - share) * values[below] + share * values[below + 1]


@part
def propose_participants(
    chain: Chain, tuning: Tuning, scales: Scales, people: np.ndarray, afresh: bool, rng: Any
) -> None:
    """Set proposals, and the logarithms of their Hastings ratios."""
    ridges = len(tuning.ridges.columns)
    for person in people:
        choice = rng.random()
        correction, walked = 0.0, False
        if afresh:
            correction = _propose_fresh_draw(chain, person, rng)
        elif tuning.hops.counts[person] > 0 and rng.random() < _HOP_SHARE:
            correction = _propose_hop(chain, tuning.hops, int(choice * tuning.hops.counts[person]), person)
        elif ridges > 0 and rng.random() < _SLIDE_SHARE:
            correction = _propose_slide(chain, tuning.ridges, int(choice * ridges), person, rng)
        elif choice < _WALK_SHARE:
            _propose_walk(chain, person, scales.walk[person] * (_SHORTEST_WALK + _LENGTH_PER_CHOICE * choice), rng)
            walked = True
        elif choice < 1 - _JUMP_SHARE:
            _propose_difference(chain, tuning.archive, person, choice, rng)
        else:
            correction = _propose_jump(chain, person, rng)
        chain.corrections[person] = correction
        chain.walked[person] = walked


@inlined
def _propose_fresh_draw(chain: Chain, person: int, rng: Any) -> float:
    """Draw from a Student t shaped like the surrogate times the population, wherever the participant is now."""
    width = math.sqrt(DEGREES / _chi_square(rng))
    after = _step_from(chain.now.centre, chain, person, width, rng)
    before = _squared_distance(chain, person)
    return (DEGREES + len(chain.theta)) / 2 * math.log((DEGREES + after) / (DEGREES + before))


@inlined
def _propose_walk(chain: Chain, person: int, width: float, rng: Any) -> None:
    """Take a Gaussian step from where the participant is."""
    _step_from(chain.theta, chain, person, width, rng)


@inlined
def _propose_difference(chain: Chain, archive: np.ndarray, person: int, choice: float, rng: Any) -> None:
    """Step along the difference of two past states. A whole one can lead from one mode to another."""
    first = int(rng.random() * len(archive))
    second = int(rng.random() * len(archive))
    length = 1.0 if choice < _WHOLE_DIFFERENCES_BELOW else _LENGTH_PER_CHOICE * (choice - _NO_DIFFERENCE_AT)
    for row in range(len(chain.theta)):
        difference = archive[first, row, person] - archive[second, row, person]
        chain.proposed_theta[row, person] = chain.theta[row, person] + length * difference


@inlined
def _propose_jump(chain: Chain, person: int, rng: Any) -> float:
    """Redraw some coordinates from the population, wherever the surrogate is."""
    size = len(chain.theta)
    certain = int(rng.random() * size)
    correction = 0.0
    for row in range(size):
        chain.proposed_theta[row, person] = chain.theta[row, person]
        if row == certain or rng.random() * size < _FURTHER_REDRAWN:
            correction += _redraw(chain, row, person, rng.standard_normal())
    return correction


@part
def _propose_slide(chain: Chain, ridges: Ridges, ridge: int, person: int, rng: Any) -> float:
    """Redraw a ridge's own coordinate, and let the others follow the ridge."""
    correction = _redraw(chain, ridges.columns[ridge], person, rng.standard_normal())
    return correction + follow_ridge(ridges, ridge, person, chain.theta, chain.proposed_theta)


@part
def _propose_hop(chain: Chain, hops: Hops, cut: int, person: int) -> float:
    """Take the same standard scores on the other side of a cut. Only a hop that gets there can be undone by another."""
    column, value = hops.columns[person, cut], hops.cuts[person, cut]
    centres, widths = hops.centres[person, cut], hops.widths[person, cut]
    here = int(chain.theta[column, person] > value)
    there, ratio = 1 - here, 1.0
    for row in range(len(chain.theta)):
        stretch = widths[there, row] / widths[here, row]
        offset = chain.theta[row, person] - centres[here, row]
        chain.proposed_theta[row, person] = centres[there, row] + stretch * offset
        ratio *= stretch
    return math.log(ratio) if int(chain.proposed_theta[column, person] > value) == there else -math.inf


@inlined
def _redraw(chain: Chain, column: int, person: int, score: float) -> float:
    """Propose one coordinate from a little more than the population's spread. Returns the log Hastings ratio."""
    mean = chain.now.means[column, person]
    spread = _REDRAW_WIDTH / math.sqrt(chain.now.inverse[column, column])
    chain.proposed_theta[column, person] = mean + spread * score
    return (score**2 - ((chain.theta[column, person] - mean) / spread) ** 2) / 2


@inlined
def _chi_square(rng: Any) -> float:
    """With DEGREES degrees of freedom: -2 log(uniform) has two, and a squared Normal has one."""
    product = 1.0
    for _ in range(DEGREES // 2):
        product *= rng.random()
    value = -2 * math.log(product + _TINY)
    if DEGREES % 2 == 1:
        value += rng.standard_normal() ** 2
    return value


@inlined
def _step_from(origin: np.ndarray, chain: Chain, person: int, width: float, rng: Any) -> float:
    """Propose a step shaped like the surrogate times the population. Returns its squared length, in scores."""
    factor, step, size = chain.now.factor, chain.vector, len(origin)
    squared_length = 0.0
    for row in range(size - 1, -1, -1):
        value = width * rng.standard_normal()
        squared_length += value * value
        for column in range(row + 1, size):
            value -= factor[column, row, person] * step[column]
        step[row] = value * factor[row, row, person]
        chain.proposed_theta[row, person] = step[row] + origin[row, person]
    return squared_length


@inlined
def _squared_distance(chain: Chain, person: int) -> float:
    """Of the participant from the centre of the surrogate times the population, in scores."""
    theta, centre, factor = chain.theta, chain.now.centre, chain.now.factor
    total = 0.0
    for row in range(len(theta) - 1, -1, -1):
        score = (theta[row, person] - centre[row, person]) / factor[row, row, person]
        for column in range(row + 1, len(theta)):
            score += factor[column, row, person] * (theta[column, person] - centre[column, person])
        total += score * score
    return total


@part
def _lone_density(chain: Chain, prior: Any, theta: np.ndarray) -> float:
    """With one participant, theta takes the group's place under the prior."""
    copy(theta, chain.vector)
    return prior_density(prior, chain.vector)


@part
def accept_participants(
    chain: Chain, scales: Scales, layout: GroupLayout, prior: Any, people: np.ndarray, rate: float, rng: Any
) -> None:
    theta, proposed, state = chain.theta, chain.proposed_theta, chain.now
    for person in people:
        gain = chain.proposed_log_likelihood[person] - chain.log_likelihood[person] + chain.corrections[person]
        if layout.has_group:
            gain += own_density(state, proposed, person) - own_density(state, theta, person)
        else:
            gain += _lone_density(chain, prior, proposed) - _lone_density(chain, prior, theta)
        accepted = gain > -rng.standard_exponential()
        if accepted:
            chain.log_likelihood[person] = chain.proposed_log_likelihood[person]
            for row in range(len(theta)):
                theta[row, person] = proposed[row, person]
        if rate > 0 and chain.walked[person]:
            scales.walk[person] *= adaptation(accepted, _WALK_ACCEPTANCE, _WALK_ADAPTATION * rate)
