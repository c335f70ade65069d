"""Reading trials as a model needs them."""

from collections.abc import Sequence
from typing import Any

from ..reading.reader import read_trials
from ..reading.trials import Trials
from ..support.errors import InputError
from ..support.messages import say
from .effects import covariates_of
from .settings import Settings


def read_for_model(data: Any, settings: Settings) -> Trials:
    """Read trials as a model needs them, and say what the reader noticed."""
    if data is None or (isinstance(data, Sequence) and not data):
        data = settings.files
        if not data:
            raise InputError("No trials were given. Name their files, or list them under [data] in a settings file.")
    model = settings.model
    covariates = covariates_of(model.effect)
    trials = read_trials(
        data, settings.data, cells=model.grid, responses=model.responses or None, covariates=covariates
    )
    for note in trials.notes if trials is not data else []:
        say(note)
    return trials
