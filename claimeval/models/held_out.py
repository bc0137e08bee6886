"""Splits labels into folds, hides them from a model, and calibrates it by how it then scores those claims.

Folds follow what claims say, never their ids or their order. Rivals in a group share a fold, and so do
claims with one text, since a label on one gives the other away.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any
from zlib import crc32

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Floats, Ints, Mask, Reader, Scores
from claimeval.models.calibration import PlattScaling, can_calibrate
from claimeval.models.verdicts import THRESHOLD_KEY
from claimeval.reading.hashing import Hashes, mix
from claimeval.rules.pattern import outcomes_of

FOLDS = 5
MANY_PASSAGES = 100_000
ENOUGH_HELD_OUT = 400
"""With many passages, no further fold is scored once this many labels have been."""


def stable_folds(corpus: Corpus, count: int = FOLDS) -> Ints:
    """A fold for each claim, which no label or other claim changes. Folds are only roughly even."""
    return (_units(corpus, 0) % count).astype(np.int64)


def stratified_folds(corpus: Corpus, count: int = FOLDS, seed: int = 0) -> Ints:
    """A fold for each labelled claim, with each label dealt out evenly; -1 for the others."""
    labelled = np.flatnonzero(corpus.labelled)
    _, unit_of = np.unique(_units(corpus, seed)[labelled], return_inverse=True)
    mean_label = np.bincount(unit_of, corpus.label[labelled]) / np.bincount(unit_of)
    turn = np.argsort(np.argsort(mean_label, kind="stable"))
    folds = np.full(corpus.count(CLAIM), -1)
    folds[labelled] = turn[unit_of] % count
    return folds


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


def _units(corpus: Corpus, seed: int) -> Hashes:
    pairs = zip(corpus.column(CLAIM, "group"), corpus.column(CLAIM, "text"), corpus.keys(CLAIM), strict=True)
    names = (str(group or text or key).casefold() for group, text, key in pairs)
    return mix(np.array([crc32(name.encode(errors="replace")) + (seed << 32) for name in names], np.uint64))


@dataclass(frozen=True)
class _Unevaluated:
    reader: Reader

    def column(self, kind: str, name: str) -> Sequence[Any]:
        values = self.reader.column(kind, name)
        return [None] * len(values) if name in outcomes_of(kind) else values

    def fitted(self, name: str) -> bytes | None:
        # No label went into the threshold.
        return self.reader.fitted(name) if name == THRESHOLD_KEY else None
