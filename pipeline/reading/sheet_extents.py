"""How far the cells of a workbook's sheets reach. A sheet is loaded as a full rectangle, so one stray cell can take
gigabytes, and must be found before loading.
"""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_CHUNK = 2**22
_MOST_CELLS, _MOST_SPARSE_CELLS, _SPARSE = 100_000_000, 4_000_000, 50


class Extent(NamedTuple):
    rows: int
    columns: int
    filled: int

    @property
    def is_too_large(self) -> bool:
        return self.rows * self.columns > min(_MOST_CELLS, max(_MOST_SPARSE_CELLS, _SPARSE * self.filled))


def extents(archive: ZipFile) -> dict[str, Extent]:
    parts = archive.namelist()
    if "content.xml" in parts:
        return dict(_of_open_document(archive))
    if "xl/workbook.xml" not in parts:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): str(PurePosixPath("/xl", link.get("Target", ""))).lstrip("/") for link in links}
    return {
        sheet.get("name", ""): _of_excel_sheet(archive, targets[link])
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and targets.get(link) in parts
    }


def _of_excel_sheet(archive: ZipFile, part: str) -> Extent:
    rows = filled = 0
    letters, rest = {b"A"}, b""
    with archive.open(part) as xml:
        while chunk := xml.read(_CHUNK):
            cells = _FILLED_CELL.findall(rest + chunk)
            rest = chunk[-200:]  # A cell may lie across two chunks.
            letters.update(column for column, _ in cells)
            rows, filled = max([rows, *map(int, {row for _, row in cells})]), filled + len(cells)
    columns = max(sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])) for name in letters)
    return Extent(rows, columns, filled)


def _of_open_document(archive: ZipFile) -> Iterator[tuple[str, Extent]]:
    row, extent = 0, Extent(0, 0, 0)
    with archive.open("content.xml") as xml:
        for _, element in ElementTree.iterparse(xml):
            if element.tag == f"{_TABLE}table-row":
                row, column = row + int(element.get(f"{_TABLE}number-rows-repeated", 1)), 0
                for cell in element:
                    column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
                    if len(cell) or any(name.endswith("}value-type") for name in cell.attrib):
                        extent = Extent(row, max(extent.columns, column), extent.filled + 1)
                element.clear()
            elif element.tag == f"{_TABLE}table":
                yield element.get(f"{_TABLE}name", ""), extent
                row, extent = 0, Extent(0, 0, 0)
