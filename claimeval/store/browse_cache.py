"""Keeps what takes a scan of a category to find: the order of a list, and counts.

Indexes on scores would make every evaluation slower, and could not serve a text filter or a total. So one
scan is kept until the category changes, and each page then reads only its own rows.
"""

import threading
import time
from dataclasses import dataclass
from typing import Any

from cachetools import TLRUCache, cached

from claimeval.store.store import Row, Store

KEPT_VALUES = 1_000_000
# A change made in Cypher moves no counter, so a scan also expires: the cheaper it was, the sooner.
LIFE_PER_COST = 500
LONGEST_LIFE_SECONDS = 60
_ENTRY_OVERHEAD = 100


@dataclass(frozen=True)
class _Scan:
    rows: list[Row]
    seconds: float

    def size(self) -> int:
        lists = (value for row in self.rows for value in row.values() if isinstance(value, list))
        return _ENTRY_OVERHEAD + sum(map(len, lists))


def _expiry(_key: object, found: _Scan, now: float) -> float:
    return now + min(LIFE_PER_COST * found.seconds, LONGEST_LIFE_SECONDS)


def _key(store: Store, state: Row, query: str, parameters: Row) -> tuple[Any, ...]:
    moment = state["name"], state["generation"], state["version"]
    return store.uri, *moment, query, *parameters.items()


@cached(TLRUCache(KEPT_VALUES, _expiry, getsizeof=_Scan.size), _key, condition=threading.Condition())
def _kept_scan(store: Store, state: Row, query: str, parameters: Row) -> _Scan:
    started = time.monotonic()
    rows = store.read(query, category=state["name"], **parameters)
    return _Scan(rows, time.monotonic() - started)


def is_changing(state: Row) -> bool:
    """Whether claims and domains may change while the counters stand still; see `locking.whole_read`."""
    return bool(state["unfinished"] or state["generation"] % 2)


def scan(store: Store, state: Row, query: str, /, **parameters: Any) -> list[Row]:
    """The query's rows for the category in this `state`. Callers share them, and must not change them."""
    if is_changing(state):
        return store.read(query, category=state["name"], **parameters)
    return _kept_scan(store, state, query, parameters).rows
