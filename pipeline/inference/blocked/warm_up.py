"""Learning the blocked sampler's proposals from a window of warm-up draws."""

from collections import Counter

import numpy as np

from numerosity.models.population import Draws, Population

from .hops import fit_hops, no_hops
from .ridges import curvature, fit_ridges
from .state import Scales, Tuning
from .surrogates import count_of_terms, fit_surrogates, match_moments
from .sweeps import MOST_BLOCK_RATE, ROUNDS_PER_FRESH_DRAW

_ARCHIVE = 128
_RIDGE_SLOWNESS, _LEAST_CURVATURE = 25, 0.08
_MANY_ROUNDS, _MOST_ROUNDS = 20, 200
_DAMPING = 0.5  # further moves of the group repay less and less
_DRAWS_FOR_A_TERM = 43  # of the surrogates, at most
_FEW_TERMS, _LONGEST_WARM_UP = 14, 5
_TARGET_SWEEPS_PER_DRAW = 3
_MEAN_ROUNDS = 6  # that participants may take, beside the most that one of them may
_LEAST_BLOCK_RATE = 0.04
_STEADYING = 0.01  # the share of the last estimate's variance that a block's Gaussian keeps

# Before anything is learnt.
_WHOLE_GROUP_RATE, _BETA_RATE, _SIGMA_AND_RHO_RATE = 3, 0.06, 0.25
_FEW_PEOPLE, _LEAST_SHARE_OF_PEOPLE = 20, 0.2
_RHO_WIDTH = 0.3
_WALK_STEP, _BLOCK_STEP, _RIDGE_STEP = 0.5, 0.2, 0.2

# With more parameters and slopes in one task, steps of the whole group are short, so the means also move on their own.
_FEW_COLUMNS = 7
_CROWDED_WHOLE_GROUP_RATE, _CROWDED_MEANS_RATE = 0.5, 2
_CROWDED_ROUNDS = 6  # the least that a participant then takes


def is_crowded(population: Population) -> bool:
    columns = Counter(column.task for column in population.columns)
    return population.has_group and max(columns.values()) > _FEW_COLUMNS


def length_of_warm_up(population: Population) -> float:
    """As a multiple of the shortest. Surrogates with more terms need more draws, and later repay them."""
    return min(max(count_of_terms(population) / _FEW_TERMS, 1), _LONGEST_WARM_UP)


def first_tuning(population: Population, rng: np.random.Generator) -> Tuning:
    """Proposals that know nothing of the trials."""
    size, people = len(population.columns), len(population.participants)
    typical = population.typical_group()
    spreads = np.array([column.parameter.typical[1] for column in population.columns])
    widths = np.full(population.group_size, _RHO_WIDTH)
    widths[population.betas] = spreads[population.column_of_coefficient]
    if population.has_group:
        widths[population.sigmas] = spreads / 2
    rates = np.full(population.group_size, _SIGMA_AND_RHO_RATE)
    rates[population.betas] = _BETA_RATE
    # With many people the group's posterior is nearly Normal, and moves of the whole of it serve better.
    rates *= np.sqrt(np.clip(_FEW_PEOPLE / people, _LEAST_SHARE_OF_PEOPLE, 1))
    # The whole group moves at once; each coordinate also moves alone, as the funnels of small sigmas need.
    ranges = [(0, population.group_size), *((place, place + 1) for place in range(population.group_size))]
    rates = np.r_[_WHOLE_GROUP_RATE, rates]
    if is_crowded(population):
        ranges.append((0, population.betas.stop))
        rates = np.r_[_CROWDED_WHOLE_GROUP_RATE, rates[1:], _CROWDED_MEANS_RATE]
    blocks = np.array(ranges if population.has_group else [], np.int64).reshape(-1, 2)
    return Tuning(
        precision=np.zeros((size, size, people)),
        shift=np.zeros((size, people)),
        archive=rng.standard_normal((_ARCHIVE, size, people)) * spreads[:, None] / 2,
        ridges=fit_ridges(np.zeros((1, size, people)), []),
        hops=no_hops(size, people),
        by_effort=np.arange(people),
        round_sizes=np.full(_CROWDED_ROUNDS if is_crowded(population) else ROUNDS_PER_FRESH_DRAW, people),
        blocks=blocks,
        block_rate=rates[: len(blocks)],
        centre=typical,
        factor=np.tile(np.diag(widths), (len(blocks), 1, 1)),
    )


def first_scales(population: Population) -> Scales:
    people, places = len(population.participants), population.group_size
    return Scales(
        walk=np.full(people, _WALK_STEP),
        group=np.full(places, 2 / np.sqrt(people)),  # two standard errors of a mean
        block=np.full(places + 1 + is_crowded(population), _BLOCK_STEP),
        ridge=np.full((len(population.columns), 2), _RIDGE_STEP),
    )


