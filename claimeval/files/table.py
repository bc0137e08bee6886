"""What all readers give: numbered rows, each with its header. And how a grid's header is found."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from claimeval.errors import InputError
from claimeval.files import limits
from claimeval.files.cells import as_text
from claimeval.files.layouts import Layout
from claimeval.files.problems import Problems, shown

Cells = Sequence[Any]
Line = tuple[int, tuple[Any, ...], Cells]
"""A row's number as the user sees it, its header and its cells."""

SAMPLE_ROWS = limits.LINES_ABOVE_HEADER + 20
CODE_FENCE = "```"
"""Stands around text that was copied from a chat or a README."""


@dataclass(frozen=True)
class Table:
    name: str
    lines: Callable[[Problems], Iterator[Line]]
    """Reads from the start at each call."""
    exact: bool = False
    """Whether cells are JSON values, to be kept as they are."""
    unit: str = "row"

    def problems(self) -> Problems:
        return Problems(self.name, self.unit)


class Header(NamedTuple):
    """The better of two candidates compares as greater."""

    fit: int
    regularity: float
    """The share of the rows below that are as wide as it is."""
    height: int
    """Minus the number of the last row above the data."""
    cells: tuple[Any, ...]

    @property
    def title_rows(self) -> int:
        return -self.height - (self.fit > 0)


def rows_table(name: str, rows: Iterable[Mapping[str, Any]]) -> Table:
    held = list(rows)

    def lines(problems: Problems) -> Iterator[Line]:
        return object_lines(enumerate(held, 1), problems)

    return Table(name, lines, exact=True)


def object_lines(objects: Iterable[tuple[int, Any]], problems: Problems) -> Iterator[Line]:
    for number, value in objects:
        if isinstance(value, Mapping):
            yield number, tuple(value), tuple(value.values())
        else:
            problems.add("is not an object with column names as its keys", number)


def find_header(sample: Sequence[Cells], layout: Layout) -> Header | None:
    """The row among the first that names most of the layout's columns.

    Where a layout needs no header, its rows start at the first that has a number and more.
    """
    top = sample[: limits.LINES_ABOVE_HEADER + 1]
    candidates = [
        Header(fit, _regularity(sample[number:], len(row)), -number, tuple(map(as_text, row)))
        for number, row in enumerate(top, 1)
        if (fit := layout.fit(row[: 5 * limits.COLUMNS]))
    ]
    if not candidates and layout.headerless:
        candidates = [
            Header(0, _regularity(sample[above:], len(layout.headerless)), -above, layout.headerless)
            for above, row in enumerate(top)
            if len(row) >= len(layout.headerless) and re.match(r"\s*\d", as_text(row[0]))
        ][:1]
    return max(candidates, default=None)


def no_header(file: str, layout: Layout, sample: Sequence[Cells]) -> InputError:
    first = next((row for row in sample if not _is_blank(row)), None)
    if first is None:
        return InputError(f"{file} is empty.")
    return InputError(
        f"{file} has no header with the column {' and '.join(layout.lacks(layout.names(first)))}, which a "
        f"file of {layout.kind} needs. Its first row is {shown(', '.join(map(as_text, first)))}."
    )


def grid_lines(rows: Iterable[Cells], header: Header, problems: Problems) -> Iterator[Line]:
    """The rows under a header, but for empty ones and repeats of it."""
    names, width, repeat = header.cells, len(header.cells), list(header.cells)
    first_width = 0
    for number, row in enumerate(rows, 1):
        if number <= -header.height or row == repeat or _is_blank(row):
            continue
        if len(row) == 1 and row[0] == CODE_FENCE:
            continue
        first_width = first_width or len(row)
        # Some programs end each row, but not the header, with a separator.
        if len(row) > width and (len(row) != first_width or not _is_blank(row[width:])):
            cause = f"has {len(row)} cells, and the header has {width}. Quote text that holds the separator"
            problems.add(cause, number)
        else:
            yield number, names, row


def _is_blank(row: Cells) -> bool:
    for cell in row:  # noqa: SIM110 - a generator here would slow every row of a large file
        if type(cell) is not str or (cell and not cell.isspace()):
            return False
    return True


def _regularity(rows: Sequence[Cells], width: int) -> float:
    widths = [len(row) for row in rows if not _is_blank(row)]
    return widths.count(width) / len(widths) if widths else 1.0
