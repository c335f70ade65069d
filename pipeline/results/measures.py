"""A task's parameters, and what follows from them, in the units that people report."""

import numpy as np

from numerosity.models.observers.observer import Measure, Values, Viewing

from ..problem.cache import cached_predictions
from ..problem.problem import Problem

_MOST_DURATIONS = 6

# Keyed by the measure and the label of its duration, which is empty where duration does not matter.
type Measures = dict[tuple[Measure, str], np.ndarray]


def reported_durations(problem: Problem, task: str) -> dict[str, float]:
    """The durations at which capacity is reported, by label: each one, or of many, the extremes and the median."""
    durations = problem.durations(task)
    if len(durations) > _MOST_DURATIONS:
        durations = np.unique([float(f"{value:.3g}") for value in np.quantile(durations, [0, 0.5, 1])])
    if not problem.observer.needs_durations:
        return {"": 1.0}
    return {f"{duration * 1000:.10g} ms": duration for duration in durations}


def natural_values(problem: Problem, task: str, theta: np.ndarray) -> Values:
    """Every parameter of a task, free or fixed, averaged over conditions. Theta has its columns first."""
    values = {name: np.full(theta.shape[1:], value) for name, value in problem.fixed.items()}
    for column, link_values in zip(problem.population.columns, theta, strict=True):
        if column.task == task and not column.slope:
            values[column.parameter.name] = column.parameter.to_natural(link_values)
    return values


def all_measures(problem: Problem, task: str, theta: np.ndarray) -> Measures:
    """The free parameters, and then the derived measures."""
    values = natural_values(problem, task, theta)
    free = [parameter for parameter, tasks in problem.free.items() if task in tasks]
    own = {(Measure(parameter.name, parameter.description), ""): values[parameter.name] for parameter in free}
    return own | derived_measures(problem, task, values)


def derived_measures(problem: Problem, task: str, values: Values) -> Measures:
    found: Measures = {}
    largest = problem.trials.largest_display
    for when, duration in reported_durations(problem, task).items():
        viewing = Viewing(duration, largest, problem.options.scene, cached_predictions)
        found |= {(measure, when): draws for measure, draws in problem.observer.measures(values, viewing).items()}
    return dict(sorted(found.items(), key=lambda item: item[0][0].name))
