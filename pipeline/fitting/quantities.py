"""Everything that a fit reports, as named draws."""

from collections.abc import Iterator

import numpy as np

from numerosity.measures import derived_measures, natural_values
from numerosity.models.population import label
from numerosity.problem import Problem

type Named = dict[str, np.ndarray]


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


def group_variables(problem: Problem, group: np.ndarray) -> Named:
    """The group's variables and their differences across tasks. One participant has only effects here."""
    population = problem.population
    named = {name: group[..., place] for name, place in population.group_labels.items()}
    if not population.has_group:
        named = {name: values for name, values in named.items() if name.startswith("beta_")}
    return named | task_differences(problem, group)


def sampled_variables(problem: Problem, group: np.ndarray) -> Named:
    """The variables that have priors. With one participant, the means are that person's own parameters."""
    prefix = "" if problem.population.has_group else "mu_"
    return {name.removeprefix(prefix): group[..., place] for name, place in problem.population.group_labels.items()}


def task_differences(problem: Problem, group: np.ndarray) -> Named:
    """The second task's mean less the first's, on the link scale."""
    return {
        f"difference_{variable.parameter.link_name}": group[..., variable.places[1]] - group[..., variable.places[0]]
        for variable in problem.population.group_variables
        if variable.name.startswith("mu_") and variable.coords
    }


def group_in_natural_units(problem: Problem, group: np.ndarray) -> Named:
    theta = typical_theta(problem, group)
    measures = {task: _measures(problem, task, theta) for task in problem.trials.tasks}
    return dict(_labelled(problem, measures))


def contrasts(problem: Problem, group: np.ndarray) -> Named:
    """Differences in natural units, between tasks and between the levels of each effect."""
    named: Named = {}
    tasks = problem.trials.tasks
    if len(tasks) == 2:
        first, second = (_measures(problem, task, typical_theta(problem, group)) for task in tasks)
        named |= _differences(second, first, f"{tasks[1]} vs {tasks[0]}")
    sides: dict[str, list[dict[str, dict[str, float]]]] = {}
    for name, effect in problem.effects.items():
        for comparison, values in effect.contrasts().items():
            for side, value in zip(sides.setdefault(comparison, [{}, {}]), values, strict=True):
                side[name] = value
    for comparison, both in sides.items():
        for task in tasks:
            first, second = (_measures(problem, task, typical_theta(problem, group, side)) for side in both)
            named |= _differences(first, second, task if len(tasks) > 1 else "", comparison)
    return named


def participant_measures(problem: Problem, theta: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Each participant's parameters and what follows from them, along (..., participant)."""
    parameters = problem.population.labelled_theta(theta)
    yield from parameters.items()
    measures = {task: _measures(problem, task, np.moveaxis(theta, -2, 0)) for task in problem.trials.tasks}
    yield from ((name, values) for name, values in _labelled(problem, measures) if name not in parameters)


def _measures(problem: Problem, task: str, theta: np.ndarray) -> dict[tuple[str, str], np.ndarray]:
    values = natural_values(problem, task, theta)
    free = {(name, ""): value for name, value in values.items() if name not in problem.fixed}
    return free | derived_measures(problem, task, values)


def _labelled(
    problem: Problem, measures: dict[str, dict[tuple[str, str], np.ndarray]]
) -> Iterator[tuple[str, np.ndarray]]:
    for task, found in measures.items():
        for (name, when), values in found.items():
            yield label(name, task if len(measures) > 1 and name != "bias" else "", when), values


def _differences(first: dict, second: dict, *qualifiers: str) -> Named:
    """The measures that differ. The range jumps between integers, so contrasts use the limit."""
    return {
        label(name, when, *qualifiers): values - second[name, when]
        for (name, when), values in first.items()
        if (name, when) in second and name != "subitizing_range" and np.any(values != second[name, when])
    }
