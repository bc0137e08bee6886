"""Finds sources that follow others, from shared errors and shared texts.

After Dong, Berti-Equille and Srivastava (2009): independent sources seldom agree on an error.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats, Ints, Mask
from claimeval.grounding.joins import first_of_each
from claimeval.models.default.groups import Groups
from claimeval.models.default.votes import Votes

LEAST_RATE = 1 / 3
"""A source follows another if it repeats this much of its errors, beyond chance."""
LEAST_DIVERGENCE = 7.0
"""In nats: independent sources share so many errors about once in a thousand pairs."""
LEAST_TEXTS, LEAST_TEXT_RATE = 2, 0.6
"""Or if it has the same text on so many claims, and on this share of those on which both vote."""
LEAST_AGREEMENT = 0.6
MOST_RATE = 0.99
MOST_LEADERS = 20
DENSE = 20
"""With at most so many pairs of a source and an answer for each vote, all pairs are worked out."""
MOST_SOURCES = 1_000
MOST_PAIRS = 30_000_000
"""Only the most active sources are compared: at most so many, with at most so many pairs of votes."""

_Rates = tuple[Ints, Ints, Floats]
"""Pairs of compared sources, and how far the first of each depends on the second."""


@dataclass(frozen=True)
class Follows:
    """A row for each pair of a follower and a leader."""

    follower: Ints
    leader: Ints
    rate: Floats
    """How much of their agreement is put down to copying."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(0, dtype=np.int64), np.zeros(0, dtype=np.int64), np.zeros(0))

    def own_shares(self, votes: Votes, counted: Mask | bool = True) -> Floats:
        """For each vote, the chance that it copies none of the `counted` votes for the same answer."""
        shares, rows = np.ones(len(votes.claim)), np.flatnonzero(np.isin(votes.domain, self.follower))
        if not len(rows):
            return shares
        answer, domain = votes.answer, votes.domain
        sources, answers = 1 + max(domain.max(), self.follower.max(), self.leader.max()), answer.max() + 1
        logs = sparse.csr_array((np.log1p(-self.rate), (self.leader, self.follower)), (sources, sources))
        leading = np.flatnonzero(np.isin(domain, self.leader) & counted)
        given = sparse.csr_array((shares[leading], (answer[leading], domain[leading])), (answers, sources))
        if sources * answers <= DENSE * len(domain):
            shares[rows] = np.exp((given @ logs).toarray()[answer[rows], domain[rows]])
        else:
            shares[rows] = np.exp(logs.T.tocsr()[domain[rows]].multiply(given[answer[rows]]).sum(axis=1))
        return shares

    def leaders(self, votes: Votes) -> dict[int, int]:
        """For each source with a vote on one claim: its closest leader among those with the same answer."""
        if not len(self.rate):
            return {}
        answer = dict(zip(votes.domain.tolist(), votes.answer.tolist(), strict=True))
        order = np.argsort(-self.rate, kind="stable")[::-1]
        pairs = zip(self.follower[order].tolist(), self.leader[order].tolist(), strict=True)
        return {a: b for a, b in pairs if a in answer and answer[a] == answer.get(b)}


class _Matches:
    """The pairs of votes that have one key, such as their answer. They are sorted once for all sums."""

    def __init__(self, source: Ints, key: Ints, sources: int) -> None:
        key = np.unique(key, return_inverse=True)[1]
        self._by_source, self._by_key = np.lexsort((key, source)), np.lexsort((source, key))
        self._shape = sources, key.max(initial=0) + 1
        self._left = key[self._by_source], np.searchsorted(source[self._by_source], np.arange(sources + 1))
        self._right = source[self._by_key], np.searchsorted(key[self._by_key], np.arange(self._shape[1] + 1))

    def sums(self, first: Floats, second: Floats | None = None) -> Floats:
        """For each two sources, the sum of `first` on the vote of one times `second` on that of the other."""
        second = np.ones(len(first)) if second is None else second[self._by_key]
        left = sparse.csr_array((first[self._by_source], *self._left), self._shape, copy=True)
        left.eliminate_zeros()
        return np.asarray((left @ sparse.csr_array((second, *self._right), self._shape[::-1])).toarray())


