"""How writers of a category take turns, and how readers avoid half a commit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from claimeval import progress
from claimeval.store.categories import missing_category
from claimeval.store.statements import statement
from claimeval.store.store import Store

T = TypeVar("T")


@contextmanager
def category_lock(store: Store, category: str) -> Iterator[Callable[[], object]]:
    """Wait for the category, and hold it. Not re-entrant.

    The lock is an uncommitted node under a uniqueness constraint: it works across machines, dies with
    its holder and leaves nothing behind. Yields a check that raises if the lock has been lost.
    """
    with store.uncommitted() as transaction:
        with progress.waiting(f"Waiting for another command or job that is working on {category!r}."):
            transaction.run(statement("category/lock"), category=category)
        yield lambda: transaction.run(statement("schema/ping"))


def whole_read(store: Store, category: str, read: Callable[[], T]) -> T:
    """Call `read`, so that all claims and domains that it sees come from one run and one import.

    Neo4j shows readers a commit bit by bit. So a writer makes the category's `generation` odd before
    its last commit and even after. If the counter is odd or has moved, read again while holding the
    category's node, which that commit needs. This also serves readers after a writer died.
    """
    before = store.generations.get(category)
    if before is None:
        before = _generation(store, category)
    result = read()
    after = store.generations[category] = _generation(store, category)
    if before == after and after % 2 == 0:
        return result
    with store.uncommitted() as transaction:
        transaction.run(statement("category/hold"), category=category)
        return read()


def open_commit(store: Store, category: str) -> None:
    """Make `whole_read` distrust what it reads from now on. Only the holder of the lock may."""
    store.write(statement("category/open_commit"), category=category)


def close_commit(store: Store, category: str) -> None:
    store.write(statement("category/close_commit"), category=category)


def _generation(store: Store, category: str) -> int:
    rows = store.read(statement("category/generation"), category=category)
    if not rows:
        raise missing_category(category)
    return int(rows[0]["generation"])
