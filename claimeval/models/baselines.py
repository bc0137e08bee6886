"""The six baselines of the paper's Table 1, and the form of any baseline in which pages are the sources.

Sums, Average-Log and the two Investments are those of Pasternack and Roth (2010), with the weighted
assertions of their 2011 paper. TruthFinder is that of Yin, Han and Yu (2007). The constants are theirs.
In the formulas T is trust, B is belief and ω is the weight of an assertion.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from claimeval.corpus import CLAIM, DOMAIN, WEBPAGE, Corpus, Floats, Ints, Reader, Scores
from claimeval.models.held_out import with_probabilities
from claimeval.models.model import Model
from claimeval.models.verdicts import verdicts_by_score

UNKNOWN_CREDIBILITY = 0.5
"""That of a source which takes no side on anything."""
_LEAST_STRENGTH = 1e-12
"""Dividing by a source's total weight must not overflow."""
ROUNDS = 20
INVESTMENT_GROWTH, POOLED_GROWTH = 1.2, 1.4
FIRST_TRUST, DAMPENING, INFLUENCE = 0.9, 0.3, 0.5
_LEAST_DOUBT = 1e-12
"""Keeps the TruthFinder score of a wholly trusted source finite."""
_LEAST_TRUST = 1e-200
"""The Investments shrink small trust so fast that dividing by it would overflow."""

Finding = tuple[Floats, Floats]
"""Each source's trust, from 0 to 1, and each fact's belief, which is 0 or more."""


@dataclass(frozen=True)
class Assertions:
    """Sources and the facts that they assert. Fact 2c is that claim c is true, and 2c + 1 that it is not."""

    weights: sparse.csr_array
    """Sources by facts. A source's weights on one claim add up to 1 at most, however much it says."""
    group: Ints
    """For each claim. One that has no rivals is a group of its own."""
    held_trust: Floats
    """For each source: 1 trusted, 0 distrusted, else NaN."""
    held_belief: Floats
    """For each fact: 1 or 0 where a label decides it, else NaN."""

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        usable, claims = corpus.usable, corpus.count(CLAIM)
        source, claim = corpus.evidence_domain[usable], corpus.evidence_claim[usable]
        _, pair, passages = np.unique(source * claims + claim, return_inverse=True, return_counts=True)
        fact = 2 * claim + (corpus.side[usable] < 0)
        strength = corpus.strength[usable].clip(min=_LEAST_STRENGTH)
        shape = corpus.count(DOMAIN), 2 * claims
        weights = sparse.csr_array((strength / passages[pair], (source, fact)), shape)
        return cls(weights, corpus.questions(), corpus.trust, held_beliefs(corpus.label))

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


def ratio(numerator: Floats | Ints, denominator: Floats | Ints, otherwise: float = 0.0) -> Floats:
    quotient = np.full(len(numerator), otherwise)
    np.divide(numerator, denominator, out=quotient, where=denominator > 0)
    return quotient


def vote(graph: Assertions) -> Finding:
    """Each source that is not distrusted has one vote. Its trust, which has no effect, is its agreement."""
    votes = graph.by_fact(graph.hold_trust(np.ones(len(graph.held_trust))))
    return graph.hold_trust(ratio(graph.by_source(graph.share(votes)), graph.volume)), votes


