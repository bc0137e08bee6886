"""How good a model's answers are, on claims whose labels it did not see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self, TypedDict

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import precision_recall_fscore_support, roc_auc_score

from claimeval.corpus import LABEL_NAMES, Floats, Mask, Scores, Words
from claimeval.errors import InputError
from claimeval.models.verdicts import CLASSES, TRUE_ABOVE

CALIBRATION_BINS = 10
SIGNIFICANCE = 0.05


class Measures(TypedDict):
    mae: float
    macro_mae: float
    accuracy: float
    macro_f1: float
    macro_recall: float
    claims: int
    abstentions: int


def measure(labels: Iterable[str], verdicts: Iterable[str | None]) -> Measures:
    """The five official measures of CLEF-2018 CheckThat! task 2, for verdicts against labels.

    Macro measures average over the classes that occur among the labels.
    A verdict that is not a class is an abstention. It is a miss, with an error of 1.
    """
    places = {name: place for place, name in enumerate(CLASSES)}
    true = np.array([places[label] for label in labels])
    given = np.array([places.get(verdict or "", -1) for verdict in verdicts])
    if not len(true):
        raise InputError("There are no labelled claims to measure against.")
    errors, classes = np.where(given < 0, 1, np.abs(given - true)), np.unique(true)
    _, recall, f1, _ = precision_recall_fscore_support(
        true, given, labels=classes, average="macro", zero_division=0
    )
    return Measures(
        mae=float(errors.mean()),
        macro_mae=float(np.mean([errors[true == place].mean() for place in classes])),
        accuracy=float(np.mean(given == true)),
        macro_f1=float(f1),
        macro_recall=float(recall),
        claims=len(true),
        abstentions=int((given < 0).sum()),
    )


class Bin(TypedDict):
    probability: float
    observed: float
    claims: int


class CurvePoint(TypedDict):
    evidence: int
    accuracy: float


class Accuracy(TypedDict):
    accuracy: float
    interval: list[float]


class ModelResult(Accuracy):
    score_accuracy: float
    auc: float | None
    calibration_error: float | None
    coverage: float
    precision: float | None
    macro_f1: float
    mae: float
    seconds: float
    calibration: list[Bin]
    curve: list[CurvePoint]


class CategoryResults(TypedDict):
    category: str
    claims: int
    stance: str
    constant_accuracy: float
    best: list[str]
    near_best: list[str]
    results: dict[str, ModelResult]


class Compared(TypedDict):
    """What `compare` returns."""

    models: list[str]
    folds: int
    categories: list[CategoryResults]
    average: dict[str, Accuracy]


@dataclass(frozen=True)
class Answers:
    """A row for each claim that is scored."""

    label: Floats
    score: Floats
    probability: Floats
    verdict: Words

    @classmethod
    def of(cls, scores: Scores, label: Floats, scored: Mask) -> Self:
        return cls(label[scored], scores.score[scored], scores.probability[scored], scores.verdict[scored])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    @property
    def true(self) -> Mask:
        """Half-true counts as not true."""
        return np.asarray(self.label == 1)

    @property
    def belief(self) -> Floats:
        """The probability, or the score where there is none."""
        return np.where(np.isnan(self.probability), self.score, self.probability)

    @property
    def right(self) -> Mask:
        """With no abstention: a claim is called true above the bound of a tie, and else false."""
        return np.asarray((self.belief > TRUE_ABOVE) == self.true)

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def score_accuracy(self) -> float:
        """As the paper measures: by the score, with no calibration to move the threshold."""
        return float(np.mean((self.score > TRUE_ABOVE) == self.true))

    @property
    def interval(self) -> list[float]:
        """Wilson's 95% interval of the accuracy."""
        test = binomtest(int(self.right.sum()), len(self.label))
        return list(map(float, test.proportion_ci(1 - SIGNIFICANCE, method="wilson")))

    @property
    def auc(self) -> float | None:
        return float(roc_auc_score(self.true, self.belief)) if 0 < self.true.mean() < 1 else None

    @property
    def coverage(self) -> float:
        """The share of verdicts that are not abstentions."""
        return float(np.isin(self.verdict, CLASSES).mean())

    @property
    def precision(self) -> float | None:
        """The share of those that are right."""
        return self.measures["accuracy"] / self.coverage if self.coverage else None

    @property
    def measures(self) -> Measures:
        """Of the verdicts, with an abstention as a miss."""
        return measure((LABEL_NAMES[value] for value in self.label.tolist()), self.verdict.tolist())

    @property
    def calibration(self) -> list[Bin]:
        """The claims that have a probability, in bins of equal width."""
        bins = np.minimum(np.floor(self.probability * CALIBRATION_BINS), CALIBRATION_BINS - 1)
        members = (bins == number for number in range(CALIBRATION_BINS))
        return [
            {
                "probability": float(self.probability[claims].mean()),
                "observed": float(self.true[claims].mean()),
                "claims": int(claims.sum()),
            }
            for claims in members
            if claims.any()
        ]

    @property
    def calibration_error(self) -> float | None:
        """The expected calibration error: the mean gap, over claims, between those two in their bin."""
        bins = self.calibration
        gaps = [abs(part["probability"] - part["observed"]) for part in bins]
        return float(np.average(gaps, weights=[part["claims"] for part in bins])) if bins else None

    def differs_from(self, other: Self) -> bool:
        """McNemar's exact test, on the same claims in the same order."""
        split = self.right != other.right
        if not split.any():
            return False
        return bool(binomtest(int(self.right[split].sum()), int(split.sum())).pvalue < SIGNIFICANCE)


def mean_interval(values: Sequence[float], intervals: Sequence[Sequence[float]]) -> list[float]:
    """The interval of a mean of independent estimates, from their own (Zou and Donner's MOVER)."""
    below, above = np.linalg.norm(np.transpose(intervals) - values, axis=1) / len(values)
    return [float(np.mean(values) - below), float(np.mean(values) + above)]
