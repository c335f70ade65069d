"""Random cues for the displays of a planned experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..problem.formulas import covariates_of
from ..reading.cues import DERIVED_FROM, derive, twin
from ..reading.trials import one_row_a_trial

_TYPICAL = {"area": 2_000, "hull": 20_000}  # for one item, as if in pixels
_GROWTH = 0.5  # with log numerosity, as when half of the displays are matched for the cue
_SCATTER = 0.4  # the sd of a cue's logarithm


def with_cues(table: pd.DataFrame, formulas: Sequence[str]) -> pd.DataFrame:
    """Give each display its own value of the cues that effects name. They are the same in every replicate."""
    named = [name for name in covariates_of(tuple(formulas)) if name not in table]
    cues = [cue for cue in _TYPICAL if cue in (DERIVED_FROM.get(name, name) for name in named) and cue not in table]
    if not cues:
        return table
    table, rng = one_row_a_trial(table), np.random.default_rng(0)
    for own in (str, twin) if "numerosity_2" in table else (str,):
        shown = table[own("numerosity")]
        for cue in cues:
            table[own(cue)] = np.round(_TYPICAL[cue] * shown**_GROWTH * rng.lognormal(0, _SCATTER, len(table)))
        for name in (name for name in named if DERIVED_FROM.get(name) in cues):
            table[own(name)] = derive(table[own(DERIVED_FROM[name])], shown)
    return table
