"""Turns rules and a corpus's values into the solver's problem: a hinge term for each ground rule."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from pydantic import PositiveInt

from claimeval.corpus import CLAIM, DOMAIN, Floats, Ints, Mask
from claimeval.errors import LimitError
from claimeval.grounding.bindings import Binder, Bindings, Family, Mention, TooEarlyError, Unknowns, union
from claimeval.grounding.facts import Facts, Observations
from claimeval.rules.checks import Predicates, typings, variables_of
from claimeval.rules.formulas import all_of
from claimeval.rules.predicates import VALUE
from claimeval.rules.syntax import Arithmetic, Coefficient, Logical, Operation, Rule, Summand, Variable
from claimeval.settings import Section
from claimeval.solvers.problem import Entries, Problem, Terms, compact

HELD_SOURCES = "your setting to trust or distrust a source"
BUDGETS_IN_ALL = 5
"""All rules together may ground this many times what one may."""
_TERM = "term"
"""The column that says which ground term an element of a sum belongs to."""
_OPERATIONS = {"+": np.add, "*": np.multiply, "/": np.divide, "min": np.minimum, "max": np.maximum}


class GroundingSettings(Section):
    grounding_budget: PositiveInt = 20_000_000


@dataclass(frozen=True)
class Grounding:
    """A problem, with what it takes to read its answer."""

    problem: Problem
    rules: Sequence[int | None]
    """For each of the problem's `Terms`, its rule's position in the program."""
    layout: Mapping[Family, tuple[int, Facts]]
    mentioned: Mask
    observations: Observations

    def start(self) -> Floats:
        """The stored solution, where there is one."""
        values = np.full(len(self.mentioned), np.nan)
        for kind, last in self.observations.corpus.last.items():
            if place := self.layout.get(("correct" if kind == CLAIM else "credible", (kind,))):
                values[place[0] : place[0] + len(last)] = last
        return values

    def atoms(self, values: Floats) -> dict[Family, Facts]:
        """The inferred atoms that some ground rule mentions."""
        found = {}
        for family, (first, atoms) in self.layout.items():
            span = slice(first, first + len(atoms.values))
            facts = Facts(tuple(map(self.observations.names.decode, family[1], atoms.terms)), values[span])
            found[family] = facts if self.mentioned[span].all() else facts.take(self.mentioned[span])
        return found

    def describe(self, variable: int, predicates: Predicates) -> str:
        """A variable as an atom, such as Correct("c12")."""
        (key, kinds), first, atoms = next(
            (family, first, atoms)
            for family, (first, atoms) in self.layout.items()
            if first <= variable < first + len(atoms.values)
        )
        names, codes = self.observations.names, [column[[variable - first]] for column in atoms.terms]
        terms = [
            names.decode(kind, code)[0] if kind == VALUE else self.observations.corpus.keys(kind)[code[0]]
            for kind, code in zip(kinds, codes, strict=True)
        ]
        return f"{predicates[key].name}({', '.join(map(repr, map(str, terms)))})"


@dataclass(frozen=True)
class Draft:
    """One rule's `Terms`, before the inferred atoms have their numbers."""

    offset: Floats
    entries: list[tuple[Mention, Floats | float, Ints | None]]
    equality: bool = False


def ground(rules: Mapping[int, Rule], predicates: Predicates, observations: Observations) -> Grounding:
    unknowns = Unknowns(predicates, observations)
    drafts: list[tuple[int | None, Draft]] = [*_ground_all(rules, predicates, observations, unknowns)]
    corpus = observations.corpus
    held = np.flatnonzero(~np.isnan(corpus.trust) & ~corpus.ignored)
    infers_credibility = predicates["credible"].inferred and any("credible" in r.uses for r in rules.values())
    if len(held) and infers_credibility:
        mention = unknowns.mention(("credible", (DOMAIN,)), (held,), len(held))
        drafts.append((None, Draft(-corpus.trust[held], [(mention, 1.0, None)], equality=True)))

    variables = unknowns.number()
    observations.clear()
    terms = [_numbered(draft, None if at is None else rules[at], variables) for at, draft in drafts]
    mentioned = np.zeros(unknowns.count, dtype=bool)
    for numbers in {id(numbers): numbers for numbers in variables.values()}.values():
        mentioned[numbers] = True
    lower, upper = np.empty(unknowns.count), np.empty(unknowns.count)
    for (key, _), (first, atoms) in unknowns.layout.items():
        span = slice(first, first + len(atoms.values))
        lower[span], upper[span] = predicates[key].low, predicates[key].high
    problem = Problem(lower, np.where(mentioned, upper, lower), terms)
    return Grounding(problem, [position for position, _ in drafts], unknowns.layout, mentioned, observations)