def retune(tuning: Tuning, chains: Draws, population: Population, thinning: int = 1, *, is_last: bool) -> Tuning:
    """Fit proposals to a window of draws along (chain, draw), and after the last window share out the effort."""
    stride = 1 + chains.group[..., 0].size // (_DRAWS_FOR_A_TERM * max(count_of_terms(population), _FEW_TERMS))
    window = Draws(*(np.concatenate(values[:, ::stride]) for values in chains))
    if has_many_rounds(tuning) and not population.has_group:
        precision, shift = match_moments(population, np.concatenate(chains.theta)[..., 0])
    else:
        precision, shift = fit_surrogates(population, window.theta, window.log_likelihood)
    factor = np.zeros_like(tuning.factor)
    for block, (start, stop) in enumerate(tuning.blocks):
        covariance = np.atleast_2d(np.cov(window.group[:, start:stop].T))
        # A little of the last estimate keeps a block that hardly moved from freezing.
        last = (tuning.factor[block, start:stop] ** 2).sum(axis=1)
        factor[block, start:stop, start:stop] = np.linalg.cholesky(
            covariance + _STEADYING * np.diag(np.diag(covariance) + last)
        )
    tuning = tuning._replace(
        precision=precision,
        shift=shift,
        archive=window.theta[np.linspace(0, len(window.theta) - 1, _ARCHIVE).astype(int)],
        hops=fit_hops(window.theta),
        centre=window.group.mean(axis=0),
        factor=factor,
    )
    return _share_effort(tuning, chains, thinning) if is_last else tuning


def has_many_rounds(tuning: Tuning) -> bool:
    """Only a few participants can be given so many, and it shows that their proposals are poor."""
    return bool(tuning.round_sizes.sum() > _MANY_ROUNDS * len(tuning.by_effort))


def sparing(tuning: Tuning, first: Tuning) -> Tuning:
    """Without the further moves of single coordinates, most of which warm-up gives to small sigmas."""
    is_single = np.ptp(tuning.blocks, axis=1) == 1
    return tuning._replace(block_rate=np.minimum(tuning.block_rate, np.where(is_single, 1, 2) * first.block_rate))


def with_ridges(tuning: Tuning, chains: Draws, thinning: int, population: Population) -> Tuning:
    """Where a sigma mixes slowly because participants lie along curves, add moves that follow the curves."""
    if not population.has_group:
        return tuning
    theta, slowness = np.concatenate(chains.theta), thinning * excess_autocorrelation(chains.group)
    slow = np.flatnonzero(slowness[population.sigmas] > _RIDGE_SLOWNESS)
    curved = {column: curvature(theta, column) for column in {*slow, *tuning.ridges.columns}}
    columns = [column for column in curved if curved[column] > max(_LEAST_CURVATURE, max(curved.values()) / 2)]
    if not columns:
        return tuning._replace(ridges=fit_ridges(theta, []))
    sizes = np.pad(tuning.round_sizes, (0, max(0, ROUNDS_PER_FRESH_DRAW - len(tuning.round_sizes))))
    sizes[:ROUNDS_PER_FRESH_DRAW] = len(population.participants)
    return tuning._replace(
        ridges=fit_ridges(theta, columns), round_sizes=sizes, block_rate=tuning.block_rate.clip(max=1)
    )


def _share_effort(tuning: Tuning, chains: Draws, thinning: int) -> Tuning:
    """Give more updates to the participants and the parts of the group that mix slowly."""
    updates = np.zeros(len(tuning.by_effort))
    for size in tuning.round_sizes:
        updates[tuning.by_effort[:size]] += 1
    group = (1 + thinning * excess_autocorrelation(chains.group)) / _TARGET_SWEEPS_PER_DRAW
    slowness = np.array([np.mean(group[start:stop] ** 2) ** 0.5 for start, stop in tuning.blocks])
    # Participants inherit the group's autocorrelation, and more updates of their own would not remove it.
    of_whole_group = slowness[0] if len(slowness) else 1
    target = _TARGET_SWEEPS_PER_DRAW * np.clip(of_whole_group, 1, 2)
    excess = slowness_of_each(chains)
    has_block_of_means = len(tuning.blocks) > 1 + len(tuning.centre)
    least = _CROWDED_ROUNDS if has_block_of_means else 1
    rounds = np.clip(np.round(updates * (1 + thinning * excess) / (2 * target)), least, _MOST_ROUNDS)
    rounds = np.ceil(rounds * min(1, (_MOST_ROUNDS + _MEAN_ROUNDS * len(rounds)) / rounds.sum()))
    return tuning._replace(
        by_effort=np.argsort(-rounds, kind="stable"),
        round_sizes=np.array([(rounds > turn).sum() for turn in range(max(int(rounds.max()), 2))]),
        block_rate=np.clip(
            tuning.block_rate * slowness / max(of_whole_group, 1) ** _DAMPING, _LEAST_BLOCK_RATE, MOST_BLOCK_RATE
        ),
    )


def slowness_of_each(chains: Draws) -> np.ndarray:
    """The excess autocorrelation of each participant's slowest column."""
    return np.array([excess_autocorrelation(column) for column in np.moveaxis(chains.theta, 2, 0)]).max(axis=0)


def excess_autocorrelation(values: np.ndarray) -> np.ndarray:
    """The autocorrelation time less 1, roughly, along (chain, draw). Chains that stay apart count as slow."""
    centred = values - values.mean(axis=(0, 1))
    variance = (centred**2).mean(axis=(0, 1)) + 1e-300
    lags = [(centred[:, lag:] * centred[:, :-lag]).mean(axis=(0, 1)) / variance for lag in (1, 2, 3)]
    decay = np.clip((lags[1] + lags[2]) / np.maximum(lags[0] + lags[1], 0.2), 0, 0.99)
    return 2 * np.maximum(lags[0], 0) / (1 - decay)
