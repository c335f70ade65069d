"""A set of trials joined to a model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import GAIN, GUESSING, Parameter
from numerosity.models.population import Population
from numerosity.models.priors import Prior
from numerosity.models.tasks.readouts import Assumptions
from numerosity.models.tasks.task import Task

from ..reading.trials import Trials, tasks_in
from ..registry.observers import find_observer
from ..support.errors import InputError
from . import populating, suitability
from .assuming import assume
from .covariates import Covariates
from .effects import Effect
from .likelihood import Likelihood
from .lookup_table import build_table, no_table
from .options import ModelOptions
from .outcomes import Outcomes
from .slots import Slots


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Theta, the participants' parameters on the link scale, is always along (column, participant)."""

    trials: Trials
    options: ModelOptions  # with `guess` and `rounding` as they were settled
    observer: Observer
    tasks: dict[str, Task]
    parameters: tuple[Parameter, ...]  # those that bear on some task, but for the gain, which is only among the `free`
    free: populating.FreeParameters
    effects: dict[str, Effect]
    population: Population
    priors: dict[str, Prior]
    assumptions: Assumptions  # settled by the fitted trials, and kept for any others

    @classmethod
    def of(
        cls,
        trials: Trials,
        options: ModelOptions,
        observer: Observer | None = None,
        assumptions: Assumptions | None = None,
    ) -> Self:
        """Check that the model suits the trials, and lay it out. Unless given, the assumptions follow from these."""
        observer = suitability.form_for_durations(observer or find_observer(options.model), trials, options)
        assumptions = assumptions or assume(trials, options, observer)
        options = options.model_copy(update={"guess": assumptions.guess, "rounding": assumptions.rounding})
        suitability.check_trials(observer, trials, options, assumptions)
        tasks = {task.name: task.under(assumptions) for task in tasks_in(trials.table)}
        tasks_of: dict[Parameter, list[str]] = {}
        for name, task in tasks.items():
            for parameter in task.parameters_with(observer):
                tasks_of.setdefault(parameter, []).append(name)
        parameters = tuple(tasks_of)
        cancelled = [parameter for parameter in observer.parameters if parameter not in tasks_of]
        suitability.check_parameters(parameters, options.fix, cancelled)
        if options.fix.get(GUESSING.name) == 0:
            unused = {task.prior_share.name: 0.0 for task in tasks.values() if task.prior_share}
            options = options.model_copy(update={"fix": unused | options.fix})
        free = {parameter: names for parameter, names in tasks_of.items() if parameter.name not in options.fix}
        free, effects = populating.learn_effects(trials.table, free, observer, options)
        if not free:
            raise InputError("Every parameter is fixed, so there is nothing to fit.")
        population = populating.lay_out(trials.table, free, effects)
        for parameter in (parameter for parameter in free if parameter.name in effects):
            populating.refuse_confounded(trials.table, effects[parameter.name], free[parameter])
        options = options.model_copy(update={"prior": populating.by_variable(population, options.prior)})
        priors = populating.choose_priors(population, options)
        return cls(trials, options, observer, tasks, parameters, free, effects, population, priors, assumptions)

    @property
    def fixed(self) -> dict[str, float]:
        return self.options.fix

    def parameters_of(self, task: str) -> list[Parameter]:
        return self.tasks[task].parameters_with(self.observer)

    def task_label(self, task: str) -> str:
        """A quantity's name has its task only in a joint fit."""
        return task if len(self.tasks) > 1 else ""

    def group_weights(self, group: np.ndarray) -> dict[tuple[str, str], np.ndarray]:
        """By task and term, the group's weight of each cue for each unit of it, from groups along (..., place)."""
        columns, found = self.population.columns, {}
        for place, coefficient in enumerate(self.population.coefficients):
            column, term = columns[coefficient.column], coefficient.label(columns)
            if column.parameter == GAIN:
                found[column.task, term] = group[..., place] * self.effects[GAIN.name].per_unit(term)
        return found

    def participant_weights(self, theta: np.ndarray) -> dict[tuple[str, str], np.ndarray]:
        """As `group_weights`, along (..., participant)."""
        return {
            (column.task, column.slope): theta[..., place, :] * self.effects[GAIN.name].per_unit(column.slope)
            for place, column in enumerate(self.population.columns)
            if column.parameter == GAIN
        }

    @cached_property
    def displays(self) -> dict[str, np.ndarray]:
        """The distinct numerosities of each task, in rising order."""
        by_task = self.trials.table.groupby("task")[["numerosity", "numerosity_2"]]
        return {str(task): np.unique(rows.stack().dropna()).astype(int) for task, rows in by_task}

    def durations(self, task: str) -> np.ndarray:
        return suitability.exposures(self.trials, task, self.options)

    @cached_property
    def likelihood(self) -> Likelihood:
        return self.likelihood_of(self.trials.table)

    def likelihood_of(
        self, table: pd.DataFrame, *, nearest: bool = False, top: int | None = None, tabulate: bool = True
    ) -> Likelihood:
        """The likelihood of any tidy trials of these participants. Counts from `top` up are one answer.

        Without `tabulate`, that of an observer with a table can give each row's parameters, but no probability.
        """
        participants, tasks = self.population.participants, list(self.tasks.values())
        slots = Slots.of(self.observer, tasks, self.fixed, self.population.columns)
        covariates = Covariates.of(table, slots, self.effects, self.options.known_standard)
        outcomes = Outcomes(table, tasks, self.observer, self.assumptions, covariates.seen_alike, top)
        lookup = build_table(self.observer, self.options, outcomes, nearest) if tabulate else no_table()
        person = pd.Index(participants).get_indexer(table["participant"])
        return Likelihood(table.assign(person=person), slots, covariates, outcomes, lookup, len(participants))
