"""The default model: `default.psl`, and the signals that it observes."""

from claimeval.models.default.model import DefaultModel

__all__ = ["DefaultModel"]
