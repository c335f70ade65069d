"""`compare`: which of several fits best predicts trials that it has not seen."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from numerosity.errors import InputError
from numerosity.fitting.leave_one_out import leave_one_out
from numerosity.fitting.result import Fit, converged_fit
from numerosity.messages import progress, say
from numerosity.outcomes import possible_answers
from numerosity.outputs import results_folder, write_csv
from numerosity.predictive import draw_answers, observed_answers, one_row_a_trial
from numerosity.reading.trials import STANDARD_COLUMNS

HIGH_PARETO_K = 0.7
_FILES = ("comparison.csv", "by_participant.csv", "by_numerosity.csv", "report.html")
_TRIAL = [name for name in STANDARD_COLUMNS if name != "count"]


@dataclass(frozen=True, eq=False)
class Comparison:
    """`table` ranks the models, best first. `elpd_diff` is a model's elpd less the best's, and `dse` its error."""

    table: pd.DataFrame
    by_participant: pd.DataFrame
    by_numerosity: pd.DataFrame
    simulated: bool

    def __repr__(self) -> str:
        return "SIMULATED trials\n" * self.simulated + self.table.to_string(index=False)

    @property
    def pareto_advice(self) -> str:
        worst = self.table.loc[self.table["high_pareto_k"].idxmax()]
        if not worst["high_pareto_k"]:
            return f"No trial has a Pareto k above {HIGH_PARETO_K}, so the leave-one-out estimates are reliable."
        return (
            f"Up to {worst['high_pareto_k']:,} trials ({worst['model']}) have a Pareto k above {HIGH_PARETO_K}. Such a "
            "trial alone moves its participant's estimates, typically as a rare slip on a small display, so the "
            "score for leaving it out is uncertain and probably too kind. elpd_diff_reliable leaves out every trial "
            "that is doubtful for any model: trust the ranking where it agrees with elpd_diff."
        )


def compare(
    fits: Iterable[Fit | str | Path] | Mapping[str, Fit | str | Path], out: str | Path | None = None
) -> Comparison:
    """Compare converged fits of the same trials by PSIS-LOO, leaving out one trial at a time."""
    loaded = _named(fits)
    top = _shared_top(loaded)
    trials, orders = _aligned(loaded, top)
    simulated = any(fit.simulated for fit in loaded.values())
    with results_folder(out, "compare", _FILES) if out else nullcontext() as folder:
        scores, predictions = {}, {}
        for name, fit in loaded.items():
            with progress(f"Scoring {name}"):
                rows = np.repeat(np.arange(len(fit.trials.table)), fit.trials.table["count"])[orders[name]]
                scores[name] = leave_one_out(fit, top).iloc[rows].reset_index(drop=True)
                if folder:
                    predictions[name] = _replicates(fit, top)[:, orders[name]]
                # Each fit's table can take hundreds of megabytes.
                vars(fit.problem).pop("likelihood")
        elpd = pd.DataFrame({name: score["elpd"] for name, score in scores.items()})
        elpd = elpd[elpd.sum().sort_values(ascending=False, kind="stable").index]
        parts = (_by(elpd, trials[keys]) for keys in (["participant"], ["task", "numerosity"]))
        result = Comparison(_ranking(elpd, scores, trials["participant"]), *parts, simulated)  # type: ignore[call-arg]
        say(f"The unit is one trial, of {len(trials):,}. {result.pareto_advice}")
        if folder:
            from numerosity.reporting.comparison_report import write_comparison_report

            for file, table in zip(_FILES, (result.table, result.by_participant, result.by_numerosity), strict=False):
                write_csv(table, folder / file, simulated=simulated)
            write_comparison_report(result, trials.assign(answer=observed_answers(trials)), predictions, folder)
    return result


def _named(fits: Any) -> dict[str, Fit]:
    """Fits by their models' names, or by their folders where those repeat."""
    sources = list(fits.values() if isinstance(fits, Mapping) else [fits] if isinstance(fits, str | Path) else fits)
    if len(sources) < 2:
        raise InputError("Name at least two fits to compare.")
    loaded = [converged_fit(source) for source in sources]
    models = [fit.run["model"] for fit in loaded]
    folders = ["" if isinstance(source, Fit) else Path(source).resolve().name for source in sources]
    numbered = [f"{model} ({place})" for place, model in enumerate(models, start=1)]
    choices = [list(fits)] if isinstance(fits, Mapping) else [models, folders, numbered]
    return dict(zip(next(names for names in choices if len(set(names) - {""}) == len(loaded)), loaded, strict=True))


def _shared_top(fits: dict[str, Fit]) -> int:
    """The highest answer that every fit tells apart from those below it."""
    top = min(fit.settings.model.grid for fit in fits.values())
    answers = {tuple(np.unique(np.minimum(possible_answers(fit.settings.model), top))) for fit in fits.values()}
    if len(answers) > 1 and any("estimation" in fit.trials.tasks for fit in fits.values()):
        raise InputError("These fits allow different answers (--responses), so their scores do not compare.")
    if any((fit.trials.table["response"] > top).any() for fit in fits.values()):
        say(f"The grids differ, so answers from {top} up are scored as one category.")
    return top


def _aligned(fits: dict[str, Fit], top: int) -> tuple[pd.DataFrame, dict[str, np.ndarray]]:
    """The trials that all fits share, and the order that puts each fit's own like them."""
    orders: dict[str, np.ndarray] = {}
    shared = pd.DataFrame()
    for name, fit in fits.items():
        table = one_row_a_trial(fit.trials.table)[_TRIAL]
        table = table.assign(response=table["response"].clip(upper=top)).sort_values(_TRIAL, kind="stable")
        orders[name], table = table.index.to_numpy(), table.reset_index(drop=True)
        if len(shared) and not table.equals(shared):
            raise InputError(
                f"{next(iter(fits))} and {name} are fits of different trials ({len(shared):,} and {len(table):,}), "
                "so their scores do not compare. Fit both to the same files with the same reading options."
            )
        shared = table
    return shared, orders


def _replicates(fit: Fit, top: int) -> np.ndarray:
    table = one_row_a_trial(fit.trials.table)
    thetas = fit.some_thetas(max(10, min(200, 2_000_000 // len(table))))
    return np.minimum(draw_answers(fit.problem, table, thetas, np.random.default_rng(fit.run["seed"])), top)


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
    return pd.DataFrame(columns).rename_axis("model").reset_index().assign(trials=len(elpd), unit="trial")


def _by(elpd: pd.DataFrame, keys: pd.DataFrame) -> pd.DataFrame:
    """Each model's score in each part of the trials, against the model that is best overall."""
    tables = []
    for name in elpd:
        parts = keys.assign(model=name, elpd=elpd[name], difference=elpd[name] - elpd.iloc[:, 0]).groupby(
            [*keys, "model"]
        )
        table = parts.agg(
            trials=("elpd", "size"), elpd=("elpd", "sum"), elpd_diff=("difference", "sum"), dse=("difference", "std")
        )
        tables.append(table.assign(dse=table["dse"] * np.sqrt(table["trials"])).reset_index())
    return pd.concat(tables, ignore_index=True)
