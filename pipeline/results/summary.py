"""Summaries of a posterior: a row for each quantity, with its diagnostics."""

import numpy as np
import pandas as pd

from numerosity.models.population import Draws

from ..inference.convergence import Summary
from ..inference.diagnostics import DIAGNOSTICS, diagnose
from ..problem.problem import Problem
from ..support.parallel import on_threads
from . import quantities
from .contrasts import by_condition, contrasts
from .cues import cue_weights
from .measures import Span
from .quantities import Quantity

_PARTICIPANTS_AT_ONCE = 50

type Estimates = dict[str, np.ndarray]


def summarise(problem: Problem, draws: Draws, *, derived: bool = True) -> Summary:
    """Summarise draws along (chain, draw). Without `derived`, only the model's own parameters."""
    named = quantities.group_variables(problem, draws.group)
    if derived:
        named |= quantities.group_in_natural_units(problem, draws.group) | cue_weights(problem, draws.group)
        named |= by_condition(problem, draws.group) | contrasts(problem, draws.group)
    group = [summary_rows(name, each._replace(draws=each.draws[..., None])) for name, each in named.items()]
    participants = _of_participants(problem, draws.theta, derived)
    if derived and problem.population.has_group:
        group.append(_reliability_rows(problem, participants))
    return Summary(pd.concat(group, ignore_index=True) if group else participants.iloc[:0, 1:], participants)


def reliabilities(problem: Problem, participants: pd.DataFrame) -> pd.Series:
    """For each parameter, the share of the variance between people that their estimates capture."""
    names = list(quantities.participant_parameters(problem, np.zeros((len(problem.population.columns), 1))))
    return reliability_of_each(participants).reindex(names)


def reliability_of_each(participants: pd.DataFrame) -> pd.Series:
    """As `reliabilities`, for every quantity in a table of participants."""
    rows = participants.assign(variance=participants["sd"] ** 2).groupby("parameter")
    between = rows["mean"].var()
    return between / (between + rows["variance"].mean())


def _reliability_rows(problem: Problem, participants: pd.DataFrame) -> pd.DataFrame:
    found = reliabilities(problem, participants)
    return pd.DataFrame({"parameter": [f"reliability[{name}]" for name in found.index], "mean": found.to_numpy()})


def _of_participants(problem: Problem, theta: np.ndarray, derived: bool) -> pd.DataFrame:
    everyone, table = np.array(problem.population.participants, object), problem.trials.table
    takers = {task: pd.Index(everyone).isin(own.unique()) for task, own in table.groupby("task")["participant"]}
    measure = quantities.participant_measures if derived else quantities.participant_parameters

    def rows_from(start: int) -> pd.DataFrame:
        some, named, places = slice(start, start + _PARTICIPANTS_AT_ONCE), {}, []
        for name, quantity in measure(problem, theta[..., some]).items():
            # The posterior also has values for a task that a person never did, but they are only the group's.
            did_it = takers[quantity.task][some]
            if did_it.any():
                named[name] = quantity if did_it.all() else quantity._replace(draws=quantity.draws[..., did_it])
                places += list(start + np.flatnonzero(did_it))
        rows = on_threads(lambda pair: summary_rows(*pair), named.items())
        return pd.concat(rows).set_axis(places).sort_index(kind="stable")

    participants = pd.concat(on_threads(rows_from, range(0, len(everyone), _PARTICIPANTS_AT_ONCE)))
    participants.insert(0, "participant", everyone[participants.index])
    return participants.reset_index(drop=True).astype({"participant": "str"})


def summary_rows(name: str, quantity: Quantity) -> pd.DataFrame:
    """A row for each place along the last axis of the draws."""
    found = estimates_of(quantity)
    # A measure that jumps between whole numbers, stands still or is only a bound has nothing to diagnose.
    varies = ~np.isnan(found["mean"]) & (found["lower"] != found["upper"]) & (not quantity.measure.is_whole)
    judged = quantity.is_sampled | varies
    diagnostics = np.full((len(judged), len(DIAGNOSTICS)), np.nan)
    diagnostics[judged] = diagnose(quantity.draws if judged.all() else quantity.draws[..., judged])
    return pd.DataFrame({"parameter": name} | found | dict(zip(DIAGNOSTICS, diagnostics.T, strict=True)))


def estimates_of(quantity: Quantity) -> Estimates:
    """The mean, sd and 95% interval at each place along the last axis of the draws."""
    flat = np.ascontiguousarray(quantity.draws.reshape(-1, quantity.draws.shape[-1]).T)
    is_whole = quantity.measure.is_whole
    lower, median, upper = np.quantile(flat, [0.025, 0.5, 0.975], axis=1, method="nearest" if is_whole else "linear")
    found = {"mean": flat.mean(axis=1), "sd": flat.std(axis=1, ddof=1), "lower": lower, "upper": upper}
    return _within(quantity.span, found, median, is_whole) if quantity.span else found


def _within(span: Span, found: Estimates, median: np.ndarray, is_whole: bool) -> Estimates:
    """Blank what lies beyond the displays, and keep the bound that they do give."""
    is_known = span.holds(median) & span.holds(found["mean"])
    lower, upper = found["lower"], found["upper"]
    return {
        "mean": np.where(is_known, found["mean"], np.nan),
        "sd": np.where(is_known, found["sd"], np.nan),
        "lower": np.where(lower >= span.lowest, lower.clip(max=span.highest), np.nan),
        "upper": np.where(upper < span.highest, upper.clip(min=span.lowest - is_whole), np.nan),
    }
