"""A table from any format, as a header and blocks of rows, so that a large file is never held whole."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from ..support.errors import InputError
from ..support.wording import quoted
from .cells import number, text
from .names import key

HEAD_ROWS = 100
_CELLS_IN_A_BLOCK = 200_000

type Row = Sequence[Any]


@dataclass(frozen=True)
class Sheet:
    name: str
    owner: str
    """The participant, where no column names one."""
    titles: list[str]
    blocks: Iterator[np.ndarray]
    first_row: int = 1
    """The number of the first row under the header, as a spreadsheet shows it."""
    title_rows: list[int] = field(default_factory=list)
    remark: str | None = None
    owner_column: int | None = None
    """The column that says which of a file's lists of trials a row is from."""


def rows_in_a_block(width: int) -> int:
    return max(1, _CELLS_IN_A_BLOCK // max(1, width))


def known_names(row: Row, expected: Collection[str]) -> int:
    return len({key(cell) for cell in row if isinstance(cell, str)}.intersection(expected))


def numbered_titles(width: int) -> list[str]:
    return [str(position + 1) for position in range(width)]


def sheet_of_frame(name: str, owner: str, frame: pd.DataFrame) -> Sheet:
    step = rows_in_a_block(frame.shape[1])
    blocks = (frame.iloc[start : start + step].to_numpy(dtype=object) for start in range(0, len(frame), step))
    return Sheet(name, owner, [text(title) for title in frame.columns], blocks)


def sheet_of_rows(name: str, owner: str, rows: Iterable[Row], expected: Collection[str] | None) -> Sheet:
    """Find the header, by the names `expected` in it. None means that there is no header."""
    rows = iter(rows)
    head = list(islice(rows, HEAD_ROWS))
    filled = [sum(bool(text(cell)) for cell in row) for row in head]
    if not any(filled):
        raise InputError(f"{name} is empty" + (f" in its first {HEAD_ROWS} rows." if len(head) == HEAD_ROWS else "."))
    if expected is None:
        width = max(map(len, head))
        return Sheet(name, owner, numbered_titles(width), blocks_of_rows(name, chain(head, rows), width, 1))
    header = _header_position(head, filled, expected)
    titles = [text(cell) for cell in head[header]]
    _refuse_trials_above(name, head[:header], titles, expected)
    blocks = blocks_of_rows(name, chain(head[header + 1 :], rows), len(titles), header + 2)
    return Sheet(name, owner, titles, blocks, header + 2, [above + 1 for above in range(header) if filled[above]])


def _header_position(head: list[Row], filled: list[int], expected: Collection[str]) -> int:
    known = [known_names(row, expected) for row in head]
    if max(known) >= 2:
        return known.index(max(known))
    return next(position for position, cells in enumerate(filled) if 2 * cells > max(filled))


def _refuse_trials_above(name: str, above: list[Row], titles: list[str], expected: Collection[str]) -> None:
    for position, row in enumerate(above):
        used = [text(cell) for cell, title in zip(row, titles, strict=False) if key(title) in expected]
        if sum(math.isfinite(number(cell)) for cell in used) >= 2:
            raise InputError(
                f"{name}, row {position + 1} looks like a trial, but the header is below it, in row {len(above) + 1}. "
                "Move the header to the top, and keep one table in a file."
            )


def blocks_of_rows(name: str, rows: Iterator[Row], width: int, first_row: int) -> Iterator[np.ndarray]:
    while block := list(islice(rows, rows_in_a_block(width))):
        if set(map(len, block)) != {width}:
            block = [_fitted(name, first_row + offset, row, width) for offset, row in enumerate(block)]
        yield np.fromiter(chain.from_iterable(block), object, len(block) * width).reshape(-1, width)
        first_row += len(block)


def _fitted(name: str, row_number: int, row: Row, width: int) -> Row:
    for position, cell in enumerate(row[width:], width + 1):
        if text(cell):
            raise InputError(
                f"{name}, row {row_number}, column {position}: {quoted(text(cell))} lies beyond the table's {width} "
                "columns. A separator inside a value, such as a decimal comma, needs quotes around the value."
            )
    return [*row[:width], *[""] * (width - len(row))]
