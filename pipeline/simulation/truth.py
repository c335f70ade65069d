"""The true parameters that are kept beside simulated trials."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..problem.problem import Problem
from ..reading.trials import Trials
from ..support.messages import say


def record_truth(problem: Problem, table: pd.DataFrame, group: np.ndarray, theta: np.ndarray) -> dict[str, Any]:
    population = problem.population
    own = {name: values.tolist() for name, values in population.labelled_theta(theta).items()}
    return {
        "simulated": True,
        "model": _model_identity(problem),
        "trials_hash": _hash(table),
        "group": {name: group[place] for name, place in population.group_labels.items()},
        "participants": {"participant": population.participants} | own,
    }


def truth_path(trials_file: str | Path) -> Path:
    return Path(trials_file).with_suffix(".truth.json")


def find_truth(data: Any, problem: Problem) -> dict[str, Any] | None:
    """The true parameters of simulated trials, if they belong to exactly these trials and this model."""
    trials = problem.trials
    if not trials.simulated:
        return None
    text = data.attrs.get("truth") if isinstance(data, pd.DataFrame) else None
    if text is None and len(trials.paths) == 1 and truth_path(trials.paths[0]).is_file():
        text = truth_path(trials.paths[0]).read_bytes()
    try:
        truth = json.loads(text or "{}")
    except ValueError:
        say("The file of true parameters is damaged, so the report leaves them out.")
        return None
    model = truth.get("model") or {}
    # Version 0.1.0 had no rounding, and its answers always ended at the grid's top.
    model = {"rounding": False, "top": model.get("cells")} | model
    is_same_model = all(model.get(name) == value for name, value in _model_identity(problem).items())
    return truth if is_same_model and truth.get("trials_hash") == _hash(trials.table) else None


def _model_identity(problem: Problem) -> dict[str, Any]:
    """Whatever bears on the answers."""
    identity = problem.options.model_dump(mode="json", exclude={"prior", "published", "cells", "guess"})
    identity["model"] = problem.observer.name
    if problem.observer.has_grid:
        identity["cells"] = problem.options.grid
    if problem.assumptions.shown:
        identity |= {"guess": problem.assumptions.guess, "top": problem.assumptions.top}
    return identity


def _hash(table: pd.DataFrame) -> str:
    return Trials(table[Trials(table).standard_columns]).digest
