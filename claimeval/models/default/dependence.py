"""Finds sources that follow others, from shared errors and shared texts.

After Dong, Berti-Equille and Srivastava (2009): independent sources agree on the truth, but seldom on an error.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

from claimeval.corpus import Floats, Ints, Mask
from claimeval.models.default.groups import Groups
from claimeval.models.default.votes import Votes

LEAST_RATE = 0.3
"""A source follows another if it repeats this much of its errors, beyond chance."""
LEAST_SURPRISE = 7.0
"""In nats: independent sources share so many errors about once in a thousand pairs."""
LEAST_TEXTS, LEAST_TEXT_RATE = 2, 0.6
"""Or if it has the same text on so many claims, and on this share of those on which both vote."""
LOCKSTEP = 0.4
MOST_RATE = 0.99
MOST_LEADERS = 20
MOST_SOURCES = 1_000
MOST_PAIRS = 30_000_000
"""Only the most active sources are compared: at most so many, with at most so many pairs of votes."""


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
        if len(rows):
            sources = 1 + max(votes.domain.max(), self.follower.max(), self.leader.max())
            logs = sparse.csr_array((np.log1p(-self.rate), (self.follower, self.leader)), (sources, sources))
            given = sparse.csr_array(
                (counted * shares, (votes.domain, votes.answer)), (sources, votes.answer.max() + 1)
            )
            products = logs @ given
            products.sort_indices()
            shares[rows] = np.exp(products[votes.domain[rows], votes.answer[rows]])
        return shares

    def leaders(self, votes: Votes) -> dict[int, int]:
        """For each source with a vote on one claim: its closest leader among those that give the same answer."""
        answer = dict(zip(votes.domain.tolist(), votes.answer.tolist(), strict=True))
        order = np.argsort(-self.rate, kind="stable")[::-1]
        pairs = zip(self.follower[order].tolist(), self.leader[order].tolist(), strict=True)
        return {a: b for a, b in pairs if a in answer and answer[a] == answer.get(b)}


class Comparison:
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
        self._position, self._question = position[self._votes.domain], question[self._rows]

    def in_lockstep(self, doubt: Floats, trusted: Mask) -> Follows:
        """Before the truth is known: sources that seldom part, even where the others `doubt` their answer."""
        answers, ones = self._votes.answer, np.ones(len(self._rows))
        together = self._pairs(answers, doubt[self._rows], ones)
        apart = (self._overlap - self._pairs(answers, ones, ones)).clip(0)
        rates = together / (together + apart + 3)
        return self._ordered(np.where(rates >= LOCKSTEP, rates, 0), trusted * 1.0, trusted)

    def by_errors(self, wrong: Mask, chance: Floats, reputation: Floats, trusted: Mask) -> Follows:
        """`chance` is, for each vote, how often its source repeats another's error on such a claim by luck."""
        errors = wrong[self._rows] * 1.0
        shared = self._pairs(self._votes.answer, errors, errors)
        seen = self._pairs(self._question, errors, np.ones(len(errors)))
        lucky = (self._pairs(self._question, errors, chance[self._rows]) + 0.5) / (seen + 1)
        repeated = np.minimum(shared / np.maximum(seen, 1), 1)
        surprise = seen * (rel_entr(repeated, lucky) + rel_entr(1 - repeated, 1 - lucky))
        rates = (shared / (seen + 0.5) - lucky) / (1 - lucky)
        rates = np.where((surprise >= LEAST_SURPRISE) & (rates >= LEAST_RATE), rates, 0)
        return self._ordered(np.maximum(rates, rates.T), reputation, trusted)

    @cached_property
    def _overlap(self) -> Floats:
        return self._pairs(self._question, *np.ones((2, len(self._rows))))

    @cached_property
    def _by_texts(self) -> Floats:
        family = self._votes.family
        copied = (np.bincount(family)[family] > 1) * 1.0
        shared = self._pairs(family, copied, copied)
        rates = shared / np.maximum(self._overlap, 1)
        return np.where((shared >= LEAST_TEXTS) & (rates >= LEAST_TEXT_RATE), rates, 0)

    def _pairs(self, key: Ints, first: Floats, second: Floats) -> Floats:
        """For each two sources, the sum of `first` times `second` over their votes with one key."""
        shape = (len(self._sources), key.max(initial=0) + 1)
        left, right = (
            sparse.csr_array((values[values != 0], (self._position[values != 0], key[values != 0])), shape)
            for values in (first, second)
        )
        return np.asarray((left @ right.T).toarray())

    def _ordered(self, rates: Floats, merit: Floats, trusted: Mask) -> Follows:
        """Of two that depend on each other, the one of less merit follows. A trusted source follows none."""
        order = np.lexsort((self._name_order[self._sources], -merit[self._sources].round(6)))
        sources = self._sources[order]
        rates = np.tril(np.maximum(rates, self._by_texts)[np.ix_(order, order)], -1).round(3)
        rates[trusted[sources]] = 0
        closest = np.argsort(-rates, axis=1, kind="stable")[:, :MOST_LEADERS]
        follower, place = np.nonzero(np.take_along_axis(rates, closest, axis=1))
        leader = closest[follower, place]
        return Follows(sources[follower], sources[leader], np.minimum(rates[follower, leader], MOST_RATE))
