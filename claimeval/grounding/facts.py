"""The observed atoms of each predicate, bound from a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats, Ints, Mask
from claimeval.errors import InputError, LimitError, QueryError, RuleError
from claimeval.grounding.cypher import PATTERN_ROWS, predicate_query
from claimeval.grounding.joins import first_of_each, take
from claimeval.rules import Program
from claimeval.rules.predicates import LABELS, SIDES, VALUE, BuiltIn, File, Kinds, Predicate, Property, Signal
from claimeval.solvers.problem import compact

UNKNOWN = -1
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


@dataclass(frozen=True)
class Facts:
    """Atoms of one predicate, in columns. Nodes are corpus rows; other terms are any integers or strings."""

    terms: tuple[NDArray[Any], ...]
    values: Floats

    @classmethod
    def by_row(cls, values: Floats) -> "Facts":
        """An atom for each node of a kind."""
        return cls((np.arange(len(values)),), values)

    def take(self, rows: Ints | Mask) -> "Facts":
        return Facts(tuple(column[rows] for column in self.terms), take(self.values, rows))


Given = Mapping[tuple[str, Kinds], Facts]
"""Atoms that do not come from the corpus, by predicate key and kinds."""


class Names:
    """Terms as integers: a node is its corpus row, and any other value is its place in a vocabulary."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._vocabulary: dict[Any, int] = {}
        self.present = cache(corpus.present)
        self._row_of_key = cache(self._index)

    def encode(self, kind: str, terms: NDArray[Any]) -> Ints:
        if kind != VALUE:
            return np.asarray(terms, dtype=np.int64)
        if terms.dtype.kind in "iu":
            distinct, places = np.unique(terms, return_inverse=True)
            return self._codes(distinct)[places]
        return self._codes(terms)

    def decode(self, kind: str, codes: Ints) -> NDArray[Any]:
        """The inverse of `encode`: rows stay rows."""
        if kind != VALUE:
            return codes
        values = self._spellings(kind)[codes]
        return values.astype(np.int64) if all(isinstance(value, int) for value in values) else values

    def order(self, kind: str) -> Ints:
        """Each term's place when sorted as text. An unknown one, at the end of this array, sorts first."""
        texts = [*map(str, self._spellings(kind)), ""]
        return np.argsort(sorted(range(len(texts)), key=texts.__getitem__))

    def constant(self, kind: str, text: str) -> int:
        if kind == VALUE:
            return self._vocabulary.setdefault(text, len(self._vocabulary))
        row = self.rows(kind, [text])[0]
        return row if row != UNKNOWN and self.present(kind)[row] else UNKNOWN

    def rows(self, kind: str, keys: Sequence[str]) -> list[int]:
        """The rows of nodes as people name them: `https://www.News.example/` is the domain news.example."""
        row_of = self._row_of_key(kind)
        return [row_of[key] if key in row_of else row_of.get(_stored_key(kind, key), UNKNOWN) for key in keys]

    def _index(self, kind: str) -> dict[str, int]:
        rows = {key: row for row, key in enumerate(self._corpus.keys(kind))}
        return {key.casefold(): row for key, row in rows.items()} | rows if kind == DOMAIN else rows

    def _codes(self, terms: NDArray[Any]) -> Ints:
        vocabulary = self._vocabulary
        codes = [vocabulary.setdefault(term, len(vocabulary)) for term in terms.tolist()]
        return np.array(codes, dtype=np.int64)

    def _spellings(self, kind: str) -> NDArray[Any]:
        return np.array(list(self._vocabulary) if kind == VALUE else self._corpus.keys(kind), dtype=object)


def _stored_key(kind: str, key: str) -> str:
    if kind not in (DOMAIN, WEBPAGE):
        return key
    from claimeval.sources import locate

    try:
        location = locate(key)
    except InputError:
        return key.casefold() if kind == DOMAIN else key
    return location.domain.casefold() if kind == DOMAIN else location.page


