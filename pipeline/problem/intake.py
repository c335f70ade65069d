"""Reading trials as a model needs them."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from numerosity.models.observers.observer import Observer
from numerosity.models.tasks.readouts import NO_TOP

from ..reading.reader import read_trials
from ..reading.trials import Trials
from ..registry.observers import find_observer
from ..support.errors import InputError
from ..support.messages import say
from .assuming import shared_top
from .formulas import covariates_of, plain_terms
from .settings import Settings


def read_for_model(data: Any, settings: Settings, observers: Sequence[Observer] = (), *, screen: bool = True) -> Trials:
    """Read trials as a model needs them, and say the reader's notes. The caller says the cautions.

    `observers` stand in for the settings' model, and are all to be scored on the same answers.
    Without `screen`, everyone is kept and covariates are taken as they stand, as for people who are to be placed.
    """
    if data is None or (isinstance(data, Sequence) and not data):
        data = settings.files
        if not data:
            raise InputError("No trials were given. Name their files, or list them under [data] in a settings file.")
    model = settings.model
    covariates = covariates_of(model.effect)
    keep_everyone = settings.data.keep_everyone or model.published or not screen
    observers = observers or [find_observer(model.model)]
    read = partial(
        read_trials,
        data,
        settings.data.model_copy(update={"keep_everyone": keep_everyone}),
        responses=model.responses or None,
        covariates=covariates,
        plain_terms=plain_terms(model.effect) if screen else None,
    )
    trials = read(cells=model.grid if any(observer.has_grid for observer in observers) else None)
    top = shared_top(trials, model, observers)
    # Only the displays say whether an observer without a grid has a highest answer.
    if trials.largest_display <= top < NO_TOP and (trials.table["response"] > top).any():
        trials = read(cells=top)
    for note in trials.notes if trials is not data else []:
        say(note)
    return trials
