"""Finds the values that a rule's variables can take together."""

import operator
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Floats, Ints, Mask
from claimeval.grounding.facts import Facts, Observations
from claimeval.grounding.joins import first_of_each, matching_rows
from claimeval.grounding.names import UNKNOWN
from claimeval.grounding.unknowns import Family, Mention, Unknowns
from claimeval.rules.checks import Predicates, Typing
from claimeval.rules.predicates import Kinds
from claimeval.rules.syntax import Atom, Comparison, Conjunction, Constant, Rule

_COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}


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
        return Bindings({key: column[rows] for key, column in self.columns.items()}, size)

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
        while waiting:
            atom = min(waiting, key=lambda atom: self._cost(table, atom))
            waiting.remove(atom)
            if not self.inferred(atom):
                facts = self._facts(atom)
                if atom in true and not facts.values.all():
                    facts = facts.take(facts.values != 0)
                table = self._join(table, atom, facts)
            elif self._is_listed(atom) or not table.binds(atom):
                table = self._join(table, atom, self._targets(atom))
            else:
                for constant in (term for term in atom.terms if isinstance(term, Constant)):
                    table = table.take(table.columns[constant] != UNKNOWN)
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

    def _cost(self, table: Bindings, atom: Atom) -> tuple[int, ...]:
        """Checks come first, then joins on a bound variable, smallest first; unlisted inferred atoms last."""
        unbound = sum(term not in table.columns for term in atom.terms)
        if self.inferred(atom) and not self._is_listed(atom):
            return 3, -unbound
        linked = any(term in table.columns and not isinstance(term, Constant) for term in atom.terms)
        size = len((self._targets(atom) if self.inferred(atom) else self._facts(atom)).values)
        if not unbound:
            return 0, size
        return (1 if linked else 2), size

    def _join(self, table: Bindings, atom: Atom, facts: Facts) -> Bindings:
        by_term = list(zip(atom.terms, facts.terms, strict=True))
        offered = Bindings({atom: facts.values, **dict(by_term)}, len(facts.values))
        if len(set(atom.terms)) < len(atom.terms):
            repeats_agree = [offered.columns[term] == column for term, column in by_term]
            offered = offered.take(np.logical_and.reduce(repeats_agree))
        if table.size == 1 and not table.columns:
            self.allow(offered.size)
            return offered
        shared = [term for term in atom.terms if term in table.columns]
        left, right = matching_rows(
            self._columns(table, shared), table.size, self._columns(offered, shared), offered.size, self.allow
        )
        added = offered.only(key for key in offered.columns if key not in table.columns)
        return Bindings(table.take(left).columns | added.take(right).columns, len(left))
