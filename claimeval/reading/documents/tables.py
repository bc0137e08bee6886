"""Writes a table's rows as lines that can be read alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat, zip_longest

from claimeval.reading.documents.document import Block

MAX_HEADER_CHARACTERS = 200

Row = Sequence[str]

_FIGURE = re.compile(r"\W{0,4}\d")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?)?")


def table_blocks(
    rows: Sequence[Row], headers: int | None = None, place: str | None = None, sheet: bool = False
) -> Iterator[Block]:
    """A block for each row. `headers` counts the header rows, if the format marks them.

    Lines of one cell, such as a title above the table, become captions. `place` gets each row's number.
    """
    filled = [(number, row) for number, row in enumerate(rows, start=1) if any(row)]
    wide = [row for _, row in filled if not _is_caption(row)]
    if headers is None:
        headers = int(_opens_with_header(wide, sheet))
    headers = min(headers, len(wide) - 1)
    names = [" ".join(dict.fromkeys(filter(None, column))) for column in zip_longest(*wide[:headers])]
    names = [name.rstrip(":")[:MAX_HEADER_CHARACTERS] for name in names]
    for number, row in filled:
        if _is_caption(row):
            block = Block(max(row, key=len), "caption" if wide else "paragraph")
        elif headers > 0:
            headers -= 1
            continue
        else:
            block = Block(_row_text(row, names), "row")
        yield block if place is None else replace(block, place=f"{place}row {number}")


def is_figure(cell: str) -> bool:
    """Whether the cell opens with a number other than a year, which may be a header."""
    return bool(_FIGURE.match(cell)) and not _YEAR.fullmatch(cell)


def _is_caption(row: Row) -> bool:
    """One cell, or one that spans the whole row."""
    cells = list(filter(None, row))
    if len(cells) == 1:
        return bool(row[0]) or len(row) > 2
    return len(set(cells)) == 1 and not _FIGURE.match(cells[0])


def _opens_with_header(rows: Sequence[Row], sheet: bool) -> bool:
    """Whether the first row names the columns, where the markup does not say."""
    if len(rows) < 2 or any(map(is_figure, rows[0])):
        return False
    first, *rest = ([cell for cell in row if cell] for row in rows[:20])
    if len(first) > 2:
        return not any(_YEAR.fullmatch(cell) for cell in first) or not any(map(_YEAR.fullmatch, rest[0]))
    # Two columns are often names and their values, with no header. Those of a sheet are mostly of one kind.
    figures = {bool(_FIGURE.match(row[-1])) for row in rest}
    return (figures == {True} or (sheet and figures == {False})) and not _FIGURE.match(first[-1])


def _row_text(row: Row, names: Row) -> str:
    if not names:
        first, *rest = dict.fromkeys(filter(None, row)) if row[0] == row[1] else filter(None, row)
        return f"{first.rstrip(':')}: {'; '.join(rest)}" if rest else first
    cells = (
        f"{name}: {cell}" if name else cell
        for cell, name in zip(row, chain(names, repeat("")), strict=False)
        if cell
    )
    return "; ".join(dict.fromkeys(cells))
