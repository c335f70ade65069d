"""The arrays that the blocked sampler works on. They end in the participant axis, so that loops vectorise."""

from typing import NamedTuple

import numpy as np

from numerosity.models.population import Population


class Layout(NamedTuple):
    design: np.ndarray
    column_of_coefficient: np.ndarray
    mean_of_column: np.ndarray
    pairs: np.ndarray
    has_group: bool


def layout_of(population: Population) -> Layout:
    columns = population.column_of_coefficient
    means = np.searchsorted(columns, np.arange(len(population.columns)))
    return Layout(population.design, columns, means, population.pairs, population.has_group)


class Ridges(NamedTuple):
    """For columns of theta that mix slowly: how each participant's other columns vary along them."""

    columns: np.ndarray
    pivots: np.ndarray  # where each bends most
    knots: np.ndarray  # (ridge, knot)
    centres: np.ndarray  # (ridge, knot, column, participant)
    widths: np.ndarray  # likewise


class Scales(NamedTuple):
    """Step sizes, which each chain adapts for itself."""

    walk: np.ndarray  # of each participant
    group: np.ndarray  # of each group coordinate's walk with the participants held still
    block: np.ndarray
    ridge: np.ndarray  # (column, 2): of its mean and its sigma, along a ridge


class Tuning(NamedTuple):
    """What warm-up learns.

    The *surrogate* is a Gaussian fitted to a participant's likelihood. Multiplied by the population, it says roughly
    where that participant should be for any state of the group.
    """

    precision: np.ndarray  # (column, column, participant), of the surrogate
    shift: np.ndarray  # (column, participant): the surrogate's gradient at theta = 0
    archive: np.ndarray  # (draw, column, participant): past states, whose differences are proposals
    ridges: Ridges
    by_effort: np.ndarray  # participants, the slowest to mix first
    round_sizes: np.ndarray  # how many of them each round of a sweep updates
    blocks: np.ndarray  # (block, 2): the ranges of the group that move with the participants carried along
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
    walked: np.ndarray  # whether each participant's proposal is a random walk
    corrections: np.ndarray  # the logarithms of those proposals' Hastings ratios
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
