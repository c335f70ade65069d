"""Excel and OpenDocument workbooks."""

import zipfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from ..support.errors import InputError, unknown
from ..support.wording import option, some
from .limits import limit_bytes
from .sheets import HEAD_ROWS, Row, Sheet, known_names, sheet_of_rows

_EVERY_SHEET = "all"


def workbook_sheets(path: Path, wanted: str | None, expected: Collection[str] | None) -> Iterator[Sheet]:
    filled = _filled_sheets(path)
    chosen = _choose(path, filled, wanted, expected)
    others = [name for name in filled if name not in chosen]
    for name in chosen:
        sheet = sheet_of_rows(
            f"{path}, sheet {name}" if len(filled) > 1 else str(path),
            name if len(chosen) > 1 else path.stem,
            filled[name],
            expected,
        )
        yield replace(sheet, remark=f"Sheets not read ({some(others)})" if others else None)


def _filled_sheets(path: Path) -> dict[str, list[Row]]:
    try:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                limit_bytes(sum(part.file_size for part in archive.infolist()), f"{path}, unpacked")
        # From an open file, so that the format is told by the content and not by the suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} cannot be opened as a workbook ({error}). It may be damaged, locked by a password, "
            "or a zip archive that has to be unpacked first."
        ) from None
    if not any(sheets.values()):
        raise InputError(f"{path} is empty.")
    return {name: list(rows) for name, rows in sheets.items() if rows}


def _choose(
    path: Path, filled: dict[str, list[Row]], wanted: str | None, expected: Collection[str] | None
) -> list[str]:
    if named := [name for name in filled if wanted and name.strip().casefold() == wanted.strip().casefold()]:
        return named
    if wanted not in (None, _EVERY_SHEET):
        raise InputError(f"{path}: {unknown('sheet', str(wanted), filled)}")
    with_trials = [
        name for name, rows in filled.items() if any(known_names(row, expected or ()) >= 2 for row in rows[:HEAD_ROWS])
    ] or list(filled)
    if len(with_trials) > 1 and wanted is None:
        raise InputError(
            f"{path} has several sheets that may hold trials: {some(with_trials)}. "
            f"Choose one, as in {option('--sheet', with_trials[0])}, or read them all with --sheet {_EVERY_SHEET}."
        )
    return with_trials
