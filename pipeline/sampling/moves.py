"""The Metropolis moves of the blocked sampler.

Warm-up fits a Gaussian *surrogate* to each participant's likelihood. Multiplied by the population, it says roughly
where that participant should be for any state of the group. It only shapes proposals: each is accepted or rejected by
the exact posterior. Arrays end in the participant axis, so that loops over participants are vectorised.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from numerosity.models.compiling import compiled, kernel
from numerosity.models.probability import Packed, Workspace, evaluate

MOST_BLOCK_RATE = 6
_DEGREES = 6  # of the Student t that proposes from the surrogate


class Layout(NamedTuple):
    design: np.ndarray
    column_of_coefficient: np.ndarray
    pairs: np.ndarray
    has_group: bool


class Tuning(NamedTuple):
    """What warm-up learns."""

    precision: np.ndarray  # (column, column, participant), of the surrogate
    shift: np.ndarray  # (column, participant): the surrogate's gradient at theta = 0
    archive: np.ndarray  # (draw, column, participant): past states, whose differences are proposals
    walk_scale: np.ndarray  # of each participant
    by_effort: np.ndarray  # participants, the slowest to mix first
    round_sizes: np.ndarray  # how many of them each round of a sweep updates
    group_scale: np.ndarray  # of each group coordinate's walk with the participants held still
    blocks: np.ndarray  # (block, 2): the ranges of the group that move with the participants carried along
    block_scale: np.ndarray
    block_rate: np.ndarray  # moves in each sweep, on average
    centre: np.ndarray  # of a Gaussian fitted to the group, with sigmas and correlations untransformed
    factor: np.ndarray  # (block, place, place): the Cholesky factor of each of its blocks


class Conditional(NamedTuple):
    """The population at one state of the group, and its product with the surrogate."""

    group: np.ndarray  # beta, log sigmas, log-odds of correlations
    means: np.ndarray
    inverse: np.ndarray  # of Sigma
    centre: np.ndarray
    factor: np.ndarray  # lower Cholesky factor of the product's precision, with the diagonal inverted


class Chain(NamedTuple):
    theta: np.ndarray
    log_likelihood: np.ndarray
    now: Conditional
    proposed: Conditional
    proposed_theta: np.ndarray
    proposed_log_likelihood: np.ndarray
    walked: np.ndarray
    corrections: np.ndarray
    vector: np.ndarray
    no_rows: np.ndarray


def new_chain(group: np.ndarray, theta: np.ndarray) -> Chain:
    size, people = theta.shape

    def conditional() -> Conditional:
        return Conditional(
            group.copy(), np.zeros_like(theta), np.eye(size), np.zeros_like(theta), np.zeros((size, size, people))
        )

    spare = np.zeros_like(theta), np.zeros(people), np.zeros(people, bool), np.zeros(people)
    return Chain(theta, np.zeros(people), conditional(), conditional(), *spare, np.zeros(len(group)), np.zeros(0))


@kernel
def _set_population(layout: Layout, state: Conditional) -> float:
    """Set the means and the inverse of Sigma from the group, and return half the log-determinant of the inverse."""
    (size, people), betas = state.means.shape, len(layout.design)
    group, means, inverse = state.group, state.means, state.inverse
    half_log_determinant = 0.0
    for column in range(size):
        for person in range(people):
            means[column, person] = 0.0
        inverse[column, column] = math.exp(-2 * group[betas + column])
        half_log_determinant -= group[betas + column]
    for place in range(betas):
        target, beta = means[layout.column_of_coefficient[place]], group[place]
        for person in range(people):
            target[person] += beta * layout.design[place, person]
    for pair in range(len(layout.pairs)):
        first, second, rho = layout.pairs[pair, 0], layout.pairs[pair, 1], math.tanh(group[betas + size + pair] / 2)
        inverse[first, first] /= 1 - rho * rho
        inverse[second, second] /= 1 - rho * rho
        inverse[first, second] = -rho * math.sqrt(inverse[first, first] * inverse[second, second])
        inverse[second, first] = inverse[first, second]
        half_log_determinant -= math.log(1 - rho * rho) / 2
    return half_log_determinant


@kernel
def _population_density(layout: Layout, state: Conditional, theta: np.ndarray) -> float:
    """Set the population, and return the log-density of all participants under it."""
    size, people = theta.shape
    total, means = people * _set_population(layout, state), state.means
    for row in range(size):
        for column in range(row + 1):
            if state.inverse[row, column] != 0:
                products = 0.0
                for person in range(people):
                    products += (theta[row, person] - means[row, person]) * (
                        theta[column, person] - means[column, person]
                    )
                total -= state.inverse[row, column] * products * (0.5 if row == column else 1.0)
    return total


@kernel
def _own_density(state: Conditional, theta: np.ndarray, person: int) -> float:
    total = 0.0
    for row in range(len(theta)):
        weighted = 0.0
        for column in range(len(theta)):
            weighted += state.inverse[row, column] * (theta[column, person] - state.means[column, person])
        total -= weighted * (theta[row, person] - state.means[row, person]) / 2
    return total


@kernel
def _subtract_product(target: np.ndarray, first: np.ndarray, second: np.ndarray) -> None:
    for person in range(len(target)):
        target[person] -= first[person] * second[person]


@kernel
def _multiply(target: np.ndarray, factors: np.ndarray) -> None:
    for person in range(len(target)):
        target[person] *= factors[person]


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for place in range(source.size):
        target.flat[place] = source.flat[place]


@kernel
def _solve_upper(factor: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values) - 1, -1, -1):
        for column in range(row + 1, len(values)):
            _subtract_product(values[row], factor[column, row], values[column])
        _multiply(values[row], factor[row, row])


@kernel
def _set_product(tuning: Tuning, state: Conditional) -> None:
    """Set the centre and factor of each participant's surrogate times the population."""
    factor, centre = state.factor, state.centre
    size, people = centre.shape
    for row in range(size):
        _copy(tuning.shift[row], centre[row])
        for column in range(size):
            weight, target, means = state.inverse[row, column], centre[row], state.means[column]
            for person in range(people if weight else 0):
                target[person] += weight * means[person]
        for column in range(row + 1):
            target, source, weight = factor[row, column], tuning.precision[row, column], state.inverse[row, column]
            for person in range(people):
                target[person] = source[person] + weight
            for inner in range(column):
                _subtract_product(target, factor[row, inner], factor[column, inner])
            if column < row:
                _multiply(target, factor[column, column])
                _subtract_product(centre[row], target, centre[column])
            else:
                for person in range(people):
                    target[person] = 1 / math.sqrt(target[person])
                _multiply(centre[row], target)
    _solve_upper(factor, centre)


