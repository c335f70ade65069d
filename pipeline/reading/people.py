"""Whose trials these are. Pooling several people as one would hide all that differs between them."""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import counted, option, quoted, some
from .account import Account, file_numbers
from .cells import each, is_blank, number, plain
from .columns import Plan
from .names import EACH_FILE, is_placeholder, key, names_participants, names_people

_LABEL = re.compile(r"[a-z]{1,12}[ _-]?\d+|0\d+")
_TOKEN = re.compile(r"(?=.*[a-z])(?=.*\d)[a-z\d-]{16,}")
_LEVEL = re.compile(
    r"0|1|true|false|yes|no|on|off|pre|post|low|medium|high|left|right|easy|hard|short|long|small|large|fast|slow"
    r"|practice|training|main|test|baseline|experiment(al)?|(in)?congruent|neutral|first|second|before|after"
    r"|(block|session|run|cond(ition)?|day|part|set|list|level)[ _-]?\w{1,2}"
    r"|.*\.(png|jpe?g|bmp|gif|svg|tiff?|wav|mp[34])"
)
_FEWEST_ROWS_A_PERSON = 5
_FEWEST_SHUFFLED_NAMES = 4
# People's rows come together, or in a few stretches where sessions were appended.
_MOST_STRETCHES, _FEWEST_ROWS_A_STRETCH = 3, 10


def name_by_file_where_unlabelled(account: Account) -> None:
    """Files that all carry the software's default label are not one person's."""
    plans, labels = account.plans, set(account.cells["participant"].unique()) - {""}
    if len(plans) < 2 or len(labels) != 1 or not all(plan.participant_is_inferred for plan in plans):
        return
    if is_placeholder(labels.pop()) and len({plan.owner for plan in plans}) == len(plans):
        title = plans[0].title_of("participant")
        account.statements.caution(
            f"Every file has the same {title}, so each file is taken as one participant. If all are one person's, "
            "give --set participant=1."
        )
        account.cells["participant"] = np.array([plan.owner for plan in plans], object)[file_numbers(account.cells)]
        for plan in plans:
            plan.name_by_file()


def refuse_pooled_people(trials: pd.DataFrame, account: Account) -> None:
    own = {file: rows for file, rows in trials.groupby(file_numbers(trials)) if account.plans[file].may_pool}
    suspects = []
    for file, rows in own.items():
        plan, aside = account.plans[file], account.aside[file]
        _refuse_rival_labels(plan, rows, aside)
        if plan.named_by_file:
            suspects += [(plan, title, labels) for title, labels in _like_people(plan, rows, aside)]
    files_with = Counter((key(title), label) for _, title, labels in suspects for label in labels)
    for plan, title, labels in sorted(suspects, key=lambda suspect: (not names_people(suspect[1]), -len(suspect[2]))):
        # Conditions come back in other people's files, and people do not.
        is_new = all(files_with[key(title), label] == 1 for label in labels)
        in_every_file = sum(key(other) == key(title) for _, other, _ in suspects) == len(own)
        if names_people(title) or key(title) == "id" or (is_new and in_every_file):
            one = f"participant={EACH_FILE if len(account.plans) > 1 else 1}"
            raise InputError(
                f"{plan.name} has no column participant, but the column {title} divides its trials as "
                f"{len(labels):,} people would ({some(map(quoted, labels), 3)}). If it tells people apart, give "
                f"{option('--column', f'participant={title}')}. If the file is one person's, give "
                f"{option('--set', one)}."
            )


def _refuse_rival_labels(plan: Plan, trials: pd.DataFrame, aside: pd.DataFrame) -> None:
    """Refuse a usual column of participants that divides the trials in another way than the one that was taken."""
    people = trials["participant"]
    if people.nunique() > 1 and not plan.participant_is_inferred:
        return
    for position in (position for position in aside if names_participants(plan.titles[position])):
        title, everywhere = plan.titles[position], _filled(aside[position])
        labels = _filled(aside.loc[trials.index, position])
        if plan.named_by_file and people.nunique() == 1 and labels.empty and everywhere.nunique() > 1:
            raise InputError(
                f"{plan.name}: the column {title} names {counted(everywhere.nunique(), 'participant')}, but is blank "
                "in the trials. Fill it in on every row; or, if the file is one person's, give --set participant=1."
            )
        pairs = pd.DataFrame({"taken": people[labels.index], "rival": labels}).drop_duplicates()
        if labels.nunique() > 1 and len(pairs) > min(pairs.nunique()):
            other = (
                "--set participant=1"
                if plan.named_by_file
                else option("--column", f"participant={plan.title_of('participant')}")
            )
            raise InputError(
                f"{plan.name}: the column {title} and {plan.describe('participant')} divide the trials into "
                f"different people. Say which is right, with {option('--column', f'participant={title}')} or {other}."
            )


def _like_people(plan: Plan, trials: pd.DataFrame, aside: pd.DataFrame) -> Iterator[tuple[str, list[str]]]:
    for position in aside.columns.intersection(plan.may_be_people):
        title, cells = plan.titles[position], _filled(aside.loc[trials.index, position])
        sizes = cells.value_counts(sort=False)
        divides_someone = cells.groupby(trials["participant"]).nunique().max() > 1
        if not divides_someone or 2 * len(cells) < len(trials):
            continue
        if (names_people(title) and sizes.median() > 1) or (
            sizes.median() >= _FEWEST_ROWS_A_PERSON and _has_the_pattern(title, cells, trials["numerosity"])
        ):
            yield title, sizes.index.tolist()


def _has_the_pattern(title: str, cells: pd.Series, shown: pd.Series) -> bool:
    labels = [plain(label) for label in cells.unique()]
    if all(map(_TOKEN.fullmatch, labels)) and "session" in key(title):  # As Prolific makes one for each person.
        return True
    numbers = np.array([number(label) for label in labels])
    are_numbers = np.isfinite(numbers).all()
    if "session" in key(title) or all(map(_LEVEL.fullmatch, labels)) or (are_numbers and (numbers % 1).any()):
        return False
    # Each person sees many of the displays, whereas a property of the display goes with a few.
    if 2 * shown.groupby(cells).nunique().median() <= min(shown.nunique(), 6):
        return False
    stretches = (cells != cells.shift()).sum()
    in_stretches = stretches <= min(_MOST_STRETCHES * len(labels), len(cells) / _FEWEST_ROWS_A_STRETCH)
    are_names = not are_numbers and len(labels) >= _FEWEST_SHUFFLED_NAMES
    are_labels = all(_LABEL.fullmatch(label) or _TOKEN.fullmatch(label) for label in labels)
    return stretches == len(labels) or in_stretches or are_names or are_labels or key(title) == "id"


def _filled(cells: pd.Series) -> pd.Series:
    return cells[~each(cells, is_blank, bool)]
