"""Reads a category into a `Corpus`. Node ids stay valid only while the category's lock is held."""

import time
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, LABEL_VALUES, WEBPAGE, Corpus, Floats, Ints
from claimeval.errors import InputError, LimitError, RuleError, StateError
from claimeval.rules.predicates import VALUE, Predicate
from claimeval.store import compile as compiled
from claimeval.store.categories import read_category, read_fitted
from claimeval.store.compile import Query
from claimeval.store.store import QueryError, Store
from claimeval.store.unfinished import require_finished

PATTERN_ROWS = 5_000_000
PATTERN_SECONDS = 60
_CHUNKS = 8
_CHUNK_SIZES = {CLAIM: (100, 1_000), DOMAIN: (200, 2_000)}
_PROPERTY_CHUNK = 25_000
_TRUST_VALUES = {"trust": 1.0, "distrust": 0.0, "ignore": np.nan}


class Snapshot:
    """The graph as a `Reader`."""

    def __init__(self, store: Store, category: str) -> None:
        self.store, self.category = store, category
        self.state = read_category(store, category)
        """The category's properties when reading began."""
        self.nodes: dict[str, Ints] = {}
        """Neo4j's id of each row, by kind."""
        self.seconds = 0.0
        """Spent on reading so far."""
        self._known: dict[tuple[str, str], Any] = {}

    def corpus(self) -> Corpus:
        require_finished(self.state)
        started, stored = time.perf_counter(), self.state["runs"] > 0 or self.state["writing"]
        for kind, names in ((CLAIM, compiled.CLAIM_PROPERTIES), (DOMAIN, compiled.DOMAIN_PROPERTIES)):
            nodes, *columns = self._run(compiled.STRUCTURE[kind])
            self.nodes[kind] = np.array(nodes, dtype=np.int64)
            self._known |= {(kind, name): column for name, column in zip(names, columns, strict=True)}
        pages, domains, *page_values = self._arrays(compiled.pages_query(stored), "iif"[: 2 + stored])
        self.nodes[WEBPAGE] = pages
        self.nodes[EVIDENCE], on_pages, claims, sides, strengths, *passage_values = self._arrays(
            compiled.passages_query(stored), "iiiiff"[: 5 + stored]
        )
        last = {
            kind: np.array(self._known[kind, name], dtype=float)
            for kind, name in ((CLAIM, "score"), (DOMAIN, "credibility"))
        }
        for kind, values in zip((WEBPAGE, EVIDENCE), page_values + passage_values, strict=False):
            last[kind] = np.where(values < 0, np.nan, values)
        corpus = Corpus(
            self.category,
            self,
            label=self._coded(CLAIM, "label", LABEL_VALUES),
            trust=self._coded(DOMAIN, "trust", _TRUST_VALUES),
            ignored=np.array(
                [_word(trust) == "ignore" for trust in self.column(DOMAIN, "trust")], dtype=bool
            ),
            page_domain=self.rows(DOMAIN, domains),
            evidence_page=self.rows(WEBPAGE, on_pages),
            evidence_claim=self.rows(CLAIM, claims),
            side=sides,
            strength=strengths,
            hidden=np.zeros(len(sides), dtype=bool),
            last=last if stored else {},
        )
        _check_shape(corpus)
        self.seconds += time.perf_counter() - started
        return corpus

    def column(self, kind: str, name: str) -> Sequence[Any]:
        def read() -> list[Any]:
            chunks = self._chunks(compiled.property_query(kind, name), _PROPERTY_CHUNK)
            values = list(chain.from_iterable(columns[0] for columns in chunks))
            if len(values) != len(self.nodes[kind]):
                raise StateError(f"{self.category!r} changed while it was being read. Try again.")
            return values

        return self._once((kind, name), read)

    def match(self, predicate: Predicate) -> Sequence[Sequence[Any]]:
        return self._once(("pattern", predicate.text), lambda: self._match(predicate))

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

    def _once(self, key: tuple[str, str], read: Callable[[], Any]) -> Any:
        if key not in self._known:
            started = time.perf_counter()
            self._known[key] = read()
            self.seconds += time.perf_counter() - started
        return self._known[key]

    def _match(self, predicate: Predicate) -> list[Any]:
        try:
            *terms, values = self._run(
                compiled.predicate_query(predicate), limit=PATTERN_ROWS + 1, timeout=PATTERN_SECONDS
            )
        except QueryError as error:
            raise RuleError(f"{predicate.place}: Neo4j could not find {predicate.name}. {error}") from error
        if len(values) > PATTERN_ROWS:
            raise LimitError(
                f"{predicate.place}: {predicate.name} matches more than the limit of {PATTERN_ROWS:,} rows."
            )
        kinds = predicate.signatures[0]
        return [
            *(
                c if k == VALUE else self.rows(k, np.array(c, dtype=np.int64))
                for k, c in zip(kinds, terms, strict=True)
            ),
            values,
        ]

    def _run(self, query: Query, **more: Any) -> list[Any]:
        return list(
            self.store.read(query.text, category=self.category, **query.parameters, **more)[0].values()
        )

    def _chunks(self, query: Query, size: int) -> Iterator[list[Any]]:
        ids = self.nodes[str(query.anchor)]
        batches = ({"ids": ids[start : start + size].tolist()} for start in range(0, max(len(ids), 1), size))
        return (list(rows[0].values()) for rows in self.store.read_batches(query.text, batches))

    def _arrays(self, query: Query, types: str) -> list[Any]:
        """The query's columns: an `i` or `f` in `types` for each of integers or of floats."""
        size = int(np.clip(len(self.nodes[str(query.anchor)]) // _CHUNKS, *_CHUNK_SIZES[str(query.anchor)]))
        chunks = [
            [
                np.fromiter(column, f"{letter}8", len(column))
                for column, letter in zip(columns, types, strict=True)
            ]
            for columns in self._chunks(query, size)
        ]
        return [np.concatenate(parts) for parts in zip(*chunks, strict=True)]

    def _coded(self, kind: str, name: str, codes: dict[str, float]) -> Floats:
        """A property that users may have set in Cypher, in any letter case or as a boolean."""
        words = [_word(value) for value in self.column(kind, name)]
        if wrong := set(words) - {"", *codes}:
            row = words.index(min(wrong))
            key = self.column(kind, "id" if kind == CLAIM else "name")[row]
            raise InputError(
                f"{kind} {key!r} has the {name} {words[row]!r}. It must be {', '.join(codes)} or null."
            )
        return np.array([codes.get(word, np.nan) for word in words], dtype=float)


def read_corpus(store: Store, category: str) -> Corpus:
    return Snapshot(store, category).corpus()


def _word(value: Any) -> str:
    return "" if value is None else str(value).strip().lower()


def _check_shape(corpus: Corpus) -> None:
    """Edits made in Cypher can break what import guarantees."""
    if (corpus.evidence_page < 0).any():
        raise StateError(f"A page of {corpus.category!r} has no domain. Import its evidence again.")
    if not ((corpus.strength >= 0) & (corpus.strength <= 1)).all():
        raise StateError(
            f"An edge of {corpus.category!r} has a strength outside 0 to 1. Correct it in Cypher."
        )
