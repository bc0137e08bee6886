"""The connection to Neo4j: statements, transactions and the translation of the driver's errors."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, Self, TypeVar

import neo4j
from neo4j.exceptions import (
    AuthError,
    ClientError,
    ConfigurationError,
    DatabaseError,
    DriverError,
    TransientError,
)

from claimeval.errors import ClaimEvalError, InputError, LimitError, UnavailableError

Row = dict[str, Any]
T = TypeVar("T")

THREADS = 2
DEADLOCK_TRIES = 20
_UNAVAILABLE = ("DatabaseNotFound", "Transaction.Terminated", "LockClientStopped")
"""Neo4j blames the client for these, though the statement was sound."""

# The driver logs what it then raises. With no handler, Python would print that beside our own message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class QueryError(ClaimEvalError):
    """Neo4j refused a statement, or stopped it at its time limit."""


class Transaction:
    """Statements that commit together."""

    def __init__(self, transaction: neo4j.Transaction) -> None:
        self._transaction = transaction

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        return [dict(record) for record in self._transaction.run(query, parameters)]


class Store:
    """A pool of connections to one database. Threads may share it."""

    def __init__(self, uri: str, username: str, password: str, database: str = "neo4j") -> None:
        self.uri = uri
        self.generations: dict[str, int] = {}
        """The last publish counter seen for each category; see `locking.whole_read`."""
        self._database = database
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=(username, password),
                connection_timeout=5,
                fetch_size=-1,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError) as error:
            raise InputError(f"NEO4J_URI should look like bolt://host:7687. {error}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._driver.close()

    def read(self, query: str, /, *, timeout: float | None = None, **parameters: Any) -> list[Row]:
        """Run a statement in a mode in which the server refuses to write."""
        with self._session(neo4j.READ_ACCESS) as session:
            return [dict(record) for record in session.run(neo4j.Query(query, timeout=timeout), parameters)]

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(query, **parameters))

    def transact(self, work: Callable[[Transaction], T]) -> T:
        """Commit `work`, running it again after a deadlock.

        A lost connection is not retried: the category's lock was lost with it.
        """
        for attempt in range(DEADLOCK_TRIES):
            with self._session(neo4j.WRITE_ACCESS) as session:
                try:
                    with session.begin_transaction() as transaction:
                        return work(Transaction(transaction))
                except TransientError as error:
                    if error.code != "Neo.TransientError.Transaction.DeadlockDetected":
                        raise
            time.sleep(0.01 * attempt)
        raise UnavailableError("Other writers keep blocking this change. Try again.")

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
        with self._session(neo4j.WRITE_ACCESS) as session:
            transaction = session.begin_transaction(timeout=0)
            try:
                yield Transaction(transaction)
            finally:
                transaction.close()

    def read_batches(self, query: str, batches: Iterable[Mapping[str, Any]]) -> Iterator[list[Row]]:
        """Run a statement for each set of parameters, a few at a time; the results keep their order."""
        return _overlapped(lambda batch: self.read(query, **batch), batches)

    def write_batches(self, query: str, batches: Iterable[Mapping[str, Any]]) -> Iterator[list[Row]]:
        """As `read_batches`, each batch in a transaction of its own. Nothing runs until iterated."""
        return _overlapped(lambda batch: self.write(query, **batch), batches)

    @contextmanager
    def _session(self, mode: str) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(database=self._database, default_access_mode=mode) as session:
                yield session
        except AuthError as error:
            raise UnavailableError(
                f"Neo4j at {self.uri} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except UnicodeEncodeError as error:
            raise InputError(f"{error.object[:80]!a} is not valid text. Use UTF-8.") from error
        except ClientError as error:
            if (error.code or "").endswith(_UNAVAILABLE):
                raise UnavailableError(f"Neo4j at {self.uri} cannot serve this: {error.message}") from error
            raise QueryError(error.message) from error
        except DriverError as error:
            raise UnavailableError(f"Neo4j at {self.uri} does not answer. Is it running?") from error
        except (TransientError, DatabaseError) as error:
            if "Memory" in (error.code or ""):
                raise LimitError(f"Neo4j has too little memory for this: {error.message}") from error
            raise UnavailableError(
                f"Neo4j at {self.uri} failed: {error.message} If its disk is full, free space and restart it."
            ) from error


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
