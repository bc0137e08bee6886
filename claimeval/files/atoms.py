"""Files that back a predicate: a column for each of its terms, and perhaps one of values."""

from collections.abc import Sequence
from pathlib import Path

from claimeval import progress
from claimeval.errors import LimitError
from claimeval.files import cells, limits
from claimeval.files.layouts import Layout, property_name
from claimeval.files.opening import open_table
from claimeval.files.problems import shown


def read_atoms(path: Path, predicate: str, labels: Sequence[str], fractions: bool) -> list[list[str | float]]:
    """The columns named by `labels`, the second of a name being `name_2`, then the values, 1 by default."""
    names = [property_name(label) for label in labels]
    names = [f"{n}_{names[: i + 1].count(n)}" if n in names[:i] else n for i, n in enumerate(names)]
    value = property_name(predicate) if "value" in names else "value"
    aliases = (
        {value: (property_name(predicate).replace("_", ""),)} if property_name(predicate) not in names else {}
    )
    layout = Layout(f"{predicate} atoms", (*names, value), tuple((name,) for name in names), aliases)
    columns: list[list[str | float]] = [[] for _ in layout.columns]
    headers: dict[tuple[object, ...], list[str]] = {}
    with open_table(path, layout) as table:
        problems = table.problems()
        for number, header, row in table.lines(problems):
            if header not in headers:
                headers[header] = layout.names(header)
            record = dict(zip(headers[header], row, strict=False))
            try:
                terms = [cells.key(record.get(name)) for name in names]
                amount = _value(record.get(value), fractions) if value in headers[header] else 1.0
            except ValueError as error:
                problems.add(str(error), number)
                continue
            if all(terms) and amount is not None:
                for column, cell in zip(columns, [*map(str, terms), amount], strict=True):
                    column.append(cell)  # type: ignore[arg-type]
            if len(columns[0]) > limits.LISTING_ROWS:
                raise LimitError(f"{path} has more than the limit of {limits.LISTING_ROWS:,} rows.")
        problems.check()
    if unused := {name for header in headers.values() for name in header} - {"", *layout.columns}:
        progress.note(f"{path}: columns not read: {', '.join(sorted(unused))}. Values go under `{value}`.")
    return columns


def _value(cell: object, fractions: bool) -> float | None:
    try:
        text = cells.word(cell)
        return cells.fraction(cell) if fractions or text is None else float(text)
    except ValueError:
        wanted = "from 0 to 1" if fractions else "with a decimal point and no separators"
        raise ValueError(f"value {shown(cell)} is not a number {wanted}") from None
