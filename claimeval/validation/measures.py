"""The five official measures of CLEF-2018 CheckThat! task 2, for verdicts against labels."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from claimeval.errors import InputError
from claimeval.models.verdicts import CLASSES


@dataclass(frozen=True)
class Measures:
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
    places = {name: place for place, name in enumerate(CLASSES)}
    abstained = len(CLASSES)
    confusion = np.zeros((len(CLASSES), abstained + 1))
    for label, verdict in zip(labels, verdicts, strict=True):
        confusion[places[label], places.get(verdict or "", abstained)] += 1
    labelled = confusion.sum(axis=1)
    if not labelled.any():
        raise InputError("There are no labelled claims to measure against.")
    errors = (confusion * [[0, 1, 2, 1], [1, 0, 1, 1], [2, 1, 0, 1]]).sum(axis=1)
    right, called = confusion.diagonal(), confusion.sum(axis=0)[:abstained]
    occurs = labelled > 0
    return Measures(
        mae=float(errors.sum() / labelled.sum()),
        macro_mae=float(np.mean(errors[occurs] / labelled[occurs])),
        accuracy=float(right.sum() / labelled.sum()),
        macro_f1=float(np.mean(2 * right[occurs] / (labelled + called)[occurs])),
        macro_recall=float(np.mean(right[occurs] / labelled[occurs])),
        claims=int(labelled.sum()),
        abstentions=int(confusion[:, abstained].sum()),
    )
