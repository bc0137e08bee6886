"""Turns one rule into ground terms, in columns."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import reduce

import numpy as np

from claimeval.corpus import Floats, Ints
from claimeval.grounding.bindings import Binder, Bindings, union
from claimeval.grounding.unknowns import Mention
from claimeval.rules.checks import variables_of
from claimeval.rules.formulas import all_of
from claimeval.rules.syntax import Arithmetic, Coefficient, Condition, Logical, Operation, Summand, Variable

_TERM = "term"
"""The column that says which ground term an element of a sum belongs to."""
_OPERATIONS = {"+": np.add, "*": np.multiply, "/": np.divide, "min": np.minimum, "max": np.maximum}


@dataclass(frozen=True)
class Draft:
    """`solve.problem.Terms`, before the inferred atoms have their numbers."""

    offset: Floats
    entries: list[tuple[Mention, Floats | float, Ints | None]]
    equality: bool = False


def ground(binder: Binder) -> Draft:
    formula = binder.rule.formula
    return _logical(binder, formula) if isinstance(formula, Logical) else _arithmetic(binder, formula)


def _logical(binder: Binder, formula: Logical) -> Draft:
    """The Łukasiewicz truth of the violation: what holds, less what fails, less one for each `&`."""
    violation = formula.violation
    inferred = [atom for atom in violation.atoms if binder.inferred(atom)]
    table = binder.extend(binder.start(), inferred, [a for a in violation.holds if not binder.inferred(a)])
    table = binder.compared(table, violation.comparisons)
    draft = Draft(np.full(table.size, 1.0 - len(violation.holds)), [])
    for sign, operation, atoms in ((1.0, np.add, violation.holds), (-1.0, np.subtract, violation.fails)):
        for atom in atoms:
            if binder.inferred(atom):
                draft.entries.append((binder.mention(table, atom), sign, None))
            else:
                operation(draft.offset, binder.values(table, atom), out=draft.offset)
    return draft


def _arithmetic(binder: Binder, formula: Arithmetic) -> Draft:
    terms = _ground_terms(binder, formula)
    sums, coefficients = _summands(binder, formula, terms)
    defined = np.logical_and.reduce([np.broadcast_to(np.isfinite(c), terms.size) for c in coefficients])
    if not defined.all():
        # A mean over nothing says nothing.
        terms = terms.take(defined)
        sums, coefficients = _summands(binder, formula, terms)
    offset, entries = np.zeros(terms.size), []
    for summand, table, coefficient in zip(formula.summands, sums, coefficients, strict=True):
        owners = table.columns.get(_TERM)
        if owners is not None and np.ndim(coefficient):
            coefficient = np.asarray(coefficient)[owners]
        for atom in summand.atoms:
            if not binder.inferred(atom):
                coefficient = coefficient * table.columns[atom]
        if unknown := next(filter(binder.inferred, summand.atoms), None):
            entries.append((binder.mention(table, unknown), coefficient, owners))
        else:
            offset += coefficient if owners is None else np.bincount(owners, coefficient, terms.size)
    return Draft(offset, entries, formula.equality)


def _ground_terms(binder: Binder, formula: Arithmetic) -> Bindings:
    """A row for each combination of the variables that are not summed."""
    summed = formula.summed
    plain = [atom for summand in formula.summands if not summand.summed for atom in summand.atoms]
    ordinary = [term for term in binder.typing if term not in summed]
    tables = []
    for way in all_of(condition for variable, condition in formula.filters.items() if variable not in summed):
        table = _with_variables_of_sums(binder, formula, binder.extend(binder.start(), plain, way.holds))
        tables.append(binder.satisfying(table, way))
    table = union(tables)
    return table if len(tables) == 1 else table.distinct(term for term in ordinary if term in table.columns)


def _with_variables_of_sums(binder: Binder, formula: Arithmetic, table: Bindings) -> Bindings:
    """A variable that stands only inside sums takes the values for which some sum has an element."""
    summed = formula.summed
    sums = [(s, way) for s in formula.summands if s.summed for way in _filter(formula, s)]
    for summand, way in sums:
        new = sorted(variables_of(summand.atoms + way.holds) - summed - set(table.columns), key=str)
        if new:
            numbered = _numbered(table)
            keys: list[Hashable] = [*numbered.columns, *new]
            covering = [(s, w) for s, w in sums if set(new) <= variables_of(s.atoms + w.holds)]
            found = union([binder.extend(numbered, s.atoms, w.holds).only(keys) for s, w in covering])
            table = found.distinct([_TERM, *new]).only([*table.columns, *new])
    return table


def _summands(
    binder: Binder, formula: Arithmetic, terms: Bindings
) -> tuple[list[Bindings], list[Floats | float]]:
    """Each summand's elements, and its coefficient in each ground term."""
    tables = [_elements(binder, formula, s, terms) if s.summed else terms for s in formula.summands]
    pairs = list(zip(formula.summands, tables, strict=True))
    sums = {variable: (summand, table) for summand, table in reversed(pairs) for variable in summand.summed}
    with np.errstate(all="ignore"):
        return tables, [_evaluate(summand.coefficient, sums, terms.size) for summand in formula.summands]


def _elements(binder: Binder, formula: Arithmetic, summand: Summand, terms: Bindings) -> Bindings:
    ways = _filter(formula, summand)
    numbered = _numbered(terms.only(term for term in binder.typing if term in terms.columns))
    table = union([binder.satisfying(binder.extend(numbered, summand.atoms, way.holds), way) for way in ways])
    return table if len(ways) == 1 else table.distinct([_TERM, *sorted(summand.summed, key=str)])


def _filter(formula: Arithmetic, summand: Summand) -> Condition:
    return all_of(condition for variable, condition in formula.filters.items() if variable in summand.summed)


def _numbered(table: Bindings) -> Bindings:
    return Bindings({**table.columns, _TERM: np.arange(table.size)}, table.size)


def _evaluate(
    coefficient: Coefficient, sums: Mapping[Variable, tuple[Summand, Bindings]], size: int
) -> Floats | float:
    if isinstance(coefficient, Operation):
        operands = (_evaluate(operand, sums, size) for operand in coefficient.operands)
        return reduce(_OPERATIONS[coefficient.operator], operands)
    if isinstance(coefficient, Variable):
        summand, table = sums[coefficient]
        counted = table if len(summand.summed) == 1 else table.distinct([_TERM, coefficient])
        return np.bincount(counted.columns[_TERM], minlength=size).astype(float)
    return coefficient
