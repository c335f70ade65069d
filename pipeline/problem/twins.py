"""Columns of which each display has its own: NAME for the first, and NAME_2 for the second."""

from collections.abc import Iterable

import pandas as pd

from ..reading.cues import twin as twin_of
from ..support.errors import InputError

_EXPOSURE, _SECOND_EXPOSURE = "duration_s", "duration_2_s"


def twins_among(columns: Iterable[str], table: pd.DataFrame, known_standard: bool) -> dict[str, str]:
    """The twin of each column that has one in these trials. A standard that is known has no exposure."""
    pairs = table[_has_two_displays(table)]
    twins = {column: _SECOND_EXPOSURE if column == _EXPOSURE else twin_of(column) for column in columns}
    if known_standard:
        twins.pop(_EXPOSURE, None)
    return {column: twin for column, twin in twins.items() if twin in pairs and pairs[twin].notna().any()}


def second_display(table: pd.DataFrame, twins: dict[str, str]) -> pd.DataFrame:
    """The trials with each twin in its column's place. Trials of one display stay as they are."""
    has_two = _has_two_displays(table)
    if not has_two.any():
        return table
    for column, twin in twins.items():
        if twin not in table or table[twin][has_two].isna().any():
            raise InputError(f"Each display has its own {column}, so every trial of two displays needs a {twin}.")
        if pd.api.types.is_numeric_dtype(table[column]) != pd.api.types.is_numeric_dtype(table[twin]):
            raise InputError(f"Of {column} and {twin}, one holds numbers and the other text. Code them alike.")
    return table.assign(**{column: table[twin].where(has_two, table[column]) for column, twin in twins.items()})


def each_display(table: pd.DataFrame, twins: dict[str, str]) -> pd.DataFrame:
    """The trials, followed by their second displays if those have values of their own."""
    if not twins:
        return table
    return pd.concat([table, second_display(table[_has_two_displays(table)], twins)], ignore_index=True)


def _has_two_displays(table: pd.DataFrame) -> pd.Series:
    return table["numerosity_2"].notna()
