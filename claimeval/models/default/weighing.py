"""From pulls and signals to calibrated chances, and from those to verdicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from claimeval.corpus import Floats, Ints, Mask, Words
from claimeval.errors import InputError
from claimeval.models.calibration import can_calibrate, fit_logistic, logit, sigmoid, standard_errors
from claimeval.models.default.pulls import Pulls
from claimeval.models.verdicts import CLASSES, is_tie

THRESHOLD = 2 / 3
"""Twice as likely as not."""
UNCALIBRATED_THRESHOLD = 0.6
"""Low enough for one unknown site, unopposed, to decide."""
LEAST_THRESHOLD = 0.25
LEAST_HALF_TRUE = 3
MOST_LIFT = 1.2
HALF_TRUE_LIFT = 1.1
LEAST_SCALE = 0.1
"""However little the labels show, sources must still count."""
MANY_LABELS = 1_000

_BASE_FIRMNESS = 2.0
_SCALE_FIRMNESS = 2.0
_SIGNAL_FIRMNESS = 8.0
_FIXED = 1e12

Signals = Mapping[str, Floats]
"""By name, for each claim: a lean toward true, and one toward half-true."""


@dataclass(frozen=True)
class Weighing:
    """The log-odds of true against false are base + scale * pulls + the weighted signals."""

    base: float
    scale: float = 1.0
    calibrated: bool = False
    signals: Mapping[str, float] = field(default_factory=dict)
    half_base: float | None = None
    """None with two classes."""
    half_signals: Mapping[str, float] = field(default_factory=dict)
    class_shares: Sequence[float] | None = None

    @classmethod
    def fit(cls, labels: Floats, pulls: Floats, signals: Signals, base_rate: float) -> Self:
        """The pulls and signals of each labelled claim must have been learned without its label."""
        decided, labelled = (labels == 0) | (labels == 1), ~np.isnan(labels)
        leans = {name: values[:, 0] for name, values in signals.items()}
        base, scale, weights = _stack(labels, decided, float(logit(base_rate)), pulls, _SCALE_FIRMNESS, leans)
        two_classes = cls(base, scale, can_calibrate(labels), weights)
        half = labels == 0.5
        if half.sum() < LEAST_HALF_TRUE or not two_classes.calibrated:
            return two_classes
        ends = _ends(base + scale * np.nan_to_num(pulls) + sum(two_classes.signal_pulls(signals).values()))
        leans = {name: values[:, 1] for name, values in signals.items()}
        half_base, _, half_weights = _stack(half.astype(float), labelled, 0.0, -ends, _FIXED, leans)
        shares = [float(np.mean(labels[labelled] == value)) for value in (0, 0.5, 1)]
        return cls(base, scale, True, weights, half_base, half_weights, shares)

    @property
    def threshold(self) -> float:
        """The default. As half-true claims grow common, that verdict takes over from abstaining."""
        if not self.calibrated:
            return UNCALIBRATED_THRESHOLD
        half_true = self.class_shares[1] if self.class_shares else 0
        return max(LEAST_THRESHOLD, THRESHOLD - 1.5 * half_true)

    def signal_pulls(self, signals: Signals) -> dict[str, Floats]:
        return {name: weight * signals[name][:, 0] for name, weight in self.signals.items()}

    def middle(self, signals: Signals, claims: int) -> Floats:
        """The logit of half-true, beside those of false and true at minus and plus half the log-odds."""
        start = np.full(claims, -np.inf if self.half_base is None else self.half_base)
        return sum((weight * signals[name][:, 1] for name, weight in self.half_signals.items()), start)

    def decide(
        self, chances: Floats, pulls: Pulls, read: Mask, ruled: Mask, threshold: float
    ) -> tuple[Words, Words]:
        """Each claim's verdict, and a word for why. `read` claims have a signal from their passages' words.

        A prior alone never decides, and unproven sites never overrule a good one, unless a rule does.
        """
        chosen = self._choose(chances)
        lean, score = chosen - 1, expected_truth(chances)
        side = lean[pulls.voices.claim]
        opposed = pulls.any(pulls.good & (pulls.voices.amount * side < 0))
        crowded = pulls.any(~pulls.proven & (pulls.pull * side > 0))
        tied = (lean != 0) & is_tie(score)
        reasons = {
            "unheard": ~pulls.any(np.ones(len(side), dtype=bool)),
            "rivals": ~pulls.any(pulls.direct),
            "distrusted": ~pulls.any((pulls.pull != 0) | pulls.split) & ~ruled & ~read,
            "unsure": (chances[np.arange(len(chosen)), chosen] < threshold) | tied,
            "crowd": opposed & crowded & (lean * pulls.total(pulls.proven) <= 0) & ~ruled,
            "prior": (lean != 0) & (lean * pulls.total() <= 1e-9) & ~read & ~ruled,
        }
        why = np.select(list(reasons.values()), list(reasons), "decided")
        contested = (pulls.any(pulls.pull > 0) & pulls.any(pulls.pull < 0)) | pulls.any(pulls.split)
        conflicting = (contested & ~reasons["rivals"]) | (why == "crowd")
        abstention = np.where(conflicting, "conflicting", "insufficient")
        return np.where(why == "decided", np.array(CLASSES)[chosen], abstention), why

    def _choose(self, chances: Floats) -> Ints:
        """The likeliest class. Of three, rarer ones get a lift, as does half-true, never far wrong."""
        if self.class_shares is None:
            return np.asarray(chances.argmax(axis=1))
        shares = np.array(self.class_shares)
        lift = shares.max() / np.maximum(shares, shares.max() / MOST_LIFT) * [1, HALF_TRUE_LIFT, 1]
        chosen = (chances * lift).argmax(axis=1)
        against_the_odds = (chosen - 1) * (chances[:, 2] - chances[:, 0]) < 0
        return np.where(against_the_odds, 1, chosen)


def checked_threshold(threshold: float) -> float:
    if not 0.5 <= threshold <= 1:
        raise InputError(f"The threshold must be from 0.5 to 1, not {threshold}.")
    return float(threshold)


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


def _stack(
    targets: Floats,
    rows: Mask,
    base: float,
    main: Floats,
    main_firmness: float,
    leans: Mapping[str, Floats],
) -> tuple[float, float, dict[str, float]]:
    """The intercept, the weight of `main`, and those of the signals that help beyond chance."""
    features = np.column_stack([np.ones(len(main)), main, *leans.values()])[rows]
    squares = (features[:, 2:] ** 2).sum(axis=0) / max(len(features), 1)
    firmness = np.array([_BASE_FIRMNESS, main_firmness, *(_SIGNAL_FIRMNESS * squares + 1e-6)])
    weights = fit_logistic(
        features,
        targets[rows],
        prior=np.array([base, 1.0, *[0.0] * len(leans)]),
        firmness=firmness,
        floor=np.array([-np.inf, LEAST_SCALE, *[0.0] * len(leans)]),
    )
    merits = weights[2:] / standard_errors(features, weights, firmness)[2:]
    # With few labels, one of several signals easily looks good by luck, and its weight is then large.
    needed = 1 if len(features) >= MANY_LABELS else 3
    if len(leans) and merits.min() < needed:
        weakest = list(leans)[merits.argmin()]
        others = {name: values for name, values in leans.items() if name != weakest}
        return _stack(targets, rows, base, main, main_firmness, others)
    intercept, main_weight, *signal_weights = weights.tolist()
    return intercept, main_weight, dict(zip(leans, signal_weights, strict=True))
