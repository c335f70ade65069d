"""Signs that a person or a file is in the data twice."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import some
from .account import Account, file_numbers
from .cells import plain

# Shorter runs of trials can be equal by chance.
_FEWEST_ROWS_OF_A_COPY = 20


def refuse_copied_files(trials: pd.DataFrame, account: Account) -> None:
    """The same trials of the same people, as when a file was also saved in another format."""
    if len(account.plans) > 1:
        for first, second, *_ in _equal_groups(trials, file_numbers(trials), fewest_rows=2):
            raise InputError(
                f"{account.plans[first].name} and {account.plans[second].name} hold the same trials of the same "
                "participants. Remove one; or, if they really are separate trials, give --rows-are-trials."
            )


def warn_of_doubles(trials: pd.DataFrame, account: Account) -> None:
    people = trials["participant"]
    equal = _equal_groups(trials.drop(columns="participant"), people.to_numpy(), _FEWEST_ROWS_OF_A_COPY)
    if equal:
        account.statements.caution(
            "These participants have the same trials and answers in the same order, and may be copies "
            "(leave one out with --keep 'participant!=NAME')",
            *(" = ".join(group) for group in equal),
        )
    spellings = defaultdict(list)
    for name in people.unique():
        spellings[re.sub(r"(?<!\d)0+(?=\d)|\.0$|\s", "", plain(name))].append(name)
    if alike := [" and ".join(map(repr, names)) for names in spellings.values() if len(names) > 1]:
        account.statements.caution("These labels look alike, but are taken as different participants", *alike)
    files = pd.Series(file_numbers(trials), trials.index).groupby(people, sort=False).nunique()
    if (files > 1).any():
        account.note(f"Trials from several files are joined under one participant: {some(files.index[files > 1])}.")
    if silent := sorted(set(range(len(account.plans))) - set(np.unique(file_numbers(trials)))):
        account.note("No trials are used from", *(account.plans[file].name for file in silent))


def _equal_groups(trials: pd.DataFrame, groups: np.ndarray, fewest_rows: int) -> list[list]:
    """The sets of groups that hold the same rows in the same order."""
    hashes = pd.util.hash_pandas_object(trials, index=False)
    alike = defaultdict(list)
    for group, rows in hashes.groupby(groups, sort=False):
        if len(rows) >= fewest_rows:
            alike[rows.to_numpy().tobytes()].append(group)
    return [members for members in alike.values() if len(members) > 1]
