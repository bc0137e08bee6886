"""From scores to verdicts."""

import numpy as np

from claimeval.corpus import CLAIM, Corpus, Floats, Mask, Words
from claimeval.errors import InputError

CLASSES = ("false", "half-true", "true")
"""In order: an error is the distance between two places here."""
TRUE_ABOVE, FALSE_BELOW = 0.501, 0.499
THRESHOLD = 2 / 3
"""The default model gives a verdict where it is twice as likely as not."""
THRESHOLD_KEY = "threshold"
"""The name under which a category stores the user's threshold, among its fitted models."""


def checked_threshold(threshold: float) -> float:
    if not 0.5 <= threshold <= 1:
        raise InputError(f"The threshold must be from 0.5 to 1, not {threshold}.")
    return float(threshold)


def is_tie(score: Floats) -> Mask:
    return (score >= FALSE_BELOW) & (score <= TRUE_ABOVE)


def verdicts_by_score(corpus: Corpus, score: Floats) -> Words:
    """A tie is `conflicting` where there is evidence on both sides, and otherwise `insufficient`."""
    usable = corpus.usable
    backed, denied = (_claims_with(corpus, usable & (corpus.side == side)) for side in (1, -1))
    cases = [~(backed | denied), score > TRUE_ABOVE, score < FALSE_BELOW, backed & denied]
    return np.select(cases, ["insufficient", "true", "false", "conflicting"], "insufficient")


def _claims_with(corpus: Corpus, passages: Mask) -> Mask:
    found = np.zeros(corpus.count(CLAIM), dtype=bool)
    found[corpus.evidence_claim[passages]] = True
    return found
