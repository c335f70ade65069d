"""How many trials each row stands for."""

import pandas as pd

from ..support.wording import counted
from .account import Account
from .cells import number
from .limits import limit_trials
from .request import Request
from .values import read, whole_numbers

_FEWEST_ROWS_OF_A_PATTERN = 8
_FEWEST_ROWS_OF_A_COPY = 3
_COUNTS_OF_ITEMS = ("response", "numerosity", "numerosity_2")


def trials_a_row(rows: pd.DataFrame, request: Request, account: Account) -> pd.Series:
    count = pd.Series(1.0, rows.index)
    counting = rows[account.rows_with("count", rows)]
    if counting.empty:
        return count
    given = whole_numbers(counting, "count", account, least=0)
    account.refuse(
        given.isna(),
        "count",
        "does not say how many trials the row stands for. If each row is one trial, give --set count=1.",
    )
    if "count" not in request.columns | request.constants and (other := _other_meaning(given, counting)):
        account.refuse(
            given.head(1).notna(),
            "count",
            f"begins a column that {other}, but count means how many identical trials a row stands for. If each row "
            "is one trial, give --set count=1; otherwise confirm it with --column count=count.",
        )
    count[given.index] = given
    limit_trials(count.sum(), "The column count says how many trials a row stands for; if it does not, --set count=1.")
    if (given != 1).any():
        rows = "1 row stands" if len(count) == 1 else f"{len(count):,} rows stand"
        account.note(f"By the column count, {rows} for {counted(count.sum(), 'trial')}.")
    return count


def _other_meaning(given: pd.Series, rows: pd.DataFrame) -> str | None:
    if given.nunique() == 1:
        return None
    has_pattern = len(given) >= _FEWEST_ROWS_OF_A_PATTERN
    if has_pattern and (given.diff() == 1).mean() > 0.8:
        return "numbers the rows"
    items = {role: read(rows[role], number) for role in _COUNTS_OF_ITEMS if role in rows}
    for role, values in items.items():
        same = (given == values)[given > 1]
        if same.sum() >= _FEWEST_ROWS_OF_A_COPY and same.mean() > 0.7:
            return f"repeats the {role}"
    # A true table of counts has each kind of trial once.
    if has_pattern and rows.drop(columns="count").duplicated().mean() > 0.05:
        for role, values in items.items():
            if values.nunique() > 2 and given.rank().corr(values.rank()) > 0.7:
                return f"rises with the {role}"
    return None
