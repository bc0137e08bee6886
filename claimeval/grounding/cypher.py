"""Compiles rules to the Cypher that grounds them.

The atoms of a rule that are edges of the graph, and that share variables, form a pattern. Each pattern is one
query, whose text does not depend on how the rule names or orders things, so rules with one pattern share it.
Labels, signals, properties, and the sides and strengths of passages are bound to its rows afterwards, since
folds and what-ifs replace them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Column, Query
from claimeval.rules import Program
from claimeval.rules.checks import Predicates, Typing, typings
from claimeval.rules.formulas import all_of
from claimeval.rules.pattern import Pattern
from claimeval.rules.predicates import SIDES, VALUE, Predicate, Property, Relationship
from claimeval.rules.syntax import Atom, Logical, Rule, Term
from claimeval.store.queries import (
    EDGES_TO_CLAIMS,
    NOUNS,
    STRUCTURE,
    in_category,
    properties_query,
    stance_columns,
)
from claimeval.store.statements import quoted

PATTERN_ROWS = 5_000_000
JOIN_ROWS = 2_000_000
"""A larger join is made in memory, where labels and sides thin it out before it is built."""

PLAIN_EDGES = {"haswebpage": "HAS_WEBPAGE", "containsevidence": "CONTAINS_EVIDENCE"}
"""The predicates that are 1 wherever their edge exists."""


@dataclass(frozen=True)
class Join:
    """The rows in which several of a rule's edges exist together."""

    query: Query
    terms: tuple[Term, ...]
    """The rule's term for each column."""
    atoms: tuple[Atom, ...]


@dataclass(frozen=True)
class _Edge:
    type: str
    ends: tuple[Term, ...]
    labels: tuple[str, ...] = ()
    """Of the two ends, in a relationship that the user declared."""


def joins(atoms: Iterable[Atom], predicates: Predicates, typing: Typing) -> list[Join]:
    """The patterns among the atoms, except those that one of the corpus's own queries has answered."""
    edges = {atom: edge for atom in atoms if (edge := _edge(atom, predicates[atom.predicate]))}
    found = []
    for pattern in _connected(list(dict.fromkeys(edges.values()))):
        if len(pattern) > 1 and not _is_one_passage(pattern):
            writers = [_PatternWriter(typing).write(pattern, first) for first in pattern]
            writer = min(writers, key=lambda writer: writer.order)
            members = tuple(atom for atom, edge in edges.items() if edge in pattern)
            found.append(Join(writer.query(JOIN_ROWS), tuple(writer.columns), members))
    return found


def predicate_query(predicate: Predicate) -> Query:
    """The atoms of a declared relationship or pattern: its terms, then its value."""
    kinds, origin = predicate.signatures[0], predicate.origin
    if isinstance(origin, Relationship):
        first, second = (_node(n, k, label) for n, k, label in zip("ab", kinds, origin.labels, strict=True))
        terms = [_name_of(name) if kind == VALUE else name for name, kind in zip("ab", kinds, strict=True)]
        clauses, value = f"MATCH {first}-[r:{quoted(origin.type)}]->{second}", "coalesce(r.strength, 1.0)"
        parameters = {}
    else:
        assert isinstance(origin, Pattern)
        terms = [f"toString({r})" if k == VALUE else r for k, r in zip(kinds, origin.results, strict=False)]
        clauses, value = origin.clauses, origin.results[-1] if len(origin.results) > len(kinds) else "1.0"
        parameters = dict(origin.parameters)
    columns = [
        Column(f"term{number}", term, None if kind == VALUE else kind)
        for number, (term, kind) in enumerate(zip(terms, kinds, strict=True), 1)
    ]
    return Query(None, clauses, (*columns, Column("value", value)), PATTERN_ROWS, parameters)


def compile_program(program: Program) -> dict[Query, list[Rule]]:
    """Every query that grounding runs, with the rules that it serves."""
    served: dict[Query, list[Rule]] = {query: [] for query in STRUCTURE.values()}
    for rule in program.rules:
        queries = []
        for typing in typings(rule, program.predicates):
            found = [join for atoms in _ranges(rule) for join in joins(atoms, program.predicates, typing)]
            joined = {atom for join in found for atom in join.atoms}
            single = [_atom_query(program.predicates[a.predicate], a, typing, joined) for a in rule.atoms]
            of_nodes = [STRUCTURE[kind] for kind in typing.values() if kind != VALUE]
            queries += [*(join.query for join in found), *filter(None, single)] or of_nodes
        for query in dict.fromkeys(queries):
            served.setdefault(query, []).append(rule)
    return served


def _ranges(rule: Rule) -> Iterator[tuple[Atom, ...]]:
    """The sets of atoms that must exist together: a rule's body, or its plain terms and each of its sums."""
    formula = rule.formula
    if isinstance(formula, Logical):
        yield formula.violation.holds
        return
    yield from (formula.plain_atoms + way.holds for way in all_of(formula.filters_of(None)))
    for summand in formula.summands:
        if summand.summed:
            yield from (summand.atoms + way.holds for way in all_of(formula.filters_of(summand)))


