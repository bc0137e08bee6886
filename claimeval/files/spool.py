"""Holds a file's records on disk, so that an import can check them all before it writes any."""

import marshal
import sqlite3
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter

import numpy as np

from claimeval.errors import UnavailableError
from claimeval.files.records import Record

BATCH_ROWS = 5_000
BATCH_BYTES = 8 << 20

Numbered = tuple[int, Record]
Merge = Callable[[list[int], list[Record]], Record]
"""Makes one record of those that share an id, given their row numbers."""


class Spool:
    """A temporary SQLite database of records, each of which has an `id`.

    Neighbouring records of one claim are packed into one row, a block. That is four times as fast as a row
    for each record (`benchmarks.importing --spools`). Memory holds only a 64-bit hash of each id.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._hashes = np.empty(0, np.int64)
        database.execute("CREATE TABLE blocks (claim TEXT, data BLOB)")
        database.execute("CREATE TABLE repeats (id TEXT, number INTEGER, data BLOB)")

    def __len__(self) -> int:
        return len(self._hashes)

    def lacks(self, ids: list[str]) -> list[str]:
        """Return those of the ids that no record has."""
        hashes = np.fromiter(map(hash, ids), np.int64)
        found = self._hashes.searchsorted(hashes, "right") > self._hashes.searchsorted(hashes, "left")
        return [ids[at] for at in np.flatnonzero(~found)]

    def fill(self, records: Iterable[Numbered], merge: Merge) -> None:
        """Store the records, and replace those that share an id by what `merge` makes of them."""
        self._hashes, counts = np.unique(self._insert(records), return_counts=True)
        if repeated := set(self._hashes[counts > 1].tolist()):
            self._set_aside(repeated)
            self._insert(self._merged(merge))

    def numbered(self) -> Iterator[Numbered]:
        """Yield each record with its row's number."""
        for (data,) in self._database.execute("SELECT data FROM blocks"):
            yield from marshal.loads(data)

    def batches(self) -> Iterator[list[Record]]:
        """Yield the records in the order of their claim, page and id, whatever order they came in."""
        batch, size = [], 0.0
        blocks = self._database.execute("SELECT claim, data FROM blocks ORDER BY claim")
        for _, rows in groupby(blocks, key=itemgetter(0)):
            parts = [data for _, data in rows]
            records = [record for data in parts for _, record in marshal.loads(data)]
            if len(records) > 1:  # Only passages share a claim, and each has a URL.
                records.sort(key=itemgetter("url", "id"))
            mean_size = sum(map(len, parts)) / max(len(records), 1)
            for record in records:
                batch.append(record)
                size += mean_size
                if len(batch) == BATCH_ROWS or size > BATCH_BYTES:
                    yield batch
                    batch, size = [], 0.0
        if batch:
            yield batch

    def _insert(self, numbered: Iterable[Numbered]) -> "array[int]":
        """Store records in blocks, and return the hashes of their ids."""
        hashes = array("q")

        def blocks() -> Iterator[tuple[str, bytes]]:
            for claim, neighbours in groupby(numbered, lambda row: row[1].get("claim_id") or row[1]["id"]):
                block = list(neighbours)
                hashes.extend([hash(record["id"]) for _, record in block])
                yield claim, marshal.dumps(block)

        self._database.executemany("INSERT INTO blocks VALUES (?, ?)", blocks())
        return hashes

    def _set_aside(self, repeated: set[int]) -> None:
        """Move the records whose ids have these hashes from their blocks to the table of repeats."""
        for key, data in self._database.execute("SELECT rowid, data FROM blocks"):
            kept, repeats = [], []
            for number, record in marshal.loads(data):
                if hash(record["id"]) in repeated:
                    repeats.append((record["id"], number, marshal.dumps(record)))
                else:
                    kept.append((number, record))
            if repeats:
                self._database.executemany("INSERT INTO repeats VALUES (?, ?, ?)", repeats)
                self._database.execute(
                    "UPDATE blocks SET data = ? WHERE rowid = ?", [marshal.dumps(kept), key]
                )

    def _merged(self, merge: Merge) -> Iterator[Numbered]:
        repeats = self._database.execute("SELECT id, number, data FROM repeats ORDER BY id, number")
        for _, rows in groupby(repeats, key=itemgetter(0)):
            _, numbers, parts = zip(*rows, strict=True)
            yield numbers[0], merge(list(numbers), [marshal.loads(data) for data in parts])


@contextmanager
def open_spool() -> Iterator[Spool]:
    # With no name, SQLite uses a file that is gone however the process ends.
    database = sqlite3.connect("")
    try:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA cache_size = -32768")
        yield Spool(database)
    except sqlite3.OperationalError as error:
        raise UnavailableError(f"The temporary folder (TMPDIR) cannot hold this import: {error}.") from error
    finally:
        database.close()
