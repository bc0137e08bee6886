"""The paper's baselines as models, and the form of any baseline in which pages are the sources."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from claimeval.corpus import DOMAIN, WEBPAGE, Corpus, Floats, Reader, Scores
from claimeval.models import fact_finders
from claimeval.models.fact_finders import Assertions, Finding, held_beliefs, ratio
from claimeval.models.held_out import with_probabilities
from claimeval.models.model import Model
from claimeval.models.verdicts import verdicts_by_score

UNKNOWN_CREDIBILITY = 0.5
"""That of a source which takes no side on anything."""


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
        if self.find is not fact_finders.vote:
            shares = graph.hold_belief(shares)
        return trust, shares[::2]


VOTE = Baseline(fact_finders.vote)
SUMS = Baseline(fact_finders.sums)
TRUTHFINDER = Baseline(fact_finders.truthfinder)
AVERAGE_LOG = Baseline(fact_finders.average_log)
INVESTMENT = Baseline(fact_finders.investment)
POOLED_INVESTMENT = Baseline(fact_finders.pooled_investment)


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
