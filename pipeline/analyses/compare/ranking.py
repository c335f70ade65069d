"""The tables of a comparison."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ...results.importance import HIGH_PARETO_K
from ...support.notebook import Brief, Shown
from ...support.wording import in_a_sentence

LEAST_DIFFERENCE = 4  # in nats


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Shown):
    """`table` ranks the models, best first. `elpd_diff` is a model's elpd less the best's, and `dse` its error."""

    table: pd.DataFrame
    by_participant: pd.DataFrame
    by_numerosity: pd.DataFrame
    simulated: bool

    def _brief(self) -> Brief:
        return Brief(
            *self.verdict,
            table=self.table[["model", "elpd", "elpd_diff", "dse", "dse_participants", "tied_with_best"]],
            caption="A higher elpd is better; dse is the standard error of its difference. More is in .table.",
            simulated=self.simulated,
            cautions=[self.pareto_advice] if self.table["high_pareto_k"].any() else [],
        )

    @property
    def verdict(self) -> tuple[str, str]:
        """A headline, and what it rests on."""
        table, people = self.table, self.by_participant["participant"].nunique()
        tied = table["model"][table["tied_with_best"]].tolist()
        unit = f"over the {people:,} participants" if people > 1 else "over the trials"
        if len(tied) > 1:
            return (
                f"No model predicts clearly best: {in_a_sentence(tied)} are tied",
                f"They differ by under {LEAST_DIFFERENCE} nats, or by no more than chance {unit} "
                "explains at the 5% level.",
            )
        return (
            f"{tied[0]} predicts best",
            f"It leads every other by at least {-table['elpd_diff'][1]:,.0f} nats, which is more than chance {unit} "
            "explains at the 5% level.",
        )

    @property
    def pareto_advice(self) -> str:
        worst = self.table.loc[self.table["high_pareto_k"].idxmax()]
        if not worst["high_pareto_k"]:
            return f"No trial has a Pareto k above {HIGH_PARETO_K}, so the leave-one-out estimates are reliable."
        return (
            f"Up to {worst['high_pareto_k']:,} trials ({worst['model']}) have a Pareto k above {HIGH_PARETO_K}. Such a "
            "trial alone moves its participant's estimates, typically as a rare slip on a small display, so the "
            "score for leaving it out is uncertain and probably too high. elpd_diff_reliable leaves out every trial "
            "that is doubtful for any model: trust the ranking where it agrees with elpd_diff."
        )


def rank(scores: dict[str, pd.DataFrame], trials: pd.DataFrame, simulated: bool) -> Comparison:
    """From each model's leave-one-out scores of the same trials."""
    elpd = pd.DataFrame({name: score["elpd"] for name, score in scores.items()})
    elpd = elpd[elpd.sum().sort_values(ascending=False, kind="stable").index]
    return Comparison(
        table=_ranking(elpd, scores, trials["participant"]),
        by_participant=_by(elpd, trials[["participant"]]),
        by_numerosity=_by(elpd, trials[["task", "numerosity"]]),
        simulated=simulated,
    )


def _standard_error(values: pd.DataFrame) -> pd.Series:
    return values.std(ddof=1) * np.sqrt(len(values))


def _ranking(elpd: pd.DataFrame, scores: dict[str, pd.DataFrame], participant: pd.Series) -> pd.DataFrame:
    differences = elpd.sub(elpd.iloc[:, 0], axis=0)
    doubtful = pd.DataFrame({name: ~(scores[name]["pareto_k"] <= HIGH_PARETO_K) for name in elpd})
    columns = {
        "elpd": elpd.sum(),
        "elpd_diff": differences.sum(),
        "dse": _standard_error(differences),
        "se": _standard_error(elpd),
        "dse_participants": _standard_error(differences.groupby(participant).sum()),
        "p_loo": pd.Series({name: scores[name]["p_loo"].sum() for name in elpd}),
        "high_pareto_k": doubtful.sum(),
        "elpd_diff_reliable": differences[~doubtful.any(axis=1)].sum(),
    }
    table = pd.DataFrame(columns).rename_axis("model").reset_index().assign(trials=len(elpd), unit="trial")
    return table.assign(tied_with_best=_is_tied(table, participant.nunique()))


def error_of_differences(table: pd.DataFrame, people: int) -> pd.Series:
    """A claim about people in general rests on the error over them."""
    return table["dse_participants" if people > 1 else "dse"]


def margin_of_chance(table: pd.DataFrame, people: int) -> pd.Series:
    """Half the 95% interval of each difference."""
    units = people if people > 1 else table["trials"]
    return stdtrit(units - 1, 0.975) * error_of_differences(table, people)


def _is_tied(table: pd.DataFrame, people: int) -> pd.Series:
    loss = -table["elpd_diff"]
    return (loss < LEAST_DIFFERENCE) | ~(loss > margin_of_chance(table, people))


def _by(elpd: pd.DataFrame, keys: pd.DataFrame) -> pd.DataFrame:
    """Each model's score in each part of the trials, against the model that is best overall."""
    tables = []
    for name in elpd:
        rows = keys.assign(model=name, elpd=elpd[name], difference=elpd[name] - elpd.iloc[:, 0])
        table = rows.groupby([*keys, "model"]).agg(
            trials=("elpd", "size"), elpd=("elpd", "sum"), elpd_diff=("difference", "sum"), dse=("difference", "std")
        )
        tables.append(table.assign(dse=table["dse"] * np.sqrt(table["trials"])).reset_index())
    return pd.concat(tables, ignore_index=True)
