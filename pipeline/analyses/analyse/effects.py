"""The effects of conditions and cues under the best model, and whether they hold under the runners-up."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from numerosity.models.parameters import GAIN

from ...results.fit import Fit
from .alike import EXPOSURE
from .measures import ESTIMATE, TITLES, in_reporting_order, measure_of, named_quantities, qualifier_of

_COLUMNS = ["comparison", "measure", "at", "model", *ESTIMATE, "direction", "meaning"]
_WEIGHT = "weight"


def effects_under(fits: Mapping[str, Fit]) -> pd.DataFrame:
    """A row for each comparison, measure and model. `direction` is 1 or -1 where the interval leaves out 0."""
    table = pd.DataFrame([row for model, fit in fits.items() for row in _rows(model, fit)], columns=_COLUMNS)
    table["direction"] = (table["lower"] > 0).astype(int) - (table["upper"] < 0).astype(int)
    table = in_reporting_order(table)
    return table.iloc[np.argsort(pd.factorize(table["comparison"])[0], kind="stable")].reset_index(drop=True)


def same_measure(effects: pd.DataFrame) -> pd.Series:
    """A key that rows share if they mean the same. Two models' `k`, say, do not."""
    meaning = effects["meaning"].mask(effects["measure"].isin(list(TITLES)), "")
    return effects["measure"] + "|" + effects["at"] + "|" + meaning


def _rows(model: str, fit: Fit) -> Iterator[dict[str, object]]:
    meanings = {measure_of(name): each.measure.description for name, each in named_quantities(fit).items()}
    comparisons = _comparisons(fit)
    for row in fit.summary.to_dict("records"):
        measure, qualifier = measure_of(row["parameter"]), qualifier_of(row["parameter"])
        comparison = next((each for each in comparisons if f", {qualifier}".endswith(f", {each}")), "")
        at = qualifier.removesuffix(comparison).removesuffix(", ")
        if measure == _WEIGHT:
            comparison, at = qualifier, ""
        if comparison and measure in meanings and measure != GAIN.name:
            estimate = {name: row[name] for name in ESTIMATE}
            yield dict(
                comparison=comparison, measure=measure, at=at, model=model, meaning=meanings[measure], **estimate
            )


def _comparisons(fit: Fit) -> list[str]:
    """The names of the fit's contrasts, without those of exposure, which the measures at each exposure show."""
    problem = fit.problem
    found = [name for effect in problem.effects.values() for name in effect.contrasts()]
    found = [name for name in found if not name.startswith(EXPOSURE)]
    return found + [" vs ".join(reversed(problem.tasks))] * (len(problem.tasks) == 2)
