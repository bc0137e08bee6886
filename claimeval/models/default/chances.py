"""Calibration for the default model: from a claim's support and denial to the chance of each class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from claimeval.corpus import Floats, Mask
from claimeval.models.calibration import (
    LEAST_LABELS,
    can_calibrate,
    fit_logistic,
    logit,
    sigmoid,
    standard_errors,
)
from claimeval.models.default.groups import Groups

LEAST_HALF_TRUE = 3
LEAST_SCALE = 0.1
"""However little the labels show, sources must still count."""
MOST_ERROR = 0.5
"""The relative error of log-odds that rest on ten labels or fewer. It falls with the root of their number."""
MANY_LABELS = 1_000

# The precisions of the priors on the regression's weights.
_BASE_PRECISION = 2.0
_SCALE_PRECISION = 2.0
_SIGNAL_PRECISION = 8.0
_FIXED = 1e12

Leans = Mapping[str, Floats]
"""By signal, its two regressions' outputs for each claim: one toward true, and one toward half-true."""


@dataclass(frozen=True)
class Calibration:
    """The log-odds of true against false are (base + scale * balance + weighted signals) * caution."""

    base: float = 0.0
    scale: float = 1.0
    error: float = MOST_ERROR
    calibrated: bool = False
    signals: Mapping[str, float] = field(default_factory=dict)
    half_base: float | None = None
    """None with two classes."""
    half_signals: Mapping[str, float] = field(default_factory=dict)
    class_shares: Sequence[float] | None = None

    @classmethod
    def fit(cls, labels: Floats, balance: Floats, alone: Mask, leans: Leans, base_rate: float) -> Self:
        """Logistic regression on balances and leans that were each learned without their claim's label.

        The base applies only to claims that stand `alone`, with no rivals.
        """
        if not can_calibrate(labels):
            return cls(logit(base_rate))
        decided, labelled = (labels == 0) | (labels == 1), ~np.isnan(labels)
        toward_true = {name: values[:, 0] for name, values in leans.items()}
        base, scale, weights = _regress(
            labels, decided, alone, logit(base_rate), balance, _SCALE_PRECISION, toward_true
        )
        two_classes = cls(
            base, scale, MOST_ERROR * float(np.sqrt(LEAST_LABELS / labelled.sum())), True, weights
        )
        half = labels == 0.5
        if half.sum() < LEAST_HALF_TRUE:
            return two_classes
        ends = _ends(
            base * alone + scale * np.nan_to_num(balance) + sum(two_classes.weighted(leans).values())
        )
        toward_half = {name: values[:, 1] for name, values in leans.items()}
        half_base, _, half_weights = _regress(half * 1.0, labelled, labelled, 0.0, -ends, _FIXED, toward_half)
        shares = [float(np.mean(labels[labelled] == value)) for value in (0, 0.5, 1)]
        return cls(base, scale, two_classes.error, True, weights, half_base, half_weights, shares)

    def caution(self, log_odds: Floats, groups: Groups) -> Floats:
        """The factor that averages log-odds over their own error (MacKay, 1992). A group has one."""
        lead = np.where(groups.competes, groups.greatest(log_odds - groups.best_rival(log_odds)), log_odds)
        return np.asarray(1 / np.sqrt(1 + np.pi / 8 * (self.error * lead) ** 2))

    def weighted(self, leans: Leans) -> dict[str, Floats]:
        return {name: weight * leans[name][:, 0] for name, weight in self.signals.items()}

    def middle(self, leans: Leans, claims: int) -> Floats:
        """The logit of half-true, beside those of false and true at minus and plus half the log-odds."""
        start = np.full(claims, -np.inf if self.half_base is None else self.half_base)
        return sum((weight * leans[name][:, 1] for name, weight in self.half_signals.items()), start)


def class_chances(log_odds: Floats, middle: Floats) -> Floats:
    """A row for each claim, a column for each of `CLASSES`."""
    half, true = sigmoid(middle - _ends(log_odds)), sigmoid(log_odds)
    return np.stack([(1 - half) * (1 - true), half, (1 - half) * true], axis=1)


def expected_truth(chances: Floats) -> Floats:
    return chances[:, 2] + chances[:, 1] / 2


def moved_to(chances: Floats, score: Floats) -> Floats:
    """The chances once rules have moved the score: mixed with certainty in the direction of the move."""
    before = expected_truth(chances)
    raised = score > before
    room = np.maximum(np.where(raised, 1 - before, before), 1e-12)
    mixed = np.clip(np.abs(score - before) / room, 0, 1)
    certain = np.stack([~raised, np.zeros(len(score)), raised], axis=1)
    return np.asarray((1 - mixed[:, None]) * chances + mixed[:, None] * certain)


def _ends(log_odds: Floats) -> Floats:
    return np.asarray(np.logaddexp(log_odds / 2, -log_odds / 2))


def _regress(
    targets: Floats, rows: Mask, ones: Mask, base: float, main: Floats, main_precision: float, leans: Leans
) -> tuple[float, float, dict[str, float]]:
    """The intercept, the weight of `main`, and the weights of the leans that help."""
    features = np.column_stack([ones, main, *leans.values()])[rows]
    squares = (features[:, 2:] ** 2).sum(axis=0) / max(len(features), 1)
    precision = np.array([_BASE_PRECISION, main_precision, *(_SIGNAL_PRECISION * squares + 1e-6)])
    weights = fit_logistic(
        features,
        targets[rows],
        prior=np.array([base, 1.0, *[0.0] * len(leans)]),
        precision=precision,
        floor=np.array([-np.inf, LEAST_SCALE, *[0.0] * len(leans)]),
    )
    merits = weights[2:] / standard_errors(features, weights, precision)[2:]
    # With few labels, one of several signals easily looks good by luck, and its weight is then large.
    needed = 1 if len(features) >= MANY_LABELS else 3
    if len(leans) and merits.min() < needed:
        weakest = list(leans)[merits.argmin()]
        others = {name: values for name, values in leans.items() if name != weakest}
        return _regress(targets, rows, ones, base, main, main_precision, others)
    intercept, main_weight, *signal_weights = weights.tolist()
    return intercept, main_weight, dict(zip(leans, signal_weights, strict=True))
