"""Everything that a fit reports, as named draws."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from numerosity.models.observers.observer import Measure
from numerosity.models.population import label

from ..problem.problem import Problem
from .measures import Measures, all_measures


class Quantity(NamedTuple):
    draws: np.ndarray
    measure: Measure = Measure("", "")
    is_sampled: bool = False  # whether it is one of the model's own variables
    is_difference: bool = False  # whether 0 means that there is no effect


# By their names in summary.csv and participants.csv.
type Quantities = dict[str, Quantity]


def typical_theta(problem: Problem, group: np.ndarray, at: dict[str, dict[str, float]] | None = None) -> np.ndarray:
    """The median participant's theta, columns first: averaged over conditions, or `at` each parameter's term values."""
    population = problem.population
    theta = np.zeros((len(population.columns), *group.shape[:-1]))
    own = {(c.parameter, c.task): place for place, c in enumerate(population.columns) if not c.slope}
    for place, coefficient in enumerate(population.coefficients):
        column, term = population.columns[coefficient.column], coefficient.label(population.columns)
        weight = (at or {}).get(column.parameter.name, {}).get(term, 0.0) if term else 1.0
        theta[own[column.parameter, column.task]] += weight * group[..., place]
    return theta


def group_variables(problem: Problem, group: np.ndarray) -> Quantities:
    """The group's variables and their differences across tasks. One participant has only effects here."""
    population, found = problem.population, {}
    for variable in population.group_variables:
        if population.has_group or variable.kind == "effect":
            is_difference = variable.kind in ("effect", "correlation")
            for name, place in variable.labelled_places().items():
                found[name] = Quantity(group[..., place], is_sampled=True, is_difference=is_difference)
    return found | task_differences(problem, group)


def sampled_variables(problem: Problem, group: np.ndarray) -> Quantities:
    """The variables that have priors. With one participant, the means are that person's own parameters."""
    found = {}
    for variable in problem.population.group_variables:
        for name, place in variable.labelled_places(problem.population.shown_name(variable)).items():
            found[name] = Quantity(group[..., place], is_sampled=True)
    return found


def task_differences(problem: Problem, group: np.ndarray) -> Quantities:
    """The second task's mean less the first's, on the link scale."""
    found = {}
    for variable in problem.population.group_variables:
        if variable.kind == "mean" and variable.coords:
            first, second = variable.places
            difference = Quantity(group[..., second] - group[..., first], is_difference=True)
            found[f"difference_{variable.parameter.link_name}"] = difference
    return found


def group_in_natural_units(problem: Problem, group: np.ndarray) -> Quantities:
    return dict(_of_every_task(problem, typical_theta(problem, group)))


def contrasts(problem: Problem, group: np.ndarray) -> Quantities:
    """Differences in natural units, between tasks and between the levels of each effect."""
    found: Quantities = {}
    tasks = list(problem.tasks)
    if len(tasks) == 2:
        first, second = (all_measures(problem, task, typical_theta(problem, group)) for task in tasks)
        found |= _differences(second, first, f"{tasks[1]} vs {tasks[0]}")
    sides: dict[str, list[dict[str, dict[str, float]]]] = {}
    for name, effect in problem.effects.items():
        for comparison, values in effect.contrasts().items():
            for side, value in zip(sides.setdefault(comparison, [{}, {}]), values, strict=True):
                side[name] = value
    for comparison, both in sides.items():
        for task in tasks:
            first, second = (all_measures(problem, task, typical_theta(problem, group, side)) for side in both)
            found |= _differences(first, second, task if len(tasks) > 1 else "", comparison)
    return found


def participant_parameters(problem: Problem, theta: np.ndarray) -> Quantities:
    """Along (..., participant)."""
    return {name: Quantity(draws, is_sampled=True) for name, draws in problem.population.labelled_theta(theta).items()}


def participant_measures(problem: Problem, theta: np.ndarray) -> Quantities:
    """Each participant's parameters and what follows from them, along (..., participant)."""
    parameters = participant_parameters(problem, theta)
    measures = _of_every_task(problem, np.moveaxis(theta, -2, 0))
    return parameters | {name: quantity for name, quantity in measures if name not in parameters}


def _of_every_task(problem: Problem, theta: np.ndarray) -> Iterator[tuple[str, Quantity]]:
    of_one_task = {parameter.name for parameter, tasks in problem.free.items() if len(tasks) == 1}
    for task in problem.tasks:
        for (measure, when), draws in all_measures(problem, task, theta).items():
            is_shared = len(problem.tasks) > 1 and measure.name not in of_one_task
            yield label(measure.name, task if is_shared else "", when), Quantity(draws, measure)


def _differences(first: Measures, second: Measures, *qualifiers: str) -> Quantities:
    """The measures that differ, but for those that jump between whole numbers."""
    return {
        label(measure.name, when, *qualifiers): Quantity(draws - second[measure, when], measure, is_difference=True)
        for (measure, when), draws in first.items()
        if (measure, when) in second and not measure.is_whole and np.any(draws != second[measure, when])
    }
