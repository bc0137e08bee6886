"""One category in memory, as columns, and what a model makes of it.

Nodes are numbered by row within their kind. Row order follows the database and carries no meaning.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]
Words = NDArray[np.str_]

CLAIM, EVIDENCE, WEBPAGE, DOMAIN = "Claim", "Evidence", "Webpage", "Domain"
KEY_OF_KIND = {CLAIM: "id", EVIDENCE: "id", WEBPAGE: "url", DOMAIN: "name"}
LABEL_VALUES = {"true": 1.0, "half-true": 0.5, "false": 0.0}
LABEL_NAMES = {value: name for name, value in LABEL_VALUES.items()}
TRUST_VALUES = {"trust": 1.0, "distrust": 0.0, "ignore": np.nan}
STANCES = {1: "supports", -1: "refutes", 0: "neutral"}
"""By side."""
LONG_COLUMN = 200_000


def word(value: Any) -> str:
    """A label or a setting, which users may have set in Cypher in any letter case or as a boolean."""
    return "" if value is None else str(value).strip().lower()


@dataclass(frozen=True)
class Column:
    name: str
    expression: str
    kind: str | None = None
    """If it holds our nodes, their kind."""


@dataclass(frozen=True)
class Query:
    """A pattern to match in the category's graph. `store.queries` writes it out as Cypher."""

    start: Column | None
    """A variable that ranges over the category's nodes of its kind."""
    clauses: str
    columns: tuple[Column, ...]
    most_rows: int | None = None
    parameters: Mapping[str, str] = field(default_factory=dict, hash=False)
    explanatory: tuple[Column, ...] = ()
    """Further columns, for a person who runs the query."""


class Graph(Protocol):
    def match(self, query: Query) -> Sequence[NDArray[Any]] | None:
        """The query's columns, with each node as its row or else -1. None if it has too many rows."""

    def values(self, kind: str, name: str, rows: Ints) -> Sequence[Any]:
        """A property of the nodes at these rows."""


class Reader(Protocol):
    """The rest of a category, read on first use and then kept."""

    def column(self, kind: str, name: str) -> Sequence[Any]:
        """A property of every node of a kind, in row order; None where it is not set."""

    def fitted(self, name: str) -> bytes | None:
        """What an earlier run stored under this name."""


