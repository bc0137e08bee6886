"""What all readers give: numbered rows, each with its header. And how a grid's header is found."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from claimeval.errors import InputError
from claimeval.files import limits
from claimeval.files.cells import FORMULA, as_text
from claimeval.files.layouts import Layout
from claimeval.files.problems import Problems, shown

Cells = Sequence[Any]
Line = tuple[int, tuple[Any, ...], Cells]
"""A row's number as the user sees it, its header and its cells."""

SAMPLE_ROWS = limits.LINES_ABOVE_HEADER + 20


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
    """Minus its row number; 0 for a file that has no header."""
    cells: tuple[Any, ...]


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
    """The row among the first that names most of the layout's columns."""
    candidates = [
        Header(fit, _regularity(sample[number:], len(row)), -number, tuple(map(as_text, row)))
        for number, row in enumerate(sample[: limits.LINES_ABOVE_HEADER + 1], 1)
        if (fit := layout.fit(row))
    ]
    if not candidates and layout.headerless:
        return Header(0, _regularity(sample, len(layout.headerless)), 0, layout.headerless)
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
        first_width = first_width or len(row)
        # Some programs end each row, but not the header, with a separator.
        if len(row) > width and (len(row) != first_width or not _is_blank(row[width:])):
            cause = f"has {len(row)} cells, and the header has {width}. Quote text that holds the separator"
            problems.add(cause, number)
        else:
            yield number, names, row


def unguarded(cell: Any) -> Any:
    """A cell without the apostrophe that an export put before what looks like a formula."""
    return cell[1:] if type(cell) is str and cell[:1] == "'" and FORMULA.match(cell) else cell


def _is_blank(row: Cells) -> bool:
    for cell in row:  # noqa: SIM110 - a generator here would slow every row of a large file
        if type(cell) is not str or (cell and not cell.isspace()):
            return False
    return True


def _regularity(rows: Sequence[Cells], width: int) -> float:
    widths = [len(row) for row in rows if not _is_blank(row)]
    return widths.count(width) / len(widths) if widths else 1.0