class Observations:
    """Each predicate's atoms with every term as an integer, and nothing of an ignored source."""

    def __init__(self, program: Program, corpus: Corpus, given: Given) -> None:
        self.corpus = corpus
        self.names = Names(corpus)
        self._tables = program.tables
        self._given = given
        self._loaded: dict[tuple[str, Kinds], Facts] = {}

    def of(self, predicate: Predicate, kinds: Kinds) -> Facts:
        if (predicate.key, kinds) not in self._loaded:
            facts = self._load(predicate, kinds)
            columns = tuple(map(self.names.encode, kinds, facts.terms))
            facts = Facts(columns, np.asarray(facts.values, dtype=float))
            for position, kind in enumerate(kinds):
                if kind != VALUE and not (present := self.names.present(kind)).all():
                    facts = facts.take(present[facts.terms[position]])
            self._loaded[predicate.key, kinds] = facts
        return self._loaded[predicate.key, kinds]

    def clear(self) -> None:
        """Free the atoms that were loaded."""
        self._loaded.clear()

    def _load(self, predicate: Predicate, kinds: Kinds) -> Facts:
        if (predicate.key, kinds) in self._given:
            return self._given[predicate.key, kinds]
        match predicate.origin:
            case BuiltIn():
                return _built_in(predicate.key, kinds[0], self.corpus)
            case Signal():
                raise RuleError(f"{predicate.place}: this model computes no signal named {predicate.name}.")
            case Property(name):
                columns = _property_columns(self.corpus.column(kinds[0], name), len(kinds))
            case File():
                columns = self._file_columns(predicate, kinds)
            case _:
                columns = self._graph_columns(predicate)
        return self._checked(predicate, kinds, columns)

    def _graph_columns(self, predicate: Predicate) -> Sequence[Any]:
        if self.corpus.graph is None:
            raise RuleError(f"{predicate.place}: {predicate.name} needs a stored category to read from.")
        try:
            columns = self.corpus.graph.match(predicate_query(predicate))
        except QueryError as error:
            raise RuleError(f"{predicate.place}: Neo4j could not find {predicate.name}. {error}") from error
        if columns is None:
            raise LimitError(
                f"{predicate.place}: {predicate.name} matches more than the limit of {PATTERN_ROWS:,} rows."
            )
        return columns

    def _file_columns(self, predicate: Predicate, kinds: Kinds) -> Sequence[Sequence[Any]]:
        if predicate.key not in self._tables:
            raise RuleError(f"{predicate.place}: only rules that are read from a file can name files.")
        *columns, values = self._tables[predicate.key]
        terms = [
            column if kind == VALUE else self.names.rows(kind, list(map(str, column)))
            for kind, column in zip(kinds, columns, strict=True)
        ]
        return [*terms, values]

    def _checked(self, predicate: Predicate, kinds: Kinds, columns: Sequence[Sequence[Any]]) -> Facts:
        """Users' atoms: in range, on known nodes, and each once with its greatest value."""
        *raw_terms, raw_values = columns
        values = np.array([_number(value) for value in raw_values], dtype=float)
        terms, known = [], np.ones(len(values), dtype=bool)
        for kind, raw in zip(kinds, raw_terms, strict=True):
            column = np.array(raw, dtype=object if kind == VALUE else np.int64)
            known &= (column != "") if kind == VALUE else (column >= 0)
            terms.append(column)
        wrong = known & ~((values >= predicate.low) & (values <= predicate.high))
        if wrong.any():
            row = int(wrong.argmax())
            names = map(self._spelled, kinds, [column[row] for column in terms])
            raise RuleError(
                f"{predicate.name}({', '.join(names)}) is {raw_values[row]!r}, not a number from "
                f"{predicate.low:g} to {predicate.high:g}. "
                "Correct it, or declare a range such as `in [0, 100]`."
            )
        greatest_first = np.flatnonzero(known)[np.argsort(-values[known], kind="stable")]
        facts = Facts(tuple(terms), values).take(greatest_first)
        codes = list(map(self.names.encode, kinds, facts.terms))
        return facts.take(first_of_each(codes, len(facts.values)))

    def _spelled(self, kind: str, term: Any) -> str:
        return str(term) if kind == VALUE else self.corpus.keys(kind)[term]


def _built_in(key: str, kind: str, corpus: Corpus) -> Facts:
    def certain(*terms: NDArray[Any]) -> Facts:
        return Facts(terms, np.broadcast_to(1.0, len(terms[0])))

    if key in SIDES:
        rows = np.flatnonzero(corpus.side == SIDES[key])
        strengths = np.broadcast_to(compact(corpus.strength), len(corpus.strength))
        return Facts((rows, corpus.evidence_claim[rows]), take(strengths, rows))
    if key in LABELS:
        return certain(np.flatnonzero(corpus.label == LABELS[key]))
    if key == "haswebpage":
        return certain(corpus.page_domain, np.arange(corpus.count(WEBPAGE)))
    if key == "containsevidence":
        return certain(corpus.evidence_page, np.arange(corpus.count(EVIDENCE)))
    if key == "rated":
        return certain(np.flatnonzero([rating is not None for rating in corpus.column(kind, "rating")]))
    if key == "suffix":
        parts = [name.split(".") for name in corpus.keys(DOMAIN)]
        suffixes = [".".join(labels[start:]) for labels in parts for start in range(1, len(labels))]
        rows = np.repeat(np.arange(len(parts)), [len(labels) - 1 for labels in parts])
        return certain(rows, np.array(suffixes, dtype=object))
    return certain(np.arange(corpus.count(kind)))


def _property_columns(column: Sequence[Any], arity: int) -> Sequence[Sequence[Any]]:
    """With one term, the property is the value. With two, it or each of its items is the second term."""
    rows = [row for row, value in enumerate(column) if value is not None]
    if arity == 1:
        return [rows, [column[row] for row in rows]]
    pairs = [(row, item) for row in rows for item in _items(column[row])]
    texts = [str(item).lower() if isinstance(item, bool) else str(item) for _, item in pairs]
    return [[row for row, _ in pairs], texts, [1.0] * len(pairs)]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _number(value: Any) -> float:
    try:
        return float(_TRUTHS.get(value.lower(), value) if isinstance(value, str) else value)
    except (TypeError, ValueError):
        return np.nan
