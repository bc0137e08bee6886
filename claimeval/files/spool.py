"""Holds a file's records on disk, so that all are checked before any is written, in bounded memory."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

from claimeval.errors import UnavailableError
from claimeval.files.records import Record

BATCH_ROWS = 5_000
BATCH_BYTES = 8 << 20

Merge = Callable[[list[int], list[Record]], Record]
"""Makes one record of those that share an id, given their row numbers."""


class Spool:
    """Records that each have an `id`. They come back by claim, page and id, whatever order they came in."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._count = 0
        database.execute("CREATE TABLE records (id TEXT, place TEXT, number INTEGER, data BLOB)")

    def __len__(self) -> int:
        return self._count

    def __contains__(self, key: str) -> bool:
        return self._database.execute("SELECT 1 FROM records WHERE id = ?", [key]).fetchone() is not None

    def fill(self, records: Iterable[tuple[int, Record]], merge: Merge) -> None:
        self._insert(records)
        self._database.execute("CREATE INDEX by_id ON records (id)")
        self._database.execute(
            "CREATE TABLE twins AS SELECT * FROM records "
            "WHERE id IN (SELECT id FROM records GROUP BY id HAVING count(*) > 1)"
        )
        self._count -= self._database.execute(
            "DELETE FROM records WHERE id IN (SELECT id FROM twins)"
        ).rowcount
        twins = self._database.execute("SELECT id, number, data FROM twins ORDER BY id")
        sets = (list(rows) for _, rows in groupby(twins, key=itemgetter(0)))
        self._insert(
            (rows[0][1], merge([row[1] for row in rows], [marshal.loads(row[2]) for row in rows]))
            for rows in sets
        )

    def numbered(self) -> Iterator[tuple[int, Record]]:
        for number, data in self._database.execute("SELECT number, data FROM records"):
            yield number, marshal.loads(data)

    def batches(self) -> Iterator[list[Record]]:
        batch, size = [], 0
        for (data,) in self._database.execute("SELECT data FROM records ORDER BY place, id"):
            batch.append(marshal.loads(data))
            size += len(data)
            if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _insert(self, records: Iterable[tuple[int, Record]]) -> None:
        rows = (
            (record["id"], f"{record.get('claim_id')}\n{record.get('url')}", number, marshal.dumps(record))
            for number, record in records
        )
        self._count += self._database.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows).rowcount


@contextmanager
def open_spool() -> Iterator[Spool]:
    # With no name, SQLite uses a file that is gone however the process ends.
    database = sqlite3.connect("")
    try:
        for setting in ("page_size = 32768", "journal_mode = OFF", "cache_size = -32768", "threads = 2"):
            database.execute(f"PRAGMA {setting}")
        yield Spool(database)
    except sqlite3.OperationalError as error:
        raise UnavailableError(f"The temporary folder (TMPDIR) cannot hold this import: {error}.") from error
    finally:
        database.close()
