"""Translating a column's values, by --recode."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..registry.tasks import columns_of, known_tasks
from ..support.errors import InputError
from ..support.wording import option, quoted, some
from .account import Account, file_numbers
from .cells import each, is_blank, meaning, number, plain
from .columns import Plan
from .names import extra_role, key
from .values import cells_of, read

_MOST_VALUES_SUGGESTED = 6


@dataclass(frozen=True)
class Recoding:
    name: str
    pairs: dict[str, str]

    @classmethod
    def parse(cls, name: str, written: str) -> Self:
        parts = [part.rpartition(":") for part in written.split(",")]
        pairs = {old.strip(): new.strip() for old, _, new in parts}
        if not all(colon for _, colon, _ in parts) or len({meaning(old) for old in pairs}) < len(parts):
            raise InputError(
                f"{option('--recode', f'{name}={written}')} is not a translation. "
                "Write it like --recode 'chose=z:1,m:2', and name each old value once."
            )
        return cls(name, pairs)

    def __str__(self) -> str:
        return option("--recode", f"{self.name}={','.join(f'{old}:{new}' for old, new in self.pairs.items())}")

    def roles_in(self, plan: Plan) -> list[str]:
        """The name is ours, or that of a file's column which is used."""
        if ours := [role for role in plan.origins if role in (key(self.name), extra_role(self.name))]:
            return ours
        position = plan.find(self.name)
        return [role for role, origin in plan.origins.items() if origin == position]


def recode(asked: dict[str, str], account: Account) -> None:
    for recoding in (Recoding.parse(name, written) for name, written in asked.items()):
        homes = [recoding.roles_in(plan) for plan in account.plans]
        roles = dict.fromkeys(role for home in homes for role in home)
        if not roles and all(plan.find(recoding.name) is None for plan in account.plans):
            raise account.plans[0].no_column(recoding.name, f" ({recoding})")
        if not roles:
            account.note(f"{recoding} is not applied, as that column is not used.")
        for role in roles:
            _translate(recoding, role, np.array([role in home for home in homes])[file_numbers(account.cells)], account)


def refuse_other_codes(rows: pd.DataFrame, role: str, levels: tuple[str, ...], account: Account) -> None:
    """Refuse answers that are not the codes 1, 2, ... of their levels, and give the --recode that makes them so."""
    cells, codes = cells_of(rows, role), dict(enumerate(levels, start=1))
    answered = ~read(cells, is_blank, bool)
    wrong = answered & ~read(cells, number).isin(codes)
    if not wrong.any():
        return
    values = _in_likely_order(read(cells[answered], plain, object), rows[answered], len(codes))
    pairs = {value: str(code) if code in codes else "" for code, value in enumerate(values, start=1)}
    remedy = f"Translate the values, as in {Recoding(role, pairs)}, if that is what they stand for."
    if len(values) > len(codes):
        remedy += (
            f" Nothing after a colon means no answer, as does {option('--missing', ','.join(values[len(codes) :]))}."
        )
    if len(values) > _MOST_VALUES_SUGGESTED:
        remedy = f"Name another column with --column {role}=NAME, or translate its values with --recode."
    allowed = " or ".join(f"{code} ({level})" for code, level in codes.items())
    account.refuse(wrong, role, f"is not {allowed}. {remedy}")


def _in_likely_order(answers: pd.Series, rows: pd.DataFrame, codes: int) -> list[str]:
    """The commonest answers first; among them, first the one that goes with a larger first display."""
    commonest = answers.value_counts().index.tolist()
    lead = np.sign(read(rows["numerosity"], number) - read(cells_of(rows, "numerosity_2"), number)).fillna(0)
    weight = read(cells_of(rows, "count"), number).fillna(1)
    mean_lead = (lead * weight).groupby(answers).sum() / weight.groupby(answers).sum()
    return [*sorted(commonest[:codes], key=lambda value: (-mean_lead[value], value)), *commonest[codes:]]


def _translate(recoding: Recoding, role: str, applies: np.ndarray, account: Account) -> None:
    spelling = str if role == "participant" else meaning
    new = {spelling(old): value for old, value in recoding.pairs.items()}
    cells = account.cells[role]
    listed = applies & each(cells, lambda cell: spelling(cell) in new, bool)
    if not listed.any():
        raise InputError(f"{recoding} changes nothing. The values are: {some(map(quoted, cells[applies].unique()))}.")
    column = columns_of(known_tasks().values()).get(role)
    if column and column.holds in ("code", "truth"):
        targets = {meaning(value) for value in new.values() if value}
        merges = read(cells, lambda cell: meaning(cell) in targets, bool) & applies & ~listed
        account.refuse(merges, role, f"is not in {recoding}, which gives another answer that value too. List it.")
    account.cells[role] = cells.mask(listed, read(cells, lambda cell: new.get(spelling(cell), cell), object))
    account.recoded.add(role)
    changes = ", ".join(f"{old or 'a blank'} as {value or 'missing'}" for old, value in recoding.pairs.items())
    account.prepare(f"Values of {recoding.name} were recoded: {changes}.")
