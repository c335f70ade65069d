"""Columns of text as numbers and words, refusing what they cannot mean."""

import re
from collections.abc import Callable, Mapping

import pandas as pd

from .account import Account, file_numbers
from .cells import UNREADABLE, each, is_blank, number, plain

# Floats hold every whole number below this exactly.
_LARGEST_WHOLE_NUMBER = 1e15
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
TWO_READINGS = "could have a thousands separator or a decimal one. Write it without the separator or the decimals."


def cells_of(rows: pd.DataFrame, role: str) -> pd.Series:
    return rows[role] if role in rows else pd.Series("", rows.index, dtype=object)


def read(cells: pd.Series, meaning: Callable[[str], object], dtype: type = float) -> pd.Series:
    return pd.Series(each(cells, meaning, dtype), cells.index, dtype=dtype)


def numbers(rows: pd.DataFrame, role: str, account: Account) -> pd.Series:
    values = read(cells_of(rows, role), number)
    account.refuse(
        values == UNREADABLE,
        role,
        f"is not a number. Correct it, leave such rows out with --keep, or give another --column {role}=NAME.",
    )
    return values


def whole_numbers(rows: pd.DataFrame, role: str, account: Account, least: int) -> pd.Series:
    """NaN where blank."""
    values = numbers(rows, role, account)
    grouped = read(cells_of(rows, role), _GROUPED_DIGITS.fullmatch, bool)
    # 5.000 is 5 where the whole column is written so; beside a plain 12, or as a count, it may be five thousand.
    if grouped.any() and role != "count":
        grouped &= ~(grouped | ~(values > 0)).groupby(file_numbers(rows)).transform("all")
    account.refuse(grouped, role, TWO_READINGS)
    account.refuse(
        values % 1 > 0, role, f"is not a whole number. Correct it, or name another column with --column {role}=NAME."
    )
    account.refuse(values > _LARGEST_WHOLE_NUMBER, role, "is too large to be meant. Correct it, or empty the cell.")
    account.refuse(
        values < least, role, f"is below {least}. Correct it, or leave such rows out with --keep '{role}>={least}'."
    )
    return values


def words(rows: pd.DataFrame, role: str, meanings: Mapping[str, str]) -> pd.Series:
    """Each cell's meaning: "" where it is blank, and "?" where it is unknown."""
    return read(cells_of(rows, role), lambda cell: "" if is_blank(cell) else meanings.get(plain(cell), "?"), object)
