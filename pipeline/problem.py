"""A set of trials joined to a model: its observer, its population and its likelihood."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from numerosity.effects import Effect, covariates_of
from numerosity.errors import InputError, unknown
from numerosity.likelihood import Likelihood
from numerosity.messages import say
from numerosity.models import parameters as known
from numerosity.models.observer import Observer
from numerosity.models.parameters import BIAS, GUESSING, Parameter, Prior
from numerosity.models.population import Coefficient, Column, Population
from numerosity.reading import read_trials
from numerosity.reading.trials import Trials
from numerosity.registry import find_observer
from numerosity.settings import ModelOptions, Settings

_LARGEST_ON_DEFAULT_GRID = 24
_MOST_COLUMNS = 16
_FAMILIES: dict[str, Any] = {
    "mean": known.MEAN_FAMILIES,
    "spread": known.SPREAD_FAMILIES,
    "correlation": known.CORRELATION_FAMILIES,
}


def read_for_model(data: Any, settings: Settings) -> Trials:
    """Read trials as a model needs them, and say what the reader noticed."""
    if data is None or (isinstance(data, Sequence) and not data):
        data = settings.files
        if not data:
            raise InputError("No trials were given. Name their files, or list them under [data] in a settings file.")
    model = settings.model
    covariates = covariates_of(model.effect)
    trials = read_trials(
        data, settings.data, cells=model.grid, responses=model.responses or None, covariates=covariates
    )
    for note in trials.notes if trials is not data else []:
        say(note)
    return trials


class Problem:
    """Checks that a model suits the trials, and lays out theta, which is always along (column, participant)."""

    def __init__(self, trials: Trials, options: ModelOptions, observer: Observer | None = None) -> None:
        self.trials, self.options = trials, options
        self.observer = self._form_for_durations(observer or find_observer(options.model))
        self._check_trials()
        self.parameters = (*self.observer.parameters, GUESSING, BIAS)
        self.fixed = self._fixed_values()
        self.effects = self._effects()
        self.population = self._population()
        self.priors = self._priors()

    @cached_property
    def likelihood(self) -> Likelihood:
        return self.likelihood_of(self.trials.table)

    def likelihood_of(self, table: pd.DataFrame, *, nearest: bool = False) -> Likelihood:
        """The likelihood of any tidy trials of these participants."""
        columns = self.population.columns
        people = pd.Index(self.population.participants).get_indexer(table["participant"])
        keys = ["task", *dict.fromkeys(f.column for effect in self.effects.values() for f in effect.factors.values())]
        condition = table.groupby(keys, sort=False).ngroup().to_numpy()
        return Likelihood(
            self.observer,
            self.options,
            table.assign(person=people, condition=condition),
            people=len(self.population.participants),
            fixed=np.array([self.fixed.get(parameter.name, np.nan) for parameter in self.parameters]),
            slot_of_column=np.array([self.parameters.index(column.parameter) for column in columns]),
            loadings=self.loadings(table.iloc[np.unique(condition, return_index=True)[1]]),
            nearest=nearest,
        )

    def loadings(self, table: pd.DataFrame) -> np.ndarray:
        """What each column of theta adds to its parameter in each trial, along (trial, column)."""
        slopes = {name: effect.slopes(table) for name, effect in self.effects.items()}
        return np.column_stack(
            [
                (table["task"] == column.task).to_numpy()
                * (slopes[column.parameter.name][column.slope] if column.slope else 1.0)
                for column in self.population.columns
            ]
        )

    def parameters_of(self, task: str) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter != BIAS or task == "discrimination"]

    def durations(self, task: str) -> np.ndarray:
        """The distinct exposures in a task."""
        rows = self.trials.table[self.trials.table["task"] == task]
        shown = np.unique(rows[["duration_s"] if self.options.known_standard else ["duration_s", "duration_2_s"]])
        return shown[~np.isnan(shown)]

    def _form_for_durations(self, observer: Observer) -> Observer:
        counts = {task: len(self.durations(task)) for task in self.trials.tasks}
        if not observer.needs_durations or min(counts.values()) > 1:
            return observer
        simpler = observer.with_one_duration
        about_time = set(observer.parameters) - set(simpler.parameters if simpler else ())
        if min(counts.values()) == 1 and any(parameter.name in self.options.fix for parameter in about_time):
            return observer
        if max(counts.values()) > 1:
            raise InputError(
                f"The {min(counts, key=counts.__getitem__)} trials have one duration and the others several, so the "
                "tasks have different parameters. Fit them apart with --by task."
            )
        if simpler is None:
            raise InputError(f"The {observer.name} model needs trials of at least two durations.")
        return simpler

    def _check_trials(self) -> None:
        table, tasks, observer, cells = self.trials.table, self.trials.tasks, self.observer, self.options.grid
        for task in set(tasks) - set(observer.tasks):
            raise InputError(
                f"The {observer.name} model has no account of {task}. "
                f"Choose another model, or keep one task with --keep task={observer.tasks[0]}."
            )
        if len(tasks) > 2:
            raise InputError("A joint fit takes two tasks, and these trials have three. Use --by task, or --keep.")
        largest = int(table[["numerosity", "numerosity_2"]].max().max())
        if observer.uses_grid and largest > _LARGEST_ON_DEFAULT_GRID and self.options.cells is None:
            raise InputError(
                f"Up to {largest} items were shown, over half of the default {cells} cells, where the scene model "
                f"grows more precise again. Choose a grid with --cells (for dots, at least {3 * largest}), or keep "
                f"the smaller displays with --keep 'numerosity<={_LARGEST_ON_DEFAULT_GRID}'."
            )
        if largest > (most := min(cells, observer.largest_count or cells)):
            raise InputError(f"Up to {largest} items were shown, and the {observer.name} model here covers {most}.")
        if ((table["change"] == "appear") & (table["numerosity"] == cells)).any():
            raise InputError(f"No cell can appear in a display that fills all {cells} cells. Check --cells.")
        if self.options.responses and self.options.responses[0] < 1:
            raise InputError("The answers given with --responses start from 1.")

    def _fixed_values(self) -> dict[str, float]:
        served = {parameter.name: parameter for task in self.trials.tasks for parameter in self.parameters_of(task)}
        for name, value in self.options.fix.items():
            if name not in served:
                raise unknown("parameter to fix", name, served)
            low, high = {"identity": (-np.inf, np.inf), "log": (0, np.inf), "logit": (0, 1)}[served[name].link]
            if name == "alpha" and self.observer.uses_grid and not 0.01 <= value <= 0.99:
                raise InputError(f"alpha can be fixed from 0.01 to 0.99, not at {value:g}.")
            if not (low < value < high or (value == 0 and name in ("pg", "spread"))):
                raise InputError(f"{name} can be fixed between {low:g} and {high:g}, not at {value:g}.")
        if served.keys() <= self.options.fix.keys():
            raise InputError("Every parameter is fixed, so there is nothing to fit.")
        return dict(self.options.fix) | ({} if BIAS.name in served else {BIAS.name: 0.0})

    def _effects(self) -> dict[str, Effect]:
        free = [parameter.name for parameter in self.parameters if parameter.name not in self.fixed]
        effects: dict[str, Effect] = {}
        for formula in self.options.effect + (("pg ~ log(duration_s)",) if self.options.guess_by_duration else ()):
            effect = Effect(formula, self.trials.table)
            if effect.parameter not in free:
                raise unknown("free parameter", effect.parameter, free)
            if effect.parameter in effects:
                raise InputError(f"{effect.parameter} has two effects: join their terms with + in one formula.")
            effects[effect.parameter] = effect
        return effects

    def _layout(self, people: pd.DataFrame) -> tuple[tuple[Column, ...], tuple[Coefficient, ...], np.ndarray]:
        columns: list[Column] = []
        coefficients: list[Coefficient] = []
        design: list[np.ndarray] = []
        for parameter in self.parameters:
            effect = self.effects.get(parameter.name)
            predictors = effect.predictors(people) if effect else {"": {"": np.ones(len(people))}}
            for task in self.trials.tasks:
                if parameter.name in self.fixed or parameter not in self.parameters_of(task):
                    continue
                for slope, terms in predictors.items():
                    coefficients += [Coefficient(len(columns), term) for term in terms]
                    design += terms.values()
                    columns.append(Column(parameter, task, slope))
        return tuple(columns), tuple(coefficients), np.array(design)

    def _population(self) -> Population:
        people = self.trials.table.drop_duplicates("participant")
        population = Population(people["participant"].tolist(), *self._layout(people))
        if len(population.columns) > _MOST_COLUMNS:
            raise InputError(
                f"These effects give each participant {len(population.columns)} parameters, over {_MOST_COLUMNS}."
            )
        for effect in self.effects.values():
            cases = self.trials.table.drop_duplicates(["task", *(factor.column for factor in effect.factors.values())])
            for _, rows in cases.groupby("task"):
                slopes, predictors = effect.slopes(rows), effect.predictors(rows)
                matrix = np.array([slopes[slope] * x for slope in slopes for x in predictors[slope].values()])
                if np.linalg.matrix_rank(matrix) < len(matrix):
                    raise InputError(f"The trials cannot tell the terms of {effect.formula!r} apart. Remove one.")
        return population

    def _priors(self) -> dict[str, Prior]:
        variables = {variable.name: variable for variable in self.population.group_variables}
        priors = {name: variable.default_prior for name, variable in variables.items() if variable.default_prior}
        for name, text in self.options.prior.items():
            if name not in variables:
                raise unknown("variable for a prior", name, variables)
            priors[name] = Prior.parse(text)
            if priors[name].family not in (families := _FAMILIES[variables[name].kind]):
                raise InputError(f"The prior of {name} must be one of: {', '.join(families)}.")
        return priors

    def for_newcomer(self, trials: Trials) -> tuple["Problem", Population]:
        """One more person's own problem, with no group level, and this population as it applies to that person."""
        alone = copy(self)
        vars(alone).pop("likelihood", None)
        alone.trials, columns = trials, self.population.columns
        if trials.tasks != self.trials.tasks:
            raise InputError(f"{trials.participants[0]} must do the group's tasks: {' and '.join(self.trials.tasks)}.")
        for task in trials.tasks:
            own, groups = alone.durations(task), self.durations(task)
            if len(own) < min(len(groups), 2) or (len(groups) == 1 and list(own) != list(groups)):
                needed = (
                    f"the group's duration, {groups[0]:g} s"
                    if len(groups) == 1
                    else "several durations, as the group had"
                )
                raise InputError(f"To be compared with the group, {trials.participants[0]} needs {needed}.")
        alone._check_trials()
        means = tuple(map(Coefficient, range(len(columns))))
        alone.population = Population(trials.participants, columns, means, np.ones((len(columns), 1)))
        alone.priors = {variable.name: self.priors[variable.name] for variable in alone.population.group_variables}
        return alone, replace(self.population, design=self._layout(trials.table.iloc[:1])[2])
