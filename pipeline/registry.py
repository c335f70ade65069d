"""The observers that can be fitted: the built-in ones, and users' own."""

import math
import runpy
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from numerosity.errors import InputError, unknown
from numerosity.models.observer import Observer
from numerosity.models.observers import OBSERVERS

_own: dict[str, Observer] = {}


def register(observer: Observer | str | Path) -> Observer:
    """Make a user's observer known by its name. A path names a Python file that defines `OBSERVER`, and is run."""
    if not isinstance(observer, Observer):
        path, observer = observer, runpy.run_path(str(observer)).get("OBSERVER")  # type: ignore[assignment]
        if not isinstance(observer, Observer):
            raise InputError(f"{path} must define OBSERVER = Observer(...).")
    if OBSERVERS.get(observer.name, observer) is not observer:
        raise InputError(f"{observer.name!r} is the name of a built-in model. Give your observer another.")
    if observer.name not in OBSERVERS:
        _check_total_mass(observer)
        _own[observer.name] = observer
    return observer


def own_observers() -> list[Observer]:
    return list(_own.values())


def name_of(model: Observer | Path) -> str:
    return str(model) if isinstance(model, Path) else register(model).name


def find_observer(model: str) -> Observer:
    if model.endswith(".py"):
        return register(model)
    known = OBSERVERS | _own
    if model not in known and model.casefold() not in known:
        raise unknown("model", model, known)
    return known.get(model) or known[model.casefold()]


def registered_observer(name: str) -> Observer:
    """The observer of a saved fit. Opening a fit never runs a file that the fit itself names."""
    if name not in OBSERVERS | _own:
        raise InputError(
            f"This fit is of the observer {name!r}, which is not built in. Name its file with --observer FILE.py, "
            "or in Python call numerosity.register first."
        )
    return (OBSERVERS | _own)[name]


def is_built_in(observer: Observer) -> bool:
    return observer.name in OBSERVERS


def list_models() -> pd.DataFrame:
    """Each observer's name, tasks, parameters, description and source."""
    return pd.DataFrame(
        {
            "model": observer.name,
            "tasks": " ".join(observer.tasks),
            "parameters": " ".join(parameter.name for parameter in observer.parameters),
            "description": observer.description,
            "citation": observer.citation,
        }
        for observer in (OBSERVERS | _own).values()
    )


def _check_total_mass(observer: Observer) -> None:
    """Run a mass function as plain Python, where its mistakes raise errors and are not wrong numbers."""
    if observer.mass is None:
        return
    values = np.array([parameter.to_natural(parameter.typical[0]) for parameter in observer.parameters])
    edges = [-math.inf, *np.arange(1.5, 49), math.inf]
    for numerosity in (1.0, 5.0, 15.0):
        masses = [observer.mass(values, numerosity, 0.15, lower, upper) for lower, upper in pairwise(edges)]
        if not (abs(sum(masses) - 1) < 1e-6 and min(masses) >= -1e-12):
            raise InputError(
                f"The probabilities of {observer.name!r} must be non-negative and sum to 1, but for {numerosity:.0f} "
                f"items they sum to {sum(masses):.6g}. The outer ranges reach to minus and plus infinity."
            )
