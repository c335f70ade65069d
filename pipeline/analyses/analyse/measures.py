"""The measures that the field reports: of the group, and of each participant."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from numerosity.models.population import label

from ...results.cues import cue_weights
from ...results.fit import Fit
from ...results.measures import all_measures, at_exposure, labelled_exposures, span_of
from ...results.quantities import Quantities, Quantity, group_in_natural_units, typical_person
from ...results.summary import estimates_of, reliability_of_each
from .alike import EXPOSURE

# In the order in which they are reported.
TITLES = {
    "subitizing_limit": "Subitizing limit",
    "w": "Weber fraction",
    "gamma": "Exponent of compression",
    "jnd": "Just-noticeable difference",
    "pse": "Point of subjective equality",
    "bits": "Capacity in bits",
    "K": "Capacity in items",
    "weight": "Weight of a cue",
    "gain": "Apparent number",
    "pg": "Rate of guessing",
}
# These describe behaviour under any theory, so a lower model may give one that the best lacks.
_OF_COUNTS = ("subitizing_limit", "gamma")
_DESCRIPTIVE = ("w", *_OF_COUNTS)
ESTIMATE = ["mean", "lower", "upper"]
_COLUMNS = ["parameter", "model", *ESTIMATE, "measure", "meaning", "is_whole", "is_main"]


def measure_of(name: str) -> str:
    return name.partition("[")[0]


def qualifier_of(name: str) -> str:
    return name.partition("[")[2].removesuffix("]")


def in_reporting_order(table: pd.DataFrame) -> pd.DataFrame:
    place = table["measure"].map({measure: place for place, measure in enumerate(TITLES)}).fillna(len(TITLES))
    return table.iloc[np.argsort(place.to_numpy(), kind="stable")].reset_index(drop=True)


def named_quantities(fit: Fit) -> Quantities:
    """What a fit reports of its typical participant, without nuisances. Only a few draws, for the names."""
    problem, group = fit.problem, fit.group[:1, :2]
    nuisances = {parameter.name for parameter in problem.free if parameter.is_nuisance}
    named = group_in_natural_units(problem, group) | cue_weights(problem, group)
    return {name: quantity for name, quantity in named.items() if measure_of(name) not in nuisances}


def group_measures(ranked: Mapping[str, Fit], tied: list[str]) -> pd.DataFrame:
    """All the best model's measures, and each further one of the field from the highest model that may give it."""
    parts: list[pd.DataFrame] = []
    for model, fit in ranked.items():
        given = {measure for part in parts for measure in part["measure"]}
        if not parts:
            parts.append(_measures_of(model, fit))
        elif wanted := _may_lend(fit, model in tied) - given:
            table = _measures_of(model, fit)
            parts.append(table[table["is_main"] & table["measure"].isin(wanted)])
    return in_reporting_order(pd.concat(parts)) if parts else pd.DataFrame(columns=_COLUMNS)


def _may_lend(fit: Fit, is_tied: bool) -> set[str]:
    """The measures that a model other than the best may give, if it has an estimate of them."""
    allowed = _of_the_field(fit) if is_tied else _of_the_field(fit) & set(_DESCRIPTIVE)
    return allowed & set(map(measure_of, fit.summary.dropna(subset="mean")["parameter"]))


def _of_the_field(fit: Fit) -> set[str]:
    """Where nobody counted, a model's subitizing limit is only its prediction for another task."""
    has_counts = any(task.answer.holds == "count" for task in fit.problem.tasks.values())
    return set(TITLES) if has_counts else set(TITLES) - set(_OF_COUNTS)


def _measures_of(model: str, fit: Fit) -> pd.DataFrame:
    named, stored = named_quantities(fit), fit.summary.set_index("parameter")[ESTIMATE]
    by_exposure = dict(_at_each_exposure(fit))
    for name, quantity in by_exposure.items():
        found = estimates_of(quantity._replace(draws=quantity.draws[..., None]))
        stored.loc[name] = [found[column].item() for column in ESTIMATE]
    named |= by_exposure
    table = stored.loc[list(named)].reset_index().assign(model=model)
    table["measure"] = table["parameter"].map(measure_of)
    table["meaning"] = [quantity.measure.description for quantity in named.values()]
    table["is_whole"] = [quantity.measure.is_whole for quantity in named.values()]
    return _with_main_marked(table, _of_the_field(fit))[_COLUMNS]


def _at_each_exposure(fit: Fit) -> Iterator[tuple[str, Quantity]]:
    """The measures of an observer that depends on exposure only through slopes, as the others report theirs."""
    problem = fit.problem
    own = [problem.effects.get(parameter.name) for parameter in problem.observer.parameters]
    if problem.observer.needs_durations or not any(effect and EXPOSURE in effect.factors for effect in own):
        return
    typical = typical_person(problem, fit.group)
    for task in problem.tasks:
        average = all_measures(problem, task, typical, {})
        for when, seconds in labelled_exposures(problem, task).items():
            terms = at_exposure(problem, {}, seconds)
            for (measure, _), draws in all_measures(problem, task, typical, terms).items():
                if measure.name in (*_DESCRIPTIVE, "jnd") and np.any(draws != average[measure, ""]):
                    name = label(measure.name, problem.task_label(task), when)
                    yield name, Quantity(draws, measure, span=span_of(problem, task, measure))


def own_estimates(ranked: Mapping[str, Fit], group: pd.DataFrame) -> pd.DataFrame:
    """The rows of each model's participants.csv for the measures that it gives, the field's first."""
    parts = []
    for model, measures in group.groupby("model", sort=False)["measure"]:
        fit = ranked[str(model)]
        rows = fit.participants.assign(model=model, measure=fit.participants["parameter"].map(measure_of))
        nuisances = [parameter.name for parameter in fit.problem.free if parameter.is_nuisance]
        is_best = model == next(iter(ranked))
        parts.append(rows[~rows["measure"].isin(nuisances) if is_best else rows["measure"].isin(measures)])
    return in_reporting_order(pd.concat(parts))


def one_row_a_participant(own: pd.DataFrame, best: str) -> pd.DataFrame:
    """Each estimate with the ends of its interval, and with its model's name if that is not the best's."""
    columns: dict[str, pd.Series | str] = {"model": best}
    for parameter, rows in own.set_index("participant").groupby("parameter", sort=False):
        measure, qualifier = measure_of(str(parameter)), qualifier_of(str(parameter))
        columns[str(parameter)] = rows["mean"]
        columns |= {label(f"{measure}_{end}", qualifier): rows[end] for end in ("lower", "upper")}
        if rows["model"].iloc[0] != best:
            columns.setdefault(f"{measure}_model", rows["model"])
    return pd.DataFrame(columns)


def reliabilities(own: pd.DataFrame, best: Fit) -> pd.DataFrame:
    """For each column of measures.csv, its reliability among the people for whom the displays give it."""
    rows = own.groupby("parameter", sort=False)
    table = rows[["model", "measure"]].first().assign(people=rows["mean"].count(), reliability=reliability_of_each(own))
    return _with_main_marked(table.reset_index(), _of_the_field(best))


def _with_main_marked(table: pd.DataFrame, main: set[str]) -> pd.DataFrame:
    """Where a measure is given at each exposure, its value at some middle one is a detail."""
    is_timed = table["parameter"].str.endswith(" ms]")
    is_superseded = ~is_timed & table["measure"].isin(table["measure"][is_timed])
    return table.assign(is_main=table["measure"].isin(main) & ~is_superseded)
