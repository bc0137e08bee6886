"""CSV and TSV."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from claimeval import progress
from claimeval.errors import InputError
from claimeval.files import limits
from claimeval.files.layouts import Layout
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems
from claimeval.files.table import SAMPLE_ROWS, Header, Table, find_header, grid_table, no_header

SEPARATORS = ",;\t|"

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def delimited_table(file: TextFile, layout: Layout) -> Table:
    """The separator is the one under which the header is found."""
    headers = {s: header for s in SEPARATORS if (header := find_header(_sample(file, s), layout))}
    if not headers:
        samples = [_sample(file, separator) for separator in SEPARATORS]
        raise no_header(file.name, layout, max(samples, key=lambda rows: sum(map(len, rows[:1]))))
    separator = max(headers, key=lambda s: headers[s][:2])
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
    """Spreadsheets quote the cells of a TSV file. Most other programs leave quotes as plain text.

    A quote that opens one row's text, and another that ends a later row's, would pass for one quoted cell.
    """
    if not any('"' in line for line in file.lines()):
        return False
    try:
        rows = enumerate(_reader(file, "\t", strict=True), 1)
        spanning = [number for number, row in rows if any("\t" in cell and "\n" in cell for cell in row)]
    except csv.Error:
        return False
    lines = islice(file.lines(), -header.height, None)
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
    """Whether each line of a row would, without quotes, have as many cells as the row has."""
    lines = separator.join(row).splitlines()
    return len(row) > 1 and all(line.count(separator) == len(row) - 1 for line in lines)
