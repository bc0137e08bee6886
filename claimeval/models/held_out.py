"""Hides labels from a model, and gives it probabilities from how it then scores those claims."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Floats, Mask, Reader, Scores
from claimeval.models.calibration import PlattScaling, can_calibrate
from claimeval.models.folds import stratified_folds
from claimeval.models.verdicts import THRESHOLD_KEY
from claimeval.rules.pattern import outcomes_of

MANY_PASSAGES = 100_000
ENOUGH_HELD_OUT = 400
"""With many passages, no further fold is scored once this many labels have been."""


def as_if_new(corpus: Corpus, known: Mask) -> Corpus:
    """The corpus with only the `known` claims' labels, and no fit or score from an earlier run."""
    return replace(corpus.without_labels(~known), reader=_Unevaluated(corpus.reader), last={})


def with_probabilities(scores: Scores, corpus: Corpus, score: Callable[[Corpus], Floats]) -> Scores:
    """`score` is the model that gave `scores`; it runs once for each fold. Too few labels change nothing.

    `held_out` is the chance of true as against false, so half-true labels play no part in its curve.
    """
    if not can_calibrate(corpus.label):
        return scores
    folds, held_out = stratified_folds(corpus), np.full(corpus.count(CLAIM), np.nan)
    for fold in np.unique(folds[folds >= 0]):
        held_out[folds == fold] = score(corpus.without_labels(folds == fold))[folds == fold]
        if corpus.count(EVIDENCE) > MANY_PASSAGES and np.isfinite(held_out).sum() >= ENOUGH_HELD_OUT:
            break
    calibration = PlattScaling.fit(held_out, corpus.label)
    if calibration is None:
        return scores
    true_or_false = PlattScaling.fit(held_out, np.where(corpus.label == 0.5, np.nan, corpus.label))
    chances = (true_or_false or calibration)(held_out)
    of_claims: dict[str, Any] = {**scores.properties.get(CLAIM, {}), "held_out": chances}
    return replace(
        scores,
        probability=np.where(folds < 0, calibration(scores.score), corpus.label == 1),
        properties={**scores.properties, CLAIM: of_claims},
        details={**scores.details, "calibration": asdict(calibration)},
    )


@dataclass(frozen=True)
class _Unevaluated:
    reader: Reader

    def column(self, kind: str, name: str) -> Sequence[Any]:
        values = self.reader.column(kind, name)
        return [None] * len(values) if name in outcomes_of(kind) else values

    def fitted(self, name: str) -> bytes | None:
        # No label went into the threshold.
        return self.reader.fitted(name) if name == THRESHOLD_KEY else None
