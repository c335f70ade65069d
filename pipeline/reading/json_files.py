"""JSON, read a record at a time, so that a large file is never held whole."""

import json
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from ..support.errors import InputError
from .cells import number, text
from .sheets import Sheet, blocks_of_rows

_CHUNK = 2**20
_LONGEST_VALUE = 2**26
_FEWEST_RECORDS_A_PERSON = 3
_SPACE = re.compile(r"\s*")
_OWNER = "list in the file"


def json_sheet(path: Path, file: TextIO) -> Sheet:
    """The first pass finds the columns, and the second gives the rows."""
    titles: dict[str, None] = {}
    records = runs = 0
    for run, record in _runs(path, file):
        titles.update(dict.fromkeys(record))
        records, runs = records + 1, run
    if not records:
        raise _not_trials(path)
    # Servers such as JATOS append one list for each person.
    are_people = 1 < runs <= records / _FEWEST_RECORDS_A_PERSON
    rows = (
        [*map(record.get, titles), *([f"{path.stem}_{run}"] if are_people else [])] for run, record in _runs(path, file)
    )
    names = [*map(text, titles), *([_OWNER] if are_people else [])]
    blocks = blocks_of_rows(str(path), rows, len(names), 1)
    return Sheet(str(path), path.stem, names, blocks, owner_column=len(titles) if are_people else None)


def _runs(path: Path, file: TextIO) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record, with the number of its run of the experiment. A list that counts on continues the one before."""
    file.seek(0)
    run, last_list = 0, None
    last: dict[str, Any] = {}
    for in_list, record in _records(_Stream(path, file)):
        if not isinstance(record, dict):
            raise _not_trials(path)
        if in_list != last_list:
            before, now = (number(text(each.get("trial_index"))) for each in (last, record))
            run += now != before + 1
        last_list, last = in_list, record
        yield run, record


def _records(stream: _Stream) -> Iterator[tuple[int | None, Any]]:
    """Each record, with the number of the list that it stands in."""
    lists = count()
    while stream.peek():
        is_list = stream.peek() == "["
        outer = next(lists) if is_list else None
        for value in stream.items() if is_list else [stream.value()]:
            inner = _trials_within(value, is_list)
            own = outer if inner is None else next(lists)
            yield from ((own, record) for record in ([value] if inner is None else inner))


def _trials_within(value: Any, is_item: bool) -> list[Any] | None:
    """In {"participant": ..., "trials": [...]} each trial gets the outer fields too."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    # A trial's own `data` may be a recording.
    for name in ("trials",) if is_item else ("trials", "data"):
        if isinstance(value.get(name), list) and all(isinstance(record, dict) for record in value[name]):
            shared = {field: each for field, each in value.items() if field != name}
            return [shared | record for record in value[name]]
    return None


def _not_trials(path: Path) -> InputError:
    return InputError(f'{path} is not a list of trials, such as [{{"numerosity": 5, "response": 4}}].')


class _Stream:
    def __init__(self, path: Path, file: TextIO) -> None:
        self._path, self._file, self._decoder = path, file, json.JSONDecoder(parse_int=str)
        self._text, self._at = "", 0
        self._lines_before = self._characters_before = 0

    def peek(self) -> str:
        """The next character that is no space, or nothing at the end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def items(self) -> Iterator[Any]:
        self._at += 1
        while self.peek() != "]":
            yield self.value()
            if self.peek() not in (",", "]"):
                raise self._broken("Expecting ',' or ']'", self._at)
            self._at += self.peek() == ","
        self._at += 1

    def value(self) -> Any:
        while True:
            try:
                value, self._at = self._decoder.raw_decode(self._text, self._at)
                return value
            except RecursionError:
                raise InputError(f"{self._path} is nested too deeply to be a list of trials.") from None
            except json.JSONDecodeError as error:
                broken = self._broken(error.msg, error.pos)
                may_go_on = error.msg.startswith("Unterminated") or len(self._text) - error.pos < _CHUNK
            if may_go_on and len(self._text) - self._at > _LONGEST_VALUE:
                raise InputError(
                    f"{self._path} holds a single value of over {_LONGEST_VALUE // 2**20} MB, which is too large to "
                    "read. Save it as a plain list of trials, as one trial a line, or as CSV."
                )
            if not may_go_on or not self._read_more():
                raise broken

    def _read_more(self) -> bool:
        more = self._file.read(max(_CHUNK, len(self._text) - self._at))
        if more:
            self._lines_before, self._characters_before = self._place(self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _place(self, position: int) -> tuple[int, int]:
        lines = self._text.count("\n", 0, position)
        start = self._text.rfind("\n", 0, position) + 1 if lines else -self._characters_before
        return self._lines_before + lines, position - start

    def _broken(self, cause: str, position: int) -> InputError:
        line, character = self._place(position)
        return InputError(f"{self._path}, line {line + 1}, character {character + 1}: not JSON ({cause}).")
