"""Writes rows as CSV or JSON Lines."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from tempfile import SpooledTemporaryFile
from typing import Any
from weakref import finalize

from claimeval.files.cells import as_text, guarded

Rows = Iterable[Mapping[str, Any]]

MEMORY_BYTES = 16 << 20


def csv_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    """Yield the lines of a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe."""
    writer = csv.writer(_Echo())
    yield writer.writerow(map(guarded, columns))
    for row in rows:
        yield writer.writerow([None if value is None else _cell(value) for value in map(row.get, columns)])


def json_lines(columns: Sequence[str], rows: Rows) -> Iterator[str]:
    for row in rows:
        line = _ENCODER.encode({column: row.get(column) for column in columns})
        # Some readers take these for line ends.
        yield line.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"


WRITERS = {"csv": csv_lines, "jsonl": json_lines}
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


class RowBuffer:
    """Holds rows in a temporary file and collects their column names, which a header needs beforehand."""

    def __init__(self, batches: Iterable[list[dict[str, Any]]]) -> None:
        self.names: set[str] = set()
        self._file = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115 - it outlives this call
        finalize(self, self._file.close)
        for batch in batches:
            self.names.update(*batch)
            # The few values that JSON lacks are those that a user set in Cypher, such as dates.
            self._file.write(json.dumps(batch, default=str, check_circular=False).encode() + b"\n")

    def __iter__(self) -> Iterator[dict[str, Any]]:
        self._file.seek(0)
        for line in self._file:
            yield from json.loads(line, parse_constant=lambda _: None)


class _Echo:
    """A file whose `write` hands the line back, as `writerow` then does."""

    def write(self, line: str) -> str:
        return line


def _cell(value: Any) -> str:
    return guarded(value) if type(value) is str else as_text(value)
