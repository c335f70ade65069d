"""Exposures, in seconds."""

import re

import pandas as pd

from ..support.errors import InputError
from .account import Account
from .names import DURATIONS
from .values import TWO_READINGS, numbers, read

_LEAST_UNITLESS_MILLISECONDS = 10
# Beyond these, the unit is surely the other one.
_MOST_SECONDS = 30
_LEAST_MILLISECONDS = 1
# Not 8.333 or 16,667, which are one frame of a screen.
_THOUSANDS_OF_MILLISECONDS = re.compile(r"[1-9](,\d{3}|\.\d\d0)")
# To the microsecond, so that 16.7 ms and 0.0167 s are one duration.
_DECIMALS = 6


def seconds(rows: pd.DataFrame, name: str, account: Account) -> pd.Series:
    """The exposure `name`, from whichever of its three columns each file has. NaN where it is blank."""
    in_seconds, in_milliseconds, unitless = DURATIONS[name]
    result = pd.Series(float("nan"), rows.index)
    for role in (role for role in DURATIONS[name] if role in rows):
        values = numbers(rows[account.rows_with(role, rows)], role, account).dropna()
        if values.empty:
            continue
        account.refuse(values <= 0, role, f"is not an exposure. Leave such rows out with --keep '{role}>0'.")
        if role == in_milliseconds or (role == unitless and _are_milliseconds(values, name, account)):
            unit, factor = "milliseconds", 1000
            account.refuse(read(rows[role], _THOUSANDS_OF_MILLISECONDS.fullmatch, bool), role, TWO_READINGS)
            account.refuse(values < _LEAST_MILLISECONDS, role, f"is under 1 ms. {_advice('seconds', in_seconds)}")
        else:
            unit, factor = "seconds", 1
            account.refuse(
                values > _MOST_SECONDS, role, f"is over {_MOST_SECONDS} s. {_advice('milliseconds', in_milliseconds)}"
            )
        account.note(f"Exposure ({role}) is taken in {unit}.")
        result[values.index] = (values / factor).round(_DECIMALS)
    return result


def require_throughout(exposures: pd.Series, account: Account) -> None:
    blank = exposures.isna()
    if blank.all() or not blank.any():
        return
    plan = account.plan_at(blank.idxmax())
    for role in DURATIONS["duration_s"]:
        if role in plan.origins:
            account.refuse(blank, role, "gives no exposure, though other trials have one. Fill it in, or use --keep.")
    raise InputError(
        f"{plan.name} has no column duration_s or duration_ms, though {account.plan_at(blank.idxmin()).name} has. "
        "Add it, or name it as in --column 'duration_ms=NAME|OTHER_NAME'."
    )


def _are_milliseconds(values: pd.Series, name: str, account: Account) -> bool:
    in_seconds, in_milliseconds, unitless = DURATIONS[name]
    large = values >= _LEAST_UNITLESS_MILLISECONDS
    other_side = large != large.iloc[0]
    account.refuse(
        other_side,
        unitless,
        f"and {values.iloc[0]:g} ({account.where(values.index[0])}) lie on both sides of 10, so the unit is unclear. "
        f"Give --column {in_milliseconds}={unitless} or --column {in_seconds}={unitless}.",
    )
    return bool(large.iloc[0])


def _advice(unit: str, role: str) -> str:
    return f"If these are {unit}, call them {role}, as in --column {role}=NAME."
