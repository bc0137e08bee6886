"""Reads tables that are grids of cells: finds the header of any grid, and parses CSV and TSV."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from claimeval import progress
from claimeval.errors import InputError
from claimeval.files import cells, limits
from claimeval.files.cells import as_text
from claimeval.files.layouts import Layout
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems, shown
from claimeval.files.scales import is_rating
from claimeval.files.table import CODE_FENCE, Cells, HeaderError, Line, Table

SEPARATORS = ",;\t|"
SAMPLE_ROWS = limits.LINES_ABOVE_HEADER + 20

_MARKDOWN = re.compile(rf"{CODE_FENCE}|\s*:?---[-:\s]*")
"""A code fence, or the rule under a table's header."""
_GAP = re.compile(r" {2,}|[\t;|]|,(?! )")

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


class Header(NamedTuple):
    """A row that could be a grid's header."""

    cells: tuple[Any, ...]
    end: int
    """How many rows stand above the data, the header included."""
    fit: int
    """How many of the layout's columns it names. It is 0 for a file that leaves its header out."""
    regularity: float
    """The share of the rows below that are as wide as it is."""

    def merit(self) -> tuple[int, float]:
        return self.fit, self.regularity


def find_header(sample: Sequence[Cells], layout: Layout) -> Header | None:
    """Return the row of the sample that names most of the layout's columns, or the first of several.

    If the layout needs no header and there is none, the data starts at the first numbered row.
    """
    top = sample[: limits.LINES_ABOVE_HEADER + 1]
    candidates = [
        Header(tuple(map(as_text, row)), number, fit, _regularity(sample[number:], len(row)))
        for number, row in enumerate(top, 1)
        if (fit := layout.fit(row[: 5 * limits.COLUMNS]))
    ]
    if not candidates and layout.headerless:
        candidates = [
            Header(layout.headerless, above, 0, _regularity(sample[above:], len(layout.headerless)))
            for above, row in enumerate(top)
            if len(row) >= len(layout.headerless) and re.match(r"\s*\d", as_text(row[0]))
        ][:1]
    return max(candidates, key=Header.merit, default=None)


def no_header(file: str, layout: Layout, sample: Sequence[Cells], sheets: Sequence[str] = ()) -> HeaderError:
    """Return the error for a grid in which `find_header` found nothing."""
    first = next((list(map(as_text, row)) for row in sample if not _is_blank(row)), None)
    if first is None:
        return HeaderError(f"{file} is empty.", sheets=sheets)
    lacking = layout.lacks(layout.names(first)) or [layout.needs[0][0]]
    return HeaderError(
        f"{file} has no header with the column {' and '.join(lacking)}, which a file of {layout.kind} needs. "
        f"Its first row is {shown(', '.join(first))}. If the column has another name, choose it "
        f"(--column {layout.kind}.{lacking[0]}=NAME).",
        first[: limits.COLUMNS],
        sheets,
    )


def grid_table(name: str, rows: Callable[[Problems], Iterable[Cells]], header: Header) -> Table:
    if (start := header.end if header.fit else header.end + 1) > 1:
        progress.note(f"{name}: the table starts at row {start}; what is above it was skipped.")
    return Table(name, lambda problems: _grid_lines(rows(problems), header, problems), header=header.cells)


def _grid_lines(rows: Iterable[Cells], header: Header, problems: Problems) -> Iterator[Line]:
    """Yield the rows under a header, except empty ones, repeats of the header and Markdown's marks."""
    names, width, repeat = header.cells, len(header.cells), list(header.cells)
    first_width, short = 0, []
    for number, row in islice(enumerate(rows, 1), header.end, None):
        if len(row) == width == first_width and str(row[0]).strip() and row != repeat:
            yield number, names, row  # nearly every row
            continue
        if row == repeat or _is_blank(row) or _MARKDOWN.fullmatch("".join(map(as_text, row))):
            continue
        first_width = first_width or len(row)
        # Some programs end each row, but not the header, with a separator.
        if len(row) > width and (len(row) != first_width or not _is_blank(row[width:])):
            cause = f"has {len(row)} cells, and the header has {width}. Quote text that holds the separator"
            problems.add(cause, number)
        elif len(row) < width and (joined := _joined_cells(row)):
            cause = f"has {len(row)} cells, and the header has {width}. A separator seems to be missing"
            problems.add(f"{cause} before {shown(joined)}", number)
        else:
            if len(row) < width and not _is_blank(names[len(row) :]):
                short.append(number)
            yield number, names, row
    if short:
        progress.note(
            f"{problems.file}: cells that a row lacks were read as empty: {problems.places(short)}."
        )


