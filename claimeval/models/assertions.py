"""The two-layer graph that fact-finders work on: sources, and the facts that they assert.

Each claim gives two facts: row 2c says that claim c is true, and row 2c + 1 that it is false.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from claimeval.corpus import CLAIM, DOMAIN, Corpus, Floats, Ints

_LEAST_STRENGTH = 1e-12
"""Dividing by a source's total weight must not overflow."""


@dataclass(frozen=True)
class Assertions:
    weights: sparse.csr_array
    """Sources by facts. A source's weights on one claim add up to 1 at most, however much it says."""
    group: Ints
    """For each claim. One that has no rivals is a group of its own."""
    held_trust: Floats
    """For each source: 1 trusted, 0 distrusted, else NaN."""
    held_belief: Floats
    """For each fact: 1 or 0 where a label decides it, else NaN."""

    @classmethod
    def of(cls, corpus: Corpus, kind: str) -> Self:
        """`kind` says whether domains or pages are the sources."""
        usable, claims = corpus.usable, corpus.count(CLAIM)
        source = (corpus.evidence_domain if kind == DOMAIN else corpus.evidence_page)[usable]
        claim = corpus.evidence_claim[usable]
        _, pair, passages = np.unique(source * claims + claim, return_inverse=True, return_counts=True)
        fact = 2 * claim + (corpus.side[usable] < 0)
        strength = corpus.strength[usable].clip(min=_LEAST_STRENGTH)
        weights = sparse.csr_array(
            (strength / passages[pair], (source, fact)), shape=(corpus.count(kind), 2 * claims)
        )
        trust = corpus.trust if kind == DOMAIN else corpus.trust[corpus.page_domain]
        return cls(weights, corpus.questions(), trust, held_beliefs(corpus.label))

    @property
    def volume(self) -> Floats:
        """Each source's total weight."""
        return np.asarray(self.weights.sum(axis=1))

    @property
    def counts(self) -> Ints:
        """How many facts each source asserts."""
        return np.asarray(np.diff(self.weights.indptr), dtype=np.int64)

    def by_source(self, of_facts: Floats) -> Floats:
        return np.asarray(self.weights @ of_facts)

    def by_fact(self, of_sources: Floats) -> Floats:
        return np.asarray(of_sources @ self.weights)

    def with_rivals(self, of_facts: Floats) -> Floats:
        """For each fact, the sum over itself and the facts that exclude it."""
        true, false = of_facts[::2], of_facts[1::2]
        in_group = np.bincount(self.group, true)[self.group]
        return np.column_stack([in_group + false, true + false]).ravel()

    def share(self, of_facts: Floats) -> Floats:
        """Each fact's part of what it and its rivals have; a half where they have nothing."""
        return ratio(of_facts, self.with_rivals(of_facts), otherwise=0.5)

    def hold_trust(self, trust: Floats) -> Floats:
        return np.where(np.isnan(self.held_trust), trust, self.held_trust)

    def hold_belief(self, belief: Floats) -> Floats:
        return np.where(np.isnan(self.held_belief), belief, self.held_belief)


def held_beliefs(label: Floats) -> Floats:
    """A half-true label decides neither fact."""
    true = np.where(label == 0.5, np.nan, label)
    return np.column_stack([true, 1 - true]).ravel()


def ratio(numerator: Floats, denominator: Floats, otherwise: float = 0.0) -> Floats:
    quotient = np.full(len(numerator), otherwise)
    np.divide(numerator, denominator, out=quotient, where=denominator > 0)
    return quotient
