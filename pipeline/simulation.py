"""`simulate`: trials from a model, with the true parameters beside them."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from numerosity.designs import assumed_group, planned_problem, split_options
from numerosity.errors import InputError
from numerosity.messages import say
from numerosity.outputs import atomic_file, write_csv, write_json
from numerosity.predictive import simulate_trials
from numerosity.problem import Problem
from numerosity.reading.trials import STANDARD_COLUMNS, Trials


def simulate(experiment: str, out: str | Path | None = None, **options: Any) -> pd.DataFrame:
    """Simulate a published experiment (exp1, exp2, exp3) or a task (estimation, localization, discrimination).

    Returns tidy trials, with the true parameters as JSON in `attrs["truth"]`. With `out`, the trials are written
    there as CSV and the true parameters beside them, as NAME.truth.json.
    """
    design, settings = split_options(experiment, options)
    problem = planned_problem(design, settings.model)
    population, rng = problem.population, np.random.default_rng(settings.sampler.seed)
    group = assumed_group(problem, design)
    theta = population.draw(group, rng)
    table = simulate_trials(problem, theta, rng)
    order = np.lexsort((rng.random(len(table)), table["task"].factorize()[0], table["participant"].factorize()[0]))
    table = table.iloc[order].reset_index(drop=True)
    truth = {
        "simulated": True,
        "experiment": experiment,
        "model": _model_identity(problem),
        "seed": settings.sampler.seed,
        "trials_hash": _hash(table),
        "group": {name: group[place] for name, place in population.group_labels.items()},
        "participants": {"participant": population.participants}
        | {name: values.tolist() for name, values in population.labelled_theta(theta).items()},
    }
    tidy = as_file(table)
    if out is not None:
        _write(tidy, truth, Path(out))
        say(f"Wrote {len(tidy):,} simulated trials to {out}, and the true parameters to {truth_path(out)}.")
    tidy.attrs["truth"] = json.dumps(truth)
    return tidy


def as_file(table: pd.DataFrame) -> pd.DataFrame:
    """Simulated trials as a researcher's file would hold them, and labelled."""
    tidy = table.drop(columns="count").replace({"change": {"": None}}).dropna(axis=1, how="all")
    whole = [name for name in ("response", "correct", "numerosity_2", "chose") if name in tidy]
    return tidy.astype(dict.fromkeys(whole, "Int64")).assign(simulated=True)


def truth_path(trials_file: str | Path) -> Path:
    return Path(trials_file).with_suffix(".truth.json")


def find_truth(data: Any, problem: Problem) -> dict[str, Any] | None:
    """The true parameters of simulated trials, if they belong to exactly these trials and this model."""
    trials = problem.trials
    if not trials.simulated:
        return None
    text = data.attrs.get("truth") if isinstance(data, pd.DataFrame) else None
    if text is None and len(trials.sources) == 1 and truth_path(trials.sources[0]).is_file():
        text = truth_path(trials.sources[0]).read_bytes()
    try:
        truth = json.loads(text or "{}")
    except ValueError:
        say("The file of true parameters is damaged, so the report leaves them out.")
        return None
    return (
        truth
        if (truth.get("trials_hash"), truth.get("model")) == (_hash(trials.table), _model_identity(problem))
        else None
    )


def _model_identity(problem: Problem) -> dict[str, Any]:
    return problem.options.model_dump(mode="json", exclude={"prior"}) | {
        "model": problem.observer.name,
        "cells": problem.options.grid,
    }


def _hash(table: pd.DataFrame) -> str:
    return Trials(table[list(STANDARD_COLUMNS)]).digest


def _write(tidy: pd.DataFrame, truth: dict[str, Any], out: Path) -> None:
    if out.suffix.lower() != ".csv":
        raise InputError(f"Simulated trials are written as CSV, so {out} should end in .csv.")
    if out.exists() and out.stat().st_size:
        with out.open("rb") as file:
            if not file.readline(10_000).strip().endswith(b",simulated"):
                raise InputError(f"{out} exists and does not hold simulated trials. Choose another --out.")
    with atomic_file(out) as trials_file, atomic_file(truth_path(out)) as truth_file:
        write_csv(tidy, trials_file)
        write_json(truth, truth_file)
