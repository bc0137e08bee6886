"""Reads the file of a rule's predicate, which has a column for each term and perhaps one of values."""

import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from claimeval import progress
from claimeval.errors import InputError
from claimeval.files import cells
from claimeval.files.layouts import Layout, distinct, property_name, spelling
from claimeval.files.listings import complete_records, fraction_column
from claimeval.files.opening import open_table
from claimeval.files.problems import shown
from claimeval.files.records import RecordReader


def read_atoms(path: Path, predicate: str, labels: Sequence[str], fractions: bool) -> list[list[str | float]]:
    """Return a column for each of the terms' node `labels`, and then the column of values.

    With `fractions` the values lie from 0 to 1, and are all 1 if the file has no column for them.
    """
    terms = distinct([property_name(label) for label in labels])
    own_name = property_name(predicate)
    value = own_name if "value" in terms else "value"
    aliases = {} if own_name in terms else {value: (spelling(predicate),)}
    needs = tuple((property_name(label),) for label in dict.fromkeys(labels))
    layout = Layout(f"{predicate} atoms", (*terms, value), needs, aliases)
    readers = {**dict.fromkeys(terms, cells.key), value: cells.fraction if fractions else _number}
    columns: list[list[str | float]] = [[] for _ in layout.columns]
    with open_table(path, layout) as table:
        reader = RecordReader(
            table, fraction_column(table, layout, value) if fractions else layout, readers=readers
        )
        for record in complete_records(reader, terms, value):
            if value not in record and not fractions:
                raise InputError(f"{path} has no column {value!r} for the values of {predicate}.")
            for column, name in zip(columns, layout.columns, strict=True):
                column.append(record.get(name, 1.0))
        reader.problems.check()
    if unused := reader.seen - set(layout.columns):
        progress.note(f"{path}: columns not read: {', '.join(sorted(unused))}. Values go under {value!r}.")
    return columns


def _number(cell: object) -> float | None:
    if (text := cells.word(cell)) is None:
        return None
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise ValueError(f"{shown(cell)} is not a number with a decimal point and no separators")
