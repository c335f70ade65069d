"""A task's parameters, and what follows from them, in the units that people report."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from numerosity.models.observers.observer import Measure, Values, Viewing
from numerosity.models.parameters import GAIN

from ..problem.problem import Problem
from ..problem.scene_source import scene_source
from .psychometric import FARTHEST_RATIO, JND, PSE, psychometric_measures

_MOST_DURATIONS = 6

# For each parameter with an effect, the values of its main-effect columns. Those left out are at their averages.
type Terms = dict[str, dict[str, float]]
# Gives theta, columns first, for people who have these values of the terms that differ between people.
type People = Callable[[Terms], np.ndarray]
# Keyed by the measure and the label of its duration, which is empty where duration does not matter.
type Measures = dict[tuple[Measure, str], np.ndarray]


class Span(NamedTuple):
    """The values of a measure that the displays can show: from `lowest`, to below `highest`."""

    lowest: float
    highest: float

    def holds(self, values: np.ndarray) -> np.ndarray:
        return (values >= self.lowest) & (values < self.highest)


def span_of(problem: Problem, task: str, measure: Measure) -> Span | None:
    """None for a measure that no display limits."""
    if measure.counts_items:
        return span_of_items(problem, task)
    if measure in (PSE, JND):
        return Span(1.001 / FARTHEST_RATIO if measure == PSE else -np.inf, FARTHEST_RATIO - 1)
    if problem.observer.table and measure.name == problem.observer.table.measure.name and problem.observer.saturation:
        needed = (problem.observer.saturation(problem.options.scene, shown) for shown in problem.displays[task])
        return Span(-np.inf, max(needed))
    return None


def span_of_items(problem: Problem, task: str) -> Span:
    """From the smallest display to the largest, or to the first gap across which their number more than doubles."""
    shown = problem.displays[task]
    before_gap = shown[:-1][shown[1:] > 2 * shown[:-1] + 1]
    return Span(0 if shown[0] == 1 else int(shown[0]), int(before_gap[0] if len(before_gap) else shown[-1]))


def reported_durations(problem: Problem, task: str) -> dict[str, float]:
    """The durations at which capacity is reported, by label."""
    return labelled_exposures(problem, task) if problem.observer.needs_durations else {"": 1.0}


def labelled_exposures(problem: Problem, task: str) -> dict[str, float]:
    """Each exposure in seconds or, of many, the extremes and the median."""
    durations = problem.durations(task)
    if len(durations) > _MOST_DURATIONS:
        durations = np.unique([float(f"{value:.3g}") for value in np.quantile(durations, [0, 0.5, 1])])
    return {f"{duration * 1000:.10g} ms": duration for duration in durations}


def at_exposure(problem: Problem, terms: Terms, seconds: float) -> Terms:
    """The same terms, with any effect of exposure set to this exposure."""
    return {name: terms.get(name, {}) | effect.at_exposure(seconds) for name, effect in problem.effects.items()}


def natural_values(problem: Problem, task: str, theta: np.ndarray, terms: Terms | None = None) -> Values:
    """Every parameter of a task, free or fixed, at these terms. Theta has its columns first."""
    on_link_scale = {parameter: np.zeros(theta.shape[1:]) for parameter, tasks in problem.free.items() if task in tasks}
    for column, values in zip(problem.population.columns, theta, strict=True):
        if column.task == task and (weight := term_value(problem, column.parameter.name, column.slope, terms or {})):
            on_link_scale[column.parameter] += weight * values
    fixed = {name: np.full(theta.shape[1:], value) for name, value in problem.fixed.items()}
    return fixed | {parameter.name: parameter.to_natural(values) for parameter, values in on_link_scale.items()}


def term_value(problem: Problem, parameter: str, term: str, terms: Terms) -> float:
    return problem.effects[parameter].term_value(term, terms.get(parameter, {})) if term else 1.0


def all_measures(problem: Problem, task: str, people: People, terms: Terms) -> Measures:
    """The free parameters, and then the derived measures."""

    def values_at(seconds: float) -> Values:
        exposed = at_exposure(problem, terms, seconds)
        return natural_values(problem, task, people(exposed), exposed) if any(exposed.values()) else values

    values = natural_values(problem, task, people(terms), terms)
    free = [parameter for parameter, tasks in problem.free.items() if task in tasks and parameter != GAIN]
    own = {(Measure(parameter.name, parameter.description), ""): values[parameter.name] for parameter in free}
    return own | derived_measures(problem, task, values_at if problem.observer.needs_durations else lambda _: values)


def derived_measures(problem: Problem, task: str, values_at: Callable[[float], Values]) -> Measures:
    found: Measures = {}
    largest = problem.trials.largest_display
    for when, duration in reported_durations(problem, task).items():
        viewing = Viewing(duration, largest, problem.options.scene, scene_source(problem.fixed))
        values = values_at(duration)
        measures = problem.observer.measures(values, viewing) | psychometric_measures(problem, task, values, duration)
        found |= {(measure, when): draws for measure, draws in measures.items()}
    return dict(sorted(found.items(), key=lambda item: item[0][0].name))
