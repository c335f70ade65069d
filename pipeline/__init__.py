"""Fit models of visual number perception. Each command has a function of the same name here."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that `numerosity --help` and `check` do not wait for PyMC.
_HOMES = {
    "ConvergenceWarning": "errors",
    "InputError": "errors",
    "Fit": "fitting.result",
    "Observer": "models.observer",
    "Parameter": "models.parameters",
    "BlockedMetropolis": "sampling.blocked",
    "normal_mass": "models.observer",
    "register": "registry",
    "list_models": "registry",
    "fit": "fitting.run",
    "report": "fitting.run",
    "load": "fitting.result",
    "predict": "prediction",
    "precompute": "prediction",
    "simulate": "simulation",
    "compare": "comparison",
    "place": "placement",
    "calibrate": "studies.calibration",
    "design": "studies.planning",
    "check": "reading",
    "clm": "enumeration",
    "ClmResult": "enumeration",
    "enumeration_accuracy": "enumeration",
    "response_distribution": "enumeration",
    "simulate_enumeration": "enumeration",
    "mle": "maximum_likelihood.run",
    "recover": "studies.recovery",
    "reproduce": "reproduction.run",
    "psychophysics": "perception.curves",
    "discrimination_curves": "perception.curves",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
