"""Each voice's pull on its claim, in log-odds. Evaluating, explaining and weighing all come through here."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Floats, Ints, Mask, Words
from claimeval.models.default.records import GOOD, UNPROVEN
from claimeval.models.default.voices import Voices, ranked_shares

FAINT = 1e-4
"""Less than this is a solver's rounding, and counts as nothing."""


@dataclass(frozen=True)
class Sites:
    """What has been learned of each domain."""

    credibility: Floats
    weight_for: Floats
    weight_against: Floats
    standing: Words
    scale: float = 1.0
    """The calibration's factor, which the weights include."""

    def scaled(self, scale: float) -> Self:
        weight_for, weight_against = scale * self.weight_for, scale * self.weight_against
        return replace(self, weight_for=weight_for, weight_against=weight_against, scale=scale)


@dataclass(frozen=True)
class Pulls:
    """For each voice: pull = amount * share * credibility * weight."""

    voices: Voices
    share: Floats
    weight: Floats
    pull: Floats
    speaker: Ints
    direct: Mask
    """The site speaks of the claim itself, not of a rival."""
    proven: Mask
    good: Mask
    split: Mask
    """The site has a say, but its passages cancel out."""
    vouched: Mask
    """The user trusts the site and gave its stance, so calibration cannot lower its weight."""
    claims: int

    def total(self, chosen: Mask | bool = True) -> Floats:
        return np.bincount(self.voices.claim, self.pull * chosen, self.claims).astype(float)

    def any(self, chosen: Mask) -> Mask:
        return np.bincount(self.voices.claim[chosen], minlength=self.claims) > 0


def weigh_voices(corpus: Corpus, voices: Voices, sites: Sites) -> Pulls:
    domain = voices.domain
    weight = np.where(voices.amount > 0, sites.weight_for[domain], sites.weight_against[domain])
    vouched = _vouched(corpus, voices, sites)
    weight[vouched] /= min(sites.scale, 1)
    say = sites.credibility[domain] * weight
    say = np.where(say > FAINT, say, 0.0)
    unproven = (sites.standing == UNPROVEN)[domain]
    share, speaker = ranked_shares(voices, np.abs(voices.amount) * say, unproven, corpus)
    good = (sites.standing == GOOD)[domain] & (say > 0)
    split = (voices.amount == 0) & (say > 0)
    pull = voices.amount * share * say
    direct = corpus.evidence_claim[voices.passage] == voices.claim
    claims = corpus.count(CLAIM)
    return Pulls(voices, share, weight, pull, speaker, direct, ~unproven, good, split, vouched, claims)


def _vouched(corpus: Corpus, voices: Voices, sites: Sites) -> Mask:
    """A predicted stance stays scaled: trust in a site says nothing of how well it was read."""
    # A site that was trusted after the run has its old credibility and weights still.
    trusted = (corpus.trust == 1) & (sites.credibility > 1 - FAINT)
    vouched = trusted[voices.domain]
    if len(rows := np.flatnonzero(vouched)):
        stances = corpus.column(EVIDENCE, "stance")
        vouched[rows] = [stances[passage] is not None for passage in voices.passage[rows].tolist()]
    return vouched


def emphasis(corpus: Corpus, of_passages: Floats, of_domains: Floats) -> Floats:
    """Each passage's credibility over its site's: 1, unless a rating or a rule sets it apart."""
    of_site = of_domains[corpus.evidence_domain]
    apart = (np.abs(of_passages - of_site) > FAINT) & (of_site > FAINT)
    ratio = np.divide(of_passages, of_site, out=np.ones(len(of_site)), where=apart)
    return np.where(ratio > FAINT, ratio, 0.0)


def copied_passages(corpus: Corpus, families: Ints, pulls: Pulls) -> tuple[Ints, Ints]:
    """Each passage that a passage of another site speaks for, and that one."""
    voices = pulls.voices
    originals = voices.passage[np.unique(pulls.speaker[pulls.direct & (pulls.share == 0)])]
    original_of = np.full(corpus.count(EVIDENCE) + 1, -1)
    original_of[families[originals]] = originals
    original, domain = original_of[families], corpus.evidence_domain
    copies = np.flatnonzero((original >= 0) & (domain != domain[original]))
    return copies, original[copies]
