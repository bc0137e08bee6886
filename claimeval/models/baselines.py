"""The paper's baselines as models, with domains or pages as their sources."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from claimeval.corpus import DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats, Scores
from claimeval.models import fact_finders
from claimeval.models.assertions import Assertions, held_beliefs, ratio
from claimeval.models.fact_finders import Finding
from claimeval.models.held_out import with_probabilities
from claimeval.models.model import Model
from claimeval.models.verdicts import verdicts_by_score

UNKNOWN_CREDIBILITY = 0.5
"""That of a source which takes no side on anything."""


@dataclass(frozen=True)
class Baseline(Model):
    """A claim's score is its share of the belief in it, in its denial and in the rivals of its group."""

    find: Callable[[Assertions], Finding]
    sources: str = DOMAIN
    """The kind of node whose trust is learned."""

    def fit(self, corpus: Corpus) -> Scores:
        graph = Assertions.of(corpus, self.sources)
        trust, score = self._run(graph, corpus)
        scores = Scores(
            score,
            np.full(len(score), np.nan),
            verdicts_by_score(corpus, score),
            self._credibility(graph, corpus, trust),
        )
        return with_probabilities(scores, corpus, lambda fold: self._run(graph, fold)[1])

    @property
    def on_pages(self) -> "Baseline":
        return replace(self, sources=WEBPAGE)

    def _run(self, graph: Assertions, corpus: Corpus) -> tuple[Floats, Floats]:
        graph = replace(graph, held_belief=held_beliefs(corpus.label))
        trust, belief = self.find(graph)
        shares = graph.share(belief)
        if self.find is not fact_finders.vote:
            shares = graph.hold_belief(shares)
        return trust, shares[::2]

    def _credibility(self, graph: Assertions, corpus: Corpus, trust: Floats) -> dict[str, Floats]:
        """Pages have their domain's credibility, or else a domain has the mean of its pages'."""
        speaks = graph.counts > 0
        trust = graph.hold_trust(np.where(speaks, trust, UNKNOWN_CREDIBILITY))
        if self.sources == DOMAIN:
            domains, pages = trust, trust[corpus.page_domain]
        else:
            totals, counts = (
                np.bincount(corpus.page_domain, weights, corpus.count(DOMAIN)).astype(float)
                for weights in (trust * speaks, speaks)
            )
            means = ratio(totals, counts, otherwise=UNKNOWN_CREDIBILITY)
            domains, pages = np.where(np.isnan(corpus.trust), means, corpus.trust), trust
        pages = np.where(corpus.present(WEBPAGE), pages, np.nan)
        return {
            DOMAIN: np.where(corpus.ignored, np.nan, domains),
            WEBPAGE: pages,
            EVIDENCE: pages[corpus.evidence_page],
        }


VOTE = Baseline(fact_finders.vote)
SUMS = Baseline(fact_finders.sums)
TRUTHFINDER = Baseline(fact_finders.truthfinder)
AVERAGE_LOG = Baseline(fact_finders.average_log)
INVESTMENT = Baseline(fact_finders.investment)
POOLED_INVESTMENT = Baseline(fact_finders.pooled_investment)
