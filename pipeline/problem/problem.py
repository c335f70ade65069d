"""A set of trials joined to a model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from numerosity.models.observers.observer import Observer
from numerosity.models.parameters import Parameter
from numerosity.models.population import Population
from numerosity.models.priors import Prior
from numerosity.models.tasks.readouts import Assumptions
from numerosity.models.tasks.task import Task

from ..reading.trials import Trials, tasks_in
from ..registry.observers import find_observer
from . import populating, suitability
from .effects import Effect
from .likelihood import Likelihood, Slots
from .lookup_table import build_table
from .options import ModelOptions
from .outcomes import Outcomes


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Theta, the participants' parameters on the link scale, is always along (column, participant)."""

    trials: Trials
    options: ModelOptions
    observer: Observer
    tasks: dict[str, Task]
    parameters: tuple[Parameter, ...]  # the observer's, then the tasks'
    free: populating.FreeParameters
    effects: dict[str, Effect]
    population: Population
    priors: dict[str, Prior]

    @classmethod
    def of(cls, trials: Trials, options: ModelOptions, observer: Observer | None = None) -> Self:
        """Check that the model suits the trials, and lay it out."""
        observer = suitability.form_for_durations(observer or find_observer(options.model), trials, options)
        suitability.check_trials(observer, trials, options)
        tasks = {task.name: task for task in tasks_in(trials.table)}
        tasks_of: dict[Parameter, list[str]] = {}
        for name, task in tasks.items():
            for parameter in (*observer.parameters, *task.own_parameters):
                tasks_of.setdefault(parameter, []).append(name)
        suitability.check_parameters(list(tasks_of), options.fix)
        free = {parameter: names for parameter, names in tasks_of.items() if parameter.name not in options.fix}
        effects = populating.learn_effects(trials.table, free, observer, options)
        population = populating.lay_out(trials.table, free, effects)
        for effect in effects.values():
            populating.refuse_confounded(trials.table, effect)
        priors = populating.choose_priors(population, options)
        return cls(trials, options, observer, tasks, tuple(tasks_of), free, effects, population, priors)

    @property
    def fixed(self) -> dict[str, float]:
        return self.options.fix

    @property
    def assumptions(self) -> Assumptions:
        options = self.options
        return Assumptions(
            cells=options.grid,
            largest_count=self.observer.largest_count or options.grid,
            prior_exponent=options.prior_exponent,
            guess=options.guess,
            responses=options.responses,
            known_standard=options.known_standard,
        )

    def parameters_of(self, task: str) -> list[Parameter]:
        return [*self.observer.parameters, *self.tasks[task].own_parameters]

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

    def likelihood_of(self, table: pd.DataFrame, *, nearest: bool = False) -> Likelihood:
        """The likelihood of any tidy trials of these participants."""
        participants = self.population.participants
        keys = ["task", *dict.fromkeys(f.column for effect in self.effects.values() for f in effect.factors.values())]
        condition = table.groupby(keys, sort=False).ngroup().to_numpy()
        examples = table.iloc[np.unique(condition, return_index=True)[1]]
        tasks = [self.tasks[name] for name in examples["task"]]
        slots = Slots(self.parameters, self.fixed, self.population.columns, self.loadings(examples), tasks)
        outcomes = Outcomes(table, list(self.tasks.values()), self.observer, self.assumptions)
        lookup = build_table(self.observer, self.options.scene, outcomes, nearest)
        numbered = table.assign(person=pd.Index(participants).get_indexer(table["participant"]), condition=condition)
        return Likelihood(self.observer, numbered, outcomes, lookup, slots, len(participants))

    def loadings(self, table: pd.DataFrame) -> np.ndarray:
        """What each column of theta adds to its parameter in each trial, along (trial, column)."""
        slopes = {name: effect.slopes(table) for name, effect in self.effects.items()}
        found = []
        for column in self.population.columns:
            in_task = (table["task"] == column.task).to_numpy()
            found.append(in_task * (slopes[column.parameter.name][column.slope] if column.slope else 1.0))
        return np.column_stack(found)
