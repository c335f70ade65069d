"""Each participant's maximum-likelihood estimates under one model of one task."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from numerosity.models.kernels.cube import SLICES, Box
from numerosity.models.kernels.guessing import SMALLEST_PROBABILITY
from numerosity.models.kernels.optimising import PROFILE_DROP, WIDE_INTERVAL, Maximum, maximise
from numerosity.models.observers.scene import BITS, A
from numerosity.models.observers.scene_solver import Scene
from numerosity.models.parameters import GUESSING, Parameter
from numerosity.models.population import ThetaColumn, label

from ..problem.options import ModelOptions
from ..problem.problem import Problem
from ..support.parallel import on_threads
from .polishing import polish

type Ranges = Mapping[str, tuple[float, float]]

# Within these limits one pass serves the scene models. More trials make peaks narrow, and with fewer parameters a pass
# is too short.
_FEW_TRIALS, _USUAL_SIZES = 100, (4, 5)
NOT_PINNED_DOWN = (
    "An estimate is not pinned down if its 95% profile-likelihood interval reaches an end of the range searched "
    "(other than no guessing), or spans over a third of that range."
)


def without_population(options: ModelOptions, fix: Mapping[str, float], effect: tuple[str, ...] = ()) -> ModelOptions:
    """The options that describe one observer, with these parameters fixed."""
    return options.model_copy(update={"effect": effect, "guess_by_duration": False, "prior": {}, "fix": dict(fix)})


def held_nuisances(parameters: Iterable[Parameter]) -> dict[str, float]:
    """One person's trials cannot settle a nuisance without a prior, so each is held at its typical value."""
    return {each.name: round(float(each.to_natural(each.typical[0])), 2) for each in parameters if each.is_nuisance}


def free_parameters(problem: Problem) -> list[Parameter]:
    return [column.parameter for column in problem.population.columns]


def estimated_parameters(problem: Problem) -> list[Parameter]:
    """As `free_parameters`, but that each slope is a cue's weight, named for its term."""
    return [_weight(problem, column) if column.slope else column.parameter for column in problem.population.columns]


def _weight(problem: Problem, column: ThetaColumn) -> Parameter:
    lower, upper = np.multiply(column.parameter.search_range, _per_unit(problem, column))
    # Lists of names are divided by spaces.
    name = label("weight", column.slope.replace(" ", "_"))
    description = "weight of this cue for each unit of it, where number has 1"
    return replace(column.parameter, name=name, description=description, link="identity", bounds=(lower, upper))


def _per_unit(problem: Problem, column: ThetaColumn) -> float:
    return problem.effects[column.parameter.name].per_unit(column.slope) if column.slope else 1.0


def theta_of(problem: Problem, values: Any) -> np.ndarray:
    """Theta of a problem of one task, from natural values by name, along (..., participant)."""
    return np.stack([parameter.to_link(values[parameter.name]) for parameter in free_parameters(problem)], axis=-2)


def search_ranges(problem: Problem) -> dict[str, tuple[float, float]]:
    """Where each free parameter is searched for, in natural units."""
    shown = np.unique(problem.trials.table[["numerosity", "numerosity_2"]].stack().dropna()).astype(int)
    ranges = {}
    for parameter in estimated_parameters(problem):
        lower, upper = parameter.to_natural(parameter.search_range)
        if parameter in (A, BITS):
            # The records' ranges suit the paper's displays, and larger ones take more bits.
            upper *= max(1, max(map(problem.options.scene.saturation_bits, shown)) / Scene().saturation_bits(15))
        ranges[parameter.name] = (0.0, 1.0) if parameter == GUESSING else (float(lower), float(upper))
    return ranges


def estimate(problem: Problem, ranges: Ranges | None = None) -> pd.DataFrame:
    """Fit a problem of one task, with no effects but cues. One row a participant, with the parameters in natural units.

    `not_pinned_down` names parameters, and `impossible_trials` counts those whose probability is only the floor.
    """
    parameters, likelihood = estimated_parameters(problem), problem.likelihood
    ranges = search_ranges(problem) | dict(ranges or {})
    per_unit = np.array([[_per_unit(problem, column)] for column in problem.population.columns])
    ends = np.array([ranges[parameter.name] for parameter in parameters], float) / per_unit
    box, packed = _box(parameters, ends), likelihood.packed
    people = problem.population.participants
    trials = np.bincount(likelihood.person_of_row, likelihood.weights).astype(int)
    is_known = problem.observer.has_cells and len(parameters) in _USUAL_SIZES

    def search(person: int) -> Maximum:
        return maximise(packed, person, box, thorough=not (is_known and trials[person] <= _FEW_TRIALS))

    maxima = on_threads(search, range(len(people)))
    found = np.column_stack([maximum.values for maximum in maxima])
    theta = np.array([parameter.to_link(own) for parameter, own in zip(parameters, found, strict=True)])
    if not problem.observer.table:
        limits = np.array([parameter.to_link(own) for parameter, own in zip(parameters, ends, strict=True)])
        theta = polish(likelihood, theta, limits)
    log_likelihood = likelihood.by_participant(theta)
    is_floored = likelihood.by_row(theta) < 2 * SMALLEST_PROBABILITY
    values = {p.name: p.to_natural(own).round(12) for p, own in zip(parameters, theta * per_unit, strict=True)}
    fixed = {
        p.name: problem.fixed[p.name] for p in problem.parameters_of(problem.trials.tasks[0]) if p not in parameters
    }
    return pd.DataFrame(
        {
            "trials": trials,
            "free_parameters": len(parameters),
            "log_likelihood": log_likelihood,
            "aic": 2 * len(parameters) - 2 * log_likelihood,
            **values,
            **fixed,
            "not_pinned_down": [_not_pinned_down(parameters, maximum.profiles) for maximum in maxima],
            "impossible_trials": np.bincount(likelihood.person_of_row, likelihood.weights * is_floored).astype(int),
        },
        pd.Index(people, name="participant"),
    )


def _box(parameters: list[Parameter], ranges: np.ndarray) -> Box:
    # Lines of equal capacity, along which the cliffs run, are straight in log a and k.
    is_logarithm = np.array([parameter.link == "log" or parameter == A for parameter in parameters])
    lower, upper = np.log(ranges.T, out=ranges.T.copy(), where=is_logarithm)
    return Box(lower, upper, is_logarithm)


def _not_pinned_down(parameters: list[Parameter], profiles: np.ndarray) -> str:
    names = []
    for parameter, plausible in zip(parameters, profiles >= profiles.max() - PROFILE_DROP, strict=True):
        first, last = np.flatnonzero(plausible)[[0, -1]]
        # No guessing at all is an estimate like any other.
        if (first == 0 and parameter != GUESSING) or last == SLICES - 1 or last - first > WIDE_INTERVAL:
            names.append(parameter.name)
    return " ".join(names)
