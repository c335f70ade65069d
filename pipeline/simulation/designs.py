"""Experiments that have not been run: their stimuli, and the group that is assumed to take part."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from numerosity.data import experiments as published
from numerosity.models.observers.scene import OBSERVER as SCENE
from numerosity.models.parameters import GUESSING
from numerosity.models.tasks.task import Task

from ..problem.formulas import covariates_of
from ..problem.options import ModelOptions
from ..problem.problem import Problem
from ..reading.limits import MOST_TRIALS
from ..reading.trials import Trials, known_columns
from ..registry.tasks import known_tasks
from ..support.errors import InputError, unknown
from .cues import with_cues
from .options import DesignOptions


def planned_problem(design: DesignOptions, model: ModelOptions) -> Problem:
    """The design's stimuli, without answers, under a model."""
    table = with_cues(_stimuli(design), model.effect)
    for name in set(covariates_of(model.effect)) - set(table):
        raise InputError(
            f"The design has no {name}. Add it with --within {name}=A,B or --between {name}=A,B. "
            "Only the cues hull, area, size and spacing are drawn for each display."
        )
    if table["numerosity"].min() < 1:
        raise InputError("Numerosities start from 1.")
    return Problem.of(Trials.of(table, simulated=True), model)


def assumed_group(problem: Problem, design: DesignOptions) -> np.ndarray:
    """The published estimates where they apply and typical values elsewhere, overridden by the design's `truth`."""
    population = problem.population
    group = population.typical_group()
    experiment = published.with_tasks(list(problem.tasks))
    estimates = experiment.estimates if experiment else {}
    for place, coefficient in enumerate(population.coefficients):
        column = population.columns[coefficient.column]
        estimate = estimates.get(column.task, {}).get(column.parameter.name)
        applies = column.parameter in (*SCENE.parameters, GUESSING)
        if estimate and applies and not coefficient.label(population.columns):
            group[place] = column.parameter.to_link(estimate.value)
    known: dict[str, tuple[str, Any]] = {}
    for variable in population.group_variables:
        known |= {name: (variable.kind, place) for name, place in variable.labelled_places().items()}
        known[variable.name] = (variable.kind, variable.places)
        if variable.kind == "correlation":
            group[variable.places] = published.ASSUMED_CORRELATIONS.get(variable.parameter.name, 0)
        elif variable.of_slopes:
            group[variable.places] /= 3
    for name, value in design.truth.items():
        if name not in known:
            raise unknown("group variable", name, known)
        kind, places = known[name]
        if (kind == "spread" and value < 0) or (kind == "correlation" and abs(value) >= 1):
            raise InputError(f"{name} cannot be {value:g}.")
        group[places] = value
    return group


def _stimuli(design: DesignOptions) -> pd.DataFrame:
    for name in (design.within.keys() | design.between.keys()) & known_columns().keys():
        raise InputError(f"{name} is a standard column, and cannot name a condition.")
    each = pd.concat(
        [_stimuli_of(task, design).assign(count=design.repeats or usual) for task, usual in _tasks(design)]
    )
    if (total := sum(each["count"].tolist()) * design.participants) > MOST_TRIALS:
        raise InputError(f"This design has {total:,} trials, and the limit is {MOST_TRIALS:,}.")
    groups = list(product(*design.between.values()))
    people = pd.DataFrame([groups[i % len(groups)] for i in range(design.participants)], columns=list(design.between))
    digits = max(3, len(str(design.participants)))
    people.insert(0, "participant", [f"sim{i + 1:0{digits}}" for i in range(design.participants)])
    table = people.merge(each, how="cross")
    # As the reader would take them, so that a simulated file's fit has the same terms.
    for name, values in (design.within | design.between).items():
        if pd.to_numeric(pd.Series(values), errors="coerce").notna().all():
            table[name] = table[name].astype(float)
    return table


def _tasks(design: DesignOptions) -> list[tuple[Task, int]]:
    """Each task of the experiment, with how often it usually repeats a stimulus."""
    tasks = known_tasks()
    if design.experiment in published.EXPERIMENTS:
        return [(tasks[name], repeats) for name, repeats in published.EXPERIMENTS[design.experiment].repeats.items()]
    if design.experiment not in tasks:
        raise unknown("experiment", design.experiment, [*published.EXPERIMENTS, *tasks])
    return [(tasks[design.experiment], tasks[design.experiment].design.repeats)]


def _stimuli_of(task: Task, design: DesignOptions) -> pd.DataFrame:
    levels: dict[str, Any] = {
        "task": [task.name],
        "numerosity": design.numerosities or list(task.design.numerosities(design.standard)),
        "duration_s": np.array(design.durations_ms) / 1000,
    }
    for column in task.stimulus:
        levels[column.name] = column.levels if column.holds == "word" else column.codes
    if task.has_two_displays:
        levels["numerosity_2"] = [design.standard]
        levels["duration_2_s"] = [design.standard_ms / 1000 if design.standard_ms else np.nan]
    levels |= design.within
    return pd.MultiIndex.from_product(list(levels.values()), names=list(levels)).to_frame(index=False)
