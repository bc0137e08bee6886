"""What all readers give: numbered rows, each with its header. And how a grid's header is found."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from claimeval import progress
from claimeval.errors import InputError
from claimeval.files import cells, limits
from claimeval.files.cells import as_text
from claimeval.files.layouts import Layout, repeated
from claimeval.files.problems import Problems, shown
from claimeval.files.scales import is_rating

Cells = Sequence[Any]
Line = tuple[int, tuple[Any, ...], Cells]
"""A row's number as the user sees it, its header and its cells."""

SAMPLE_ROWS = limits.LINES_ABOVE_HEADER + 20
CODE_FENCE = "```"
"""Stands around text that was copied from a chat or a README."""
_MARKDOWN = re.compile(rf"{CODE_FENCE}|\s*:?---[-:\s]*")
"""A code fence, or the rule under a table's header."""
_GAP = re.compile(r" {2,}|[\t;|]|,(?! )")


@dataclass(frozen=True)
class Table:
    name: str
    lines: Callable[[Problems], Iterator[Line]]
    """Reads from the start at each call."""
    exact: bool = False
    """Whether cells are JSON values, to be kept as they are."""
    unit: str = "row"
    header: tuple[Any, ...] = ()
    """That of every row, if they share one."""
    lenient: bool = False
    """Whether a faulty value is left out with a note. Users cannot mend a feed that others publish."""
    sheet: str | None = None
    sheets: Sequence[str] = ()

    def problems(self) -> Problems:
        return Problems(self.name, self.unit)


class HeaderError(InputError):
    """No table was found in a file. It holds what the user can choose from."""

    def __init__(self, message: str, headings: Sequence[str] = (), sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.headings, self.sheets = list(headings), list(sheets)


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


def as_rows(rows: Any) -> list[Any]:
    """The rows of a list, or of a pandas or Polars frame. A frame's null, NaN or NaT becomes None."""
    if hasattr(rows, "iter_rows"):
        return list(rows.fill_nan(None).iter_rows(named=True))
    if hasattr(rows, "iterrows"):
        if repeated(list(map(str, rows.columns))):
            raise InputError("The frame has two columns of one name. Keep one.")
        frame = rows.reset_index([name for name in rows.index.names if name and name not in rows.columns])
        return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
    return list(rows)


def rows_table(name: str, rows: Iterable[Mapping[str, Any]]) -> Table:
    held = as_rows(rows)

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


def no_header(file: str, layout: Layout, sample: Sequence[Cells]) -> HeaderError:
    first = next((list(map(as_text, row)) for row in sample if not _is_blank(row)), None)
    if first is None:
        return HeaderError(f"{file} is empty.")
    lacking = layout.lacks(layout.names(first)) or [layout.needs[0][0]]
    return HeaderError(
        f"{file} has no header with the column {' and '.join(lacking)}, which a file of {layout.kind} needs. "
        f"Its first row is {shown(', '.join(first))}. If the column has another name, choose it "
        f"(--column {layout.kind}.{lacking[0]}=NAME).",
        first[: limits.COLUMNS],
    )


def grid_table(name: str, rows: Callable[[Problems], Iterable[Cells]], header: Header) -> Table:
    if header.title_rows:
        progress.note(
            f"{name}: the table starts at row {header.title_rows + 1}; what is above it was skipped."
        )
    return Table(name, lambda problems: _grid_lines(rows(problems), header, problems), header=header.cells)


def _grid_lines(rows: Iterable[Cells], header: Header, problems: Problems) -> Iterator[Line]:
    """The rows under a header, but for empty ones, repeats of it and Markdown's marks."""
    names, width, repeat = header.cells, len(header.cells), list(header.cells)
    first_width, short = 0, []
    for number, row in islice(enumerate(rows, 1), -header.height, None):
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
    """A label or stance that follows spaces or another separator inside a cell."""
    parts = (part for cell in row for part in _GAP.split(as_text(cell).strip())[1:])
    return next(
        (p for p in parts if cells.word(p[:50]) and (is_rating(p) or cells.fits(cells.stance, p))), None
    )


def _is_blank(row: Cells) -> bool:
    return all(type(cell) is str and not cell.strip() for cell in row)


def _regularity(rows: Sequence[Cells], width: int) -> float:
    widths = [len(row) for row in rows if not _is_blank(row)]
    return widths.count(width) / len(widths) if widths else 1.0
