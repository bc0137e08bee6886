"""CSV and TSV."""

import csv
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from claimeval.files import limits
from claimeval.files.layouts import Layout
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems
from claimeval.files.table import SAMPLE_ROWS, Header, Line, Table, find_header, grid_lines, no_header

SEPARATORS = ",;\t|"

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def delimited_table(file: TextFile, layout: Layout) -> tuple[Table, Header]:
    """The separator is the one under which the header is found."""
    headers = {s: header for s in SEPARATORS if (header := find_header(_sample(file, s), layout))}
    if not headers:
        samples = [_sample(file, separator) for separator in SEPARATORS]
        raise no_header(file.name, layout, max(samples, key=lambda rows: sum(map(len, rows[:1]))))
    separator = max(headers, key=lambda s: headers[s][:2])
    quoted = separator != "\t" or _has_sound_quotes(file)

    def lines(problems: Problems) -> Iterator[Line]:
        return grid_lines(_rows(file, separator, quoted, problems), headers[separator], problems)

    return Table(file.name, lines), headers[separator]


def _reader(file: TextFile, separator: str, **dialect: Any) -> Iterator[list[str]]:
    return csv.reader(file.lines(), delimiter=separator, skipinitialspace=True, **dialect)


def _sample(file: TextFile, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(row[: limits.HEADER_CELLS + 1] for row in islice(_reader(file, separator), SAMPLE_ROWS))
    return rows


def _has_sound_quotes(file: TextFile) -> bool:
    """Spreadsheets quote the cells of a TSV file. Most other programs leave quotes as plain text."""
    try:
        deque(_reader(file, "\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _rows(file: TextFile, separator: str, quoted: bool, problems: Problems) -> Iterator[list[str]]:
    reader = _reader(file, separator, strict=True, quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE)
    count = 0
    try:
        for row in reader:
            count += 1
            yield row
    except csv.Error as error:
        cause = 'has a quote that is never closed, or text after one that is. Inside quotes, write " as ""'
        problems.add(f"{cause} ({error})", count + 1)
