"""The rule language: grammar, syntax tree and predicates."""

from claimeval.rules.program import Program, parse

__all__ = ["Program", "parse"]
