"""Reads a category into a `Corpus`. Node ids stay valid only while the category's lock is held."""

import sys
import threading
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import (
    CLAIM,
    DOMAIN,
    EVIDENCE,
    KEY_OF_KIND,
    LABEL_VALUES,
    TRUST_VALUES,
    WEBPAGE,
    Column,
    Corpus,
    Floats,
    Ints,
    Query,
    word,
)
from claimeval.errors import InputError, StateError
from claimeval.store.categories import read_category, read_fitted, require_finished
from claimeval.store.queries import (
    CLAIM_PROPERTIES,
    DOMAIN_PROPERTIES,
    NOUNS,
    STRUCTURE,
    for_fetching,
    properties_query,
)
from claimeval.store.store import Store

PATTERN_SECONDS = 60
_CHUNKS = 8
_CHUNK_SIZES = {
    CLAIM: (250, 1_000),
    DOMAIN: (200, 2_000),
    WEBPAGE: (1_000, 10_000),
    EVIDENCE: (5_000, 50_000),
}
"""The least and the most nodes of a kind from which one chunk of a pattern starts."""
_PROPERTY_CHUNK = 25_000


class Snapshot:
    """A stored category, as a corpus's `Reader` and `Graph`."""

    def __init__(self, store: Store, category: str) -> None:
        self.store, self.category = store, category
        self.state = read_category(store, category)
        """The category's properties when reading began."""
        self.nodes: dict[str, Ints] = {}
        """Neo4j's id of each row, by kind."""
        self.seconds = 0.0
        """Spent on reading so far."""
        self._known: dict[Hashable, Any] = {}
        self._reading = threading.Lock()

    def corpus(self) -> Corpus:
        require_finished(self.state)
        started, stored = time.perf_counter(), self.state["runs"] > 0 or self.state["writing"]
        with ThreadPoolExecutor(1) as pool:
            reading_pages = pool.submit(self._pages, stored)
            on_pages, claims, sides, strengths, *passage_values = self._passages(stored)
            domains, *page_values = reading_pages.result()
        last = {
            kind: np.array(self._known[kind, name], dtype=float)
            for kind, name in ((CLAIM, "score"), (DOMAIN, "credibility"))
        }
        last |= zip((WEBPAGE, EVIDENCE), page_values + passage_values, strict=False)
        corpus = Corpus(
            self.category,
            self,
            label=self._coded(CLAIM, "label", LABEL_VALUES),
            trust=self._coded(DOMAIN, "trust", TRUST_VALUES),
            ignored=np.array([word(trust) == "ignore" for trust in self.column(DOMAIN, "trust")], dtype=bool),
            page_domain=self.rows(DOMAIN, domains),
            evidence_page=self.rows(WEBPAGE, on_pages),
            evidence_claim=self.rows(CLAIM, claims),
            side=sides,
            strength=strengths,
            hidden=np.zeros(len(sides), dtype=bool),
            last=last if stored else {},
            graph=self,
            given_side=None if self.state.get("stance_taken") else sides,
        )
        _check_shape(corpus)
        self.seconds += time.perf_counter() - started
        return corpus

    def column(self, kind: str, name: str) -> Sequence[Any]:
        return self._once((kind, name), lambda: self._property(kind, name, self.nodes[kind]))

    def values(self, kind: str, name: str, rows: Ints) -> Sequence[Any]:
        if (known := self._known.get((kind, name))) is not None:
            return [known[row] for row in rows.tolist()]
        return self._property(kind, name, self.nodes[kind][rows])

    def match(self, query: Query) -> Sequence[NDArray[Any]] | None:
        return self._once(query, lambda: self._match(query))

    def fitted(self, name: str) -> bytes | None:
        return self._once(("fitted", name), lambda: read_fitted(self.store, self.category, name))

    def rows(self, kind: str, nodes: Ints) -> Ints:
        """The row of each node id; -1 for a node of another kind or category."""
        known = self.nodes[kind]
        if not len(known):
            return np.full(len(nodes), -1)
        order = np.argsort(known, kind="stable")
        rows = order[np.searchsorted(known[order], nodes).clip(max=len(known) - 1)]
        return np.where(known[rows] == nodes, rows, -1)

    def _once(self, key: Hashable, read: Callable[[], Any]) -> Any:
        with self._reading:
            if key not in self._known:
                started = time.perf_counter()
                self._known[key] = read()
                self.seconds += time.perf_counter() - started
        return self._known[key]

    def _property(self, kind: str, name: str, ids: Ints) -> list[Any]:
        chunks = self._chunks(properties_query(kind, [name]), ids, _PROPERTY_CHUNK)
        values = list(chain.from_iterable(_shared(columns[0]) for columns in chunks))
        if len(values) != len(ids):
            raise StateError(f"{self.category!r} changed while it was being read. Try again.")
        return values

    def _match(self, query: Query) -> list[NDArray[Any]] | None:
        def as_array(column: Column, values: list[Any]) -> NDArray[Any]:
            return np.fromiter(values, np.int64 if column.kind else object, len(values))

        parts, rows = [], 0
        limit: dict[str, Any] = {"timeout": PATTERN_SECONDS}
        for chunk in self._chunks(query, **limit) if query.start else [self._whole(query, **limit)]:
            rows += len(chunk[0])
            if query.most_rows and rows > query.most_rows:
                return None
            parts.append(list(map(as_array, query.columns, chunk)))
        columns = zip(query.columns, map(np.concatenate, zip(*parts, strict=True)), strict=True)
        return [self.rows(column.kind, values) if column.kind else values for column, values in columns]

    def _pages(self, stored: bool) -> list[Any]:
        self._find(DOMAIN, DOMAIN_PROPERTIES)
        return self._structure(WEBPAGE, "ii", stored)

    def _passages(self, stored: bool) -> list[Any]:
        self._find(CLAIM, CLAIM_PROPERTIES)
        return self._structure(EVIDENCE, "iiiif", stored)

    def _find(self, kind: str, names: Sequence[str]) -> None:
        nodes, *columns = self._whole(STRUCTURE[kind])
        self.nodes[kind] = np.array(nodes, dtype=np.int64)
        self._known.update({(kind, name): column for name, column in zip(names, columns, strict=True)})

    def _structure(self, kind: str, types: str, stored: bool) -> list[Any]:
        """Find the pages or passages, and return their other columns: integers (`i`) or floats (`f`).

        If scores are `stored`, the last column is each node's credibility.
        """
        query = STRUCTURE[kind]
        if stored:
            last = Column("last", f"coalesce({NOUNS[kind]}.credibility, NaN)")
            query, types = replace(query, columns=(*query.columns, last)), types + "f"
        parts = [
            [np.fromiter(c, f"{letter}8", len(c)) for c, letter in zip(chunk, types, strict=True)]
            for chunk in self._chunks(query)
        ]
        self.nodes[kind], *columns = map(np.concatenate, zip(*parts, strict=True))
        return columns

    def _whole(self, query: Query, **options: Any) -> list[Any]:
        text = for_fetching(query, chunked=False)
        options |= query.parameters
        return list(self.store.read(text, category=self.category, **options)[0].values())

    def _chunks(
        self, query: Query, ids: Ints | None = None, size: int = 0, **options: Any
    ) -> Iterator[list[Any]]:
        assert query.start and query.start.kind
        ids = self.nodes[query.start.kind] if ids is None else ids
        size = size or int(np.clip(len(ids) // _CHUNKS, *_CHUNK_SIZES[query.start.kind]))
        batches = (
            {"ids": ids[start : start + size].tolist(), "category": self.category, **options}
            for start in range(0, max(len(ids), 1), size)
        )
        text = for_fetching(query, chunked=True)
        return (list(rows[0].values()) for rows in self.store.read_batches(text, batches))

    def _coded(self, kind: str, name: str, codes: dict[str, float]) -> Floats:
        words = [word(value) for value in self.column(kind, name)]
        if wrong := set(words) - {"", *codes}:
            row = words.index(min(wrong))
            key = self.column(kind, KEY_OF_KIND[kind])[row]
            raise InputError(
                f"{kind} {key!r} has the {name} {words[row]!r}. It must be {', '.join(codes)} or null."
            )
        return np.array([codes.get(one, np.nan) for one in words], dtype=float)


def read_corpus(store: Store, category: str) -> Corpus:
    return Snapshot(store, category).corpus()


def _shared(values: list[Any]) -> list[Any]:
    """In a column of a few words, such as stances, each word is held once and not once for each node."""
    sample = values[:100]
    if set(map(type, sample)) - {type(None)} != {str} or len(set(sample)) > len(sample) // 10:
        return values
    return [sys.intern(value) if type(value) is str else value for value in values]


def _check_shape(corpus: Corpus) -> None:
    """Edits made in Cypher can break what import guarantees."""
    if (corpus.evidence_page < 0).any():
        raise StateError(f"A page of {corpus.category!r} has no domain. Import its evidence again.")
    if not ((corpus.strength >= 0) & (corpus.strength <= 1)).all():
        raise StateError(
            f"An edge of {corpus.category!r} has a strength outside 0 to 1. Correct it in Cypher."
        )
