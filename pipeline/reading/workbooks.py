"""Excel and OpenDocument workbooks."""

import zipfile
import zlib
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from ..support.errors import InputError, unknown
from ..support.wording import option, some
from .limits import limit_bytes
from .sheet_extents import Extent, extents
from .sheets import HEAD_ROWS, Row, Sheet, known_names, sheet_of_rows

_EVERY_SHEET = "all"


def workbook_sheets(path: Path, wanted: str | None, expected: Collection[str] | None) -> Iterator[Sheet]:
    filled, names, hidden = _filled_sheets(path, wanted)
    chosen = _choose(path, filled, wanted, expected)
    others = [f"{name}, which is hidden" if name in hidden else name for name in names if name not in chosen]
    for name in chosen:
        sheet = sheet_of_rows(
            f"{path}, sheet {name}" if len(names) > 1 else str(path),
            name if len(chosen) > 1 or (wanted == _EVERY_SHEET and hidden) else path.stem,
            filled[name],
            expected,
        )
        yield replace(sheet, remark=f"Sheets not read ({some(others, 20)})" if others else None)


def _filled_sheets(path: Path, wanted: str | None) -> tuple[dict[str, list[Row]], list[str], list[str]]:
    """The rows of the sheets that may be meant, the names of all that are not empty, and those that are hidden."""
    try:
        reach = _extents(path)
        # From an open file, so that the format is told by the content and not by the suffix.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            hidden = [sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible]
            named = [name for name in book.sheet_names if _is_named(name, wanted)]
            sheets = {}
            for name in named or [name for name in book.sheet_names if name not in hidden]:
                _refuse_stray_cells(path, name, reach.get(name))
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                if name not in reach:
                    _refuse_stray_cells(path, name, Extent(sheet.total_height + 1, sheet.total_width + 1, 0))
                sheets[name] = sheet.to_python(skip_empty_area=False)
            unread = [
                name for name in book.sheet_names if name not in sheets and (name not in reach or reach[name].filled)
            ]
            names = [name for name in book.sheet_names if sheets.get(name) or name in unread]
    except (CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError) as error:
        raise InputError(
            f"{path} cannot be opened as a workbook ({error}). It may be damaged, locked by a password, "
            "or a zip archive that has to be unpacked first."
        ) from None
    if not any(sheets.values()):
        others = f" To read another sheet, also a hidden one, name it: {option('--sheet', names[0])}." if names else ""
        raise InputError(f"{path} is empty.{others}")
    return {name: list(rows) for name, rows in sheets.items() if rows}, names, hidden


def _extents(path: Path) -> dict[str, Extent]:
    if not zipfile.is_zipfile(path):
        return {}
    with zipfile.ZipFile(path) as archive:
        limit_bytes(sum(part.file_size for part in archive.infolist()), f"{path}, unpacked")
        reach = extents(archive)
        if "content.xml" in archive.namelist():  # All its sheets are loaded on opening.
            for name, extent in reach.items():
                _refuse_stray_cells(path, name, extent)
    return reach


def _refuse_stray_cells(path: Path, name: str, extent: Extent | None) -> None:
    if extent and extent.is_too_large:
        raise InputError(
            f"{path}, sheet {name}: cells reach to row {extent.rows:,} and column {extent.columns:,}, which is too "
            "large an area to load. Delete stray cells far from the table (Ctrl+End finds the last), choose another "
            "sheet with --sheet, or save the table as CSV."
        )


def _is_named(name: str, wanted: str | None) -> bool:
    return wanted is not None and name.strip().casefold() == wanted.strip().casefold()


def _choose(
    path: Path, filled: dict[str, list[Row]], wanted: str | None, expected: Collection[str] | None
) -> list[str]:
    if named := [name for name in filled if _is_named(name, wanted)]:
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
