"""Opening data of any format."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..support.errors import InputError
from .json_files import json_sheet
from .options import ReadOptions
from .sheets import Sheet, numbered_titles, rows_in_a_block, sheet_of_frame
from .text_files import delimited_sheet, open_text
from .workbooks import workbook_sheets

# Told by their first bytes, because experiment scripts often give plain text the suffix .xls.
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"
_JSON = re.compile(r'[\s\[]*\{\s*"')


@contextmanager
def open_sheets(
    source: Path | pd.DataFrame, options: ReadOptions, expected: Collection[str]
) -> Iterator[Iterator[Sheet]]:
    """The tables in a file. `expected` are the names by which a header is told from the rows above it."""
    if isinstance(source, pd.DataFrame):
        yield iter([_frame_sheet(source, options.no_header)])
        return
    header_names = None if options.no_header else expected
    with source.open("rb") as file:
        signature = file.read(4)
    if signature in _WORKBOOKS:
        yield workbook_sheets(source, options.sheet, header_names)
    elif signature == _PARQUET:
        with _open_parquet(source) as sheet:
            yield iter([sheet])
    else:
        with open_text(source, options.encoding) as content:
            is_json = source.suffix.lower() in (".json", ".jsonl") or _JSON.match(content.read(100))
            content.seek(0)
            yield iter([json_sheet(source, content) if is_json else delimited_sheet(source, content, header_names)])


def _frame_sheet(frame: pd.DataFrame, no_header: bool) -> Sheet:
    if named := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(named)
    sheet = sheet_of_frame("DataFrame", "1", frame)
    return replace(sheet, titles=numbered_titles(frame.shape[1])) if no_header else sheet


@contextmanager
def _open_parquet(path: Path) -> Iterator[Sheet]:
    from pyarrow import ArrowException, parquet

    try:
        with parquet.ParquetFile(path) as file:
            titles = file.schema_arrow.names
            blocks = (
                batch.to_pandas(ignore_metadata=True, integer_object_nulls=True).to_numpy(dtype=object)
                for batch in file.iter_batches(rows_in_a_block(len(titles)), use_threads=False)
            )
            yield Sheet(str(path), path.stem, titles, blocks)
    except (ArrowException, OSError) as error:
        raise InputError(f"{path} cannot be read as Parquet ({error}).") from None
