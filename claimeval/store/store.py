"""The connection to Neo4j: statements and transactions.

The driver is slow to import, so it is imported on use. Work that needs no database then never loads it.
"""

from __future__ import annotations

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self, TypeVar

from claimeval.errors import InputError, QueryError, UnavailableError

if TYPE_CHECKING:
    import neo4j

Row = dict[str, Any]
T = TypeVar("T")

THREADS = 2
TRIES = 20
ELECTION_SECONDS = 0.5
_READ, _WRITE = "READ", "WRITE"

# The driver logs what it then raises. With no handler, Python would print that beside our own message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Transaction:
    """Statements that commit together."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        return [dict(record) for record in self._transaction.run(query, parameters)]


class Store:
    """A pool of connections to one database. Threads may share it."""

    def __init__(self, uri: str, username: str, password: str, database: str | None = None) -> None:
        """With no `database`, the user's home database is used."""
        import neo4j

        self.uri = uri
        self.generations: dict[str, int] = {}
        """The `generation` that was last seen for each category; see `locking.whole_read`."""
        self._database = database
        self._locks: set[neo4j.Transaction] = set()
        # A cluster may send a read to a server that lags. Bookmarks make it wait for this process's writes.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager() if uri.lower().startswith("neo4j") else None
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(username, password),
                connection_timeout=5,
                fetch_size=-1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (neo4j.exceptions.ConfigurationError, ValueError) as error:
            raise InputError(f"NEO4J_URI should look like bolt://host:7687. {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def read(self, query: str, /, *, timeout: float | None = None, **parameters: Any) -> list[Row]:
        """Run a statement in a mode in which the server refuses to write."""
        import neo4j

        def attempt(session: neo4j.Session) -> list[Row]:
            return [dict(record) for record in session.run(neo4j.Query(query, timeout=timeout), parameters)]

        return self._retrying(_READ, attempt)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(query, **parameters))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Commit `work`, running it again after a deadlock, or a change of leader that cost no lock."""

        def attempt(session: neo4j.Session) -> T:
            with session.begin_transaction() as transaction:
                return work(Transaction(transaction))

        return self._retrying(_WRITE, attempt)

    def define(self, definition: str) -> None:
        """Create a constraint or index, which another process may be creating too."""
        try:
            self.write(definition)
        except QueryError as error:
            if "AlreadyExists" not in getattr(error.__cause__, "code", ""):
                raise

    @contextmanager
    def uncommitted(self) -> Iterator[Transaction]:
        """A transaction that is always rolled back, for the locks that it holds meanwhile."""
        with self._session(_WRITE) as session:
            transaction = session.begin_transaction(timeout=0)
            self._locks.add(transaction)
            try:
                yield Transaction(transaction)
            finally:
                self._locks.remove(transaction)
                transaction.close()

    def read_batches(self, query: str, batches: Iterable[Mapping[str, Any]]) -> Iterator[list[Row]]:
        """Run a statement for each set of parameters, a few at a time; the results keep their order."""
        return _overlapped(lambda batch: self.read(query, **batch), batches)

    def write_batches(self, query: str, batches: Iterable[Mapping[str, Any]]) -> Iterator[list[Row]]:
        """As `read_batches`, each batch in a transaction of its own. Nothing runs until iterated."""
        return _overlapped(lambda batch: self.write(query, **batch), batches)

    def _retrying(self, mode: str, attempt: Callable[[neo4j.Session], T]) -> T:
        from neo4j.exceptions import TransientError

        from claimeval.store.failures import NEW_LEADER

        for tries in range(TRIES):
            with self._session(mode) as session:
                try:
                    return attempt(session)
                except NEW_LEADER:
                    # A category's lock is lost with the leader, so what it guarded must not go on.
                    locked = mode == _WRITE and self._locks
                    if self._bookmarks is None or locked or tries == TRIES - 1:
                        raise
                    pause = ELECTION_SECONDS
                except TransientError as error:
                    if error.code != "Neo.TransientError.Transaction.DeadlockDetected":
                        raise
                    pause = 0.01 * tries
            time.sleep(pause)
        raise UnavailableError("Other writers keep blocking this change. Try again.")

    @contextmanager
    def _session(self, mode: str) -> Iterator[neo4j.Session]:
        """Turns the driver's errors into ours."""
        import neo4j
        from neo4j.exceptions import AuthError, DriverError, Neo4jError

        from claimeval.store.failures import explained

        try:
            with self._driver.session(
                database=self._database, default_access_mode=mode, bookmark_manager=self._bookmarks
            ) as session:
                yield session
        except AuthError as error:
            raise UnavailableError(
                f"Neo4j at {self.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:80]!a} is not valid text. Use UTF-8.") from error
        except (DriverError, Neo4jError) as error:
            if self._bookmarks and "Bookmark" in getattr(error, "code", ""):
                # They are ahead of a database that was restored from a backup.
                self._bookmarks = neo4j.GraphDatabase.bookmark_manager()
            raise explained(error, self.uri, in_cluster=self._bookmarks is not None) from error


def _overlapped(run: Callable[[Mapping[str, Any]], T], batches: Iterable[Mapping[str, Any]]) -> Iterator[T]:
    # Executor.map would build every batch before it ran the first.
    pending: deque[Future[T]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for batch in batches:
            pending.append(pool.submit(run, batch))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