@kernel
def _set_scores(state: Conditional, theta: np.ndarray, scores: np.ndarray) -> None:
    """Standardise each participant by the product."""
    size, people = theta.shape
    factor, centre = state.factor, state.centre
    for row in range(size):
        for person in range(people):
            scores[row, person] = (theta[row, person] - centre[row, person]) / factor[row, row, person]
        for column in range(row + 1, size):
            for person in range(people):
                scores[row, person] += factor[column, row, person] * (theta[column, person] - centre[column, person])


@compiled
def _propose_participants(chain: Chain, tuning: Tuning, people: np.ndarray, independent: bool, rng: Any) -> None:
    """Set proposals, and the logarithms of their Hastings ratios."""
    theta, proposed, state, step = chain.theta, chain.proposed_theta, chain.now, chain.vector
    size = len(theta)
    for person in people:
        kind, correction, scale = rng.random(), 0.0, 1.0
        if independent or kind < 0.35:
            if independent:
                scale = math.sqrt(_DEGREES / (-2 * math.log(rng.random() * rng.random() * rng.random() + 1e-300)))
            else:
                scale = tuning.walk_scale[person] * (0.3 + 4 * kind)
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
                correction = (_DEGREES + size) / 2 * math.log((_DEGREES + after) / (_DEGREES + before))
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
                    spread, score = 1.2 / math.sqrt(state.inverse[row, row]), rng.standard_normal()
                    proposed[row, person] = state.means[row, person] + spread * score
                    correction += (score**2 - ((theta[row, person] - state.means[row, person]) / spread) ** 2) / 2
        chain.corrections[person], chain.walked[person] = correction, kind < 0.35 and not independent