@dataclass(frozen=True)
class Corpus:
    """The graph's shape and the user's judgements. Cross-validation and what-ifs `replace` the values."""

    category: str
    reader: Reader
    label: Floats
    """For each claim: 1 true, 0.5 half-true, 0 false, NaN unlabelled."""
    trust: Floats
    """For each domain: 1 trusted, 0 distrusted, else NaN."""
    ignored: Mask
    """For each domain."""
    page_domain: Ints
    evidence_page: Ints
    evidence_claim: Ints
    side: Ints
    """For each passage: 1 supports, -1 refutes, 0 neutral or not judged."""
    strength: Floats
    hidden: Mask
    """For each passage: left out of this what-if, as if it had never been imported."""
    last: Mapping[str, Floats] = field(default_factory=dict)
    """By kind, the stored score or credibility. It may speed a solve up, and must not change its answer."""
    graph: Graph | None = None
    """The database that holds these very nodes and edges. Without one, rules are joined in memory."""
    given_side: Ints | None = None
    """The sides that come from given stances, where that is known without reading those."""

    def count(self, kind: str) -> int:
        columns = {CLAIM: self.label, EVIDENCE: self.side, WEBPAGE: self.page_domain, DOMAIN: self.trust}
        return len(columns[kind])

    def column(self, kind: str, name: str) -> Sequence[Any]:
        return self.reader.column(kind, name)

    def values(self, kind: str, name: str, rows: Ints | None) -> Sequence[Any]:
        """A column's values at some rows. A very long column is not kept in memory for this."""
        if rows is not None and self.graph and self.count(kind) > LONG_COLUMN:
            return self.graph.values(kind, name, rows)
        column = self.column(kind, name)
        return column if rows is None else [column[row] for row in rows.tolist()]

    def keys(self, kind: str) -> Sequence[str]:
        """Each node's id, URL or name."""
        return self.column(kind, KEY_OF_KIND[kind])

    def passage_texts(self, rows: Ints | None = None) -> list[str]:
        """Each passage's text, or else its title. Titles are read only if one is needed."""
        texts = self.values(EVIDENCE, "text", rows)
        if all(texts):
            return list(texts)
        titles = self.values(EVIDENCE, "title", rows)
        return [text or title or "" for text, title in zip(texts, titles, strict=True)]

    def numbers(self, kind: str, name: str) -> Floats:
        return np.array(self.column(kind, name), dtype=float)

    def name_order(self) -> Ints:
        """Each domain's place in the alphabet, for breaking ties in a way that row order does not change."""
        return np.argsort(np.argsort(np.array(self.keys(DOMAIN), dtype=object), kind="stable"))

    def questions(self) -> Ints:
        """For each claim, a number that only its rivals share. The numbers start at 0 and have no gaps."""
        numbers: dict[str | int, int] = {}
        names = enumerate(self.column(CLAIM, "group"))
        found = [numbers.setdefault(str(name) if name else row, len(numbers)) for row, name in names]
        return np.array(found, dtype=np.int64)

    def is_value(self) -> Mask:
        """The claims that come from a table of values."""
        groups = self.column(CLAIM, "group")
        if not any(groups):
            return np.zeros(len(groups), dtype=bool)
        rows = zip(groups, self.column(CLAIM, "object"), self.column(CLAIM, "value"), strict=True)
        return np.array([bool(group) and group == name and value is not None for group, name, value in rows])

    @property
    def labelled(self) -> Mask:
        return ~np.isnan(self.label)

    @property
    def evidence_domain(self) -> Ints:
        return self.page_domain[self.evidence_page]

    def present(self, kind: str) -> Mask:
        """The nodes that take part: all but hidden passages and what belongs to an ignored source."""
        if kind == CLAIM:
            return np.ones(len(self.label), dtype=bool)
        if kind == DOMAIN:
            return ~self.ignored
        pages = ~self.ignored[self.page_domain]
        return pages if kind == WEBPAGE else pages[self.evidence_page] & ~self.hidden

    @property
    def usable(self) -> Mask:
        """The passages that take part and take a side."""
        return self.present(EVIDENCE) & (self.side != 0) & (self.strength > 0)

    def inherited(self, of_domains: Floats | float) -> dict[str, Floats]:
        """Credibility by kind, in which pages and passages have their source's. An ignored source has NaN."""
        domains = np.where(self.ignored, np.nan, of_domains)
        return {DOMAIN: domains, WEBPAGE: domains[self.page_domain], EVIDENCE: domains[self.evidence_domain]}

    def without_source(self, domain: int) -> Self:
        return replace(self, hidden=self.hidden | (self.evidence_domain == domain))

    def without_labels(self, claims: Mask) -> Self:
        return replace(self, label=np.where(claims, np.nan, self.label))


@dataclass(frozen=True)
class Scores:
    """A model's answer, in the corpus's row order. NaN is stored as null."""

    score: Floats
    probability: Floats
    verdict: Words
    """The model's own verdict on each claim; publishing puts a label in its place."""
    credibility: Mapping[str, Floats]
    """By kind: domains, pages and passages."""
    objective: float | None = None
    properties: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Further properties to store, by kind and name. Those that the next run does not give are removed."""
    copies: tuple[Ints, Ints] | None = None
    """Rows of passages, and of the passage that each one copies."""
    atoms: Sequence[Mapping[str, Any]] = ()
    """Inferred atoms of users' own predicates, each with `predicate`, `terms` and `value`."""
    fitted: Mapping[str, bytes] = field(default_factory=dict)
    """Stored with the run, for `Reader.fitted`. Never a pickle."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """JSON for the run's record, such as weights and the solver used."""
