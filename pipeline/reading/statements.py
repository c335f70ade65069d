"""What a reading has to tell a paper's reader: cautions, and sentences for the methods."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import pandas as pd

from ..support.caution import Caution
from ..support.wording import in_a_sentence, some

type Wording = Callable[[pd.DataFrame], str]


class Told(NamedTuple):
    cautions: list[Caution]
    preparation: list[str]


class _AboutRows(NamedTuple):
    rows: pd.DataFrame
    wording: Wording
    remedy: str | None


class Statements:
    def __init__(self) -> None:
        self._doubts: dict[str, list[str]] = {}
        self._sentences: list[str] = []
        self._about_rows: list[_AboutRows] = []

    def caution(self, message: str, *about: str) -> None:
        """A doubt about the reading; the same one about several files is given once."""
        self._doubts.setdefault(message, []).extend(about)

    def prepare(self, sentence: str) -> None:
        self._sentences.append(sentence)

    def prepare_rows(self, rows: pd.DataFrame, wording: Wording) -> None:
        """A sentence that is worded anew for the rows of each part of --by."""
        if len(rows):
            self._about_rows.append(_AboutRows(rows, wording, None))

    def exclude(self, rows: pd.DataFrame, wording: Wording, remedy: str) -> None:
        """Participants who are left out, which is both a caution and a sentence."""
        self._about_rows.append(_AboutRows(rows, wording, remedy))

    def of_all(self) -> Told:
        return self._told(self._about_rows)

    def of_parts(self, parts: Sequence[float | str], part_of: Callable[[pd.DataFrame], pd.Series]) -> list[Told]:
        own: dict[object, list[_AboutRows]] = defaultdict(list)
        homeless = []
        for statement in self._about_rows:
            labels = part_of(statement.rows)
            for part, rows in statement.rows.groupby(labels, sort=False):
                own[part].append(statement._replace(rows=rows))
            # Someone whose part went with them would otherwise be named nowhere.
            lost = statement.rows[~labels.isin(parts)]
            if statement.remedy and len(lost):
                homeless.append(statement._replace(rows=lost))
        elsewhere = self._exclusions(homeless)
        told = [self._told(own[part]) for part in parts]
        return [each._replace(cautions=[*elsewhere, *each.cautions]) for each in told]

    def _told(self, about_rows: list[_AboutRows]) -> Told:
        doubts = [f"{message}: {some(about)}." if about else message for message, about in self._doubts.items()]
        cautions = [*self._exclusions(about_rows), *(Caution(code="reading", text=text) for text in doubts)]
        sentences = [*self._sentences, *(statement.wording(statement.rows) for statement in about_rows)]
        return Told(cautions, list(dict.fromkeys(sentences)))

    @staticmethod
    def _exclusions(about_rows: list[_AboutRows]) -> list[Caution]:
        return [
            Caution(code="left_out", text=f"{wording(rows)} {remedy}") for rows, wording, remedy in about_rows if remedy
        ]


def trials_were(rows: pd.DataFrame, noun: str = "trial") -> str:
    """`One trial was`, or `A total of 3 trials were`."""
    count = rows["count"].sum()
    return f"One {noun} was" if count == 1 else f"A total of {count:,.0f} {noun}s were"


def participants_were(rows: pd.DataFrame) -> str:
    """Everyone is named, however many they are."""
    names = rows["participant"].unique()
    return f"Participant {names[0]} was" if len(names) == 1 else f"Participants {in_a_sentence(names)} were"
