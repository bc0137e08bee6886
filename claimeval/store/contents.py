"""Reads whole categories, for exports. Unlike `browse`, it keeps nothing from one call to the next."""

from collections.abc import Iterator
from operator import itemgetter
from typing import cast

from claimeval.corpus import EVIDENCE, KEY_OF_KIND, WEBPAGE
from claimeval.store.browse import Counts
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store
from claimeval.store.writer import BATCH

_JOINED = {WEBPAGE: "data/export_pages", EVIDENCE: "data/export_evidence"}


class CategoryRow(Counts):
    name: str
    model: str | None
    stale: bool
    writing: bool
    unfinished: str | None


def read_categories(store: Store, after: str, limit: int) -> list[CategoryRow]:
    query = statement("data/categories", count=statement("category/count"))
    return cast(list[CategoryRow], store.read(query, after=after, limit=limit))


def has_unseen_changes(store: Store, category: str) -> bool:
    """Whether a label or a source's setting was changed in Cypher since the last evaluation."""
    query = statement("browse/counts", count=statement("category/count"))
    return bool(store.read(query, category=category)[0]["unseen"])


def read_answers(store: Store, category: str) -> list[Row]:
    """For each group, its likeliest claim that is not labelled false: `object`, `value` and `probability`."""
    return store.read(statement("data/answers"), category=category)


def read_all(store: Store, category: str, kind: str) -> Iterator[list[Row]]:
    """The properties of every node of a kind, with what it is linked to, in batches ordered by key."""
    key, after = KEY_OF_KIND[kind], ""
    query = statement(_JOINED.get(kind, "data/export"), kind=kind, key=key)
    while True:
        (batch,) = store.read(query, category=category, after=after, limit=BATCH)
        if batch["last"] is None:
            return
        yield sorted(batch["rows"], key=itemgetter(key))
        after = batch["last"]
