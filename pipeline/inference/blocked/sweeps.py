"""The blocked sampler's sweep. Warm-up only shapes proposals: each is accepted or rejected by the exact posterior."""

import math
from typing import Any

import numpy as np

from numerosity.models.kernels.compiling import compiled
from numerosity.models.kernels.packing import Packed, Workspace
from numerosity.models.kernels.probability import evaluate

from .gaussians import copy, population_density, set_product
from .group_moves import carry_participants, move_group_alone, propose_along_ridge, propose_block, take_proposal
from .participant_moves import accept_participants, propose_participants
from .state import Chain, Layout, Scales, Tuning

MOST_BLOCK_RATE = 6
_RIDGE_RATE = 4


@compiled
def _decide(
    chain: Chain,
    layout: Layout,
    packed: Packed,
    work: Workspace,
    prior: Any,
    everyone: np.ndarray,
    gain: float,
    density: float,
    rng: Any,
) -> tuple[bool, float]:
    """Accept or reject a move of the group and everyone. `density` is that of the prior and the population."""
    if not math.isfinite(gain):
        return False, density
    proposed = population_density(layout, chain.proposed, chain.proposed_theta) + prior((chain.proposed.group,))[0][()]
    evaluate(packed, chain.proposed_theta, everyone, work, chain.proposed_log_likelihood, chain.no_rows)
    gain += proposed - density + chain.proposed_log_likelihood.sum() - chain.log_likelihood.sum()
    if not (math.isfinite(gain) and gain > -rng.standard_exponential()):
        return False, density
    take_proposal(chain)
    return True, proposed


@compiled
def run_sweeps(
    chain: Chain,
    tuning: Tuning,
    scales: Scales,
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
    """Fill the last three arrays with every `thinning`th state. Step sizes adapt at `rate`: 0 after warm-up."""
    everyone, totals = np.arange(chain.theta.shape[1]), chain.proposed_log_likelihood
    evaluate(packed, chain.theta, everyone, work, chain.log_likelihood, chain.no_rows)
    for sweep in range(len(groups) * thinning):
        if layout.has_group:
            density = move_group_alone(chain, scales, layout, prior, rate, rng)
        set_product(tuning, chain.now)
        for turn in range(MOST_BLOCK_RATE * len(tuning.blocks)):
            block, clock = turn % len(tuning.blocks), first_sweep + sweep
            due = int((clock + 1) * tuning.block_rate[block]) - int(clock * tuning.block_rate[block])
            if turn // len(tuning.blocks) >= due:
                continue
            gain = propose_block(chain, tuning, scales, layout, block, rng)
            gain += carry_participants(chain, tuning, layout) if math.isfinite(gain) else 0.0
            accepted, density = _decide(chain, layout, packed, work, prior, everyone, gain, density, rng)
            scales.block[block] = min(scales.block[block] * math.exp(rate * (accepted - 0.3)), 1.0)
        for turn in range(_RIDGE_RATE * len(tuning.ridges.columns)):
            ridge, of_sigma = turn // _RIDGE_RATE, turn % 2
            sizes = scales.ridge[tuning.ridges.columns[ridge]]
            step = sizes[of_sigma] * rng.standard_normal()
            gain = propose_along_ridge(chain, tuning, layout, ridge, of_sigma == 1, step)
            accepted, density = _decide(chain, layout, packed, work, prior, everyone, gain, density, rng)
            sizes[of_sigma] = min(sizes[of_sigma] * math.exp(rate * (accepted - 0.35)), 3.0)
        for turn in range(len(tuning.round_sizes)):
            # Everyone takes the second round, of walks and jumps, at least in every other sweep.
            everyone_walks = turn == 1 and (first_sweep + sweep) % 2 == 0
            people = everyone if everyone_walks else tuning.by_effort[: tuning.round_sizes[turn]]
            propose_participants(chain, tuning, scales, people, turn % 4 == 0, rng)
            evaluate(packed, chain.proposed_theta, people, work, totals, chain.no_rows)
            accept_participants(chain, scales, layout, prior, people, rate, rng)
        if (sweep + 1) % thinning == 0:
            copy(chain.now.group if layout.has_group else chain.theta.ravel(), groups[sweep // thinning])
            copy(chain.theta, thetas[sweep // thinning])
            copy(chain.log_likelihood, log_likelihoods[sweep // thinning])
