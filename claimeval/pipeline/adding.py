"""The old place of two functions."""

from claimeval.pipeline.importing import add_claim, add_evidence

__all__ = ["add_claim", "add_evidence"]
