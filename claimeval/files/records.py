"""Turns a table's rows into records: checked values under their property names, without empty cells."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, islice, repeat, zip_longest
from operator import itemgetter
from typing import Any

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import cells, limits
from claimeval.files.cells import Reader
from claimeval.files.columns import FileReport, doubts, suggestions
from claimeval.files.dates import DateReader
from claimeval.files.layouts import Layout, distinct, repeated
from claimeval.files.problems import shown
from claimeval.files.scales import Scale
from claimeval.files.table import Line, Table

Record = dict[str, Any]
Plan = list[tuple[int, str, Reader]]
"""For each column that is kept: its position, its name and its reader."""

ROWS_AT_ONCE = 200
READERS: dict[str, Reader] = {
    "id": cells.key,
    "claim_id": cells.key,
    "url": cells.page,
    "source": cells.page,
    "object": cells.key,
    "domain": cells.url,
    "label": cells.label,
    "group": cells.group,
    "stance": cells.stance,
    "strength": cells.fraction,
    "rating": cells.fraction,
    "engine": cells.name,
    "rank": cells.whole_number,
    "value": cells.name,
}


class RecordReader:
    """Yields each row's number and record. A faulty cell is left out, and its fault goes to `problems`.

    `computed` names the model's columns, which are ignored. `dates` and `scale` are the import's options.
    """

    def __init__(
        self,
        table: Table,
        layout: Layout,
        computed: Collection[str] = (),
        dates: str | None = None,
        scale: Mapping[str, str | None] | None = None,
        readers: Mapping[str, Reader] = READERS,
    ) -> None:
        self.table, self.layout, self._computed = table, layout, computed
        self.problems = table.problems()
        self._bad_values = table.problems() if table.lenient else self.problems
        self._scale = Scale(scale or {})
        self.report = FileReport(layout.kind, table.name, list(layout.columns), scale=self._scale.used)
        self.report.sheet, self.report.sheets = table.sheet, list(table.sheets)
        self.seen: set[str] = set()
        """The names of the columns that have been met. Each row of a JSON file may bring new ones."""
        self.kept: set[str] = set()
        """Those of them that are imported."""
        self.faulty: set[int] = set()
        """The rows with a faulty cell."""
        readers = {"date": DateReader(lambda: self._column("date"), dates), **readers}
        readers["label"] = self._scale.label
        self._readers = {name: self._cached(readers[name]) for name in layout.columns if name in readers}
        self._plan = lru_cache(maxsize=1024)(self._make_plan)
        self._samples: dict[str, Sequence[Any]] = {}

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        if self.table.header:
            self._plan(self.table.header)
        for header, lines in groupby(self.table.lines(self.problems), key=itemgetter(1)):
            while chunk := list(islice(lines, ROWS_AT_ONCE)):
                yield from self._records(header, chunk)
        self._finish()

    def lacks(self, number: int, record: Record, *names: str) -> bool:
        """Return whether a row lacks one of these values, which is then a fault."""
        empty = [name for name in names if name not in record]
        if empty and number not in self.faulty:
            self._bad_values.add(f"{empty[0]} is empty", number)
        return bool(empty)

    def _records(self, header: tuple[Any, ...], chunk: list[Line]) -> Iterator[tuple[int, Record]]:
        """Read rows that share a header. Going column by column is faster than going row by row."""
        plan = self._plan(header)
        numbers, _, rows = zip(*chunk, strict=True)
        columns = list(zip_longest(*rows, fillvalue=""))
        columns += [("",) * len(rows)] * (len(header) - len(columns))
        for heading, column in zip(header, columns, strict=False):
            if heading in self.report.unused and len(sample := self._samples.get(heading, ())) < ROWS_AT_ONCE:
                self._samples[heading] = (*sample, *column)
        names = [name for _, name, _ in plan]
        values = [self._values(name, read, numbers, columns[at]) for at, name, read in plan]
        records: list[Record] = list(map(dict, map(zip, repeat(names), zip(*values, strict=True))))
        records = records or [{} for _ in rows]
        for name, read_values in zip(names, values, strict=True):
            if None in read_values:
                for record in records:
                    if record[name] is None:
                        del record[name]
        return zip(numbers, records, strict=True)

    def _values(self, name: str, read: Reader, numbers: Sequence[int], column: Sequence[Any]) -> list[Any]:
        """Read a column's cells. Only if one is faulty are they read singly, to find its row."""
        try:
            return list(map(read, column))
        except (ValueError, RecursionError):
            return [self._value(name, read, *cell) for cell in zip(numbers, column, strict=True)]

    def _value(self, name: str, read: Reader, number: int, cell: Any) -> Any:
        try:
            return read(cell)
        except (ValueError, RecursionError) as error:
            cause = error if isinstance(error, ValueError) else "is nested too deeply"
            self._bad_values.add(f"{name} {cause}", number)
            self.faulty.add(number)
            return None

    def _make_plan(self, header: tuple[Any, ...]) -> Plan:
        """Check a header, add it to the report, and choose a reader for each column."""
        if len(header) > limits.HEADER_CELLS or sum(map(bool, header)) > limits.COLUMNS:
            raise self._too_wide()
        names, known = self.layout.names(header), self.layout.columns
        for name in repeated(names):
            if name in known and f"{name}_2" not in known:
                self.problems.add(f"It has more than one column {name!r}. Keep one")
        names = distinct(names)
        self.report.add(list(map(cells.as_text, header)), names)
        ignored = self.layout.ignored(names, self._computed)
        if skipped := [name for name in names if name in ignored - self.seen]:
            progress.note(f"{self.table.name}: ignored what ClaimEval computes itself: {', '.join(skipped)}.")
        self.seen.update(filter(None, names))
        if len(self.seen) > limits.COLUMNS:
            raise self._too_wide()
        kept = {*names} - ignored - {""}
        self.kept |= kept
        # A verdict is read only to tell the user that changing it has no effect.
        kept |= ignored & {"verdict"}
        plan = [(at, name, self._reader(name)) for at, name in enumerate(names) if name in kept]
        if "label" in known and "label" in names and "ruling" not in names:
            plan.append((names.index("label"), "ruling", self._cached(self._scale.ruling)))
        return plan

    def _reader(self, name: str) -> Reader:
        if name in self._readers:
            return self._readers[name]
        if name in self.layout.columns:
            return cells.exact_text if self.table.exact else cells.checked_text
        return cells.exact_value if self.table.exact else lambda cell: cells.tidy_text(cells.unguarded(cell))

    def _finish(self) -> None:
        """Make the checks and notes that need the whole file."""
        name, report = self.table.name, self.report
        for doubt in doubts(report, self.layout, self.seen) if self.seen else ():
            self.problems.add(doubt)
        report.suggested = suggestions(report, self.layout, self._samples)
        for field, heading in report.suggested.items():
            progress.note(
                f"{name}: no {field} was read, and the column {shown(heading)} looks like one. Did you mean "
                f"{field!r}? If so, choose it (--column {report.kind}.{field}={heading})."
            )
        if self.table.lenient and self._bad_values:
            progress.note("\n".join([f"{name}: these values were left out.", *self._bad_values.lines()]))

    def _too_wide(self) -> LimitError:
        return LimitError(f"{self.table.name} has more than the limit of {limits.COLUMNS} columns.")

    def _column(self, name: str) -> Iterator[Any]:
        names = lru_cache(maxsize=1024)(self.layout.names)
        for _, header, row in self.table.lines(self.table.problems()):
            yield dict(zip(names(header), row, strict=False)).get(name)

    def _cached(self, read: Reader) -> Reader:
        """Make a reader remember its answers, since ids, URLs and stances repeat from row to row."""
        if not self.table.exact:
            return lru_cache(maxsize=1 << 16, typed=True)(lambda cell: read(cells.checked(cell)))
        cached = lru_cache(maxsize=1 << 16)(read)
        return lambda cell: cached(cell) if type(cell) is str else read(cell)


def differences(stored: Mapping[str, Any], record: Record) -> Record:
    """Return the values of a record that would change a node.

    A value that is only the stored one as a table shows it changes nothing, so an export imports cleanly.
    """
    return {
        name: value
        for name, value in record.items()
        if value != (old := stored.get(name)) and (old is None or value != cells.tidy_text(old))
    }


def read_fields(fields: Mapping[str, Any]) -> Record:
    """Read single values as a file's cells are read. An empty one becomes None."""
    record = {}
    for name, value in fields.items():
        read = DateReader(list) if name == "date" else READERS.get(name, cells.exact_text)
        try:
            record[name] = read(value)
        except ValueError as error:
            raise InputError(f"{name} {error}.") from None
    return record