def _joined_cells(row: Cells) -> str | None:
    """Return a label or stance that follows spaces or another separator inside a cell."""
    parts = (part for cell in row for part in _GAP.split(as_text(cell).strip())[1:])
    return next(
        (p for p in parts if cells.word(p[:50]) and (is_rating(p) or cells.fits(cells.stance, p))), None
    )


def _is_blank(row: Cells) -> bool:
    return all(type(cell) is str and not cell.strip() for cell in row)


def _regularity(rows: Sequence[Cells], width: int) -> float:
    widths = [len(row) for row in rows if not _is_blank(row)]
    return widths.count(width) / len(widths) if widths else 1.0


def delimited_table(file: TextFile, layout: Layout) -> Table:
    """Return the table of a CSV or TSV file. Its separator is the one that gives the best header."""
    headers = {s: header for s in SEPARATORS if (header := find_header(_sample(file, s), layout))}
    if not headers:
        samples = [_sample(file, separator) for separator in SEPARATORS]
        raise no_header(file.name, layout, max(samples, key=lambda rows: sum(map(len, rows[:1]))))
    separator = max(headers, key=lambda s: headers[s].merit())
    header = headers[separator]
    quoted = separator != "\t" or _quotes_cells(file, header)
    return grid_table(file.name, lambda problems: _rows(file, separator, quoted, problems), header)


def _reader(file: TextFile, separator: str, **dialect: Any) -> Any:
    return csv.reader(file.lines(), delimiter=separator, skipinitialspace=True, **dialect)


def _sample(file: TextFile, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row[: limits.HEADER_CELLS + 1] for row in islice(_reader(file, separator), SAMPLE_ROWS))
    return rows


def _quotes_cells(file: TextFile, header: Header) -> bool:
    """Return whether the quotes in a TSV file enclose cells, as a spreadsheet writes them, or are plain text.

    A quote that opens one row's text, and another that ends a later row's, would pass for one quoted cell.
    """
    if not any('"' in line for line in file.lines()):
        return False
    try:
        rows = enumerate(_reader(file, "\t", strict=True), 1)
        spanning = [number for number, row in rows if any("\t" in cell and "\n" in cell for cell in row)]
    except csv.Error:
        return False
    lines = islice(file.lines(), header.end, None)
    if spanning and any(line.strip() and line.count("\t") != len(header.cells) - 1 for line in lines):
        raise InputError(
            f"{file.name}, row {spanning[0]}: a quote opens here and closes on a later line, with tabs "
            "between. That may be one cell or several rows. Save the file as CSV, xlsx or JSON Lines."
        )
    return not spanning


def _rows(file: TextFile, separator: str, quoted: bool, problems: Problems) -> Iterator[list[str]]:
    reader = _reader(file, separator, strict=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    number = line = 0
    try:
        for number, row in enumerate(reader, 1):
            line += 1
            if reader.line_num > line:
                line = reader.line_num
                if _spans_rows(row, separator):
                    progress.note(
                        f"{file.name}, row {number}: a quoted cell holds lines that look like rows. If they "
                        'are, write each " in the text as "", and put quotes around that cell.'
                    )
            yield row
    except csv.Error as error:
        cause = 'has a quote that is never closed, or text after one that is. Inside quotes, write " as ""'
        problems.add(f"{cause} ({error})", number + 1)


def _spans_rows(row: list[str], separator: str) -> bool:
    """Return whether each line of a row would, without quotes, have as many cells as the row has."""
    lines = separator.join(row).splitlines()
    return len(row) > 1 and all(line.count(separator) == len(row) - 1 for line in lines)
