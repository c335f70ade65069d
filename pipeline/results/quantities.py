"""Everything that a fit reports, as named draws."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from numerosity.models.observers.observer import Measure
from numerosity.models.parameters import GAIN
from numerosity.models.population import Variable, label

from ..problem.problem import Problem
from .measures import People, Span, Terms, all_measures, span_of, term_value
from .psychometric import JND, PSE


class Quantity(NamedTuple):
    draws: np.ndarray
    measure: Measure = Measure("", "")
    is_sampled: bool = False  # whether it is one of the model's own variables
    is_difference: bool = False  # whether 0 means that there is no effect
    task: str = ""  # of a participant's quantity
    span: Span | None = None  # outside which no number is reported


# By their names in summary.csv and participants.csv.
type Quantities = dict[str, Quantity]


def typical_person(problem: Problem, group: np.ndarray) -> People:
    """The median participant, for each draw of the group."""
    population = problem.population

    def theta_at(terms: Terms) -> np.ndarray:
        theta = np.zeros((len(population.columns), *group.shape[:-1]))
        for place, coefficient in enumerate(population.coefficients):
            parameter = population.columns[coefficient.column].parameter
            theta[coefficient.column] += (
                term_value(problem, parameter.name, coefficient.term, terms) * group[..., place]
            )
        return theta

    return theta_at


def informed_variables(problem: Problem) -> list[Variable]:
    """The group's variables, without correlations across two tasks that nobody did both of."""
    variables = problem.population.group_variables
    if len(problem.tasks) > 1 and not problem.trials.table.groupby("participant")["task"].nunique().gt(1).any():
        return [variable for variable in variables if variable.kind != "correlation"]
    return variables


def group_variables(problem: Problem, group: np.ndarray) -> Quantities:
    """The group's variables and their differences across tasks. One participant has only effects here."""
    population, found = problem.population, {}
    for variable in informed_variables(problem):
        if population.has_group or variable.kind == "effect":
            is_difference = variable.kind in ("effect", "correlation")
            for name, place in variable.labelled_places().items():
                found[name] = Quantity(group[..., place], is_sampled=True, is_difference=is_difference)
    return found | task_differences(problem, group)


def sampled_variables(problem: Problem, group: np.ndarray) -> Quantities:
    """The variables that have priors. With one participant, the means are that person's own parameters."""
    found = {}
    for variable in informed_variables(problem):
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
    return dict(_of_every_task(problem, typical_person(problem, group)))


def participant_parameters(problem: Problem, theta: np.ndarray) -> Quantities:
    """Along (..., participant). Slopes of the gain are given as the weights of their cues."""
    population, weights, found = problem.population, problem.participant_weights(theta), {}
    for name, draws in population.labelled_theta(theta).items():
        column = population.columns[population.column_labels[name]]
        if column.parameter == GAIN:
            name, draws = weight_name(problem, column.task, column.slope), weights[column.task, column.slope]
        found[name] = Quantity(draws, is_sampled=True, task=column.task)
    return found


def weight_name(problem: Problem, task: str, term: str) -> str:
    return label("weight", problem.task_label(task), term)


def participant_measures(problem: Problem, theta: np.ndarray) -> Quantities:
    """Each participant's parameters and what follows from them, along (..., participant)."""
    parameters = participant_parameters(problem, theta)
    measures = _of_every_task(problem, lambda terms: np.moveaxis(theta, -2, 0))
    return parameters | {name: quantity for name, quantity in measures if name not in parameters}


def _of_every_task(problem: Problem, people: People) -> Iterator[tuple[str, Quantity]]:
    of_one_task = {parameter.name for parameter, tasks in problem.free.items() if len(tasks) == 1}
    of_one_task |= {PSE.name, JND.name}
    for task in problem.tasks:
        for (measure, when), draws in all_measures(problem, task, people, {}).items():
            is_shared = len(problem.tasks) > 1 and measure.name not in of_one_task
            quantity = Quantity(draws, measure, task=task, span=span_of(problem, task, measure))
            yield label(measure.name, task if is_shared else "", when), quantity
