"""Summaries of a posterior, with ArviZ's diagnostics, and whether they show convergence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from numerosity.fitting import quantities
from numerosity.models.population import Draws
from numerosity.problem import Problem

_PARTICIPANTS_AT_ONCE = 100
DIAGNOSTICS = ["ess_bulk", "ess_tail", "r_hat"]


class Limits(NamedTuple):
    group_r_hat: float = 1.01
    participant_r_hat: float = 1.01
    ess: float = 400

    def __str__(self) -> str:
        if self.ess:
            return f"R-hat at most {self.group_r_hat} and bulk and tail ESS at least {self.ess:.0f}"
        return f"R-hat below {self.group_r_hat} for the group and {self.participant_r_hat} for participants"


LIMITS = {"blocked": Limits(), "nuts": Limits(), "metropolis": Limits(1.05, 1.1, 0)}


@dataclass(frozen=True, eq=False)
class Summary:
    group: pd.DataFrame
    participants: pd.DataFrame

    @property
    def diagnosed(self) -> pd.DataFrame:
        """Every quantity that has diagnostics; the group's have no participant."""
        both = pd.concat([self.group, self.participants], ignore_index=True)
        return both.dropna(subset="ess_bulk")[["parameter", "participant", *DIAGNOSTICS]]

    def failures(self, limits: Limits) -> pd.DataFrame:
        """The quantities outside the limits, worst first."""
        rows = self.diagnosed
        r_hat = np.where(rows["participant"].isna(), limits.group_r_hat, limits.participant_r_hat)
        return rows[~passes(rows, r_hat, limits.ess)].sort_values("r_hat", ascending=False, na_position="first")


def passes(rows: pd.DataFrame, r_hat: np.ndarray | float, ess: float) -> pd.Series:
    return (rows["r_hat"] <= r_hat) & (rows["ess_bulk"] >= ess) & (rows["ess_tail"] >= ess)


def summarise(problem: Problem, draws: Draws, *, derived: bool = True) -> Summary:
    """Summarise draws along (chain, draw). Without `derived`, only the model's own parameters."""
    population = problem.population
    named = quantities.group_variables(problem, draws.group)
    sampled = {*population.group_labels, *population.labelled_theta(draws.theta[:1, :1])}
    if derived:
        named |= quantities.group_in_natural_units(problem, draws.group) | quantities.contrasts(problem, draws.group)
    group = [_describe(name, values[..., None], name in sampled) for name, values in named.items()]
    people = []
    for start in range(0, len(population.participants), _PARTICIPANTS_AT_ONCE):
        some = slice(start, start + _PARTICIPANTS_AT_ONCE)
        theta = draws.theta[..., some]
        measures = (
            quantities.participant_measures(problem, theta) if derived else population.labelled_theta(theta).items()
        )
        rows = pd.concat([_describe(name, values, name in sampled) for name, values in measures])
        rows.insert(0, "participant", np.array(population.participants[some], object)[rows.index])
        people.append(rows.sort_index(kind="stable"))
    participants = pd.concat(people, ignore_index=True).astype({"participant": "str"})
    return Summary(pd.concat(group, ignore_index=True) if group else participants.iloc[:0, 1:], participants)


def diagnose(values: np.ndarray) -> pd.DataFrame:
    """Rank-normalised R-hat, and bulk and tail ESS, of draws along (chain, draw, quantity)."""
    from arviz_stats import ess, rhat

    values = np.ascontiguousarray(np.moveaxis(values, -1, 0))
    with np.errstate(invalid="ignore", divide="ignore"):
        found = [
            ess(values, method="bulk", chain_axis=1, draw_axis=2),
            ess(values, method="tail", prob=(0.05, 0.95), chain_axis=1, draw_axis=2),
            rhat(values, chain_axis=1, draw_axis=2),
        ]
    # A diagnostic that cannot be computed counts as failed.
    return pd.DataFrame(dict(zip(DIAGNOSTICS, found, strict=True))).fillna({"ess_bulk": 0, "ess_tail": 0})


def _describe(name: str, values: np.ndarray, is_sampled: bool) -> pd.DataFrame:
    flat = np.ascontiguousarray(values.reshape(-1, values.shape[-1]).T)
    is_range = name.startswith("subitizing_range")
    lower, upper = np.quantile(flat, [0.025, 0.975], axis=1, method="nearest" if is_range else "linear")
    rows = pd.DataFrame(
        {"parameter": name, "mean": flat.mean(axis=1), "sd": flat.std(axis=1, ddof=1), "lower": lower, "upper": upper}
    )
    rows[DIAGNOSTICS] = np.nan
    # The range jumps between integers, and a derived measure that sits at its ceiling has nothing to diagnose.
    judged = is_sampled | ((lower < upper) & (not is_range))
    if judged.any():
        rows.loc[judged, DIAGNOSTICS] = diagnose(values[..., judged]).to_numpy()
    return rows
