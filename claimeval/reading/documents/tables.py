"""Writes a table's rows as lines that can be read alone, such as "Town: Oxney; Population: 9,050"."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise, repeat, zip_longest

from claimeval.reading.documents.document import Block

MAX_HEADER_CHARACTERS = 200
SAMPLE_ROWS = 20

Cells = Sequence[str]

_NUMBER = re.compile(r"\W{0,4}\d")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?)?")
_COLUMN_NAME = re.compile(rf"[^\W\d]{{3}}|{_YEAR.pattern}")


def table_blocks(
    rows: Sequence[Cells], headers: Collection[int], place: str | None = None
) -> Iterator[Block]:
    """A block for each row. `headers` has the indexes of the rows that name the columns below them.

    A row of one cell, such as a title, becomes a caption. Each row's number is added to `place`, if any.
    """
    wide = _wide_rows(rows)
    # A table keeps at least one row of data.
    headers = set(headers).intersection(wide[:-1])
    names: Cells = []
    filled = (at for at, row in enumerate(rows) if any(row))
    for is_header, run in groupby(filled, headers.__contains__):
        if is_header:
            names = _column_names([rows[at] for at in run])
            continue
        for at in run:
            if _is_caption(rows[at]):
                block = Block(max(rows[at], key=len), "caption" if wide else "paragraph")
            else:
                block = Block(row_text(rows[at], names), "row")
            yield block if place is None else replace(block, place=f"{place}row {at + 1}")


def guess_headers(rows: Sequence[Cells], is_sheet: bool = False) -> set[int]:
    """The indexes of the header rows, for a format that does not mark them. Tables may follow one another."""
    wide = _wide_rows(rows)
    starts = wide[:1] + [
        at
        for (above, at), below in zip(pairwise(wide), wide[2:], strict=False)
        if at > above + 1 and _starts_table(rows[wide[0]], rows[above], rows[at], rows[below])
    ]
    first = [rows[at] for at in wide[:SAMPLE_ROWS] if at < min(starts[1:2], default=len(rows))]
    return set(starts if _opens_with_header(first, is_sheet) else starts[1:])


def row_text(row: Cells, names: Cells) -> str:
    """Each cell after the name of its column. With no names, the first cell names the others."""
    if not names:
        first, *rest = dict.fromkeys(filter(None, row)) if row[0] == row[1] else filter(None, row)
        return f"{first.rstrip(':')}: {'; '.join(rest)}" if rest else first
    named = zip(chain(names, repeat("")), row, strict=False)
    return "; ".join(dict.fromkeys(f"{name}: {cell}" if name else cell for name, cell in named if cell))


def has_figure(row: Cells) -> bool:
    """Whether a cell opens with a number other than a year. A year may be the name of a column."""
    return any(_NUMBER.match(cell) and not _YEAR.fullmatch(cell) for cell in row)


def _wide_rows(rows: Sequence[Cells]) -> list[int]:
    return [at for at, row in enumerate(rows) if any(row) and not _is_caption(row)]


def _is_caption(row: Cells) -> bool:
    """Whether the row has one cell, or one that spans all its columns."""
    cells = list(filter(None, row))
    if len(cells) == 1:
        return bool(row[0]) or len(row) > 2
    return len(set(cells)) == 1 and not _NUMBER.match(cells[0])


def _column_names(headers: Sequence[Cells]) -> Cells:
    names = (" ".join(dict.fromkeys(filter(None, column))) for column in zip_longest(*headers))
    return [name.rstrip(":")[:MAX_HEADER_CHARACTERS] for name in names]


def _opens_with_header(rows: Sequence[Cells], is_sheet: bool) -> bool:
    if len(rows) < 2 or has_figure(rows[0]):
        return False
    first, *rest = ([cell for cell in row if cell] for row in rows)
    if len(first) > 2:
        return not any(map(_YEAR.fullmatch, first)) or not any(map(_YEAR.fullmatch, rest[0]))
    # Two columns are often names and their values, with no header. Those of a sheet are mostly of one kind.
    numeric = {bool(_NUMBER.match(row[-1])) for row in rest}
    return (numeric == {True} or (is_sheet and numeric == {False})) and not _NUMBER.match(first[-1])


def _starts_table(top: Cells, above: Cells, row: Cells, below: Cells) -> bool:
    """A row after a gap is a new header if it opens as the top row does, or has words between figures."""
    if has_figure(row):
        return False
    in_words = all(_COLUMN_NAME.search(cell) for cell in row if cell)
    return bool(row[0] and row[0] == top[0]) or (in_words and has_figure(above) and has_figure(below))
