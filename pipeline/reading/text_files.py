"""Text files: their encodings, and CSV and TSV."""

import codecs
import csv
import io
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TextIO

import chardet

from ..support.errors import InputError
from .sheets import HEAD_ROWS, Sheet, known_names, sheet_of_rows

# One code page only: given cp1251 too, chardet often misreads both Western and Cyrillic files.
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
_EXAMINED_BYTES = 2**23
# Codecs that read all that these do and more: a byte-order mark, or a first accent beyond the bytes examined.
_SUPERSETS = {"ascii": "utf-8-sig", "utf-8": "utf-8-sig"}
_HEAD_CHARACTERS = 2**18
# On a tie the earlier wins: decimal commas split the rows of a file with semicolons just as evenly.
_SEPARATORS = "\t;,| "
# jsPsych saves whole images and recordings in a cell.
_LONGEST_CELL = 2**24


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextIO]:
    encoding = encoding or _encoding_of(path)
    try:
        file = path.open(encoding=_SUPERSETS.get(codecs.lookup(encoding).name, encoding), newline="")
    except LookupError:
        raise InputError(f"--encoding {encoding} is not an encoding. Examples: utf-8, cp1250, shift_jis.") from None
    with file:
        try:
            yield file
        except UnicodeError:
            raise InputError(
                f"{path} is not {encoding} text throughout. Name its encoding, as in --encoding cp1252, "
                "or save it as CSV UTF-8."
            ) from None


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        found = chardet.detect(
            file.read(_EXAMINED_BYTES),
            max_bytes=_EXAMINED_BYTES,
            include_encodings=_ENCODINGS,
            no_match_encoding=None,
            prefer_superset=False,
            compat_names=False,
        )
    if found["encoding"] is None:
        raise InputError(
            f"{path} is damaged, or not a table in a known format or encoding. Save it as CSV UTF-8 or xlsx, "
            "or name its encoding, as in --encoding shift_jis."
        )
    return found["encoding"]


def delimited_sheet(path: Path, file: TextIO, expected: Collection[str] | None) -> Sheet:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    head = file.read(_HEAD_CHARACTERS)
    file.seek(0)
    if "\0" in head:
        raise InputError(f"{path} holds null bytes, so it is damaged or not a table. Save it as CSV UTF-8 or xlsx.")
    separator = max(_SEPARATORS, key=lambda separator: _fit(head, separator, expected or ()))
    sheet = sheet_of_rows(str(path), path.stem, _rows(path, file, separator), expected)
    if file.encoding.startswith("cp"):
        return replace(sheet, remark=f"Text taken as {file.encoding} (if names look wrong, give --encoding)")
    return sheet


def _fit(head: str, separator: str, expected: Collection[str]) -> tuple[int, int]:
    """How well a separator fits: first by the names that it finds in a header, then by the rows that it splits."""
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, HEAD_ROWS) if len(row) > 1]
    if separator == " ":  # Titles hold spaces too, so a space separates only where it splits every row alike.
        rows = rows if len({len(row) - (not row[-1]) for row in rows}) == 1 and len(rows) > 1 else []
    names = max((known_names(row, expected) for row in rows), default=0)
    return names, min(len(rows), 1) if separator == " " else len(rows)


def _rows(path: Path, file: TextIO, separator: str) -> Iterator[list[str]]:
    # Strict, because a quote that is never closed would swallow the rows after it.
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    rows_read = 0
    try:
        for row in reader:
            rows_read += 1
            yield row
    except csv.Error as error:
        raise InputError(
            f"{path}, row {rows_read + 1}: a quotation mark is not closed, or text follows it ({error}). "
            "Remove it, or save the file again from a spreadsheet."
        ) from None
