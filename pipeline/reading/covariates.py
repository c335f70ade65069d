"""The further columns that an analysis asks for."""

import math
import re

import numpy as np
import pandas as pd

from ..support.wording import counted
from . import cues
from .account import Account
from .cells import NOT_AVAILABLE, number, plain
from .names import extra_role
from .request import Request
from .trials import known_columns
from .values import TWO_READINGS, read

_MAY_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_HAS_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,' \u2019]\d{3})+([.,]\d+)?")


def add_extras(trials: pd.DataFrame, request: Request, account: Account) -> pd.DataFrame:
    """Add the covariates, with the second display's where it has its own, and the column of --by."""
    trials = trials.copy(deep=False)
    for name in request.extras:
        role = extra_role(name)
        if role in known_columns():
            trials[name] = trials.get(role, np.nan)
            continue
        displays = _of_displays(trials, role, account) if role in account.cells else _derived(trials, role, account)
        for column, values in zip((name, cues.twin(name)), displays, strict=False):
            trials[column] = values
    return trials


def _of_displays(trials: pd.DataFrame, role: str, account: Account) -> list[pd.Series]:
    """A covariate, and its twin if there is one. A trial of one display repeats its value in the twin."""
    cells = {role: account.cells.loc[trials.index, role]}
    has_second = trials["numerosity_2"].notna()
    if cues.twin(role) in account.cells and has_second.any():
        cells[cues.twin(role)] = account.cells.loc[trials.index, cues.twin(role)].where(has_second, cells[role])
    return _interpret(cells, account)


def _derived(trials: pd.DataFrame, role: str, account: Account) -> list[pd.Series]:
    cue = cues.DERIVED_FROM[role]
    displays = _of_displays(trials, cue, account)
    for name, values in zip((cue, cues.twin(cue)), displays, strict=False):
        account.refuse(
            ~(pd.to_numeric(values, errors="coerce") > 0), name, f"is not a number above 0, as {role} needs."
        )
    account.prepare(f"The {role} of a display of n items was computed as log({cue}) + log({cue}/n).")
    first = cues.derive(displays[0], trials["numerosity"])
    if trials["numerosity_2"].isna().all():
        return [first]
    return [first, cues.derive(displays[-1], trials["numerosity_2"]).fillna(first)]


def _interpret(cells: dict[str, pd.Series], account: Account) -> list[pd.Series]:
    """Numbers if every cell is one, and otherwise labels."""
    for role, column in cells.items():
        account.refuse(
            read(column, lambda cell: plain(cell) in NOT_AVAILABLE, bool),
            role,
            "stands where the analysis needs a value. Fill it in, or leave such rows out with --keep.",
        )
        _refuse_thousands(column, role, account)
    numbers = {role: read(column, number) for role, column in cells.items()}
    if all(np.isfinite(values).all() for values in numbers.values()):
        return list(numbers.values())
    for role, values in numbers.items():
        if any(math.isfinite(value) for value in values.unique()) and not np.isfinite(values).all():
            place = (~np.isfinite(values)).idxmax()
            account.statements.caution(
                f"The column {role} is taken as {counted(cells[role].nunique(), 'label')} and not as numbers, because "
                f"{account.where(place)} holds {cells[role][place]!r}."
            )
    spellings = _usual_spellings(pd.concat(cells.values()))
    if changes := [f"{written!r} as {usual!r}" for written, usual in spellings.items() if written != usual]:
        account.note(f"Levels of {next(iter(cells))} that differ only in letter case or spaces are one", *changes)
    return [column.map(spellings).astype("str") for column in cells.values()]


def folded(cell: str) -> float | str:
    """What the spellings of one value have in common."""
    return value if math.isfinite(value := number(cell)) else "".join(plain(cell).split())


def _usual_spellings(cells: pd.Series) -> dict[str, str]:
    commonest: dict[float | str, str] = {}
    return {cell: commonest.setdefault(folded(cell), cell) for cell in cells.value_counts().index}


def _refuse_thousands(cells: pd.Series, role: str, account: Account) -> None:
    """1,200 is a decimal only if the column shows it, as by 0,85."""
    distinct = {cell: plain(cell) for cell in cells.unique()}
    grouped = {cell for cell, written in distinct.items() if _HAS_THOUSANDS.fullmatch(written)}
    doubtful = {cell for cell in grouped if _MAY_BE_THOUSANDS.fullmatch(distinct[cell])}
    others = [written for cell, written in distinct.items() if cell not in grouped and math.isfinite(number(cell))]
    wrong = {cell for cell in grouped if not math.isfinite(number(cell))}
    for mark in ",.":
        own = {cell for cell in doubtful if mark in cell}
        if own and not any(mark in written for written in others):
            # A point is taken as decimal, unless whole numbers beside it are large, or are written without zeros.
            is_odd = any(abs(number(each)) >= 100 for each in others) or (others and any(c.endswith("0") for c in own))
            wrong |= own if mark == "," or is_odd else set()
    account.refuse(cells.isin(wrong), role, TWO_READINGS)
