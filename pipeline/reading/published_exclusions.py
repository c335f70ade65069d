"""The exclusions and winsorizing of Cheyette, Wu & Piantadosi (2024)."""

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import as_written, counted, in_a_sentence
from .account import Account
from .statements import participants_were

_RECRUITED = 110
_ANALYSED = 100
_INTERVAL = (0.025, 0.975)
# In the order in which the paper's Experiment 3 applies them.
_CRITERIA = {"estimation": "highest mean absolute error", "localization": "highest share of localization errors"}


def exclude_as_published(trials: pd.DataFrame, account: Account) -> pd.DataFrame:
    """Remove the same share of participants as the paper did, split between the tasks."""
    tasks = set(trials["task"].unique())
    if others := in_a_sentence(sorted(tasks - _CRITERIA.keys())):
        raise InputError(f"The paper has no exclusions for {others} trials. Leave out --exclude published.")
    recruited = trials["participant"].nunique()
    each_task = round(recruited * (_RECRUITED - _ANALYSED) / _RECRUITED / len(tasks))
    if recruited == _ANALYSED and all(plan.layout for plan in account.plans):
        account.note(f"Published exclusions: nobody is removed, as the file has the {_ANALYSED} that the paper kept.")
    elif each_task == 0:
        account.note(
            f"Published exclusions: nobody is removed, as the paper's share ({_RECRUITED - _ANALYSED} of {_RECRUITED}) "
            f"of {counted(recruited, 'participant')} rounds to none."
        )
    else:
        for task in (task for task in _CRITERIA if task in tasks):
            trials = _without_the_worst(trials, task, each_task, account)
    # Only Experiment 2, which had estimation alone, was winsorized.
    return _winsorized(trials, account) if tasks == {"estimation"} else trials


def _without_the_worst(trials: pd.DataFrame, task: str, how_many: int, account: Account) -> pd.DataFrame:
    own = trials[trials["task"] == task]
    error = (own["response"] - own["numerosity"]).abs() if task == "estimation" else 1 - own["correct"]
    people = own["participant"]
    mean_error = (error * own["count"]).groupby(people).sum() / own["count"].groupby(people).sum()
    ranked = mean_error.sort_values(ascending=False, kind="stable")
    worst = ranked.head(how_many)
    tied = how_many < len(ranked) and ranked.iloc[how_many] == worst.iloc[-1]
    if tied:
        account.note("Published exclusions: a tie for the last place went by the order of the labels.")
    excluded = trials["participant"].isin(worst.index)
    account.statements.exclude(
        trials[excluded],
        lambda rows: (
            f"{participants_were(rows)} left out for the {_CRITERIA[task]} "
            f"({', '.join(f'{worst[name]:.2f}' for name in rows['participant'].unique())}), "
            "following Cheyette, Wu & Piantadosi (2024)."
        ),
        "This is what --exclude asks for.",
    )
    account.leave_out(trials.index[excluded], f"participant excluded for the {_CRITERIA[task]}")
    return trials[~excluded]


def _winsorized(trials: pd.DataFrame, account: Account) -> pd.DataFrame:
    before = trials["response"]
    # Quantiles that are themselves responses, so that estimates stay whole numbers.
    after = pd.concat(
        same["response"].clip(*np.quantile(same["response"], _INTERVAL, weights=same["count"], method="inverted_cdf"))
        for _, same in trials.groupby("numerosity")
    ).reindex(trials.index)
    moved = after != before
    if moved.any():
        account.change(
            "response " + before[moved].map(as_written) + " is winsorized to " + after[moved].map(as_written)
        )
    account.note(
        f"Published winsorizing: moved {counted(trials['count'][moved].sum(), 'estimate')} to the edge of the "
        "central 95% of estimates of the same numerosity."
    )
    account.statements.prepare_rows(
        trials.assign(count=trials["count"] * moved),
        lambda rows: (
            "Estimates were winsorized to the central 95% of those of the same numerosity, following Cheyette, Wu & "
            f"Piantadosi (2024), which moved {counted(rows['count'].sum(), 'estimate')}."
        ),
    )
    return trials.assign(response=after)
