"""From the table of text to tidy trials."""

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import as_written, some
from . import answers, buttons, durations, values
from .account import Account, file_numbers
from .cells import each, is_blank
from .counts import trials_a_row
from .names import key
from .people import refuse_pooled_people
from .repeats import refuse_repeated_rows
from .request import Request
from .trials import known_columns, tasks_in, tidy_columns

_SUMMARY_LABELS = {"total", "totals", "grand total", "sum", "mean", "average"}


def tidy(request: Request, cells: int | None, account: Account) -> pd.DataFrame:
    """The answered trials, indexed by their places in the files."""
    rows = _with_a_stimulus(account.cells, account)
    task = answers.tasks(rows, account)
    rows = _apply_late_tests(rows, "task", task, account)
    exposure = durations.seconds(rows, "duration_s", account)
    rows = _apply_late_tests(rows, "duration_s", exposure, account)
    rows = _apply_late_tests(rows, "duration_ms", (exposure * 1000).round(3), account)
    rows = buttons.label_positions(rows, request, account)
    count = trials_a_row(rows, request, account)
    account.leave_out(rows.index[count == 0], "its count is 0")
    rows = rows[count > 0]
    task = task.loc[rows.index]
    participant = _participants(rows, account)
    shown = values.whole_numbers(rows, "numerosity", account, least=1)
    columns = {
        "participant": participant,
        "task": task,
        "numerosity": shown,
        "duration_s": exposure,
        "count": count,
        **dict(answers.task_columns(rows, task, shown, cells, account).items()),
    }
    trials = pd.DataFrame({name: columns[name].reindex(rows.index) for name in known_columns()})
    refuse_pooled_people(trials, account)
    answered = answers.drop_unanswered(trials, account)
    refuse_repeated_rows(answered, account)
    if not request.options.allow_missing:
        answers.refuse_many_missing(trials, answered, account)
    if answered.empty:
        raise InputError(
            f"There are no trials in {some(plan.name for plan in account.plans)}. {' '.join(account.notes)}"
        )
    durations.require_throughout(answered["duration_s"], account)
    account.refuse(
        answered["duration_2_s"].notna() & answered["duration_s"].isna(),
        "numerosity_2",
        "has an exposure, but the first display has none. Give it too, as in --set duration_ms=150.",
    )
    return answered[list(tidy_columns(tasks_in(answered)))]


def _with_a_stimulus(rows: pd.DataFrame, account: Account) -> pd.DataFrame:
    blank = each(rows["numerosity"], is_blank, bool)
    others = rows[blank]
    answered = np.zeros(len(others), dtype=bool)
    for role in others.columns.intersection(answers.answer_roles()):
        answered |= ~each(others[role], is_blank, bool)
    account.leave_out(others.index[~answered], "no numerosity, so not a trial")
    account.leave_out(others.index[answered], "a response but no numerosity")
    return rows[~blank]


def _apply_late_tests(rows: pd.DataFrame, name: str, known: pd.Series, account: Account) -> pd.DataFrame:
    """Apply the tests of --keep on a column that the file did not have under that name."""
    tests = dict.fromkeys(test for plan in account.plans for test in plan.keep_when_tidy if key(test.name) == name)
    for test in tests:
        passes = test.passes(each(known.loc[rows.index], as_written, object))
        for file, dropped in enumerate(np.bincount(file_numbers(rows), ~passes)):
            account.count_out(file, int(dropped), f"not selected by {test}")
        if not passes.all():
            account.statements.prepare(test.sentence)
        rows = rows[passes]
    return rows


def _participants(rows: pd.DataFrame, account: Account) -> pd.Series:
    labels = rows["participant"]
    account.refuse(
        labels == "",
        "participant",
        "names no participant. Fill it in on every trial, or give --set participant=NAME if all are one person's.",
    )
    summary = values.read(labels, lambda name: name.casefold().rstrip(":") in _SUMMARY_LABELS, bool)
    account.refuse(
        ~labels[summary].duplicated(keep=False), "participant", "looks like a row of totals. Remove the row."
    )
    return labels