class SourcePairs:
    """Compares the most active sources in pairs. Matrices have a row and a column for each of them."""

    def __init__(self, votes: Votes, groups: Groups, name_order: Ints) -> None:
        question, taking = groups.question[votes.claim], votes.amount != 0
        activity = np.bincount(votes.domain[taking], minlength=len(name_order))
        most = min(MOST_SOURCES, int((activity > LEAST_TEXTS).sum()))
        by_activity = np.lexsort((name_order, -activity))
        while True:
            self._sources = by_activity[:most]
            position = np.full(len(name_order), -1)
            position[self._sources] = np.arange(most)
            self._rows = np.flatnonzero((position[votes.domain] >= 0) & taking)
            if (np.bincount(question[self._rows]) ** 2).sum() <= MOST_PAIRS:
                break
            most = most * 3 // 4
        self._votes, self._name_order = votes.take(self._rows), name_order
        self._position = position[self._votes.domain]
        self._answers, self._questions = (
            _Matches(self._position, key, most) for key in (self._votes.answer, question[self._rows])
        )

    def first_shares(self, doubt: Floats) -> Floats:
        """Each vote's share before the truth is known.

        Sources that seldom disagree, even where the others `doubt` their answer, divide one vote among them.
        """
        answer, ones = self._votes.answer, np.ones(len(self._rows))
        together = self._answers.sums(doubt[self._rows])
        alike = together >= LEAST_AGREEMENT * (together + self._apart + 3)
        np.fill_diagonal(alike, False)
        shares = np.ones(len(doubt))
        if alike.any():
            # A row for each answer, since SciPy scans a row to look a cell up, and a source's would be long.
            given = sparse.csr_array((ones, (answer, self._position)), (answer.max() + 1, len(alike)))
            peers = given @ sparse.csr_array(alike.T)
            shares[self._rows] = 1 / (1 + peers[answer, self._position])
        return shares

    def by_errors(self, wrong: Mask, chance: Floats, reputation: Floats, trusted: Mask) -> Follows:
        """`chance` is, for each vote, how often its source repeats another's error of that kind by luck."""
        errors = wrong[self._rows].astype(float)
        shared = self._answers.sums(errors, errors)
        pairs = _nonzero(shared)
        shared, seen = shared[pairs], self._questions.sums(errors)[pairs]
        lucky = (self._questions.sums(errors, chance[self._rows])[pairs] + 0.5) / (seen + 1)
        repeated = np.minimum(shared / np.maximum(seen, 1), 1)
        # The relative entropy of the two rates. SciPy's would add an import to every evaluation.
        divergence = seen * sum(
            p * np.log(np.maximum(p, 1e-300) / q) for p, q in ((repeated, lucky), (1 - repeated, 1 - lucky))
        )
        rates = (shared / (seen + 0.5) - lucky) / (1 - lucky)
        rates = np.where((divergence >= LEAST_DIVERGENCE) & (rates >= LEAST_RATE), rates, 0)
        return self._ordered([(*pairs, rates), (*pairs[::-1], rates)], reputation, trusted)

    @cached_property
    def _overlap(self) -> Floats:
        return self._questions.sums(np.ones(len(self._rows)))

    @cached_property
    def _apart(self) -> Floats:
        return (self._overlap - self._answers.sums(np.ones(len(self._rows)))).clip(0)

    @cached_property
    def _by_texts(self) -> _Rates:
        family = self._votes.family
        copied = (np.bincount(family)[family] > 1).astype(float)
        shared = _Matches(self._position, family, len(self._sources)).sums(copied)
        rates = shared / np.maximum(self._overlap, 1)
        first, second = np.nonzero((shared >= LEAST_TEXTS) & (rates >= LEAST_TEXT_RATE))
        return first, second, rates[first, second]

    def _ordered(self, found: list[_Rates], merit: Floats, trusted: Mask) -> Follows:
        """Of two that depend on each other, the one of less merit follows. A trusted source follows none."""
        order = np.lexsort((self._name_order[self._sources], -merit[self._sources].round(6)))
        sources, place = self._sources[order], np.argsort(order)
        first, second, rates = map(np.concatenate, zip(*found, self._by_texts, strict=True))
        follower, leader, rates = place[first], place[second], rates.round(3)
        rows = np.flatnonzero((follower > leader) & (rates > 0) & ~trusted[sources][follower])
        rows = rows[np.lexsort((leader[rows], -rates[rows], follower[rows]))]
        # A pair that was found twice keeps its higher rate.
        rows = rows[np.sort(first_of_each([follower[rows], leader[rows]], len(rows)))]
        rows = rows[np.arange(len(rows)) - np.searchsorted(follower[rows], follower[rows]) < MOST_LEADERS]
        return Follows(sources[follower[rows]], sources[leader[rows]], np.minimum(rates[rows], MOST_RATE))


def _nonzero(matrix: Floats) -> tuple[Ints, Ints]:
    # Several times as fast as np.nonzero on a matrix of floats.
    return np.divmod(np.flatnonzero(matrix != 0), max(len(matrix), 1))
