"""The blocked sampler's sweep. Warm-up only shapes proposals: each is accepted or rejected by the exact posterior."""

from typing import Any

from numerosity.models.kernels.compiling import compiled, is_finite, part
from numerosity.models.population import Draws

from .gaussians import copy, population_density, prior_density, set_product
from .group_moves import carry_participants, move_group_alone, propose_along_ridge, propose_block, take_proposal
from .participant_moves import accept_participants, adaptation, propose_participants
from .state import Chain, Scales, Schedule, Target, Tuning

MOST_BLOCK_RATE = 6
ROUNDS_PER_FRESH_DRAW = 4
_RIDGE_RATE = 4  # moves along each ridge in a sweep, of its mean and its sigma in turn
_BLOCK_MOVES_IN_A_PASS = 3.3  # at least. More of one kind in a row repay less than taking turns with the others.
_BLOCK_ACCEPTANCE, _RIDGE_ACCEPTANCE = 0.22, 0.35
_LONGEST_BLOCK_STEP = 2.0  # from 1 up a step is a fresh draw, which a few rejections should not shorten
_LONGEST_RIDGE_STEP = 3.0


@compiled
def run_sweeps(
    chain: Chain,
    tuning: Tuning,
    scales: Scales,
    target: Target,
    schedule: Schedule,
    rng: Any,
    kept: Draws,
    prior: Any,
    evaluate: Any,
) -> None:
    """Fill `kept` with every `schedule.thinning`th state, with the group still transformed."""
    layout, packed, work = target.layout, target.packed, target.work
    rate, thinning = schedule.adaptation_rate, schedule.thinning
    evaluate(packed, chain.theta, target.everyone, work, chain.log_likelihood, chain.no_rows)
    passes = max(1, int(tuning.block_rate.sum() / _BLOCK_MOVES_IN_A_PASS))
    for done in range(len(kept.group) * thinning * passes):
        clock = schedule.first_sweep * passes + done
        sweep, this_pass = divmod(clock, passes)
        if layout.has_group:
            density = move_group_alone(chain, scales, layout, prior, rate, rng)
        set_product(tuning, chain.now)

        # Blocks of the group, with the participants carried along.
        for turn in range(MOST_BLOCK_RATE * len(tuning.blocks)):
            repeat, block = divmod(turn, len(tuning.blocks))
            if repeat >= _moves_due(tuning.block_rate[block] / passes, clock):
                continue
            gain = propose_block(chain, tuning, scales, layout, block, rng)
            if is_finite(gain):
                gain += carry_participants(chain, tuning, layout)
            accepted, density = _decide(chain, target, prior, evaluate, gain, density, rng)
            factor = adaptation(accepted, _BLOCK_ACCEPTANCE, rate)
            scales.block[block] = min(scales.block[block] * factor, _LONGEST_BLOCK_STEP)

        # The group along ridges.
        for turn in range(this_pass, _RIDGE_RATE * len(tuning.ridges.columns), passes):
            ridge, side = turn // _RIDGE_RATE, turn % 2
            of_sigma = side == 1
            sizes = scales.ridge[tuning.ridges.columns[ridge]]
            gain = propose_along_ridge(chain, tuning, layout, ridge, of_sigma, sizes[side], rng)
            accepted, density = _decide(chain, target, prior, evaluate, gain, density, rng)
            factor = adaptation(accepted, _RIDGE_ACCEPTANCE, rate)
            sizes[side] = min(sizes[side] * factor, _LONGEST_RIDGE_STEP)

        # Rounds of participants. Each pass has the first, and its share of the others.
        # Everyone takes the second, of walks and jumps, at least in every other sweep.
        for later in range(1 + this_pass - passes, len(tuning.round_sizes), passes):
            turn = max(later, 0)
            everyone_walks = turn == 1 and sweep % 2 == 0
            people = target.everyone if everyone_walks else tuning.by_effort[: tuning.round_sizes[turn]]
            afresh = turn % ROUNDS_PER_FRESH_DRAW == 0
            propose_participants(chain, tuning, scales, people, afresh, rng)
            evaluate(packed, chain.proposed_theta, people, work, chain.proposed_log_likelihood, chain.no_rows)
            accept_participants(chain, scales, layout, prior, people, rate, rng)

        if (done + 1) % (thinning * passes) == 0:
            draw = done // (thinning * passes)
            if layout.has_group:
                copy(chain.now.group, kept.group[draw])
            else:
                copy(chain.theta, kept.group[draw])
            copy(chain.theta, kept.theta[draw])
            copy(chain.log_likelihood, kept.log_likelihood[draw])


@part
def _moves_due(rate: float, clock: int) -> int:
    """A whole number of moves for this pass, such that they average `rate`."""
    return int((clock + 1) * rate) - int(clock * rate)


@part
def _decide(
    chain: Chain, target: Target, prior: Any, evaluate: Any, gain: float, density: float, rng: Any
) -> tuple[bool, float]:
    """Accept or reject a move of the group and everyone. `density` is that of the prior and the population."""
    if not is_finite(gain):
        return False, density
    theta, totals = chain.proposed_theta, chain.proposed_log_likelihood
    proposed = population_density(target.layout, chain.proposed, theta) + prior_density(prior, chain.proposed.group)
    evaluate(target.packed, theta, target.everyone, target.work, totals, chain.no_rows)
    gain += proposed - density + totals.sum() - chain.log_likelihood.sum()
    # A gain of NaN fails the comparison. An infinite one is a way out of an impossible state, and passes.
    accepted = gain > -rng.standard_exponential()
    if not (accepted and is_finite(proposed)):
        return False, density
    take_proposal(chain)
    return True, proposed
