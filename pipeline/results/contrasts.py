"""Measures in each condition, and their differences between conditions and between tasks."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from numerosity.models.observers.observer import Measure
from numerosity.models.parameters import GAIN
from numerosity.models.population import label

from ..problem.effects import Effect
from ..problem.problem import Problem
from ..support.parallel import on_threads
from .measures import Measures, People, Terms, all_measures, span_of, span_of_items
from .quantities import Quantities, Quantity, typical_person

_PEOPLE_AVERAGED = 64


class _Side(NamedTuple):
    task: str
    terms: Terms


def contrasts(problem: Problem, group: np.ndarray, *, averaged: bool = True) -> Quantities:
    """For the median participant, but for numbers of items, which are `averaged` over the population.

    Such a number rises with capacity in steps. One person's difference depends on the step that they stand on, and
    intervals for it cover the truth too seldom.
    """
    found: Quantities = {}
    typical = typical_person(problem, group)
    everyone = _spread_around(problem, group, typical) if averaged and problem.population.has_group else None
    for qualifiers, sides in _comparisons(problem):
        first, second = (all_measures(problem, side.task, typical, side.terms) for side in sides)
        differing = [
            key for key in first if key in second and not key[0].is_whole and np.any(first[key] != second[key])
        ]
        beyond = _beyond_displays(problem, sides[0], first) | _beyond_displays(problem, sides[1], second)
        if everyone and any(measure.counts_items for measure, _ in differing):
            of_first, of_second = on_threads(lambda side: _population_means(problem, side, everyone), sides)
            first, second = first | of_first, second | of_second
        for measure, when in differing:
            draws = first[measure, when] - second[measure, when]
            draws = np.full_like(draws, np.nan) if (measure, when) in beyond else draws
            found[label(measure.name, when, *qualifiers)] = Quantity(draws, measure, is_difference=True)
    return found


def by_condition(problem: Problem, group: np.ndarray) -> Quantities:
    """The median participant at each level of each categorical term, in the measures that the term changes."""
    conditions: dict[str, Terms] = {}
    for name, effect in _effects_on_conditions(problem).items():
        for condition, values in effect.conditions().items():
            conditions.setdefault(condition, {})[name] = values
    found, typical = {}, typical_person(problem, group)
    for task in problem.tasks if conditions else ():
        overall = all_measures(problem, task, typical, {})
        of_task = {condition: all_measures(problem, task, typical, terms) for condition, terms in conditions.items()}
        for (measure, when), average in overall.items():
            for condition, measures in of_task.items():
                if not measure.is_whole and np.any(measures[measure, when] != average):
                    name = label(measure.name, when, problem.task_label(task), condition)
                    found[name] = Quantity(measures[measure, when], measure, span=span_of(problem, task, measure))
    return found


def _effects_on_conditions(problem: Problem) -> dict[str, Effect]:
    return {name: effect for name, effect in problem.effects.items() if name != GAIN.name}


def _comparisons(problem: Problem) -> Iterator[tuple[list[str], tuple[_Side, _Side]]]:
    tasks = list(problem.tasks)
    if len(tasks) == 2:
        yield [f"{tasks[1]} vs {tasks[0]}"], (_Side(tasks[1], {}), _Side(tasks[0], {}))
    sides: dict[str, tuple[Terms, Terms]] = {}
    for name, effect in _effects_on_conditions(problem).items():
        for comparison, values in effect.contrasts().items():
            first, second = sides.setdefault(comparison, ({}, {}))
            first[name], second[name] = values
    for comparison, (first, second) in sides.items():
        for task in tasks:
            yield [problem.task_label(task), comparison], (_Side(task, first), _Side(task, second))


def _beyond_displays(problem: Problem, side: _Side, measures: Measures) -> set[tuple[Measure, str]]:
    spans = {key: span_of(problem, side.task, key[0]) for key in measures}
    return {key for key, span in spans.items() if span and not span.holds(np.median(measures[key]))}


def _spread_around(problem: Problem, group: np.ndarray, typical: People) -> People:
    """A fixed Latin hypercube of people along a new last axis, so that averaging adds no noise between draws."""
    population, half = problem.population, _PEOPLE_AVERAGED // 2
    quantiles = np.tile(ndtri((np.arange(half) + 0.5) / half), (len(population.columns), 1))
    scores = np.random.default_rng(0).permuted(quantiles, axis=1)
    departures = np.moveaxis(population.factor(group) @ np.hstack([scores, -scores]), -2, 0)
    return lambda terms: typical(terms)[..., None] + departures


def _population_means(problem: Problem, side: _Side, everyone: People) -> Measures:
    """Someone beyond the displays counts as being at their edge."""
    span, measures = span_of_items(problem, side.task), all_measures(problem, side.task, everyone, side.terms)
    return {key: draws.clip(*span).mean(axis=-1) for key, draws in measures.items() if key[0].counts_items}
