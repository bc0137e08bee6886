"""Gives any model probabilities, from how it scores labelled claims whose labels are hidden from it."""

from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Floats, Scores
from claimeval.inference.calibrate import Calibration, can_calibrate
from claimeval.inference.folds import stratified_folds

LARGE, ENOUGH_HELD_OUT = 100_000, 400
"""With more passages than the first, no further fold is scored once this many labels have been."""


def with_probabilities(scores: Scores, corpus: Corpus, score: Callable[[Corpus], Floats]) -> Scores:
    """`score` is the model that gave `scores`; it runs once for each fold. Too few labels change nothing."""
    if not can_calibrate(corpus.label):
        return scores
    folds, held_out = stratified_folds(corpus), np.full(corpus.count(CLAIM), np.nan)
    for fold in np.unique(folds[folds >= 0]):
        held_out[folds == fold] = score(corpus.without_labels(folds == fold))[folds == fold]
        if corpus.count(EVIDENCE) > LARGE and np.isfinite(held_out).sum() >= ENOUGH_HELD_OUT:
            break
    calibration = Calibration.fit(held_out, corpus.label)
    if calibration is None:
        return scores
    of_claims = {**scores.properties.get(CLAIM, {}), "held_out": calibration(held_out).tolist()}
    return replace(
        scores,
        probability=np.where(folds < 0, calibration(scores.score), corpus.label == 1),
        properties={**scores.properties, CLAIM: of_claims},
        details={**scores.details, "calibration": asdict(calibration)},
    )
