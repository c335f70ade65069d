"""A search of the priors' plausible region for the posterior's modes, in which chains then start."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from numerosity.models.population import Population

from ..problem.likelihood import Likelihood
from ..problem.problem import Problem
from .peaks import Region, Stages, climb, climb_in_stages, heights_of, highest, slope_and_information

# How many points go on to each stage of a search, and the steps that they climb there.
_STAGES: Stages = ((64, 5), (32, 7), (12, 12))
_QUICK_STAGES: Stages = ((2, 6),)
_MANY_COLUMNS = 6  # with fewer, a participant's search needs fewer points
_SCATTERED_PER_CLIMB = 8
_SHARED_STEPS = 6  # of each participant, from a pooled peak
_MOST_POOLED_ROWS = 2000
_MOST_PEAKS = 3
_APART = 4  # a distance, in posterior sd
# A peak that is lower than the best by this much, and by this much more for each participant, gets no chain.
_HOPELESS, _HOPELESS_EACH = 12, 3


class State(NamedTuple):
    group: np.ndarray
    theta: np.ndarray


def find_modes(problem: Problem, rng: np.random.Generator) -> list[State]:
    """States in the modes that may matter, the most promising first.

    Pooled trials show the modes that everyone may share. In a group, the second state has each participant at the best
    peak of their own, which shows the modes in which people differ.
    """
    population, region = problem.population, region_of(problem)
    peaks, heights = _pooled_peaks(problem, region, rng)
    if not population.has_group:
        return [state_around(population, peak) for peak in peaks[heights >= heights[0] - _HOPELESS]]
    likelihood, people = problem.likelihood, len(population.participants)
    spreads = np.array([[column.parameter.spread_scale] for column in population.columns])
    shared = np.concatenate(
        [climb(likelihood, Region(peak, spreads), np.tile(peak, (1, 1, people)), _SHARED_STEPS)[0] for peak in peaks]
    )
    # People who differ can pool badly in a mode that suits each of them well.
    fits = likelihood.by_participant(shared).sum(axis=-1)
    ranked = [
        place for place in np.argsort(-fits) if not fits[place] < fits.max() - _HOPELESS - _HOPELESS_EACH * people
    ]
    thetas = list(shared[ranked])
    # A formula can have modes anywhere. Those of a table of capacities lie close, where the sampler's jumps reach them.
    is_thorough = len(ranked) > 1 or not problem.observer.table
    thetas.insert(1, _own_peaks(likelihood, region, shared, is_thorough, rng))
    return [state_around(population, theta) for theta in thetas]


def region_of(problem: Problem) -> Region:
    """Where the priors expect a participant."""
    population = problem.population
    centre, width = _default_region(population)
    for variable in population.group_variables:
        if variable.kind in ("mean", "effect"):
            prior = problem.priors[variable.name].arguments
            for coefficient in (population.coefficients[place] for place in variable.places.flat):
                if not coefficient.term:
                    # However well a group's mean is known, its members differ.
                    least = width[coefficient.column, 0] * population.has_group
                    centre[coefficient.column], width[coefficient.column] = prior["mu"], max(prior["sigma"], least)
    return Region(centre, width)


def _default_region(population: Population) -> Region:
    priors = np.array([column.parameter.prior for column in population.columns], float)
    priors[[bool(column.slope) for column in population.columns]] *= [0, 0.5]
    return Region(priors[:, :1], priors[:, 1:])


def _pooled_peaks(problem: Problem, region: Region, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The highest distinct peaks for one observer who gave everyone's answers, and their heights."""
    likelihood = _pooled(problem, rng)
    # A user's prior may be too vague to draw from, or lie far from the default.
    count = _SCATTERED_PER_CLIMB * _STAGES[0][0] // 2
    thetas = np.concatenate([own.draw(count, 1, rng) for own in (region, _default_region(problem.population))])
    thetas, heights = climb_in_stages(likelihood, region, thetas, _STAGES)
    order = np.argsort(-heights[:, 0], kind="stable")
    thetas, heights = thetas[order], heights[order, 0]
    _, information = slope_and_information(likelihood, thetas, region.width)
    kept: list[int] = []
    for place, theta in enumerate(thetas):
        gaps = ((thetas[kept] - theta) / region.width)[..., 0]
        distances = np.einsum("ki,kij,kj->k", gaps, information[kept, 0], gaps)
        if (distances > _APART**2).all():
            kept.append(place)
    return thetas[kept[:_MOST_PEAKS]], heights[kept[:_MOST_PEAKS]]


def _pooled(problem: Problem, rng: np.random.Generator) -> Likelihood:
    """Identical trials merge, so this costs far less than the group's likelihood."""
    population = problem.population
    if not population.has_group:
        return problem.likelihood
    one = replace(population, participants=population.participants[:1], design=population.design[:, :1])
    lone, table = replace(problem, population=one), problem.trials.table.assign(participant=one.participants[0])
    pooled = lone.likelihood_of(table)
    if len(pooled.weights) <= 2 * _MOST_POOLED_ROWS:
        return pooled
    return lone.likelihood_of(table.sample(_MOST_POOLED_ROWS, random_state=rng).sort_index().reset_index(drop=True))


def _own_peaks(
    likelihood: Likelihood, region: Region, shared: np.ndarray, is_thorough: bool, rng: np.random.Generator
) -> np.ndarray:
    """Each participant's best, of the shared peaks and of those that are reached from random points."""
    size, people = likelihood.shape
    stages = _QUICK_STAGES
    if is_thorough:
        share = min(1, size / _MANY_COLUMNS) ** 2
        stages = tuple((math.ceil(count * share), steps) for count, steps in _STAGES)
    scattered = region.draw(_SCATTERED_PER_CLIMB * stages[0][0], people, rng)
    ends = np.concatenate([shared, climb_in_stages(likelihood, region, scattered, stages)[0]])
    return highest(ends, heights_of(likelihood, region, ends))


def state_around(population: Population, theta: np.ndarray) -> State:
    """These participants, in a group that suits them and has at least the typical sigmas."""
    group = population.typical_group()
    for column, values in enumerate(theta):
        places = np.flatnonzero(population.column_of_coefficient == column)
        group[places] = np.linalg.lstsq(population.design[places].T, values)[0]
    if population.has_group:
        spreads = np.sqrt(((theta - population.means(group)) ** 2).mean(axis=1))
        group[population.sigmas] = np.maximum(group[population.sigmas], spreads)
    return State(group, theta)
