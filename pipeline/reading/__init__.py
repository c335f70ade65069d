"""The one reader of trials."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numerosity.reading.reader import read_trials

__all__ = ["read_trials"]

# Loaded on first use, so that the options can be imported without pandas.
_HOMES = {"check": "checking", "read_trials": "reader"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
