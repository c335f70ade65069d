"""Fit models of visual number perception. Each command is a function here; `models` is `list_models`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .support.version import __version__

# Editors follow these to the code. Type checkers read __init__.pyi, which spells out each function's options.
if TYPE_CHECKING:
    from numerosity.models.kernels.percepts import normal_mass
    from numerosity.models.observers.observer import Observer
    from numerosity.models.parameters import Parameter
    from numerosity.models.tasks.readouts import Choice, Ranges
    from numerosity.models.tasks.task import DefaultDesign, Fault, Plot, Task, TaskColumn

    from .analyses.analyse.result import Analysis
    from .analyses.analyse.run import analyse, analyze
    from .analyses.check import check
    from .analyses.compare.run import compare
    from .analyses.describe.run import describe
    from .analyses.enumeration.latent import enumeration_accuracy, response_distribution, simulate_enumeration
    from .analyses.enumeration.result import ClmResult
    from .analyses.enumeration.run import clm
    from .analyses.fit import fit, report
    from .analyses.mle.run import mle
    from .analyses.models import list_models
    from .analyses.paper.run import reproduce
    from .analyses.place import place
    from .analyses.predict import precompute, predict
    from .analyses.psychophysics.run import discrimination_curves, psychophysics
    from .analyses.simulate import simulate
    from .analyses.studies.calibrate import calibrate
    from .analyses.studies.design import design
    from .analyses.studies.recover import recover
    from .inference.blocked.step import BlockedMetropolis
    from .registry.own import register
    from .results.fit import Fit, load
    from .support.errors import ConvergenceWarning, InputError

# Loaded on first use, so that nothing waits for what it does not need.
_HOMES = {
    "ConvergenceWarning": "support.errors",
    "InputError": "support.errors",
    "Fit": "results.fit",
    "load": "results.fit",
    "Observer": "models.observers.observer",
    "normal_mass": "models.kernels.percepts",
    "Parameter": "models.parameters",
    "DefaultDesign": "models.tasks.task",
    "Fault": "models.tasks.task",
    "Plot": "models.tasks.task",
    "Task": "models.tasks.task",
    "TaskColumn": "models.tasks.task",
    "Choice": "models.tasks.readouts",
    "Ranges": "models.tasks.readouts",
    "BlockedMetropolis": "inference.blocked.step",
    "register": "registry.own",
    "analyse": "analyses.analyse.run",
    "analyze": "analyses.analyse.run",
    "Analysis": "analyses.analyse.result",
    "check": "analyses.check",
    "describe": "analyses.describe.run",
    "fit": "analyses.fit",
    "report": "analyses.fit",
    "compare": "analyses.compare.run",
    "place": "analyses.place",
    "list_models": "analyses.models",
    "precompute": "analyses.predict",
    "predict": "analyses.predict",
    "simulate": "analyses.simulate",
    "calibrate": "analyses.studies.calibrate",
    "design": "analyses.studies.design",
    "recover": "analyses.studies.recover",
    "mle": "analyses.mle.run",
    "reproduce": "analyses.paper.run",
    "discrimination_curves": "analyses.psychophysics.run",
    "psychophysics": "analyses.psychophysics.run",
    "clm": "analyses.enumeration.run",
    "ClmResult": "analyses.enumeration.result",
    "enumeration_accuracy": "analyses.enumeration.latent",
    "response_distribution": "analyses.enumeration.latent",
    "simulate_enumeration": "analyses.enumeration.latent",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
