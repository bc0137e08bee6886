"""Where a table's values are a few classes: which each source mistakes for which (Dawid and Skene)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats
from claimeval.models.default.groups import Groups
from claimeval.models.default.votes import Votes

PRIOR_OBJECTS = 1
"""Each row of a confusion matrix starts with this many objects' worth of the source's overall accuracy."""
ROUNDS = 30
CONVERGED = 1e-4
MOST_FACTOR = 10.0


@dataclass(frozen=True)
class Confusion:
    class_shares: list[float]
    factors: Floats
    """By source, asserted class and rival class: the vote's weight against it, over its usual weight."""

    @classmethod
    def learn(
        cls,
        votes: Votes,
        groups: Groups,
        shares: Floats,
        truth: Floats,
        label: Floats,
        accuracy: Floats,
        say: Floats,
    ) -> Self | None:
        """`say` is the usual log-odds of each source's support. Where it is NaN, the factors are 1."""
        classes, sources = len(groups.classes), len(say)
        if not classes:
            return None
        from scipy.special import softmax

        claims = np.flatnonzero(groups.value_class >= 0)
        objects = np.unique(groups.question[claims])
        cells = np.searchsorted(objects, groups.question[claims]), groups.value_class[claims]
        chances, possible = np.zeros((len(objects), classes)), np.ones((len(objects), classes), dtype=bool)
        chances[cells] = truth[claims]
        possible[cells[0][label[claims] == 1]] = False
        possible[cells] = label[claims] != 0

        rows = np.flatnonzero((groups.value_class[votes.claim] >= 0) & (votes.amount > 0))
        votes, shape = votes.take(rows), (sources * classes, len(objects))
        said = votes.domain * classes + groups.value_class[votes.claim]
        places = said, np.searchsorted(objects, groups.question[votes.claim])
        counted = sparse.csr_array((votes.amount, places), shape)
        weighed = sparse.csr_array((votes.amount * shares[rows], places), shape).T
        right = accuracy.clip(1 / classes, 0.99)[:, None, None]
        prior = PRIOR_OBJECTS * np.where(np.eye(classes), right, (1 - right) / (classes - 1))
        for _ in range(ROUNDS):
            counts = prior + (counted @ chances).reshape(prior.shape) * ~np.isnan(say)[:, None, None]
            logs = np.log(counts / counts.sum(axis=1, keepdims=True))
            class_shares = (chances.sum(axis=0) + 1) / (chances.sum() + classes)
            likelihood = weighed @ logs.reshape(-1, classes) + np.log(class_shares)
            before, chances = chances, softmax(np.where(possible, likelihood, -1e9), axis=1)
            if np.abs(chances - before).mean() < CONVERGED:
                break
        margins = logs.diagonal(axis1=1, axis2=2)[:, :, None] - logs
        factors = np.nan_to_num(margins / np.maximum(say, 1e-3)[:, None, None], nan=1.0)
        return cls(class_shares.tolist(), factors.clip(0, MOST_FACTOR).round(4))

    def of_votes(self, votes: Votes, groups: Groups) -> Floats:
        """Each vote's factor against the other classes, of which those that sources back count most."""
        factors, rows = (
            np.ones(len(votes.claim)),
            np.flatnonzero((groups.value_class[votes.claim] >= 0) & (votes.amount > 0)),
        )
        question, said = groups.question[votes.claim[rows]], groups.value_class[votes.claim[rows]]
        backing = np.zeros((len(groups.question), len(groups.classes)))
        np.add.at(backing, (question, said), votes.amount[rows])
        rivals = backing[question] ** 2 + 0.01
        rivals[np.arange(len(rows)), said] = 0
        factors[rows] = (self.factors[votes.domain[rows], said] * rivals).sum(axis=1) / rivals.sum(axis=1)
        return factors
