"""The interface of every model: it fits a category, predicts new claims, and explains a stored one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import TypedDict

from claimeval.corpus import CLAIM, DOMAIN, Corpus, Floats, Scores
from claimeval.models.verdicts import verdicts_by_score
from claimeval.store.excerpts import Excerpt
from claimeval.store.runs import StoredRun

if TYPE_CHECKING:
    from claimeval.rules import Program

MAIN_SOURCES = 5
"""So many of a claim's sources get a verdict without them."""
TALLY = "A pull is stance * strength * credibility, averaged over a source's passages."


class Outcome(TypedDict):
    verdict: str | None
    score: float | None
    probability: float | None


class RulePull(TypedDict):
    rule: str
    comment: str
    pull: float | None


class SignalPull(TypedDict):
    name: str
    description: str
    pull: float


class Sum(TypedDict):
    formula: str
    base: float
    sources: float
    signals: float
    log_odds: float
    middle: float | None
    chance: float
    rules: float
    result: float


@dataclass
class Contribution:
    """What one source does to a claim. A model fills in what it knows."""

    pull: float | None
    voice: float | None = None
    share: float | None = None
    weight: float | None = None
    copy_of: str | None = None
    follows: str | None = None
    without: Outcome | None = None
    in_crowd: bool = False
    passages: list[int] = field(default_factory=list)
    """Its passages on related claims that count here."""
    source: dict[str, Any] = field(default_factory=dict)
    """The source's properties as the model took them, where the last run stored none or others."""


@dataclass
class Breakdown:
    """A model's reasons for one claim's score. Sources, passages and claims are known by their rows."""

    outcome: Outcome = field(default_factory=lambda: outcome(None, None))
    decided_by: str | None = None
    """One of the words of `default.verdicts.decide`."""
    threshold: float | None = None
    sources: dict[int, Contribution] = field(default_factory=dict)
    copies: dict[int, int] = field(default_factory=dict)
    """For a copied passage, the one that counts for it."""
    late: set[int] = field(default_factory=set)
    """The passages that took no part in the run."""
    moved_otherwise: bool = False
    """Evidence moved the claim in another way than by its sources' pulls."""
    related: dict[int, str] = field(default_factory=dict)
    """Other claims, each with `rival`, `repeats` or `negates`."""
    signals: list[SignalPull] = field(default_factory=list)
    sum: Sum | None = None
    classes: dict[str, float] | None = None
    rules: list[RulePull] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def main_sources(self) -> list[int]:
        pulls = {domain: abs(source.pull) for domain, source in self.sources.items() if source.pull}
        return sorted(pulls, key=pulls.__getitem__, reverse=True)[:MAIN_SOURCES]


class Model(ABC):
    """A new model needs only `fit`. It then predicts and explains by a vote weighted by credibility."""

    needs_stance = True
    reads_passages = False
    """Whether it learns from the words of passages itself, and so leans little on their stances."""

    @property
    def rules(self) -> "Program | None":
        return None

    @abstractmethod
    def fit(self, corpus: Corpus) -> Scores:
        """Learn from `corpus.label`, and score every claim and source. It writes nowhere."""

    def predict(self, excerpt: Excerpt, run: StoredRun) -> list[Breakdown]:
        """Weigh each claim of an excerpt by the sources as this model's last run left them."""
        corpus = excerpt.corpus
        credibility = np.where(np.isnan(corpus.trust), corpus.numbers(DOMAIN, "credibility"), corpus.trust)
        note = f"The score is the share of the pull that supports, not {run.model}'s own."
        return [_tally(corpus, credibility, claim, note) for claim in range(corpus.count(CLAIM))]

    def explain(self, excerpt: Excerpt, run: StoredRun) -> Breakdown:
        """Why the excerpt's first claim has the score that the last run stored."""
        note = f"The pulls show who is on which side. They do not add up to {run.model}'s score."
        return _tally(excerpt.corpus, excerpt.corpus.numbers(DOMAIN, "credibility"), 0, note)

    def extend(self, excerpt: Excerpt, run: StoredRun, labelled: int | None = None) -> Scores | None:
        """The scores of an excerpt as if the last run had met it, or None if that takes a new fit.

        `labelled` is the row of a claim whose new label is to be added to its sources' records first.
        """
        return None


def outcome(verdict: Any, score: Any, probability: Any = None) -> Outcome:
    return {"verdict": verdict and str(verdict), "score": number(score), "probability": number(probability)}


def number(value: Any) -> float | None:
    """For JSON, which has no NaN."""
    return None if value is None or np.isnan(value) else float(value) + 0.0


def by_source(corpus: Corpus, claim: int, of_passages: Floats) -> dict[int, Contribution]:
    """The pulls of a claim's passages, added up for each source."""
    rows = corpus.usable & (corpus.evidence_claim == claim)
    domains = corpus.evidence_domain[rows]
    totals = np.bincount(domains, of_passages[rows])
    return {domain: Contribution(number(totals[domain])) for domain in np.unique(domains).tolist()}


def _tally(corpus: Corpus, credibility: Floats, claim: int, note: str) -> Breakdown:
    pulls = corpus.side * corpus.strength * np.nan_to_num(credibility, nan=0.5)[corpus.evidence_domain]
    rows = corpus.usable & (corpus.evidence_claim == claim)
    # A source has one vote, however many passages it has.
    pulls = pulls / np.bincount(corpus.evidence_domain, rows)[corpus.evidence_domain].clip(min=1)
    ours = pulls[rows]
    score = np.full(corpus.count(CLAIM), 0.5 + ours.sum() / max(2 * np.abs(ours).sum(), 1e-12))
    found = outcome(verdicts_by_score(corpus, score)[claim], score[claim])
    return Breakdown(found, sources=by_source(corpus, claim, pulls), notes=[TALLY, note])
