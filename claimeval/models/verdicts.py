"""From scores to verdicts."""

import numpy as np

from claimeval.corpus import CLAIM, Corpus, Floats, Mask, Words

CLASSES = ("false", "half-true", "true")
"""In order: an error is the distance between two places here."""
TRUE_ABOVE, FALSE_BELOW = 0.501, 0.499
THRESHOLD_KEY = "threshold"
"""The name under which a category stores the user's threshold, among its fitted models."""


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
