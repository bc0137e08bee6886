"""From held-out scores and labels to probabilities (Platt, 1999), with priors for when labels are few."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from claimeval.corpus import Floats

LEAST_LABELS = 10
_MAX_STEPS = 100


def can_calibrate(labels: Floats) -> bool:
    """Whether the labels are enough, and some are true and some are not."""
    known = labels[~np.isnan(labels)]
    return len(known) >= LEAST_LABELS and 0 < int((known == 1).sum()) < len(known)


@dataclass(frozen=True)
class PlattScaling:
    """A rising curve in a score's distance from 0.5. Its second term lets it be steep near a tie."""

    intercept: float
    slope: float
    step: float
    spread: float

    @classmethod
    def fit(cls, held_out: Floats, labels: Floats) -> Self | None:
        """Each score must come from a model that did not know its label. NaN in either skips the claim.

        Half-true counts as not true. None if the labels are too few.
        """
        known = ~np.isnan(held_out) & ~np.isnan(labels)
        if not can_calibrate(labels[known]):
            return None
        spread = max(float(np.sqrt(np.mean((held_out[known] - 0.5) ** 2))), 1e-3)
        weights = fit_logistic(
            _terms(held_out[known], spread),
            (labels[known] == 1).astype(float),
            prior=np.array([0.0, 1.0, 0.0]),
            precision=np.array([0.5, 0.5, 2.0]),
            floor=np.array([-np.inf, 0.0, 0.0]),
        )
        intercept, slope, step = weights.tolist()
        return cls(intercept, slope, step, spread)

    def __call__(self, scores: Floats) -> Floats:
        return sigmoid(_terms(scores, self.spread) @ [self.intercept, self.slope, self.step])


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(chance: float) -> float:
    return float(np.log(chance / (1 - chance)))


def fit_logistic(
    features: Floats, targets: Floats, prior: Floats, precision: Floats, floor: Floats
) -> Floats:
    """Logistic regression by projected Newton steps.

    Each weight has a normal prior with its mean in `prior` and its `precision`. None goes below its `floor`.
    """

    def loss(weights: Floats) -> float:
        log_odds = features @ weights
        log_loss = np.sum(np.logaddexp(0, log_odds) - targets * log_odds)
        return float(log_loss + precision @ (weights - prior) ** 2 / 2)

    weights = np.maximum(prior, floor)
    for _ in range(_MAX_STEPS):
        chances = sigmoid(features @ weights)
        gradient = features.T @ (chances - targets) + precision * (weights - prior)
        hessian = _curvature(features, weights, precision)
        free = (weights > floor) | (gradient < 0)
        step = np.zeros(len(weights))
        step[free] = np.linalg.solve(hessian[np.ix_(free, free)], gradient[free])
        before = loss(weights)
        while loss(moved := np.maximum(weights - step, floor)) > before * (1 + 1e-12):
            step /= 2
        if np.abs(moved - weights).max() < 1e-9:
            break
        weights = moved
    return weights


def standard_errors(features: Floats, weights: Floats, precision: Floats) -> Floats:
    """Of the weights that `fit_logistic` found."""
    return np.sqrt(np.linalg.inv(_curvature(features, weights, precision)).diagonal())


def _curvature(features: Floats, weights: Floats, precision: Floats) -> Floats:
    chances = sigmoid(features @ weights)
    return np.asarray((features.T * (chances * (1 - chances))) @ features + np.diag(precision))


def _terms(scores: Floats, spread: float) -> Floats:
    distance = (scores - 0.5) / spread
    return np.stack([np.ones(len(scores)), distance, np.tanh(10 * distance)], axis=1)
