"""Reading trials as a model needs them."""

from collections.abc import Sequence
from typing import Any

from ..reading.reader import read_trials
from ..reading.trials import Trials
from ..support.errors import InputError
from ..support.messages import say
from .effects import covariates_of, plain_terms
from .settings import Settings


def read_for_model(data: Any, settings: Settings, *, screen: bool = True) -> Trials:
    """Read trials as a model needs them, and say the reader's notes. The caller says the cautions.

    Without `screen`, everyone is kept and covariates are taken as they stand, as for people who are to be placed.
    """
    if data is None or (isinstance(data, Sequence) and not data):
        data = settings.files
        if not data:
            raise InputError("No trials were given. Name their files, or list them under [data] in a settings file.")
    model = settings.model
    covariates = covariates_of(model.effect)
    keep_everyone = settings.data.keep_everyone or model.published or not screen
    trials = read_trials(
        data,
        settings.data.model_copy(update={"keep_everyone": keep_everyone}),
        cells=model.grid,
        responses=model.responses or None,
        covariates=covariates,
        plain_terms=plain_terms(model.effect) if screen else None,
    )
    for note in trials.notes if trials is not data else []:
        say(note)
    return trials
