"""Rules as plain values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from claimeval.errors import RuleError

_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", ">=": "<"}


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}, column {self.column}"

    def error(self, message: str) -> RuleError:
        return RuleError(f"{self}: {message}")


class Variable(NamedTuple):
    name: str


@dataclass(frozen=True)
class Constant:
    text: str
    place: Place
    """Tells apart equal texts, which may name things of different kinds."""


Term = Variable | Constant


@dataclass(frozen=True)
class Atom:
    predicate: str
    """In lower case, since predicates ignore case."""
    terms: tuple[Term, ...]
    spelling: str = field(compare=False)
    place: Place = field(compare=False)


@dataclass(frozen=True)
class Comparison:
    left: Term
    operator: str
    """One of ==, !=, < and >=. The order is that of ids and names."""
    right: Term

    def negated(self) -> "Comparison":
        return Comparison(self.left, _OPPOSITES[self.operator], self.right)


@dataclass(frozen=True)
class Conjunction:
    holds: tuple[Atom, ...] = ()
    fails: tuple[Atom, ...] = ()
    comparisons: tuple[Comparison, ...] = ()

    def __and__(self, other: "Conjunction") -> "Conjunction":
        return Conjunction(
            self.holds + other.holds, self.fails + other.fails, self.comparisons + other.comparisons
        )

    @property
    def atoms(self) -> tuple[Atom, ...]:
        return self.holds + self.fails


Condition = tuple[Conjunction, ...]
"""True where any of its conjunctions is."""


@dataclass(frozen=True)
class Operation:
    operator: str
    """One of + * / min max."""
    operands: tuple["Coefficient", ...]


Coefficient = float | Variable | Operation
"""A variable here is a cardinality: the number of values that it is summed over."""


@dataclass(frozen=True)
class Summand:
    """A coefficient times a product of atoms, added up over the variables in `summed`."""

    coefficient: Coefficient
    atoms: tuple[Atom, ...] = ()
    summed: frozenset[Variable] = frozenset()


@dataclass(frozen=True)
class Logical:
    """A clause, held as the conjunction that breaks it. Its truth is the distance to satisfaction."""

    violation: Conjunction

    def conjunctions(self) -> Iterator[Conjunction]:
        yield self.violation


@dataclass(frozen=True)
class Arithmetic:
    """The summands add up to at most zero or, in an equality, to zero."""

    summands: tuple[Summand, ...]
    equality: bool
    filters: Mapping[Variable, Condition]

    @cached_property
    def summed(self) -> frozenset[Variable]:
        return frozenset().union(*(summand.summed for summand in self.summands))

    @property
    def plain_atoms(self) -> tuple[Atom, ...]:
        """Those that stand outside any sum."""
        return tuple(atom for summand in self.summands if not summand.summed for atom in summand.atoms)

    def filters_of(self, summand: Summand | None) -> list[Condition]:
        """The filters on a sum's variables or, for None, on the variables that are not summed."""
        chosen = summand.summed if summand else self.filters.keys() - self.summed
        return [condition for variable, condition in self.filters.items() if variable in chosen]

    def conjunctions(self) -> Iterator[Conjunction]:
        yield from (Conjunction(summand.atoms) for summand in self.summands)
        for condition in self.filters.values():
            yield from condition


@dataclass(frozen=True)
class Rule:
    formula: Logical | Arithmetic
    weight: float | None
    """None in a hard rule."""
    squared: bool
    body: str
    """As written, after the weight."""
    comment: str
    """The line comment just above it."""
    place: Place

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def text(self) -> str:
        return self.body if self.weight is None else f"{self.weight:.10g}: {self.body}"

    @cached_property
    def one_line(self) -> str:
        return " ".join(self.text.split())

    @cached_property
    def uses(self) -> frozenset[str]:
        """The keys of its predicates."""
        return frozenset(atom.predicate for atom in self.atoms)

    @cached_property
    def atoms(self) -> tuple[Atom, ...]:
        return tuple(atom for conjunction in self.formula.conjunctions() for atom in conjunction.atoms)

    def __str__(self) -> str:
        return f"{self.place.file}, line {self.line}: {self.one_line}"
