"""Whose psychophysics is wanted: observers with given parameters, or the draws of a fit."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from numerosity.data.experiments import DURATIONS_MS
from numerosity.models.kernels.guessing import SMALLEST_PROBABILITY
from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import GUESSING, Parameter
from numerosity.models.tasks.discrimination import BIAS
from numerosity.models.tasks.estimation import PRIOR_SHARE, ROUNDING
from numerosity.models.tasks.readouts import NO_TOP, Assumptions

from ...inference.maximum_likelihood import held_nuisances, theta_of, without_population
from ...problem.assuming import assume, reach
from ...problem.options import ModelOptions
from ...problem.problem import Problem
from ...reading.limits import MOST_ITEMS
from ...reading.trials import Trials
from ...registry.observers import find_observer
from ...results.fit import Fit
from ...results.measures import reported_durations
from ...simulation.replies import batches
from ...support.errors import InputError, unknown, warn_unconverged
from ..options import PsychophysicsOptions

_MOST_VALUES = 100_000_000
_NEGLIGIBLE = 1e-3


@dataclass(frozen=True)
class Subjects:
    """One model, and natural values of all its parameters, with any labelled dimensions."""

    observer: Observer
    options: ModelOptions
    values: dict[str, xr.DataArray]
    durations_ms: list[float]
    attrs: dict[str, Any]
    fitted: Assumptions | None = None

    @property
    def largest_display(self) -> int:
        """The most items that predictions can be made for."""
        if self.observer.has_grid:
            return self.options.grid - 1
        return self.observer.largest_count or MOST_ITEMS

    def without_habits(self) -> Subjects:
        """The same observers, who neither guess nor round."""
        values = {name: value for name, value in self.values.items() if name != ROUNDING.name}
        options = self.options.model_copy(update={"rounding": False})
        return replace(self, options=options, values=values | {GUESSING.name: xr.DataArray(0.0)})

    def refuse_too_many(self, each: int) -> None:
        sizes = {dim: size for array in self.values.values() for dim, size in array.sizes.items()}
        if (total := each * math.prod(sizes.values())) > _MOST_VALUES:
            raise InputError(
                f"That makes {total:,} probabilities, and the limit is {_MOST_VALUES:,}. Ask for fewer draws, "
                "parameter values, numerosities or durations."
            )

    def probabilities(self, task: str, stimuli: pd.DataFrame) -> xr.DataArray:
        """Of each answer to stimuli of one task, along (the parameters' dimensions, stimulus, answer).

        Where counts have no upper end, the last stands for all above it, and is so high that few percepts reach it.
        """
        table = Trials.of(stimuli.assign(task=task)).table
        # With two durations the problem keeps the observer's form, however few are asked for.
        timed = pd.concat([table.assign(duration_s=duration) for duration in (1.0, 2.0)])
        problem = self._problem(Trials.of(timed))
        names = [column.parameter.name for column in problem.population.columns]
        if missing := [name for name in names if name not in self.values]:
            raise InputError(f"For {task}, the {self.observer.name} model also needs {', '.join(missing)}.")
        like, *_ = arrays = xr.broadcast(*(self.values[name] for name in names))
        thetas = theta_of(problem, {name: x.values.reshape(-1, 1) for name, x in zip(names, arrays, strict=True)})
        top = self._top(problem, table, thetas)
        parts = list(batches(problem, table, top))
        found = np.empty((len(thetas), len(table), len(parts[0].answers)))
        for batch in parts:
            for place, distribution in enumerate(batch.distributions(thetas)):
                found[place, batch.trials] = distribution[batch.stimulus_of_trial]
        found[found < 2 * SMALLEST_PROBABILITY] = 0
        found = found.reshape(*like.shape, *found.shape[1:])
        return xr.DataArray(found, {**like.coords, "answer": parts[0].answers}, (*like.dims, "stimulus", "answer"))

    def _problem(self, trials: Trials) -> Problem:
        assumptions = assume(trials, self.options, self.observer)
        if self.fitted and self.fitted.shown and assumptions.shown:
            assumptions = self.fitted._replace(rounding=assumptions.rounding)
        return Problem.of(trials, self.options, self.observer, assumptions)

    def _top(self, problem: Problem, table: pd.DataFrame, thetas: np.ndarray) -> int | None:
        assumptions = problem.assumptions
        if not assumptions.shown:
            return None
        top = assumptions.top
        if assumptions.is_open_ended and not assumptions.responses:
            top = max(assumptions.largest_count, reach(table["numerosity"].max()))
            while 2 * top < NO_TOP:
                beyond = problem.likelihood_of(table.assign(response=top + 1), top=top + 1).by_row(thetas)
                if beyond.mean(axis=0).max() < _NEGLIGIBLE:
                    break
                top *= 2
        self.refuse_too_many(len(table) * (len(assumptions.responses) or top))
        return top


def find_subjects(fit: Fit | None, options: PsychophysicsOptions, given: dict[str, Any]) -> Subjects:
    is_unrounded = given.get(ROUNDING.name) is False
    given = {name: value for name, value in given.items() if not (is_unrounded and name == ROUNDING.name)}
    if fit is None:
        # With no experiment, there is no range for guesses to fall in.
        chosen = options.part(ModelOptions, guess=options.guess or "prior", rounding=ROUNDING.name in given)
        return _with_parameters(chosen, given)
    if not isinstance(fit, Fit):
        raise InputError("The first argument is a fit, from numerosity.fit or numerosity.load. Name any parameters.")
    for name in options.model_fields_set & ModelOptions.model_fields.keys():
        raise InputError(f"A fit has its own {name}, so none can be given with it.")
    if not fit.converged:
        warn_unconverged("This fit did not converge, so do not report its curves.")
    problem, posterior = fit.problem, fit.trace["posterior"].to_dataset()
    level = options.level if problem.population.has_group else "participant"
    each_chain = min(-(-options.draws // posterior.sizes["chain"]), posterior.sizes["draw"])
    posterior = posterior.isel(draw=np.linspace(0, posterior.sizes["draw"] - 1, each_chain).astype(int))
    unfitted = {} if BIAS in problem.parameters else {BIAS.name: 0.0}
    values = _checked((*problem.observer.parameters, *problem.parameters, BIAS), unfitted | problem.fixed | given)
    for parameter in problem.parameters:
        if parameter.name in values:
            continue
        if level == "group":
            values[parameter.name] = xr.apply_ufunc(parameter.to_natural, posterior[f"mu_{parameter.link_name}"])
        else:
            values[parameter.name] = posterior[parameter.name]
    durations = {1000 * each for task in problem.trials.tasks for each in reported_durations(problem, task).values()}
    attrs = {"level": level, "simulated": int(fit.simulated), "converged": int(fit.converged)}
    return Subjects(
        problem.observer,
        without_population(problem.options, {}).model_copy(update={"rounding": False} if is_unrounded else {}),
        values,
        np.round(sorted(durations), 6).tolist(),
        attrs,
        problem.assumptions,
    )


def _with_parameters(options: ModelOptions, given: dict[str, Any]) -> Subjects:
    observer = find_observer(options.model)
    untimed = observer.with_one_duration
    if untimed:
        simple, timed = ({parameter.name for parameter in each.parameters} for each in (untimed, observer))
        if given.keys() & (simple - timed) or given.keys() & timed == simple:
            observer = untimed
    usual = {GUESSING.name: 0.0, BIAS.name: 0.0} | held_nuisances([PRIOR_SHARE])
    values = _checked((*observer.parameters, GUESSING, BIAS, ROUNDING, PRIOR_SHARE), usual | given)
    optional = observer.comparison.cancels if observer.comparison else ()
    if missing := [each.name for each in observer.parameters if each.name not in values and each not in optional]:
        other = f" (or give {', '.join(p.name for p in untimed.parameters)})" if untimed and untimed != observer else ""
        raise InputError(f"The {observer.name} model also needs {', '.join(missing)}{other}.")
    return Subjects(observer, options, values, list(DURATIONS_MS), {})


def _checked(parameters: tuple[Parameter, ...], given: dict[str, Any]) -> dict[str, xr.DataArray]:
    """A list of values becomes a dimension, which is named after its parameter."""
    by_name, found = {parameter.name: parameter for parameter in parameters}, {}
    for name, value in given.items():
        if name not in by_name:
            raise unknown("parameter", name, by_name)
        array = np.asarray(value)
        if array.dtype.kind not in "iuf" or not array.size or (array.ndim > 1 and not isinstance(value, xr.DataArray)):
            raise InputError(f"{name} must be a number, a list of numbers or a DataArray.")
        lower, upper = by_name[name].natural_range
        if not np.all(np.isfinite(array) & (array >= lower) & (array <= upper)):
            raise InputError(f"{name} must be finite, and from {lower:g} to {upper:g}.")
        is_list = array.ndim == 1 and not isinstance(value, xr.DataArray)
        found[name] = xr.DataArray(array, {name: array}, name) if is_list else xr.DataArray(value)
    return found
