"""All the cautions of a fit."""

from ...support.caution import Caution, gravest_first
from ...support.messages import progress
from ..posterior import Posterior
from .bounds import beyond_displays, saturated
from .misfit import misfit
from .omitted_effects import omitted_effects
from .priors import prior_dependence
from .reliability import unreliable

_CHECKS = (misfit, omitted_effects, saturated, beyond_displays, prior_dependence, unreliable)


def find_cautions(posterior: Posterior) -> list[Caution]:
    with progress("Checking the model against the data"):
        found = [caution for check in _CHECKS for caution in check(posterior)]
    return gravest_first([*posterior.problem.trials.cautions, *found])
