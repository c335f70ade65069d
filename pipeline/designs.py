"""Experiments that have not been run: their stimuli, and the group that is assumed to take part."""

from itertools import product
from typing import Annotated, Any, Literal

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field, PositiveFloat, PositiveInt

from numerosity.data import experiments as published
from numerosity.effects import covariates_of
from numerosity.errors import InputError, unknown
from numerosity.options import Options, Pairs, WholeNumbers
from numerosity.problem import Problem
from numerosity.reading.limits import MOST_PARTICIPANTS, MOST_TRIALS
from numerosity.reading.trials import STANDARD_COLUMNS, Trials
from numerosity.settings import ModelOptions, Settings

SPLIT_AT_COMMAS = BeforeValidator(
    lambda given: [x.strip() for x in given.split(",")] if isinstance(given, str) else np.ravel(given).tolist()
)
_REPEATS = {name: experiment.repeats for name, experiment in published.EXPERIMENTS.items()} | {
    "estimation": {"estimation": 2},
    "localization": {"localization": 1},
    "discrimination": {"discrimination": 6},
}


class DesignOptions(Options):
    experiment: Literal["exp1", "exp2", "exp3", "estimation", "localization", "discrimination"]
    participants: int = Field(published.PARTICIPANTS, ge=1, le=MOST_PARTICIPANTS)
    numerosities: WholeNumbers = ()
    durations_ms: Annotated[tuple[PositiveFloat, ...], SPLIT_AT_COMMAS, Field(min_length=1)] = published.DURATIONS_MS
    repeats: PositiveInt | None = None
    standard: PositiveInt = 8
    standard_ms: PositiveFloat | None = None
    within: Pairs[Annotated[tuple[str, ...], SPLIT_AT_COMMAS]] = Field(default_factory=dict)
    between: Pairs[Annotated[tuple[str, ...], SPLIT_AT_COMMAS]] = Field(default_factory=dict)
    truth: Pairs[float] = Field(default_factory=dict)


def split_options(experiment: str, options: dict[str, Any]) -> tuple[DesignOptions, Settings]:
    """Divide keyword options between the design and the fit."""
    mine = {name: value for name, value in options.items() if name in DesignOptions.model_fields}
    rest = {name: value for name, value in options.items() if name not in mine}
    return DesignOptions.of(experiment=experiment, **mine), Settings.of(**rest)


def planned_problem(design: DesignOptions, model: ModelOptions) -> Problem:
    """The design's stimuli, without answers, under a model."""
    table = _stimuli(design)
    for name in set(covariates_of(model.effect)) - set(table):
        raise InputError(f"The design has no {name}. Add it with --within {name}=A,B or --between {name}=A,B.")
    if table["numerosity"].min() < 1:
        raise InputError("Numerosities start from 1.")
    return Problem(Trials.of(table, simulated=True), model)


def assumed_group(problem: Problem, design: DesignOptions) -> np.ndarray:
    """The published estimates where they apply and typical values elsewhere, overridden by the design's `truth`."""
    population = problem.population
    group = population.typical_group()
    fallback = {"estimation": "exp2", "localization": "exp1"}.get(design.experiment, design.experiment)
    estimates = published.EXPERIMENTS[fallback].estimates if fallback in published.EXPERIMENTS else {}
    for place, coefficient in enumerate(population.coefficients):
        column = population.columns[coefficient.column]
        estimate = estimates.get(column.task, {}).get(column.parameter.name)
        applies = problem.observer.uses_grid or column.parameter.name == "pg"
        if estimate and applies and not coefficient.label(population.columns):
            group[place] = column.parameter.to_link(estimate.value)
    known: dict[str, Any] = dict(population.group_labels)
    for variable in population.group_variables:
        known[variable.name] = variable.places
        if variable.kind == "correlation":
            group[variable.places] = published.ASSUMED_CORRELATIONS.get(variable.parameter.name, 0)
        elif variable.name.startswith("sigma_slope"):
            group[variable.places] /= 3
    for name, value in design.truth.items():
        if name not in known:
            raise unknown("group variable", name, known)
        if (name.startswith("sigma_") and value < 0) or (name.startswith("rho_") and abs(value) >= 1):
            raise InputError(f"{name} cannot be {value:g}.")
        group[known[name]] = value
    return group


def _stimuli(design: DesignOptions) -> pd.DataFrame:
    for name in (design.within.keys() | design.between.keys()) & STANDARD_COLUMNS.keys():
        raise InputError(f"{name} is a standard column, and cannot name a condition.")
    parts = []
    for task, repeats in _REPEATS[design.experiment].items():
        shown = design.numerosities or published.NUMEROSITIES
        levels: dict[str, Any] = {
            "task": [task],
            "numerosity": shown,
            "duration_s": np.array(design.durations_ms) / 1000,
        }
        if task == "localization":
            levels["change"] = ["appear", "disappear"]
        if task == "discrimination":
            levels["numerosity"] = design.numerosities or [n for n in shown if n != design.standard]
            levels["numerosity_2"] = [design.standard]
            levels["duration_2_s"] = [design.standard_ms / 1000 if design.standard_ms else np.nan]
        cases = pd.MultiIndex.from_product([*levels.values(), *design.within.values()], names=[*levels, *design.within])
        parts.append(cases.to_frame(index=False).assign(count=design.repeats or repeats))
    each = pd.concat(parts)
    if (total := sum(each["count"].tolist()) * design.participants) > MOST_TRIALS:
        raise InputError(f"This design has {total:,} trials, and the limit is {MOST_TRIALS:,}.")
    groups = list(product(*design.between.values()))
    people = pd.DataFrame([groups[i % len(groups)] for i in range(design.participants)], columns=list(design.between))
    people.insert(
        0, "participant", [f"sim{i + 1:0{max(3, len(str(design.participants)))}}" for i in range(design.participants)]
    )
    table = people.merge(each, how="cross")
    # As the reader would take them, so that a simulated file's fit has the same terms.
    for name, values in (design.within | design.between).items():
        if pd.to_numeric(pd.Series(values), errors="coerce").notna().all():
            table[name] = table[name].astype(float)
    return table
