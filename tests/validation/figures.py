"""Two measures that only the accuracy benchmark reports."""

import numpy as np

from claimeval.corpus import Floats, Mask
from claimeval.validation.measures import Answers


def group_accuracy(answers: Answers, groups: np.ndarray) -> float:
    """The share of groups whose top claim is true. Claims that tie for the top share it, as by lot."""
    _, group = np.unique(groups, return_inverse=True)
    highest = np.zeros(group.max() + 1)
    np.maximum.at(highest, group, answers.belief)
    top = answers.belief >= highest[group] - 1e-9
    return float(np.mean(np.bincount(group, top & answers.true) / np.bincount(group, top)))


def tuned_macro_f1(folds: list[Answers]) -> float:
    """Of true against the rest. Each fold is scored at the threshold that is best on the other four."""
    results = []
    for fold in folds:
        others = Answers.joined([other for other in folds if other is not fold])
        thresholds = np.quantile(others.belief, np.linspace(0, 1, 201))
        best = thresholds[macro_f1(others.belief, others.true, thresholds).argmax()]
        results.append(macro_f1(fold.belief, fold.true, np.array([best]))[0])
    return float(np.mean(results))


def macro_f1(belief: Floats, true: Mask, thresholds: Floats) -> Floats:
    called = belief > thresholds[:, None]
    sides = ((called, true), (~called, ~true))
    return np.mean([2 * (said & fact).sum(1) / (said.sum(1) + fact.sum()) for said, fact in sides], axis=0)
