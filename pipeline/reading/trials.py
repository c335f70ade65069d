"""Tidy trials, as every model takes them."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from numerosity.errors import InputError
from numerosity.models import TASKS

CHANGES = ("appear", "disappear")
# The columns of every table, each with the value that stands where it does not apply.
STANDARD_COLUMNS = {
    "participant": "1",
    "task": "",
    "numerosity": 0,
    "duration_s": np.nan,
    "response": np.nan,
    "change": "",
    "correct": np.nan,
    "numerosity_2": np.nan,
    "duration_2_s": np.nan,
    "chose": np.nan,
    "count": 1,
}
_TYPES = {str: "str", int: "int64", float: "float64"}


@dataclass(frozen=True, eq=False)
class Trials:
    """The trials in `table`, and an account of how they were read. `by` names the column that `split` divides on."""

    table: pd.DataFrame
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["file", "row", "reason"]))
    changed: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=["file", "row", "what"]))
    notes: list[str] = field(default_factory=list)
    simulated: bool = False
    sources: list[str] = field(default_factory=list)
    by: str | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, simulated: bool = False) -> Self:
        """Wrap a tidy, trusted table without checks, adding the standard columns that it lacks."""
        absent = {name: blank for name, blank in STANDARD_COLUMNS.items() if name not in table}
        table = table.reset_index(drop=True).assign(**absent).astype({"change": "str"}).fillna({"change": ""})
        if "task" in absent:
            table["task"] = np.select(
                [table["change"] != "", table["numerosity_2"].notna()], ["localization", "discrimination"], "estimation"
            )
        table = table.astype({name: _TYPES[type(blank)] for name, blank in STANDARD_COLUMNS.items()})
        others = [name for name in table if name not in STANDARD_COLUMNS]
        return cls(_complete_comparisons(table)[[*STANDARD_COLUMNS, *others]], simulated=simulated)

    @property
    def tasks(self) -> list[str]:
        present = set(self.table["task"].unique())
        return [task for task in TASKS if task in present]

    @property
    def participants(self) -> list[str]:
        return self.table["participant"].unique().tolist()

    @property
    def n_trials(self) -> int:
        return int(self.table["count"].sum())

    @property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for name, column in self.table.items():
            codes, values = pd.factorize(column, use_na_sentinel=False)
            digest.update(ascii((name, values.tolist())).encode())
            digest.update(codes.astype("<i8").tobytes())
        return digest.hexdigest()

    def split(self) -> dict[str, Self]:
        """The trials of each value of the `by` column, in the order in which the values first occur."""
        if self.by is None:
            raise InputError("These trials were read without --by, so there is nothing to split them on.")
        return {
            label(value): replace(self, table=part.reset_index(drop=True), by=None)
            for value, part in self.table.groupby(self.by, sort=False, dropna=False)
        }


def label(value: object) -> str:
    """A value as people write it: 5, not 5.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _complete_comparisons(table: pd.DataFrame) -> pd.DataFrame:
    """Derive `chose` and `correct` from each other, and let the second display last as long as the first."""
    compared = table["numerosity_2"].notna()
    if not compared.any():
        return table
    larger = np.sign(table["numerosity_2"] - table["numerosity"]).map({-1: 1.0, 1: 2.0})
    chose = table["chose"].fillna(larger.where(table["correct"] == 1, 3 - larger))
    return table.assign(
        chose=chose,
        correct=table["correct"].mask(compared, (chose == larger).astype(float).where(larger.notna())),
        duration_2_s=table["duration_2_s"].fillna(table["duration_s"].where(compared)),
    )
