"""The observers that can be fitted: the built-in ones, and users' own."""

import math
import runpy
from itertools import pairwise

import numpy as np

from numerosity.models.observers.built_in import OBSERVERS
from numerosity.models.observers.observer import Observer

from ..support.errors import InputError, unknown

_own: dict[str, Observer] = {}


def register_observer(observer: Observer) -> Observer:
    if OBSERVERS.get(observer.name, observer) is not observer:
        raise InputError(f"{observer.name!r} is the name of a built-in model. Give your observer another.")
    if observer.name not in OBSERVERS:
        _check_total_mass(observer)
        _own[observer.name] = observer
    return observer


def known_observers() -> dict[str, Observer]:
    return OBSERVERS | _own


def own_observers() -> list[Observer]:
    return list(_own.values())


def find_observer(model: str) -> Observer:
    if model.endswith(".py"):
        return register_observer(_defined_in(model))
    known = known_observers()
    if model not in known and model.casefold() not in known:
        raise unknown("model", model, known)
    return known.get(model) or known[model.casefold()]


def registered_observer(name: str) -> Observer:
    """The observer of a saved fit. Opening a fit never runs a file that the fit itself names."""
    if name not in known_observers():
        raise InputError(
            f"This fit is of the observer {name!r}, which is not built in. Name its file with --observer FILE.py, "
            "or in Python call numerosity.register first."
        )
    return known_observers()[name]


def is_built_in(observer: Observer) -> bool:
    return observer.name in OBSERVERS


def _defined_in(path: str) -> Observer:
    observer = runpy.run_path(path).get("OBSERVER")
    if not isinstance(observer, Observer):
        raise InputError(f"{path} must define OBSERVER = Observer(...).")
    return observer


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
