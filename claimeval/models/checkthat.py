"""The CheckThat! paper's model (Ghanem et al., 2018): a random forest on what search engines returned."""

import numpy as np
from scipy.optimize import minimize_scalar
from sklearn.ensemble import RandomForestClassifier

from claimeval.corpus import CLAIM, Corpus, Floats, Ints, Scores
from claimeval.errors import StateError
from claimeval.models.calibration import can_calibrate
from claimeval.models.checkthat_features import Features, extract_features, site_standing
from claimeval.models.model import Model
from claimeval.models.verdicts import CLASSES

TREES = 100
FALSE, HALF_TRUE, TRUE = range(len(CLASSES))


class CheckThat(Model):
    """Fitted anew from the labels each time, so nothing is stored but its answers."""

    needs_stance = False

    def fit(self, corpus: Corpus) -> Scores:
        # Before the slow part, so that a category without labels is told at once.
        _require_two_classes(corpus.label)
        return score_features(corpus, extract_features(corpus))


CHECKTHAT = CheckThat()


def score_features(corpus: Corpus, features: Features) -> Scores:
    """As `CheckThat.fit`, for those who try several sets of labels on the same features."""
    label, labelled = corpus.label, corpus.labelled
    chances = _class_chances(features, label)
    verdict = np.where(features.searched, np.array(CLASSES)[chances.argmax(axis=1)], "insufficient")
    held_out = np.full(len(label), np.nan)
    true, false = chances[labelled & features.searched][:, [TRUE, FALSE]].T
    held_out[labelled & features.searched] = true / (true + false)

    chances[labelled] = np.eye(len(CLASSES))[_classes(label[labelled])]
    score = chances[:, TRUE] + chances[:, HALF_TRUE] / 2
    if not can_calibrate(label[features.searched]):
        chances[:] = held_out[:] = np.nan
    return Scores(
        score,
        chances[:, TRUE],
        verdict,
        corpus.inherited(site_standing(corpus)),
        properties={
            CLAIM: {
                "probability_half_true": chances[:, HALF_TRUE].tolist(),
                "probability_false": chances[:, FALSE].tolist(),
                "held_out": held_out.tolist(),
            }
        },
        details={"engines": features.engines, "features": len(features.names)},
    )


def _class_chances(features: Features, label: Floats) -> Floats:
    """Claims by classes. A labelled claim's come from the trees that did not see it.

    A claim with no results gets the classes' shares among the labels.
    """
    known = np.flatnonzero(~np.isnan(label) & features.searched)
    _require_two_classes(label[known])
    # Bootstrap samples are drawn by position, so the order must follow from the values alone.
    known = known[np.lexsort([label[known], *features.matrix[known].T])]
    classes = _classes(label[known])
    forest = RandomForestClassifier(TREES, oob_score=True, n_jobs=-1, random_state=0)
    forest.fit(features.matrix[known], classes)

    votes = np.zeros((len(label), forest.n_classes_))
    votes[known] = forest.oob_decision_function_
    unknown = np.isnan(label) & features.searched
    if unknown.any():
        # Threads would add the trees' votes up in any order, and rounding would then decide ties.
        votes[unknown] = forest.set_params(n_jobs=1).predict_proba(features.matrix[unknown])
    power = _best_power(votes[known], np.searchsorted(forest.classes_, classes))

    chances = np.zeros((len(label), len(CLASSES)))
    chances[:, forest.classes_] = _softened(votes, power)
    chances[~features.searched] = np.bincount(classes, minlength=len(CLASSES)) / len(classes)
    return chances


def _best_power(held_out_votes: Floats, right: Ints) -> float:
    """Temperature scaling (Guo et al., 2017). It keeps the classes' order, and here only lowers certainty."""

    def log_loss(power: float) -> float:
        return float(-np.log(_softened(held_out_votes, power)[np.arange(len(right)), right]).sum())

    return float(minimize_scalar(log_loss, bounds=(0.05, 1), method="bounded").x)


def _softened(votes: Floats, power: float) -> Floats:
    """Each class gets one more tree's vote, so that none is impossible."""
    weights = (votes + 1 / TREES) ** power
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _classes(labels: Floats) -> Ints:
    return np.rint(2 * labels).astype(np.int64)


def _require_two_classes(labels: Floats) -> None:
    if len(np.unique(labels[~np.isnan(labels)])) < 2:
        raise StateError(
            "The model checkthat learns from labelled claims that have search results, and needs two "
            "different labels among them. Label or gather more claims, or choose --model default."
        )
