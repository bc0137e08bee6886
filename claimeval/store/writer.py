"""Writers, with which the same code changes a category in one transaction, in many, or as a dry run."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

from claimeval.corpus import EVIDENCE, KEY_OF_KIND, WEBPAGE
from claimeval.store.categories import mark_changed
from claimeval.store.locking import close_commit, open_commit
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store, Transaction

T = TypeVar("T")
Write = tuple[str, Mapping[str, Any]]
"""A statement and its parameters."""

BATCH = 5_000
_WITH_LINKS = {WEBPAGE: "data/export_pages", EVIDENCE: "data/export_evidence"}


class Writer:
    """Runs statements on one category. This base class reads and never writes, so it also serves dry runs."""

    dry = True

    def __init__(self, store: Store, category: str) -> None:
        self.category = category
        self.changed = False
        self._store = store

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return self._store.read(query, category=self.category, **parameters)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return []

    def write_each(self, writes: Iterable[Write]) -> None:
        """Run statements that do not depend on each other."""
        for query, parameters in writes:
            self.write(query, **parameters)

    def write_together(self, writes: list[Write]) -> None:
        """Run statements that must commit together, such as a change and its entry in the history."""
        self.write_each(writes)

    def read_each(self, query: str, batches: Iterable[Row]) -> Iterator[list[Row]]:
        """Run one statement for each set of parameters. It may read ahead of the caller."""
        return self._store.read_batches(query, ({"category": self.category, **batch} for batch in batches))

    def portions(self, keys: list[str]) -> Iterable[list[str]]:
        """Split keys into as many at a time as one transaction should take."""
        return batched(keys)

    def find(self, kind: str, keys: list[str]) -> dict[str, int]:
        """The node id for each of the ids, URLs or names that exists.

        Neo4j gives a deleted node's id to another, but not while the category's lock is held.
        """
        query = statement("data/find_nodes", kind=kind, key=KEY_OF_KIND[kind])
        return dict(pair for batch in batched(keys) for pair in self.read(query, keys=batch)[0]["nodes"])

    def absent(self, kind: str, keys: list[str]) -> list[str]:
        """Those of the ids, URLs or names that no node has."""
        found = self.find(kind, keys)
        return [key for key in keys if key not in found]

    def keys(self, kind: str, limit: int = BATCH) -> Iterator[list[str]]:
        """Every key of a kind, in ascending batches."""
        query, keys = statement("data/keys", kind=kind, key=KEY_OF_KIND[kind]), [""]
        while keys := self.read(query, after=keys[-1], limit=limit)[0]["keys"]:
            yield keys

    def nodes(self, kind: str) -> Iterator[list[Row]]:
        """The properties of every node of a kind, with what it is linked to, in batches ordered by key."""
        key, after = KEY_OF_KIND[kind], ""
        query = statement(_WITH_LINKS.get(kind, "data/export"), kind=kind, key=key)
        while (batch := self.read(query, after=after, limit=BATCH)[0])["last"] is not None:
            yield sorted(batch["rows"], key=itemgetter(key))
            after = batch["last"]

    def set_properties(self, kind: str, rows: list[Row]) -> None:
        """Set each row's properties on the node whose key it has. None removes a property."""
        query = statement("data/set_properties", kind=kind, key=KEY_OF_KIND[kind])
        self.write_each((query, {"rows": batch}) for batch in batched(rows))


class AtomicWriter(Writer):
    """For small changes, which then happen wholly or not at all."""

    dry = False

    def __init__(self, store: Store, category: str, transaction: Transaction) -> None:
        super().__init__(store, category)
        self._transaction = transaction

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return self._transaction.run(query, category=self.category, **parameters)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        self.changed = True
        return self.read(query, **parameters)

    def read_each(self, query: str, batches: Iterable[Row]) -> Iterator[list[Row]]:
        return (self.read(query, **batch) for batch in batches)

    def portions(self, keys: list[str]) -> Iterable[list[str]]:
        return [keys] if keys else []


class BatchWriter(Writer):
    """For changes too large for a transaction. Calls `begin` before its first write."""

    dry = False

    def __init__(self, store: Store, category: str, begin: Callable[[], object], check: Callable[[], object]):
        super().__init__(store, category)
        self._begin, self._check_lock = begin, check

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self._store.write(query, **self._prepared(parameters))

    def write_each(self, writes: Iterable[Write]) -> None:
        # Consecutive batches with the same statement overlap.
        for query, same in groupby(writes, key=itemgetter(0)):
            batches = (self._prepared(parameters) for _, parameters in same)
            deque(self._store.write_batches(query, batches), maxlen=0)

    def write_together(self, writes: list[Write]) -> None:
        prepared = [(query, self._prepared(parameters)) for query, parameters in writes]
        self._store.transact(lambda transaction: [transaction.run(query, **p) for query, p in prepared])

    def _prepared(self, parameters: Mapping[str, Any]) -> Row:
        self._check_lock()
        if not self.changed:
            self._begin()
            self.changed = True
        return {"category": self.category, **parameters}


def in_transaction(store: Store, category: str, work: Callable[[Writer], T]) -> T:
    """Do `work` in one transaction, which makes the scores stale if it writes. A deadlock repeats it."""

    def attempt(transaction: Transaction) -> T:
        writer = AtomicWriter(store, category, transaction)
        result = work(writer)
        if writer.changed:
            mark_changed(transaction, category)
        return result

    return store.transact(attempt)


def in_isolated_transaction(store: Store, category: str, work: Callable[[Writer], T]) -> T:
    """As `in_transaction`, and `whole_read` never gives a part of the commit. Call it under the lock."""

    def announced(writer: Writer) -> T:
        result = work(writer)
        if writer.changed:
            open_commit(store, category)
        return result

    result = in_transaction(store, category, announced)
    close_commit(store, category)
    return result


def batched(items: list[Any], size: int = BATCH) -> Iterator[list[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))
