"""Claims that compete: of those in one group, at most one is true."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from claimeval.corpus import CLAIM, Corpus, Floats, Ints, Mask
from claimeval.grounding.joins import matching_rows

MOST_CLASSES = 20
OBJECTS_FOR_A_CLASS = 25
"""A table's values are classes if they are few, and there are this many objects for each."""


@dataclass(frozen=True)
class Groups:
    """Arrays have a value for each claim."""

    question: Ints
    """The number of its group. A claim without one is a question of its own."""
    competes: Mask
    """It has rivals, or is a value from a table."""
    value_class: Ints
    """The position of its value among `classes`, or -1."""
    classes: Sequence[str]

    @classmethod
    def of(cls, corpus: Corpus, compete: bool = True, classes: Sequence[str] | None = None) -> Self:
        """`classes` are those of an earlier run. If it is None, they are found here."""
        question, is_value = corpus.questions(), corpus.is_value()
        if not compete:
            question, is_value = np.arange(len(question)), np.zeros_like(is_value)
        values = [str(value) for value in corpus.column(CLAIM, "value")] if is_value.any() else []
        if classes is None:
            found = sorted({values[row] for row in np.flatnonzero(is_value).tolist()})
            most = min(MOST_CLASSES, len(np.unique(question[is_value])) / OBJECTS_FOR_A_CLASS)
            classes = found if 2 <= len(found) <= most else []
        value_class = np.full(len(question), -1)
        if classes and values:
            position = {value: at for at, value in enumerate(classes)}
            value_class[is_value] = np.array([position.get(value, -1) for value in values])[is_value]
        return cls(question, (np.bincount(question)[question] > 1) | is_value, value_class, classes)

    def total(self, values: Floats | Mask) -> Floats:
        """For each claim, the sum over its whole group."""
        return np.bincount(self.question, values).astype(float)[self.question]

    def greatest(self, values: Floats) -> Floats:
        """For each claim, the greatest in its whole group, or 0 if that is more."""
        greatest = np.zeros(len(values))
        np.maximum.at(greatest, self.question, values)
        return greatest[self.question]

    def best_rival(self, values: Floats) -> Floats:
        """For each claim, the greatest among its rivals, or 0 if that is more."""
        greatest = self.greatest(values)
        alone_on_top = (values == greatest) & (self.total(values == greatest) == 1)
        return np.where(alone_on_top, self.greatest(np.where(alone_on_top, 0, values)), greatest)

    def log_odds(self, own: Floats, ruled_out: Mask) -> Floats:
        """The softmax, as log-odds. `own` is each claim's log-odds against none of its group being true."""
        if not self.competes.any():
            return own
        rival = np.where(ruled_out, -np.inf, own)
        top = self.greatest(rival)
        mass = np.exp(rival - top)
        others = np.maximum(self.total(mass) - mass + np.exp(-top), 1e-15)
        return np.where(self.competes, own - top - np.log(others), own)

    def group_prior(self, backed: Mask, false_spread: float, class_shares: Sequence[float]) -> Floats:
        """Each competing claim's own log-odds before its votes are counted.

        Wrong votes spread over 1 / `false_spread` answers, any of which may be true. The claims that no
        source backs share that chance with "none of these". A class starts at its share of the objects.
        """
        unseen = np.maximum(1 + 1 / false_spread - self.total(backed), 1)
        start = np.log((1 + self.total(~backed)) / unseen) * backed
        if len(class_shares) and (classed := self.value_class >= 0).any():
            share = np.where(classed, np.array(class_shares)[self.value_class], 0)
            absent = np.maximum(1 - self.total(share), 1e-3)
            start[classed] = np.log(share[classed] / absent[classed])
        return start

    def implied_labels(self, label: Floats) -> Floats:
        """The labels, with the unlabelled rivals of a true claim false."""
        return np.where(np.isnan(label) & (self.total(label == 1) > 0), 0.0, label)

    def pairs(self, first: Mask, second: Mask) -> tuple[Ints, Ints]:
        """Each claim of `first` with each of its rivals in `second`."""
        left, right = np.flatnonzero(first & self.competes), np.flatnonzero(second & self.competes)
        a, b = matching_rows(
            [self.question[left]], len(left), [self.question[right]], len(right), lambda _: None
        )
        return left[a][left[a] != right[b]], right[b][left[a] != right[b]]
