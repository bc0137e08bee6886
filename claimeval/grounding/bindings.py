"""Finds the values that a rule's variables can take together."""

import operator
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Floats, Ints, Mask
from claimeval.errors import QueryError
from claimeval.grounding.cypher import PLAIN_EDGES, Join, joins
from claimeval.grounding.facts import UNKNOWN, Facts, Observations
from claimeval.grounding.joins import distinct_rows, first_of_each, matching_rows, take
from claimeval.rules.checks import Predicates, Typing
from claimeval.rules.predicates import VALUE, Kinds, Relationship
from claimeval.rules.syntax import Atom, Comparison, Conjunction, Constant, Rule, Term

_COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


Family = tuple[str, Kinds]
"""A predicate's key and the kinds of its terms."""


@dataclass(frozen=True, eq=False)
class Mention:
    """Atoms of one family, as a rule uses them."""

    family: Family
    terms: tuple[Ints, ...]
    size: int


class Unknowns:
    """The inferred atoms, and the number that each has among the solver's variables.

    A predicate on one kind of node has an atom for each node, and one with a source has those it lists.
    Any other has the atoms that rules mention, until a rule ranges over them; that closes the set.
    """

    def __init__(self, predicates: Predicates, observations: Observations) -> None:
        self._predicates = predicates
        self._observations = observations
        self._mentions: dict[Family, list[Mention]] = defaultdict(list)
        self._closed: dict[Family, Facts] = {}
        self.layout: dict[Family, tuple[int, Facts]] = {}
        """After `number`: each family's first variable, and its atoms in order."""
        self.count = 0

    def is_open(self, family: Family) -> bool:
        predicate = self._predicates[family[0]]
        return not predicate.dense and predicate.origin is None and family not in self._closed

    def is_mentioned(self, family: Family) -> bool:
        return family in self._mentions

    def atoms(self, family: Family) -> Facts:
        key, kinds = family
        predicate = self._predicates[key]
        if predicate.dense:
            return self._observations.of(self._predicates[kinds[0].lower()], kinds)
        if predicate.origin is not None:
            return self._observations.of(predicate, kinds)
        if family not in self._closed:
            terms, size = _joined(self._mentions[family], len(kinds))
            self._closed[family] = Facts(terms, np.ones(size)).take(first_of_each(terms, size))
        return self._closed[family]

    def mention(self, family: Family, terms: tuple[Ints, ...], size: int) -> Mention:
        self._mentions[family].append(mention := Mention(family, terms, size))
        return mention

    def number(self) -> dict[Mention, Ints]:
        """The variables of every mention."""
        variables: dict[Mention, Ints] = {}
        for family, mentions in self._mentions.items():
            numbering = self._number_nodes if self._predicates[family[0]].dense else self._number_mentioned
            atoms, numbers = numbering(family, mentions)
            variables.update(zip(mentions, numbers, strict=True))
            self.layout[family] = (self.count, atoms)
            self.count += len(atoms.values)
        return variables

    def _number_nodes(self, family: Family, mentions: Sequence[Mention]) -> tuple[Facts, list[Ints]]:
        size = self._observations.corpus.count(family[1][0])
        columns = [mention.terms[0] for mention in mentions]
        # Rules with one pattern share their columns, and so their variables.
        distinct = {id(column): column for column in columns}
        shifted = {key: column + self.count for key, column in distinct.items()}
        return Facts.by_row(np.broadcast_to(1.0, size)), [shifted[id(column)] for column in columns]

    def _number_mentioned(self, family: Family, mentions: Sequence[Mention]) -> tuple[Facts, list[Ints]]:
        terms, size = _joined(mentions, len(family[1]))
        first, numbers = distinct_rows(terms, size)
        ends = np.cumsum([mention.size for mention in mentions], dtype=int)
        return Facts(terms, np.ones(size)).take(first), np.split(numbers + self.count, ends)[:-1]


def _joined(mentions: Sequence[Mention], arity: int) -> tuple[tuple[Ints, ...], int]:
    empty = np.empty(0, dtype=np.int64)
    columns = ([mention.terms[position] for mention in mentions] for position in range(arity))
    terms = tuple(np.concatenate([empty, *parts]) for parts in columns)
    return terms, sum(mention.size for mention in mentions)


class TooEarlyError(Exception):
    """The rule ranges over atoms that other rules may still mention."""


