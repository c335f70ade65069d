"""From trials to one tally for each duration, within the limits of the analysis."""

import numpy as np
import pandas as pd

from numerosity.models.enumeration.analysis import FEWEST_TESTED
from numerosity.models.enumeration.tally import Tally

from ...reading.trials import Trials
from ...support.errors import InputError
from ..options import MOST_CLM_ANSWERS, ClmOptions

MOST_DURATIONS = 20
MOST_NUMEROSITIES = 120
LARGEST_NUMEROSITY = 1_000
LARGEST_ANSWER = 100_000


def tallies_by_duration(trials: Trials, options: ClmOptions) -> tuple[dict[float, Tally], list[str]]:
    """The reported counts of each duration (NaN where there is none), and notes on what was left out or pooled."""
    table = trials.table.loc[trials.table["response"].notna() & (trials.table["count"] > 0)]
    if table.empty:
        raise InputError("clm needs trials that report a count, in a `response` column, and these data have none.")
    notes = []
    if others := trials.n_trials - int(table["count"].sum()):
        notes.append(f"Left out {others:,} trials of other tasks: this model is of reported counts only.")
    if vast := int(table["count"][table["response"] > LARGEST_ANSWER].sum()):
        notes.append(f"Answers above {LARGEST_ANSWER:,} count as {LARGEST_ANSWER:,}: {vast:,} in all.")
    table = table.assign(
        participant=pd.factorize(table["participant"], sort=True)[0],
        response=table["response"].clip(upper=LARGEST_ANSWER),
    )
    if "participants" in options.pool:
        table = table.assign(participant=0)
        notes.append("Participants are pooled as if they were one person. If they differ, the p-value is too small.")
    if "durations" in options.pool:
        table = table.assign(duration_s=np.nan)
        notes.append("All durations are pooled into one curve.")
    _check_limits(table, options)
    keys = ["participant", "numerosity", "response"]
    durations = table.groupby("duration_s", dropna=False)
    counted = {duration: part.groupby(keys, as_index=False)["count"].sum() for duration, part in durations}
    return {duration: Tally(*part.to_numpy(np.int64).T) for duration, part in counted.items()}, notes


def _check_limits(table: pd.DataFrame, options: ClmOptions) -> None:
    if (durations := table["duration_s"].nunique(dropna=False)) > MOST_DURATIONS:
        raise InputError(
            f"There are {durations:,} different durations, and clm fits a curve to at most {MOST_DURATIONS}. "
            "Round them, choose some with --keep, or use --pool durations."
        )
    shown = np.unique(table["numerosity"])
    if shown.size > MOST_NUMEROSITIES or shown[-1] > LARGEST_NUMEROSITY:
        raise InputError(
            f"There are {shown.size:,} different numerosities, up to {shown[-1]:,}; clm takes at most "
            f"{MOST_NUMEROSITIES}, up to {LARGEST_NUMEROSITY:,}. Choose some with --keep 'numerosity<=100'."
        )
    if options.thresholds == "flexible" and (answers := table["response"].nunique()) > MOST_CLM_ANSWERS:
        raise InputError(
            f"There are {answers:,} different answers, and flexible thresholds take at most {MOST_CLM_ANSWERS}. "
            "Use --thresholds fixed."
        )
    if options.numerosities and np.isin(shown, options.numerosities).sum() < FEWEST_TESTED:
        raise InputError(
            f"--numerosities must include at least {FEWEST_TESTED} of those shown: {', '.join(map(str, shown))}."
        )
