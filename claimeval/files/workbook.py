"""Reads a sheet of an Excel workbook (xlsx) as a table."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import limits
from claimeval.files.grid import SAMPLE_ROWS, find_header, grid_table, no_header
from claimeval.files.layouts import KINDS, Layout, property_name
from claimeval.files.problems import examples, shown
from claimeval.files.table import Cells, HeaderError, Table

_CELL = re.compile(rb"<(?:\w+:)?c\s([^<>]*)(?<!/)>(?:<(?:\w+:)?v>(\d+)<)?")
_PLACE = re.compile(rb"""\br=["']([A-Z]{1,9})(\d{1,9})""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[\s>/]")


def workbook_table(name: str, path: Path, archive: ZipFile, layout: Layout, chosen: str | None) -> Table:
    """Read the chosen sheet, or the one that is named for the layout, or the only one with its header."""
    check_size(name, archive)
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        titles = workbook.sheet_names
        sheets = {title: workbook.get_sheet_by_name(title, load_merged_cells=False) for title in titles}
    except CalamineError as error:
        raise InputError(f"{name} cannot be read as a workbook: {error}") from error
    advice = f"(--sheet {layout.kind}=NAME)"
    if chosen and chosen not in titles:
        raise HeaderError(f"{name} has no sheet {shown(chosen)}. It has {examples(titles)}.", sheets=titles)
    samples = {title: list(islice(_rows(sheet), SAMPLE_ROWS)) for title, sheet in sheets.items()}
    headers = {title: header for title, sample in samples.items() if (header := find_header(sample, layout))}
    named = [chosen] if chosen else [title for title in titles if property_name(title) == layout.kind]
    found = [title for title in named or titles if title in headers]
    if not found:
        raise no_header(name, layout, next(filter(None, map(samples.get, named or titles)), []), titles)
    if len(found) > 1:
        raise HeaderError(
            f"{name} has several sheets that could hold {layout.kind}: {examples(found)}. "
            f"Choose one {advice}.",
            sheets=titles,
        )
    (title,) = found
    others = [other for other in titles if other != title and samples[other] and not chosen]
    if unread := [other for other in others if property_name(other) not in KINDS]:
        progress.note(
            f"{name}: the sheet {shown(title)} was read, and these were not: {examples(unread)}. Import "
            f"another by choosing it {advice}."
        )
    table = grid_table(name, lambda _: _rows(sheets[title]), headers[title])
    return replace(table, sheet=title, sheets=titles)


def _rows(sheet: CalamineSheet) -> Iterator[Cells]:
    """Yield the rows. An error cell is given as its text, as in a CSV file."""
    for row in sheet.iter_rows(preserve_errors=True) if sheet.start else ():
        yield [cell.value if isinstance(cell, CellError) else cell for cell in row]


def check_size(name: str, archive: ZipFile) -> None:
    """Refuse a workbook that would fill the memory, however small its file is.

    Calamine allocates a sheet's whole rectangle, and copies a shared string into each cell that uses it.
    """
    parts = [member for member in archive.namelist() if member.lower().endswith("sharedstrings.xml")]
    lengths = [len(text) for part in parts for text in _SHARED_STRING.split(archive.read(part))[1:]]
    area = characters = 0
    for member in set(archive.namelist()) - set(parts):
        columns, last_row = {b"A"}, 0
        for cell in _CELL.finditer(archive.read(member)):
            if place := _PLACE.search(cell[1]):
                columns.add(place[1])
                last_row = max(last_row, int(place[2]))
            if cell[2] and b't="s"' in cell[1]:
                characters += sum(lengths[int(cell[2]) : int(cell[2]) + 1])
        area += last_row * max(map(_column_number, columns))
    if area > limits.WORKBOOK_CELLS or characters > 4 * limits.UNPACKED_BYTES:
        raise LimitError(
            f"{name} is past the limit of {limits.WORKBOOK_CELLS:,} cells (up to each sheet's last row and "
            "column) or 1 GB of text. Save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
