"""Checks a rule against its predicates, and works out the kind of each of its terms."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches

from claimeval.rules.predicates import Predicate
from claimeval.rules.syntax import (
    Arithmetic,
    Atom,
    Coefficient,
    Comparison,
    Constant,
    Logical,
    Operation,
    Rule,
    Term,
    Variable,
)

Typing = Mapping[Term, str]
Predicates = Mapping[str, Predicate]

MAX_TYPINGS = 81


def check(rule: Rule, predicates: Predicates) -> None:
    if not any(predicates[atom.predicate].inferred for atom in rule.atoms):
        raise rule.place.error("this rule can change nothing: it has no inferred atom, such as Correct(C).")
    if isinstance(rule.formula, Logical):
        _check_logical(rule, rule.formula)
    else:
        _check_summands(rule, rule.formula, predicates)
        _check_filters(rule, rule.formula, predicates)
    typings(rule, predicates)


def typings(rule: Rule, predicates: Predicates) -> list[Typing]:
    """Each way to give the rule's terms kinds. `!Credible(X)` has three: domains, pages and passages."""
    found = _typings_of_atoms(rule, predicates)
    for conjunction in rule.formula.conjunctions():
        for comparison in conjunction.comparisons:
            found = _with_comparison(found, comparison, rule)
    return found


def credible_kinds(rule: Rule, predicates: Predicates) -> set[str]:
    """The kinds of node whose credibility the rule mentions."""
    terms = [atom.terms[0] for atom in rule.atoms if atom.predicate == "credible"]
    return {typing[term] for typing in typings(rule, predicates) for term in terms}


def _typings_of_atoms(rule: Rule, predicates: Predicates) -> list[Typing]:
    found: list[Typing] = [{}]
    for atom in sorted(rule.atoms, key=lambda atom: len(predicates[atom.predicate].signatures)):
        signatures = predicates[atom.predicate].signatures
        extended = [t for typing in found for kinds in signatures for t in _with(typing, atom.terms, kinds)]
        if not extended:
            wanted = " or ".join(f"({', '.join(kinds)})" for kinds in signatures)
            known = ", ".join(found[0].get(term, "anything") for term in atom.terms)
            raise atom.place.error(
                f"{atom.spelling} takes {wanted}, but the rest of the rule gives it ({known})."
            )
        if len(extended) > MAX_TYPINGS:
            raise rule.place.error("too many terms could be of several kinds. Add atoms such as Domain(D).")
        found = extended
    return found


def _with_comparison(found: list[Typing], comparison: Comparison, rule: Rule) -> list[Typing]:
    """The typings in which both sides are of one kind. A constant takes that of the other side."""
    sides = (comparison.left, comparison.right)
    typed = [side for side in sides if side in found[0]]
    if not typed or any(isinstance(side, Variable) and side not in typed for side in sides):
        raise rule.place.error("a comparison needs variables that stand in the rule's atoms.")
    agreeing = [wider for typing in found for wider in _with(typing, sides, (typing[typed[0]],) * 2)]
    if not agreeing:
        raise rule.place.error("this compares things of different kinds.")
    return agreeing


def variables_of(atoms: tuple[Atom, ...]) -> set[Variable]:
    return {term for atom in atoms for term in atom.terms if not isinstance(term, Constant)}


def _with(typing: Typing, terms: tuple[Term, ...], kinds: tuple[str, ...]) -> Iterator[Typing]:
    extended = dict(typing)
    if all(extended.setdefault(term, kind) == kind for term, kind in zip(terms, kinds, strict=True)):
        yield extended


def check_atom(atom: Atom, predicates: Predicates) -> None:
    if atom.predicate not in predicates:
        near = get_close_matches(atom.predicate, predicates, n=1)
        hint = f"Did you mean {predicates[near[0]].name}? If not, declare" if near else "Declare"
        raise atom.place.error(f"unknown predicate {atom.spelling}. {hint} it with `observed` or `inferred`.")
    kinds = predicates[atom.predicate].signatures[0]
    if len(kinds) != len(atom.terms):
        raise atom.place.error(
            f"{atom.spelling} takes {len(kinds)} terms ({', '.join(kinds)}), not {len(atom.terms)}."
        )


def _check_logical(rule: Rule, formula: Logical) -> None:
    violation = formula.violation
    # A prior such as `1: Correct(C)` has no body to range over.
    unbound = variables_of(violation.fails) - variables_of(violation.holds) if violation.holds else set()
    if unbound:
        raise rule.place.error(
            f"{_names(unbound)} must also stand in an atom of the body that is not negated."
        )


def _check_summands(rule: Rule, formula: Arithmetic, predicates: Predicates) -> None:
    summed = formula.summed
    for summand in formula.summands:
        if sum(predicates[atom.predicate].inferred for atom in summand.atoms) > 1:
            raise summand.atoms[-1].place.error(
                "a product may hold only one inferred atom, or it is not convex."
            )
        if loose := (variables_of(summand.atoms) & summed) - summand.summed:
            raise rule.place.error(f"{_names(loose)} is summed in one place and not in another. Rename one.")
        if uncounted := set(_cardinalities(summand.coefficient)) - summed:
            raise rule.place.error(
                f"|{_names(uncounted)}| counts a summed variable. Mark it with + in its atom."
            )


def _check_filters(rule: Rule, formula: Arithmetic, predicates: Predicates) -> None:
    for variable, condition in formula.filters.items():
        atoms = tuple(atom for conjunction in condition for atom in conjunction.atoms)
        if not any(variable in variables_of(summand.atoms) for summand in formula.summands):
            raise rule.place.error(f"the filter names {variable.name}, which is not in the rule.")
        for atom in atoms:
            if predicates[atom.predicate].inferred:
                raise atom.place.error(
                    f"a filter uses observed predicates only, and {atom.spelling} is inferred."
                )
        compared = {side for way in condition for c in way.comparisons for side in (c.left, c.right)}
        used = formula.summed & (variables_of(atoms) | compared)
        own = [summand.summed for summand in formula.summands if variable in summand.summed] or [frozenset()]
        if foreign := used - frozenset.intersection(*own):
            raise rule.place.error(
                f"the filter of {variable.name} cannot use {_names(set(foreign))}, summed elsewhere."
            )


def _cardinalities(coefficient: Coefficient) -> Iterator[Variable]:
    if isinstance(coefficient, Variable):
        yield coefficient
    elif isinstance(coefficient, Operation):
        for operand in coefficient.operands:
            yield from _cardinalities(operand)


def _names(variables: set[Variable]) -> str:
    return ", ".join(sorted(variable.name for variable in variables))
