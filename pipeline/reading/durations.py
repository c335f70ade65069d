"""Exposures, in seconds."""

import re

import pandas as pd

from ..support.errors import InputError
from ..support.wording import option
from .account import Account, file_numbers
from .cells import UNREADABLE, number
from .names import DURATIONS
from .values import TWO_READINGS, numbers, read

_LEAST_UNITLESS_MILLISECONDS = 10
_SURELY_MILLISECONDS = 150
_MOST_EXPOSURES = 20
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
        are_milliseconds = role == in_milliseconds or (role == unitless and _are_milliseconds(values, name, account))
        account.refuse(values <= 0, role, f"is not an exposure. Leave such rows out with --keep '{role}>0'.")
        if are_milliseconds:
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
    """The unit of a plain `duration`, which is refused if it may be codes, or the time that a screen or answer took."""
    in_seconds, in_milliseconds, unitless = DURATIONS[name]
    first = values.head(1).notna()
    plan = account.plan_at(values.index[0])
    large = values >= _LEAST_UNITLESS_MILLISECONDS
    if isinstance(plan.origins[unitless], str):
        return bool(large.all())
    title = plan.title_of(unitless)
    units = " or ".join(option("--column", f"{role}={title}") for role in (in_milliseconds, in_seconds))
    if name == "duration_s":
        _refuse_rivals(values, units, account)
    if values.nunique() > _MOST_EXPOSURES:
        account.refuse(
            first,
            unitless,
            f"is one of {values.nunique():,} different values, so this may be the time that an answer took. Give the "
            f"exposure, as in --set {in_milliseconds}=150 or --column {in_milliseconds}=NAME. "
            f"If this is it, give {units}.",
        )
    account.refuse(
        large != large.iloc[0],
        unitless,
        f"and {values.iloc[0]:g} ({account.where(values.index[0])}) lie on both sides of 10, so the unit is unclear. "
        f"Give {units}.",
    )
    if not (values.between(0, 1, inclusive="neither").any() or values.max() >= _SURELY_MILLISECONDS):
        codes = ",".join(f"{value:g}:MS" for value in sorted(values.unique()))
        account.refuse(
            first,
            unitless,
            f"could be seconds, milliseconds, frames or a code. Name the unit with {units}. Translate codes or "
            f"frames into milliseconds too, as in {option('--recode', f'{in_milliseconds}={codes}')}.",
        )
    return bool(large.iloc[0])


def _refuse_rivals(values: pd.Series, units: str, account: Account) -> None:
    for file, own in values.groupby(file_numbers(values)):
        plan = account.plans[file]
        for at in [] if "duration" in plan.named else plan.rival_exposures:
            rival = read(account.aside[file][at], number)
            if (rival := rival[(rival > 0) & (rival < UNREADABLE)]).empty:
                continue
            role = "duration_ms" if rival.max() >= _LEAST_UNITLESS_MILLISECONDS else "duration_s"
            account.refuse(
                own.head(1).notna(),
                "duration",
                f"may not be the exposure, as there is also a column {plan.titles[at]}. If that holds it, give "
                f"{option('--column', f'{role}={plan.titles[at]}')}. Otherwise give {units}.",
            )


def _advice(unit: str, role: str) -> str:
    return f"If these are {unit}, call them {role}, as in --column {role}=NAME."
