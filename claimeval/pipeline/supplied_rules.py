"""Moved to `pipeline.rules`."""

from claimeval.pipeline.rules import supplied_rules

__all__ = ["supplied_rules"]