def sums(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """T = Σ ω B, and B = Σ ω T."""
    return _hubs_and_authorities(graph, rounds, np.ones(len(graph.held_trust)))


def average_log(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """T = log(number of facts) × the mean of B, so a source of one fact has no trust. B = Σ ω T."""
    return _hubs_and_authorities(graph, rounds, ratio(np.log(graph.counts.clip(min=1)), graph.volume))


def investment(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """Sources spread their trust over their facts, and B = invested^1.2 is paid back in proportion."""
    votes = graph.by_fact(np.ones(len(graph.held_trust)))
    return _invest(graph, rounds, graph.share(votes), lambda invested: invested**INVESTMENT_GROWTH)


def pooled_investment(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """As `investment`, with B = invested × the fact's share of invested^1.4 among its rivals."""
    asserted = graph.by_fact(np.ones(len(graph.held_trust))) > 0
    uniform = graph.share(asserted.astype(float))
    return _invest(graph, rounds, uniform, lambda invested: invested * graph.share(invested**POOLED_GROWTH))


def truthfinder(graph: Assertions, rounds: int = ROUNDS) -> Finding:
    """T is the mean of `confidence`. B is σ = Σ ω (−log(1 − T)), which ranks rivals as confidence does.

    Confidence itself rounds to 1 on both sides of a claim that has many sources.
    """
    trust = graph.hold_trust(np.full(len(graph.held_trust), FIRST_TRUST))
    for _ in range(rounds):
        sigma = graph.by_fact(-np.log((1 - trust).clip(min=_LEAST_DOUBT)))
        believed = graph.hold_belief(confidence(graph, sigma))
        trust = graph.hold_trust(ratio(graph.by_source(believed), graph.volume).clip(max=1))
    return trust, sigma


def confidence(graph: Assertions, sigma: Floats) -> Floats:
    """TruthFinder's confidence in each fact, where a fact implies each of its rivals by −1."""
    against = graph.with_rivals(sigma) - sigma
    return np.asarray(expit(DAMPENING * (sigma - INFLUENCE * against)))


def _hubs_and_authorities(graph: Assertions, rounds: int, factor: Floats) -> Finding:
    belief = np.full(len(graph.held_belief), 0.5)
    for _ in range(rounds):
        trust = graph.hold_trust(_scaled(factor * graph.by_source(graph.hold_belief(belief))))
        belief = _scaled(graph.by_fact(trust))
    return trust, belief


def _invest(graph: Assertions, rounds: int, belief: Floats, grow: Callable[[Floats], Floats]) -> Finding:
    volume = graph.volume
    stake = ratio(graph.hold_trust(np.ones(len(volume))), volume)
    invested = graph.by_fact(stake)
    for _ in range(rounds):
        returns = stake * graph.by_source(ratio(graph.hold_belief(belief), invested))
        trust = graph.hold_trust(_scaled(returns).clip(min=_LEAST_TRUST))
        stake = ratio(trust, volume)
        invested = graph.by_fact(stake)
        belief = _scaled(grow(invested))
    return trust, belief


def _scaled(values: Floats) -> Floats:
    """Divided by the greatest, as each round needs to stay finite."""
    return values / (values.max(initial=0) or 1)


@dataclass(frozen=True)
class Baseline(Model):
    """A claim's score is its share of the belief in it, in its denial and in the rivals of its group."""

    find: Callable[[Assertions], Finding]

    def fit(self, corpus: Corpus) -> Scores:
        graph = Assertions.of(corpus)
        trust, score = self._run(graph, corpus)
        credibility = corpus.inherited(graph.hold_trust(np.where(graph.counts, trust, UNKNOWN_CREDIBILITY)))
        scores = Scores(score, np.full(len(score), np.nan), verdicts_by_score(corpus, score), credibility)
        return with_probabilities(scores, corpus, lambda fold: self._run(graph, fold)[1])

    def _run(self, graph: Assertions, corpus: Corpus) -> tuple[Floats, Floats]:
        graph = replace(graph, held_belief=held_beliefs(corpus.label))
        trust, belief = self.find(graph)
        shares = graph.share(belief)
        if self.find is not vote:
            shares = graph.hold_belief(shares)
        return trust, shares[::2]


VOTE = Baseline(vote)
SUMS = Baseline(sums)
TRUTHFINDER = Baseline(truthfinder)
AVERAGE_LOG = Baseline(average_log)
INVESTMENT = Baseline(investment)
POOLED_INVESTMENT = Baseline(pooled_investment)


@dataclass(frozen=True)
class OnPages(Model):
    """Runs a model with each page as a source. A domain gets the mean of its pages that take a side."""

    model: Model

    def fit(self, corpus: Corpus) -> Scores:
        domain, pages = corpus.page_domain, corpus.count(WEBPAGE)
        scores = self.model.fit(
            replace(
                corpus,
                reader=_PagesAsDomains(corpus.reader, domain.tolist()),
                trust=corpus.trust[domain],
                ignored=corpus.ignored[domain],
                page_domain=np.arange(pages),
                last={},
                graph=None,
            )
        )
        of_pages = scores.credibility[DOMAIN]
        voting = np.unique(corpus.evidence_page[corpus.usable])
        totals, counts = (
            np.bincount(domain[voting], part, len(corpus.trust)) for part in (of_pages[voting], None)
        )
        means = np.where(np.isnan(corpus.trust), ratio(totals, counts, UNKNOWN_CREDIBILITY), corpus.trust)
        credibility = {**scores.credibility, DOMAIN: np.where(corpus.ignored, np.nan, means)}
        return replace(scores, credibility=credibility)


@dataclass(frozen=True)
class _PagesAsDomains:
    reader: Reader
    page_domain: Sequence[int]

    def column(self, kind: str, name: str) -> Sequence[Any]:
        values = self.reader.column(kind, name)
        return [values[domain] for domain in self.page_domain] if kind == DOMAIN else values

    def fitted(self, name: str) -> bytes | None:
        return self.reader.fitted(name)
