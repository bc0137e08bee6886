"""The rule language: grammar, syntax tree and predicates."""
