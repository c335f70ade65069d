"""Files with many rows a trial. Taking their rows as trials would shrink every interval without a sign."""

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import counted, option, quoted
from .account import Account, file_numbers, row_number
from .cells import each, is_blank
from .columns import Plan

# A block's number is also shared by neighbouring rows, but then they seldom agree in everything else.
_AGREEMENT_OF_REPEATS = 0.9


def key_columns(plan: Plan) -> list[str]:
    """Working columns that tell trials apart until their rows are merged. No role's name can equal them."""
    return [f"trial key {position}" for position in range(len(plan.trial))]


def drop_copies(rows: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Drop the rows that say nothing new about their trial."""
    return rows[~(rows.duplicated() & _keyed(rows, keys))]


def merge_rows_of_trials(rows: pd.DataFrame, keys: list[str], account: Account) -> pd.DataFrame:
    """Merge each trial's rows of one file. One may hold the stimulus and another the answer, but none may disagree."""
    rows = drop_copies(rows, keys)
    keyed = _keyed(rows, keys)
    unkeyed_trials = rows.index[~keyed & ~each(rows["numerosity"], is_blank, bool)]
    if len(unkeyed_trials):
        raise InputError(
            f"{account.where(unkeyed_trials[0])} has a numerosity, but a blank where --one-trial-per looks for its "
            "trial. Fill it in, or leave such rows out with --keep."
        )
    parts = rows[keyed]
    trial = parts.groupby(["participant", *keys], sort=False).ngroup()
    merged = rows.drop(index=trial.index[trial.duplicated()])
    if len(merged) == len(rows):
        return merged
    for role in merged.columns.drop(["participant", *keys]):
        said = parts[role].mask(each(parts[role], is_blank, bool))
        agreed = said.groupby(trial).transform("first")
        _refuse_disagreement(said, agreed, trial, role, account)
        merged.loc[merged.index.intersection(parts.index), role] = agreed.fillna("")
    return merged


def refuse_repeated_rows(trials: pd.DataFrame, account: Account) -> None:
    """Refuse a file in which neighbouring rows have the same trial number, stimulus and answer."""
    if not any(plan.trial_numbers for plan in account.plans):
        return
    files = file_numbers(trials)
    same_person = _as_above(files) & _as_above(trials["participant"])
    same_trial = np.logical_and.reduce([_as_above(trials[name]) for name in trials])
    for file, own in pd.Series(files).groupby(files).indices.items():
        plan, places = account.plans[file], trials.index[own]
        for at in plan.trial_numbers:
            numbers = account.aside[file].loc[places, at]
            same_number = same_person[own] & _as_above(numbers) & ~each(numbers, is_blank, bool)
            repeats = same_number & same_trial[own]
            if repeats.any() and repeats.sum() >= _AGREEMENT_OF_REPEATS * same_number.sum():
                position, title = repeats.argmax(), plan.titles[at]
                raise InputError(
                    f"{account.where(places[position])}, column {title}: trial {quoted(numbers.iloc[position])} has "
                    f"the same number, stimulus and answer as in row {row_number(places[position - 1])}; in all, "
                    f"{counted(repeats.sum(), 'row')} of the file seem to repeat a trial. If a trial has several rows, "
                    f"give {option('--one-trial-per', title)}. If each row is a trial, give --rows-are-trials."
                )


def _as_above(values: pd.Series | np.ndarray) -> np.ndarray:
    return np.diff(pd.factorize(values)[0], prepend=-2) == 0


def _keyed(rows: pd.DataFrame, keys: list[str]) -> np.ndarray:
    return np.logical_and.reduce([~each(rows[name], lambda cell: cell in ("", "NA"), bool) for name in keys])


def _refuse_disagreement(said: pd.Series, agreed: pd.Series, trial: pd.Series, role: str, account: Account) -> None:
    differs = said.notna() & (said != agreed)
    if differs.any():
        place = differs.idxmax()
        first = said[trial == trial[place]].first_valid_index()
        raise InputError(
            f"{account.where(place)}, {account.plan_at(place).describe(role)}: {quoted(said[place])} differs from "
            f"{quoted(said[first])} in row {row_number(first)}, which should be the same trial. Give --one-trial-per "
            "every column that tells trials apart, such as the block too: --one-trial-per block,trial."
        )
