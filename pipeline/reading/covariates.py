"""The further columns that an analysis asks for."""

import math

import numpy as np
import pandas as pd

from ..support.wording import counted
from . import cues
from .account import Account
from .cells import NOT_AVAILABLE, number, plain
from .names import extra_role
from .request import Request
from .trials import known_columns
from .values import read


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
    account.prepare(f"The {role} of a display of n items was computed as log({cue}) + log({cue}/n).", also_note=True)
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
    numbers = {role: read(column, number) for role, column in cells.items()}
    if all(np.isfinite(values).all() for values in numbers.values()):
        return list(numbers.values())
    for role, values in numbers.items():
        if any(math.isfinite(value) for value in values.unique()) and not np.isfinite(values).all():
            place = (~np.isfinite(values)).idxmax()
            account.note(
                f"Warning: {role} is taken as {counted(cells[role].nunique(), 'label')} and not as numbers, because "
                f"{account.where(place)} holds {cells[role][place]!r}."
            )
    return [column.astype("str") for column in cells.values()]