@dataclass(frozen=True)
class Bindings:
    """A table with a column for each term bound so far, and one of values for each observed atom."""

    columns: dict[Hashable, NDArray[Any]]
    size: int

    def take(self, rows: Ints | Mask) -> "Bindings":
        if rows.dtype == bool and rows.all():
            return self
        size = int(rows.sum()) if rows.dtype == bool else len(rows)
        return Bindings({key: take(column, rows) for key, column in self.columns.items()}, size)

    def binds(self, atom: Atom) -> bool:
        return all(term in self.columns for term in atom.terms)

    def only(self, keys: Iterable[Hashable]) -> "Bindings":
        return Bindings({key: self.columns[key] for key in keys}, self.size)

    def distinct(self, keys: Iterable[Hashable]) -> "Bindings":
        return self.take(first_of_each([self.columns[key] for key in keys], self.size))


def union(tables: Sequence[Bindings]) -> Bindings:
    """The rows of all the tables, with the columns that they share."""
    if len(tables) == 1:
        return tables[0]
    shared = [key for key in tables[0].columns if all(key in table.columns for table in tables)]
    columns = {key: np.concatenate([table.columns[key] for table in tables]) for key in shared}
    return Bindings(columns, sum(table.size for table in tables))


@dataclass(frozen=True)
class Binder:
    """Binds one rule, with one choice of kinds for its terms."""

    rule: Rule
    typing: Typing
    predicates: Predicates
    observations: Observations
    unknowns: Unknowns
    allow: Callable[[int], None]
    """Raises if a table of this many rows is past the budget."""
    may_close: bool

    def start(self) -> Bindings:
        """One row, with the rule's constants."""
        code = self.observations.names.constant
        constants = [term for term in self.typing if isinstance(term, Constant)]
        return Bindings({term: np.array([code(self.typing[term], term.text)]) for term in constants}, 1)

    def inferred(self, atom: Atom) -> bool:
        return self.predicates[atom.predicate].inferred

    def extend(self, table: Bindings, listed: Iterable[Atom], true: Collection[Atom] = ()) -> Bindings:
        """Keep the rows in which all these atoms exist, and those in `true` are not 0."""
        waiting = list(dict.fromkeys([*listed, *true]))
        patterns = joins(waiting, self.predicates, self.typing) if self.observations.corpus.graph else []
        matched = {join: rows for join in patterns if (rows := self._matched(join)) is not None}
        while waiting:
            step = self._cheapest(table, waiting, matched) if len(waiting) > 1 or matched else waiting[0]
            if isinstance(step, Join):
                table = self._merge(table, matched.pop(step), step.terms)
                waiting = [atom for atom in waiting if atom not in step.atoms or atom not in table.columns]
            else:
                waiting.remove(step)
                table = self._with_atom(table, step, step in true)
        return table

    def satisfying(self, table: Bindings, way: Conjunction) -> Bindings:
        """Apply the comparisons and negated atoms of a filter, whose variables are all bound."""
        table = self.compared(table, way.comparisons)
        for atom in way.fails:
            table = table.take(self.values(table, atom) == 0)
        return table

    def compared(self, table: Bindings, comparisons: Iterable[Comparison]) -> Bindings:
        for comparison in comparisons:
            sides = self._columns(table, (comparison.left, comparison.right))
            if comparison.operator in ("<", ">="):
                # Row order carries no meaning, so the order is that of the names.
                sides = tuple(self.observations.names.order(self.typing[comparison.left])[s] for s in sides)
            table = table.take(_COMPARE[comparison.operator](*sides))
        return table

    def values(self, table: Bindings, atom: Atom) -> Floats:
        """An observed atom's value in each row; 0 where it is not listed."""
        if atom in table.columns:
            return table.columns[atom]
        facts, values = self._facts(atom), np.zeros(table.size)
        rows, found = matching_rows(
            self._columns(table, atom.terms), table.size, facts.terms, len(facts.values), self.allow
        )
        values[rows] = facts.values[found]
        return values

    def mention(self, table: Bindings, atom: Atom) -> Mention:
        return self.unknowns.mention(self._family(atom), self._columns(table, atom.terms), table.size)

    def _columns(self, table: Bindings, terms: Sequence[Hashable]) -> tuple[Ints, ...]:
        if any(term not in table.columns for term in terms):
            raise self.rule.place.error(
                "each variable must stand in an atom that is not negated, in every case."
            )
        return tuple(table.columns[term] for term in terms)

    def _kinds(self, atom: Atom) -> Kinds:
        return tuple(self.typing[term] for term in atom.terms)

    def _family(self, atom: Atom) -> Family:
        return atom.predicate, self._kinds(atom)

    def _facts(self, atom: Atom) -> Facts:
        return self.observations.of(self.predicates[atom.predicate], self._kinds(atom))

    def _is_listed(self, atom: Atom) -> bool:
        return not self.predicates[atom.predicate].dense and not self.unknowns.is_open(self._family(atom))

    def _targets(self, atom: Atom) -> Facts:
        if self.unknowns.is_open(self._family(atom)) and not self.may_close:
            raise TooEarlyError
        return self.unknowns.atoms(self._family(atom))

    def _cheapest(self, table: Bindings, waiting: list[Atom], matched: dict[Join, Bindings]) -> Atom | Join:
        costs: dict[Atom | Join, tuple[int | str, ...]] = {
            join: _cost_of_rows(table, join.terms, rows.size) for join, rows in matched.items()
        }
        covered = {atom for join in matched for atom in join.atoms}
        costs |= {atom: self._cost(table, atom) for atom in waiting if atom not in covered}
        return min(costs, key=costs.__getitem__)

    def _cost(self, table: Bindings, atom: Atom) -> tuple[int | str, ...]:
        """Unlisted inferred atoms come last. Which of them gives the range must not depend on their order."""
        if self.inferred(atom) and not self._is_listed(atom):
            unbound = sum(term not in table.columns for term in atom.terms)
            return 3, -unbound, not self.unknowns.is_mentioned(self._family(atom)), atom.predicate
        atoms = self._targets(atom) if self.inferred(atom) else self._facts(atom)
        return _cost_of_rows(table, atom.terms, len(atoms.values))

    def _with_atom(self, table: Bindings, atom: Atom, true: bool) -> Bindings:
        if not self.inferred(atom):
            facts = self._facts(atom)
            if true and not facts.values.all():
                facts = facts.take(facts.values != 0)
            return self._join(table, atom, facts)
        if self._is_listed(atom) or not table.binds(atom):
            return self._join(table, atom, self._targets(atom))
        for constant in (term for term in atom.terms if isinstance(term, Constant)):
            table = table.take(table.columns[constant] != UNKNOWN)
        return table

    def _join(self, table: Bindings, atom: Atom, facts: Facts) -> Bindings:
        by_term = list(zip(atom.terms, facts.terms, strict=True))
        offered = Bindings({atom: facts.values, **dict(by_term)}, len(facts.values))
        if len(set(atom.terms)) < len(atom.terms):
            repeats_agree = [offered.columns[term] == column for term, column in by_term]
            offered = offered.take(np.logical_and.reduce(repeats_agree))
        return self._merge(table, offered, atom.terms)

    def _matched(self, join: Join) -> Bindings | None:
        """A pattern's rows from the graph, with the values of the atoms that need no more than their edge."""
        graph, names = self.observations.corpus.graph, self.observations.names
        try:
            columns = graph and graph.match(join.query)
        except QueryError as error:
            raise self.rule.place.error(f"Neo4j could not ground this rule. {error}") from error
        if not columns:
            return None
        kinds, size = [self.typing[term] for term in join.terms], len(columns[0])
        codes, present = list(map(names.encode, kinds, columns)), np.ones(size, dtype=bool)
        for kind, rows in zip(kinds, codes, strict=True):
            if kind != VALUE:
                present &= np.append(names.present(kind), False)[rows]
        bound: dict[Hashable, NDArray[Any]] = dict(zip(join.terms, codes, strict=True))
        bound |= {atom: np.broadcast_to(1.0, size) for atom in join.atoms if atom.predicate in PLAIN_EDGES}
        table = Bindings(bound, size).take(present)
        # Users may draw one relationship twice.
        drawn = any(isinstance(self.predicates[atom.predicate].origin, Relationship) for atom in join.atoms)
        return table.distinct(join.terms) if drawn else table

    def _merge(self, table: Bindings, offered: Bindings, terms: Sequence[Term]) -> Bindings:
        if table.size == 1 and not table.columns:
            self.allow(offered.size)
            return offered
        shared = [term for term in terms if term in table.columns]
        left, right = matching_rows(
            self._columns(table, shared), table.size, self._columns(offered, shared), offered.size, self.allow
        )
        added = offered.only(key for key in offered.columns if key not in table.columns)
        return Bindings(table.take(left).columns | added.take(right).columns, len(left))


def _cost_of_rows(table: Bindings, terms: Sequence[Term], size: int) -> tuple[int, int]:
    """Checks come first, then joins on a bound variable, then the rest; of each sort the smallest first."""
    if all(term in table.columns for term in terms):
        return 0, size
    linked = any(term in table.columns and not isinstance(term, Constant) for term in terms)
    return (1 if linked else 2), size