@compiled
def _accept_participants(
    chain: Chain, tuning: Tuning, layout: Layout, prior: Any, people: np.ndarray, rate: float, rng: Any
) -> None:
    theta, proposed, state = chain.theta, chain.proposed_theta, chain.now
    for person in people:
        gain = chain.proposed_log_likelihood[person] - chain.log_likelihood[person] + chain.corrections[person]
        if layout.has_group:
            gain += _own_density(state, proposed, person) - _own_density(state, theta, person)
        else:
            gain += prior((proposed.ravel(),))[0][()] - prior((theta.ravel(),))[0][()]
        accepted = gain > -rng.standard_exponential()
        if accepted:
            chain.log_likelihood[person] = chain.proposed_log_likelihood[person]
            for row in range(len(theta)):
                theta[row, person] = proposed[row, person]
        if rate and chain.walked[person]:
            tuning.walk_scale[person] *= math.exp(2 * rate * (accepted - 0.3))


@compiled
def _move_group_alone(chain: Chain, tuning: Tuning, layout: Layout, prior: Any, rate: float, rng: Any) -> float:
    """Walk each coordinate of the group with the participants held still. Returns the new prior plus population."""
    group = chain.now.group
    density = _population_density(layout, chain.now, chain.theta) + prior((group,))[0][()]
    for place in range(len(group)):
        before = group[place]
        spread = 1.0
        if place < len(layout.design):
            spread = math.exp(group[len(layout.design) + layout.column_of_coefficient[place]])
        # Steps of nearly one length mix better than Normal ones, which are often too short to matter.
        step = 0.3 * rng.standard_normal() + (0.95 if rng.random() < 0.5 else -0.95)
        group[place] += tuning.group_scale[place] * spread * step
        proposed = _population_density(layout, chain.now, chain.theta) + prior((group,))[0][()]
        accepted = proposed - density > -rng.standard_exponential()
        if accepted:
            density = proposed
        else:
            group[place] = before
        tuning.group_scale[place] *= math.exp(rate * (accepted - 0.33))
    _set_population(layout, chain.now)
    return density


@compiled
def _propose_block(chain: Chain, tuning: Tuning, layout: Layout, block: int, rng: Any) -> float:
    """Step through the Gaussian fitted to a block, as far as a fresh draw. Returns the log Hastings ratio."""
    group, proposed, scores = chain.now.group, chain.proposed.group, chain.vector
    start, stop, factor = tuning.blocks[block, 0], tuning.blocks[block, 1], tuning.factor[block]
    first_sigma = len(layout.design)
    first_rho = first_sigma + len(chain.theta)
    _copy(group, proposed)
    if block and rng.random() < 0.25:
        # A walk on the transformed scale reaches the tails that the Gaussian misses.
        proposed[start] += (
            2 * factor[start, start] * rng.standard_normal() / (tuning.centre[start] if start < first_rho else 0.5)
        )
        return 0.0
    scale, correction, distance = tuning.block_scale[block], 0.0, 0.0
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
    width = math.sqrt((_DEGREES + distance) / rng.chisquare(_DEGREES + stop - start))
    moved = 0.0
    for row in range(start, stop):
        scores[row] = math.sqrt(1 - scale * scale) * scores[row] + scale * width * rng.standard_normal()
        moved += scores[row] ** 2
        value = tuning.centre[row]
        for column in range(start, row + 1):
            value += factor[row, column] * scores[column]
        proposed[row] = value if row < first_sigma else math.log(value) if row < first_rho else 2 * math.atanh(value)
        correction += 0.0 if row < first_sigma else -proposed[row] if row < first_rho else -math.log(1 - value * value)
    return correction + (_DEGREES + stop - start) / 2 * math.log((_DEGREES + moved) / (_DEGREES + distance))