def _numbered(draft: Draft, rule: Rule | None, variables: Mapping[Mention, Ints]) -> Terms:
    """With no rule, the terms are those that hold the user's sources."""
    entries = tuple(
        Entries(variables[mention], factors, owners) for mention, factors, owners in draft.entries
    )
    if rule is None:
        return Terms(HELD_SOURCES, draft.offset, entries, None, False, draft.equality)
    return Terms(str(rule), draft.offset, entries, rule.weight, rule.squared, draft.equality)


def _ground_all(
    rules: Mapping[int, Rule], predicates: Predicates, observations: Observations, unknowns: Unknowns
) -> list[tuple[int, Draft]]:
    budget = GroundingSettings.load().grounding_budget
    drafts: list[tuple[int, Draft]] = []
    waiting = [(position, typing) for position, rule in rules.items() for typing in typings(rule, predicates)]
    spent = 0
    for may_close in (False, True):
        later = []
        for position, typing in waiting:
            rule = rules[position]
            allow = _limit(rule, budget, BUDGETS_IN_ALL * budget - spent)
            try:
                draft = _ground_rule(
                    Binder(rule, typing, predicates, observations, unknowns, allow, may_close)
                )
            except TooEarlyError:
                later.append((position, typing))
            else:
                drafts.append((position, draft))
                spent += max([len(draft.offset), *(mention.size for mention, _, _ in draft.entries)])
        # Priors go last, so that they cover what the other rules mention.
        waiting = sorted(later, key=lambda task: len(rules[task[0]].atoms) == 1)
    return drafts


def _limit(rule: Rule, budget: int, left: int) -> Callable[[int], None]:
    def allow(rows: int) -> None:
        if rows > min(budget, left):
            past = f"the budget of {budget:,}" if rows > budget else f"the {left:,} that earlier rules leave"
            raise LimitError(
                f"{rule}\nGrounding this rule takes about {rows:,} rows, past {past}. "
                "Tie its variables together, or raise CLAIMEVAL_GROUNDING_BUDGET."
            )

    return allow


def _ground_rule(binder: Binder) -> Draft:
    formula = binder.rule.formula
    return _logical(binder, formula) if isinstance(formula, Logical) else _arithmetic(binder, formula)


def _logical(binder: Binder, formula: Logical) -> Draft:
    """The Łukasiewicz truth of the violation: what holds, less what fails, less one for each `&`."""
    violation = formula.violation
    inferred = [atom for atom in violation.atoms if binder.inferred(atom)]
    table = binder.extend(binder.start(), inferred, [a for a in violation.holds if not binder.inferred(a)])
    table = binder.compared(table, violation.comparisons)
    offset: Floats | float = 1.0 - len(violation.holds)
    entries: list[tuple[Mention, Floats | float, Ints | None]] = []
    for sign, atoms in ((1.0, violation.holds), (-1.0, violation.fails)):
        for atom in atoms:
            if binder.inferred(atom):
                entries.append((binder.mention(table, atom), sign, None))
            else:
                offset = offset + sign * compact(binder.values(table, atom))
    return Draft(np.broadcast_to(offset, table.size), entries)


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
    ordinary = [term for term in binder.typing if term not in formula.summed]
    tables = []
    for way in all_of(formula.filters_of(None)):
        table = binder.extend(binder.start(), formula.plain_atoms, way.holds)
        table = _with_variables_of_sums(binder, formula, table)
        tables.append(binder.satisfying(table, way))
    table = union(tables)
    return table if len(tables) == 1 else table.distinct(term for term in ordinary if term in table.columns)


def _with_variables_of_sums(binder: Binder, formula: Arithmetic, table: Bindings) -> Bindings:
    """A variable that stands only inside sums takes the values for which some sum has an element."""
    summed = formula.summed
    sums = [(s, way) for s in formula.summands if s.summed for way in all_of(formula.filters_of(s))]
    for summand, way in sums:
        new = sorted(variables_of(summand.atoms + way.holds) - summed - set(table.columns), key=str)
        if new:
            numbered = _with_term_numbers(table)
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
    ways = all_of(formula.filters_of(summand))
    numbered = _with_term_numbers(terms.only(term for term in binder.typing if term in terms.columns))
    table = union([binder.satisfying(binder.extend(numbered, summand.atoms, way.holds), way) for way in ways])
    return table if len(ways) == 1 else table.distinct([_TERM, *sorted(summand.summed, key=str)])


def _with_term_numbers(table: Bindings) -> Bindings:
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