def _atom_query(predicate: Predicate, atom: Atom, typing: Typing, joined: set[Atom]) -> Query | None:
    """Where an atom's value comes from; None if that is a join, a file, a signal, a label or the solver."""
    if isinstance(predicate.origin, Relationship | Pattern):
        return predicate_query(predicate)
    if isinstance(predicate.origin, Property) and not predicate.inferred:
        return properties_query(typing[atom.terms[0]], [predicate.origin.name])
    if predicate.key == "rated":
        return properties_query(typing[atom.terms[0]], ["rating"])
    if _edge(atom, predicate) and atom not in joined:
        return STRUCTURE[WEBPAGE if predicate.key == "haswebpage" else EVIDENCE]
    return None


def _edge(atom: Atom, predicate: Predicate) -> _Edge | None:
    if isinstance(predicate.origin, Relationship) and not predicate.inferred:
        return _Edge(quoted(predicate.origin.type), atom.terms, predicate.origin.labels)
    name = EDGES_TO_CLAIMS if predicate.key in SIDES else PLAIN_EDGES.get(predicate.key)
    return _Edge(name, atom.terms) if name else None


def _connected(edges: Sequence[_Edge]) -> list[list[_Edge]]:
    groups: list[list[_Edge]] = []
    for edge in edges:
        touching = [group for group in groups if any(set(edge.ends) & set(other.ends) for other in group)]
        groups = [group for group in groups if group not in touching]
        groups.append([edge, *(other for group in touching for other in group)])
    return groups


def _is_one_passage(edges: Sequence[_Edge]) -> bool:
    return sorted(edge.type for edge in edges) == ["CONTAINS_EVIDENCE", EDGES_TO_CLAIMS]


@dataclass
class _PatternWriter:
    """Writes a MATCH for each edge, since one MATCH would not let two atoms be the same edge."""

    typing: Typing
    columns: dict[Term, Column] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    stances: list[Column] = field(default_factory=list)
    _used: Counter[str] = field(default_factory=Counter)

    @property
    def order(self) -> tuple[bool, list[str]]:
        """Of the ways to write one pattern, the least is taken. It starts at a claim if it can."""
        return EDGES_TO_CLAIMS not in self.lines[0], self.lines

    def write(self, edges: Sequence[_Edge], first: _Edge) -> "_PatternWriter":
        self._add(first)
        waiting = [edge for edge in edges if edge != first]
        while waiting:
            places = {term: place for place, term in enumerate(self.columns)}
            reached = (edge for edge in waiting if any(end in places for end in edge.ends))
            edge = min(reached, key=lambda e: (e.type, e.labels, [places.get(end, -1) for end in e.ends]))
            waiting.remove(edge)
            self._add(edge)
        return self

    def query(self, most_rows: int) -> Query:
        columns = tuple(self.columns.values())
        starts = (
            column for kind in (CLAIM, DOMAIN, WEBPAGE, EVIDENCE) for column in columns if column.kind == kind
        )
        return Query(next(starts, None), "\n".join(self.lines), columns, most_rows, {}, tuple(self.stances))

    def _add(self, edge: _Edge) -> None:
        conditions: list[str] = []
        first, second = (
            self._end(term, label, conditions)
            for term, label in zip(edge.ends, edge.labels or ("", ""), strict=True)
        )
        name = self._fresh("edge") if edge.type == EDGES_TO_CLAIMS else ""
        if name:
            self.stances += stance_columns(name, name.removeprefix("edge"))
        where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
        self.lines.append(f"MATCH {first}-[{name}:{edge.type}]->{second}{where}")

    def _end(self, term: Term, label: str, conditions: list[str]) -> str:
        kind = self.typing[term]
        if kind == VALUE:
            # Such a term is the node's name, which two nodes may share.
            name = self._fresh("other")
            if term in self.columns:
                conditions.append(f"{_name_of(name)} = {self.columns[term].expression}")
            self.columns.setdefault(term, Column(f"name_of_{name}", _name_of(name)))
            return _node(name, kind, label)
        if term in self.columns:
            return f"({self.columns[term].name})"
        name = self._fresh(NOUNS[kind])
        self.columns[term] = Column(name, name, kind)
        return _node(name, kind, label) if label else f"({name})"

    def _fresh(self, noun: str) -> str:
        self._used[noun] += 1
        return noun if self._used[noun] == 1 else f"{noun}{self._used[noun]}"


def _node(name: str, kind: str, label: str) -> str:
    return f"({name}:{quoted(label)})" if kind == VALUE else in_category(name, kind)


def _name_of(node: str) -> str:
    return f"toString(coalesce({node}.name, {node}.id, elementId({node})))"