@kernel
def _carry_participants(chain: Chain, tuning: Tuning, layout: Layout) -> float:
    """Give each participant the same standard scores under the proposed group. Returns the log-Jacobian."""
    now, proposed, theta = chain.now, chain.proposed, chain.proposed_theta
    size, people = theta.shape
    _set_population(layout, proposed)
    _set_product(tuning, proposed)
    _set_scores(now, chain.theta, theta)
    _solve_upper(proposed.factor, theta)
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


@kernel
def _take_proposal(chain: Chain) -> None:
    now, proposed = chain.now, chain.proposed
    _copy(proposed.group, now.group)
    _copy(proposed.means, now.means)
    _copy(proposed.inverse, now.inverse)
    _copy(proposed.centre, now.centre)
    _copy(proposed.factor, now.factor)
    _copy(chain.proposed_theta, chain.theta)
    _copy(chain.proposed_log_likelihood, chain.log_likelihood)


@compiled
def run_sweeps(
    chain: Chain,
    tuning: Tuning,
    layout: Layout,
    packed: Packed,
    work: Workspace,
    prior: Any,
    rng: Any,
    first_sweep: int,
    thinning: int,
    rate: float,
    groups: np.ndarray,
    thetas: np.ndarray,
    log_likelihoods: np.ndarray,
) -> None:
    """Fill the last three arrays with every `thinning`th state. Step sizes adapt at `rate`, which is 0 after warm-up."""
    everyone, totals = np.arange(chain.theta.shape[1]), chain.proposed_log_likelihood
    evaluate(packed, chain.theta, everyone, work, chain.log_likelihood, chain.no_rows)
    for sweep in range(len(groups) * thinning):
        if layout.has_group:
            density = _move_group_alone(chain, tuning, layout, prior, rate, rng)
        _set_product(tuning, chain.now)
        for turn in range(MOST_BLOCK_RATE * len(tuning.blocks)):
            block, clock = turn % len(tuning.blocks), first_sweep + sweep
            due = int((clock + 1) * tuning.block_rate[block]) - int(clock * tuning.block_rate[block])
            if turn // len(tuning.blocks) >= due:
                continue
            gain = _propose_block(chain, tuning, layout, block, rng)
            accepted = False
            if math.isfinite(gain):
                gain += _carry_participants(chain, tuning, layout)
                proposed = _population_density(layout, chain.proposed, chain.proposed_theta)
                proposed += prior((chain.proposed.group,))[0][()]
                evaluate(packed, chain.proposed_theta, everyone, work, totals, chain.no_rows)
                gain += proposed - density + totals.sum() - chain.log_likelihood.sum()
                accepted = math.isfinite(gain) and gain > -rng.standard_exponential()
                if accepted:
                    density = proposed
                    _take_proposal(chain)
            tuning.block_scale[block] = min(tuning.block_scale[block] * math.exp(rate * (accepted - 0.3)), 1.0)
        for turn in range(len(tuning.round_sizes)):
            # Everyone takes the second round, of walks and jumps, at least in every other sweep.
            everyone_walks = turn == 1 and (first_sweep + sweep) % 2 == 0
            people = everyone if everyone_walks else tuning.by_effort[: tuning.round_sizes[turn]]
            _propose_participants(chain, tuning, people, turn % 4 == 0, rng)
            evaluate(packed, chain.proposed_theta, people, work, totals, chain.no_rows)
            _accept_participants(chain, tuning, layout, prior, people, rate, rng)
        if (sweep + 1) % thinning == 0:
            _copy(chain.now.group if layout.has_group else chain.theta.ravel(), groups[sweep // thinning])
            _copy(chain.theta, thetas[sweep // thinning])
            _copy(chain.log_likelihood, log_likelihoods[sweep // thinning])
