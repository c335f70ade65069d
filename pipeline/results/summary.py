"""Summaries of a posterior: a row for each quantity, with its diagnostics."""

import numpy as np
import pandas as pd

from numerosity.models.population import Draws

from ..inference.convergence import DIAGNOSTICS, Summary, diagnose
from ..problem.problem import Problem
from . import quantities

_PARTICIPANTS_AT_ONCE = 100


def summarise(problem: Problem, draws: Draws, *, derived: bool = True) -> Summary:
    """Summarise draws along (chain, draw). Without `derived`, only the model's own parameters."""
    population = problem.population
    named = quantities.group_variables(problem, draws.group)
    if derived:
        named |= quantities.group_in_natural_units(problem, draws.group) | quantities.contrasts(problem, draws.group)
    group = [_describe(name, each._replace(draws=each.draws[..., None])) for name, each in named.items()]
    people = []
    for start in range(0, len(population.participants), _PARTICIPANTS_AT_ONCE):
        some = slice(start, start + _PARTICIPANTS_AT_ONCE)
        theta = draws.theta[..., some]
        measures = (quantities.participant_measures if derived else quantities.participant_parameters)(problem, theta)
        rows = pd.concat([_describe(name, each) for name, each in measures.items()])
        rows.insert(0, "participant", np.array(population.participants[some], object)[rows.index])
        people.append(rows.sort_index(kind="stable"))
    participants = pd.concat(people, ignore_index=True).astype({"participant": "str"})
    return Summary(pd.concat(group, ignore_index=True) if group else participants.iloc[:0, 1:], participants)


def _describe(name: str, quantity: quantities.Quantity) -> pd.DataFrame:
    values, is_whole = quantity.draws, quantity.measure.is_whole
    flat = np.ascontiguousarray(values.reshape(-1, values.shape[-1]).T)
    lower, upper = np.quantile(flat, [0.025, 0.975], axis=1, method="nearest" if is_whole else "linear")
    rows = pd.DataFrame(
        {"parameter": name, "mean": flat.mean(axis=1), "sd": flat.std(axis=1, ddof=1), "lower": lower, "upper": upper}
    )
    rows[DIAGNOSTICS] = np.nan
    # A measure that jumps between whole numbers, or that sits at its ceiling, has nothing to diagnose.
    judged = quantity.is_sampled | ((lower < upper) & (not is_whole))
    if judged.any():
        rows.loc[judged, DIAGNOSTICS] = diagnose(values[..., judged]).to_numpy()
    return rows
