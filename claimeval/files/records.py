"""Turns a table's rows into records: checked values under their property names, without empty cells."""

from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files import cells, limits
from claimeval.files.cells import Reader
from claimeval.files.dates import DateReader
from claimeval.files.formulas import checked, unguarded
from claimeval.files.layouts import Layout, distinct, repeated
from claimeval.files.table import Cells, Table

Record = dict[str, Any]
Plan = list[tuple[int, str, Reader]]
"""For each column that is kept: its position, its name and its reader."""

READERS: dict[str, Reader] = {
    "id": cells.key,
    "claim_id": cells.key,
    "url": cells.page,
    "domain": cells.url,
    "label": cells.label,
    "group": cells.group,
    "stance": cells.stance,
    "strength": cells.fraction,
    "rating": cells.fraction,
    "engine": cells.name,
    "rank": cells.whole_number,
}


class RecordReader:
    def __init__(
        self,
        table: Table,
        layout: Layout,
        computed: Collection[str] = (),
        dates: str | None = None,
        readers: Mapping[str, Reader] = READERS,
    ) -> None:
        self.problems = table.problems()
        self._table, self._layout, self._computed = table, layout, computed
        readers = {"date": DateReader(lambda: self._column("date"), dates), **readers}
        self._readers = {name: self._remembering(readers[name]) for name in layout.columns if name in readers}
        self._plan = lru_cache(maxsize=1024)(self._make_plan)
        self.seen: set[str] = set()
        """The names of the columns so far."""

    def __iter__(self) -> Iterator[tuple[int, Record]]:
        """The sound rows, with their numbers. The faults of the others are left in `problems`."""
        header, plan = None, Plan()
        for number, names, row in self._table.lines(self.problems):
            if names is not header:
                header, plan = names, self._plan(names)
            if len(row) < len(names):
                row = [*row, *[""] * (len(names) - len(row))]
            try:
                yield number, {name: value for at, name, read in plan if (value := read(row[at])) is not None}
            except (ValueError, RecursionError):
                self._blame(number, plan, row)

    def _make_plan(self, header: tuple[Any, ...]) -> Plan:
        if len(header) > limits.HEADER_CELLS or sum(map(bool, header)) > limits.COLUMNS:
            raise self._too_wide()
        names = self._layout.names(header)
        known = self._layout.columns
        if twice := [name for name in repeated(names) if name in known and f"{name}_2" not in known]:
            raise InputError(f"{self._table.name} has more than one column {twice[0]!r}. Keep one.")
        names = distinct(names)
        ignored = self._layout.ignored(names, self._computed)
        self._remark(names, ignored)
        return [
            (at, name, self._reader(name)) for at, name in enumerate(names) if name and name not in ignored
        ]

    def _reader(self, name: str) -> Reader:
        if name in self._readers:
            return self._readers[name]
        if name in self._layout.columns:
            return cells.exact_text if self._table.exact else lambda cell: cells.tidy_text(checked(cell))
        return cells.exact_value if self._table.exact else lambda cell: cells.tidy_text(unguarded(cell))

    def _remark(self, names: list[str], ignored: set[str]) -> None:
        new = [name for name in names if name and name not in self.seen]
        self.seen.update(new)
        if len(self.seen) > limits.COLUMNS:
            raise self._too_wide()
        if skipped := [name for name in new if name in ignored]:
            progress.note(
                f"{self._table.name}: ignored what ClaimEval computes itself: {', '.join(skipped)}."
            )
        absent = [column for column in self._layout.columns if column not in names]
        for name in set(new) - ignored - set(self._layout.columns):
            for meant in get_close_matches(name, absent, n=1, cutoff=0.8):
                progress.note(f"{self._table.name}: {name!r} is not a known column. Did you mean {meant!r}?")

    def _too_wide(self) -> LimitError:
        return LimitError(f"{self._table.name} has more than the limit of {limits.COLUMNS} columns.")

    def _blame(self, number: int, plan: Plan, row: Cells) -> None:
        for at, name, read in plan:
            try:
                read(row[at])
            except ValueError as error:
                self.problems.add(f"{name} {error}", number)
            except RecursionError:
                self.problems.add(f"{name} is nested too deeply", number)

    def _column(self, name: str) -> Iterator[Any]:
        names = lru_cache(maxsize=1024)(self._layout.names)
        for _, header, row in self._table.lines(self._table.problems()):
            yield dict(zip(names(header), row, strict=False)).get(name)

    def _remembering(self, read: Reader) -> Reader:
        """Ids, URLs and stances repeat from row to row."""
        if not self._table.exact:
            return lru_cache(maxsize=1 << 16, typed=True)(lambda cell: read(checked(cell)))
        cached = lru_cache(maxsize=1 << 16)(read)
        return lambda cell: cached(cell) if type(cell) is str else read(cell)


def differences(stored: Mapping[str, Any], record: Record) -> Record:
    """The values of a record that would change a node. One that is just its stored value as a table shows
    it changes nothing, so a CSV export can be imported again."""
    return {
        name: value
        for name, value in record.items()
        if value != (old := stored.get(name)) and (old is None or value != cells.tidy_text(old))
    }


def read_fields(fields: Mapping[str, Any]) -> Record:
    """Single values, read as a file's cells are. An empty one is None."""
    readers: dict[str, Callable[[Any], Any]] = {**READERS, "date": DateReader(list)}
    record = {}
    for name, value in fields.items():
        try:
            record[name] = readers.get(name, cells.exact_text)(value)
        except ValueError as error:
            raise InputError(f"{name} {error}.") from None
    return record
