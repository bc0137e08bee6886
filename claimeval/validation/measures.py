"""The five official measures of CLEF-2018 CheckThat! task 2, for verdicts against labels."""

from collections.abc import Iterable
from typing import TypedDict

import numpy as np

from claimeval.errors import InputError
from claimeval.models.verdicts import CLASSES


class Measures(TypedDict):
    mae: float
    macro_mae: float
    accuracy: float
    macro_f1: float
    macro_recall: float
    claims: int
    abstentions: int


def measure(labels: Iterable[str], verdicts: Iterable[str | None]) -> Measures:
    """Macro measures average over the classes that occur among the labels.

    A verdict that is not a class is an abstention. It is a miss, with an error of 1.
    """
    from sklearn.metrics import precision_recall_fscore_support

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
