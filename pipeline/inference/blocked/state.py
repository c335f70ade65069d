"""The arrays that the blocked sampler works on. They end in the participant axis, so that loops vectorise."""

from typing import NamedTuple

import numpy as np

from numerosity.models.kernels.packing import Packed, Workspace
from numerosity.models.population import Population


class GroupLayout(NamedTuple):
    """What lies where in the group's vector, and how it bears on theta: `Population`, for compiled code."""

    betas: slice
    sigmas: slice
    rhos: slice
    design: np.ndarray  # (beta, participant)
    column_of_coefficient: np.ndarray
    mean_of_column: np.ndarray  # the place of each column's own mean
    pairs: np.ndarray  # the two columns of each rho
    has_group: bool


def layout_of(population: Population) -> GroupLayout:
    columns = population.column_of_coefficient
    return GroupLayout(
        betas=population.betas,
        sigmas=population.sigmas,
        rhos=population.rhos,
        design=population.design,
        column_of_coefficient=columns,
        mean_of_column=np.searchsorted(columns, np.arange(len(population.columns))),
        pairs=population.pairs,
        has_group=population.has_group,
    )


class Target(NamedTuple):
    """The posterior that is sampled, but for its prior, which is a function."""

    layout: GroupLayout
    packed: Packed
    work: Workspace
    everyone: np.ndarray  # the participants' numbers


class Schedule(NamedTuple):
    first_sweep: int
    thinning: int
    adaptation_rate: float  # of step sizes: 0 after warm-up


class Ridges(NamedTuple):
    """For columns of theta that mix slowly: how each participant's other columns vary along them."""

    columns: np.ndarray
    pivots: np.ndarray  # where each bends most
    knots: np.ndarray  # (ridge, knot)
    centres: np.ndarray  # (ridge, knot, column, participant)
    widths: np.ndarray  # likewise


class Hops(NamedTuple):
    """For participants who have several modes: the cuts that part those, and the shape of each side of a cut."""

    counts: np.ndarray  # of each participant's cuts
    columns: np.ndarray  # (participant, cut): the column that is cut
    cuts: np.ndarray  # likewise: the value at which it is
    centres: np.ndarray  # (participant, cut, side, column), with the side below the cut first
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
    hops: Hops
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
    vector: np.ndarray  # scratch space
    no_rows: np.ndarray  # empty, which tells `evaluate` that only totals are wanted


def new_chain(group: np.ndarray, theta: np.ndarray) -> Chain:
    size, people = theta.shape

    def conditional() -> Conditional:
        return Conditional(
            group.copy(), np.zeros_like(theta), np.eye(size), np.zeros_like(theta), np.zeros((size, size, people))
        )

    return Chain(
        theta=theta,
        log_likelihood=np.zeros(people),
        now=conditional(),
        proposed=conditional(),
        proposed_theta=np.zeros_like(theta),
        proposed_log_likelihood=np.zeros(people),
        walked=np.zeros(people, bool),
        corrections=np.zeros(people),
        vector=np.zeros(len(group)),
        no_rows=np.zeros(0),
    )
