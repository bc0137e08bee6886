"""Turns parsed expressions into clauses, conditions and linear forms."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import Any

from lark import Token

from claimeval.errors import RuleError
from claimeval.rules.source import Source, unquoted
from claimeval.rules.syntax import (
    Arithmetic,
    Atom,
    Coefficient,
    Comparison,
    Condition,
    Conjunction,
    Constant,
    Logical,
    Operation,
    Summand,
    Term,
    Variable,
)

Node = Any
"""A branch of the parse tree. The grammar fixes what its children are, which a type cannot say."""

MAX_PARTS = 64
MAX_NUMBER = 1e9
_OPERATORS = {"!=": "!=", "~=": "!=", "-": "!=", "==": "==", "=": "==", "%": "<", "^": "<"}


class Formulas:
    def __init__(self, source: Source) -> None:
        self._source = source

    def formula(self, node: Node, filters: Iterable[Node]) -> Logical | Arithmetic:
        if node.data == "relation":
            return self._arithmetic(node, filters)
        for extra in filters:
            raise self._error(extra, "only arithmetic rules take filters. Put the condition in the body.")
        if node.data in ("implies", "implied_by"):
            body, head = node.children if node.data == "implies" else node.children[::-1]
            ways = self._all(node, [self._condition(body, True), self._condition(head, False)])
        else:
            ways = self._condition(node, False)
        if len(ways) > 1:
            raise self._error(node, "a body is joined by & and a head by |. Write one rule for each case.")
        return Logical(ways[0])

    def number(self, token: Token) -> float:
        value = float(token.rstrip(":"))
        if abs(value) > MAX_NUMBER:
            raise self._error(token, f"numbers go up to {MAX_NUMBER:g}.")
        return value

    def _condition(self, node: Node, truth: bool) -> Condition:
        """The ways in which `node` can be true, or false."""
        if node.data == "negated":
            return self._condition(node.children[0], not truth)
        if node.data == "atom":
            atom, summed = self._atom(node)
            if summed:
                raise self._error(node, "`+` sums only in the expression of an arithmetic rule.")
            return (Conjunction(holds=(atom,)) if truth else Conjunction(fails=(atom,)),)
        if node.data == "comparison":
            left, operator, right = node.children
            comparison = Comparison(self._term(left), _OPERATORS[str(operator)], self._term(right))
            return (Conjunction(comparisons=(comparison if truth else comparison.negated(),)),)
        if node.data not in ("conjunction", "disjunction"):
            raise self._error(node, "expected an atom. An arithmetic rule needs one of =, <= and >=.")
        self._limit(node, len(node.children))
        parts = [self._condition(child, truth) for child in node.children]
        if (node.data == "conjunction") == truth:
            return self._all(node, parts)
        return tuple(way for part in parts for way in part)

    def _all(self, node: Node, parts: list[Condition]) -> Condition:
        self._limit(node, math.prod(map(len, parts)))
        return all_of(parts)

    def _arithmetic(self, node: Node, filters: Iterable[Node]) -> Arithmetic:
        left, relation, right = node.children
        smaller, larger = (right, left) if relation == ">=" else (left, right)
        summands = self._linear(smaller) + _scaled(self._linear(larger), "*", -1.0)
        conditions: dict[Variable, Condition] = {}
        for extra in filters:
            name, condition = extra.children
            if Variable(str(name)) in conditions:
                raise self._error(extra, f"{name} has two filters. Join them with &.")
            conditions[Variable(str(name))] = self._condition(condition, True)
        self._limit(node, math.prod(map(len, conditions.values())))
        return Arithmetic(tuple(summands), relation == "=", conditions)

    def _linear(self, node: Node) -> list[Summand]:
        children = node.children
        match node.data:
            case "atom":
                atom, summed = self._atom(node)
                return [Summand(1.0, (atom,), summed)]
            case "number":
                return [Summand(self.number(children[0]))]
            case "cardinality":
                return [Summand(Variable(children[0].strip("|").strip()))]
            case "extreme":
                name, *operands = children
                return [Summand(Operation(name[1:].lower(), tuple(map(self._coefficient, operands))))]
            case "opposite":
                return _scaled(self._linear(children[1]), "*", -1.0)
            case "scaled":
                return _scaled(self._linear(children[1]), "*", self._coefficient(children[0]))
            case "sum" | "product":
                return self._chain(node)
        raise self._error(node, "logic does not mix with arithmetic. For `not A(X)` write `1 - A(X)`.")

    def _chain(self, node: Node) -> list[Summand]:
        self._limit(node, len(node.children) // 2)
        summands = self._linear(node.children[0])
        for operator, operand in zip(node.children[1::2], node.children[2::2], strict=True):
            if operator == "/":
                summands = _scaled(summands, "/", self._coefficient(operand))
            elif operator == "*":
                summands = [_times(a, b) for a, b in product(summands, self._linear(operand))]
            else:
                summands += _scaled(self._linear(operand), "*", 1.0 if operator == "+" else -1.0)
            self._limit(node, len(summands))
            self._limit(node, max(len(s.atoms) + _size(s.coefficient) for s in summands))
        return summands

    def _coefficient(self, node: Node) -> Coefficient:
        summands = self._linear(node)
        if any(summand.atoms for summand in summands):
            raise self._error(node, "only numbers and cardinalities can stand here, not atoms.")
        return Operation("+", tuple(summand.coefficient for summand in summands))

    def _atom(self, node: Node) -> tuple[Atom, frozenset[Variable]]:
        name, *arguments = node.children
        terms = tuple(map(self._term, arguments))
        summed = frozenset(Variable(str(a.children[-1])) for a in arguments if a.data == "summed")
        return Atom(name.lower(), terms, str(name), self._source.place_of(node)), summed

    def _term(self, node: Node) -> Term:
        token = node.children[-1]
        if token.type == "STRING":
            return Constant(unquoted(token), self._source.place_of(token))
        return Variable(str(token))

    def _limit(self, node: Node, parts: int) -> None:
        if parts > MAX_PARTS:
            raise self._error(node, f"this expands to more than {MAX_PARTS} parts. Split the rule.")

    def _error(self, part: Node | Token, message: str) -> RuleError:
        return self._source.place_of(part).error(message)


def all_of(conditions: Iterable[Condition]) -> Condition:
    ways: Condition = (Conjunction(),)
    for condition in conditions:
        ways = tuple(way & other for way in ways for other in condition)
    return ways


def _scaled(summands: list[Summand], operator: str, factor: Coefficient) -> list[Summand]:
    return [replace(s, coefficient=Operation(operator, (s.coefficient, factor))) for s in summands]


def _times(a: Summand, b: Summand) -> Summand:
    return Summand(Operation("*", (a.coefficient, b.coefficient)), a.atoms + b.atoms, a.summed | b.summed)


def _size(coefficient: Coefficient) -> int:
    return sum(map(_size, coefficient.operands)) if isinstance(coefficient, Operation) else 1
