"""Each trial's task, and its answer."""

import numpy as np
import pandas as pd

from numerosity.errors import InputError
from numerosity.models import TASKS
from numerosity.reading.account import Account, file_numbers
from numerosity.reading.cells import is_blank, truth
from numerosity.reading.durations import seconds
from numerosity.reading.trials import CHANGES
from numerosity.reading.values import cells_of, numbers, read, whole_numbers, words
from numerosity.reading.wording import counted

_TASK_NAMES = {task: task for task in TASKS} | {"localisation": "localization"}
_MOST_MISSING = 0.05


def tasks(rows: pd.DataFrame, account: Account) -> pd.Series:
    """As the task column says, and otherwise by which of a row's columns are filled."""
    stated = words(rows, "task", _TASK_NAMES)
    unknown = stated == "?"
    if unknown.any():
        files = file_numbers(rows)
        names_tasks = stated.isin(TASKS).groupby(files).transform("any")
        is_set = np.array([isinstance(plan.origins.get("task"), str) for plan in account.plans])[files]
        # jsPsych experiments often have a column `task` of their own, with values such as "response".
        varies = rows["task"].groupby(files).transform("nunique") > 1
        account.refuse(
            unknown & (names_tasks | is_set | varies),
            "task",
            f"is not one of {', '.join(TASKS)}. Select trials with --keep, or give one task: --set task=estimation.",
        )
        account.note("The column task names none of our tasks, so the task is told from the other columns.")
    changes, compares = (~read(cells_of(rows, role), is_blank, bool) for role in ("change", "numerosity_2"))
    fallback = np.where(account.rows_with("change", rows), 1, 2) * ~account.rows_with("response", rows)
    inferred = np.array(TASKS, dtype=object)[np.select([changes, compares], [1, 2], fallback)]
    return stated.where(stated.isin(TASKS), inferred)


def answers(rows: pd.DataFrame, task: pd.Series, account: Account) -> dict[str, pd.Series]:
    """The columns that belong to some tasks only. A missing answer is NaN."""
    estimates, changes, comparisons = (rows[task == name] for name in TASKS)
    _require(estimates, ["response"], account)
    _require(changes, ["change"], account)
    _require(changes, ["correct"], account)
    _require(comparisons, ["numerosity_2"], account)
    _require(comparisons, ["correct", "chose"], account)
    response = whole_numbers(estimates, "response", account, least=0)
    change = words(changes, "change", {name: name for name in CHANGES})
    account.refuse(
        ~change.isin(CHANGES),
        "change",
        "is neither appear nor disappear. If these are not localization trials, give --set task=estimation.",
    )
    correct = read(cells_of(rows[task != "estimation"], "correct"), truth)
    account.refuse(correct.notna() & ~correct.isin([0, 1]), "correct", "is not 1, 0, true or false.")
    return {
        "response": response[response > 0],
        "change": change,
        "correct": correct,
        **_comparisons(comparisons, correct.loc[comparisons.index], account),
    }


def drop_unanswered(trials: pd.DataFrame, account: Account) -> pd.DataFrame:
    missing = trials[["response", "correct", "chose"]].isna().all(axis="columns")
    account.leave_out(trials.index[missing], "the response is blank or 0")
    return trials[~missing]


def refuse_many_missing(trials: pd.DataFrame, answered: pd.DataFrame, account: Account) -> None:
    total, missing = trials["count"].sum(), trials["count"].sum() - answered["count"].sum()
    if missing > _MOST_MISSING * total:
        place = trials.index.difference(answered.index)[0]
        plan = account.plan_at(place)
        roles = ["response"] if trials.at[place, "task"] == "estimation" else ["chose", "correct"]
        column = plan.describe(next(role for role in roles if role in plan.origins))
        raise InputError(
            f"{missing:,.0f} of {counted(total, 'trial')} ({missing / total:.1%}) have a blank or 0 response, which "
            f"is more than {_MOST_MISSING:.0%}; the first is {account.where(place)}, {column}. Leaving so many out "
            "can bias a fit; to do so anyway, give --allow-missing. If these rows are not trials, use --keep; if a "
            "trial's stimulus and answer are on different rows, use --one-trial-per."
        )


def _require(rows: pd.DataFrame, any_of: list[str], account: Account) -> None:
    has = np.logical_or.reduce([account.rows_with(role, rows) for role in any_of])
    if not has.all():
        place = rows.index[has.argmin()]
        raise account.plan_at(place).lacks(
            any_of[0],
            f" The task of {account.where(place)} needs {' or '.join(any_of)}; --set task=... changes the task.",
        )


def _comparisons(rows: pd.DataFrame, correct: pd.Series, account: Account) -> dict[str, pd.Series]:
    other = whole_numbers(rows, "numerosity_2", account, least=1)
    account.refuse(other.isna(), "numerosity_2", "stands where a discrimination trial needs its second display.")
    chose = numbers(rows, "chose", account)
    account.refuse(chose.notna() & ~chose.isin([1, 2]), "chose", "is not 1 (the first display) or 2 (the second).")
    excess = other - numbers(rows, "numerosity", account)
    account.refuse(
        (excess == 0) & chose.isna() & correct.notna(),
        "correct",
        "cannot say which of two equal displays was chosen. Give a column chose (1 or 2), "
        "or leave such trials out with --keep.",
    )
    account.refuse(
        (excess != 0) & (chose + correct).notna() & (((chose == 2) == (excess > 0)) != (correct == 1)),
        "correct",
        "contradicts chose: correct means that the larger display was chosen. Correct or remove one of the columns.",
    )
    return {"numerosity_2": other, "duration_2_s": seconds(rows, "duration_2_s", account), "chose": chose}
