"""The trials as they were given, and as each observer needs them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from ...problem.assuming import shared_top
from ...problem.intake import read_for_model
from ...problem.populating import EVERY_PARAMETER
from ...problem.settings import Settings
from ...reading.trials import Trials
from ...registry.observers import find_observer, known_observers
from ...support.messages import silence
from .alike import condition_terms
from .plan import Reader


class Readings:
    """An observer with a grid counts higher answers as its top, so the files are read again for each top."""

    def __init__(self, data: Any, settings: Settings, conditions: Sequence[str]) -> None:
        effects = (*settings.model.effect, *(f"{EVERY_PARAMETER} ~ {term}" for term in condition_terms(conditions)))
        self._data = data
        self._settings = replace(settings, model=settings.model.model_copy(update={"effect": effects}))
        gridless = next(observer for observer in known_observers().values() if not observer.table)
        self.trials = read_for_model(data, self._settings, [gridless])
        self._by_top = {(False, shared_top(self.trials, settings.model, [gridless])): self.trials}
        self._split = cache(Trials.split)

    def reader_for(self, part: Trials) -> Reader:
        """`part` is all the trials or, with --by, those of one value."""
        if not self.trials.by:
            return self._read
        (value,) = replace(part, by=self.trials.by).split()
        return lambda settings: self._split(self._read(settings))[value]

    def _read(self, settings: Settings) -> Trials:
        observer = find_observer(settings.model.model)
        key = observer.has_grid, shared_top(self.trials, settings.model, [observer])
        if key not in self._by_top:
            options = self._settings.model.model_copy(update={"cells": settings.model.cells})
            with silence():
                self._by_top[key] = read_for_model(self._data, replace(self._settings, model=options), [observer])
        return self._by_top[key]
