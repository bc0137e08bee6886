"""Computes each claim's chance from its sources. Evaluation, explanations and `weigh` all run this."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import Inference
from claimeval.models.calibration import logit
from claimeval.models.default.chances import Calibration, class_chances, expected_truth
from claimeval.models.default.rates import LOG_ODDS_PER_TRUST
from claimeval.models.default.records import experienced_share
from claimeval.models.default.sources import Sources
from claimeval.models.default.stages import Stages
from claimeval.models.default.votes import Inputs, Votes, crowd_shares, originals

NEGLIGIBLE = 1e-3
"""Less than this is a solver's rounding, and counts as nothing."""
LOG_ODDS_PER_SUM = 2 * LOG_ODDS_PER_TRUST
"""The shipped rules make SupportSum and DenialSum half of what the votes add up to."""
RAISED_BY_A_RULE = 0.05
MOST_FROM_ONE_UNPROVEN = 0.79
"""The chance that one source with little or no record can give a claim, alone."""


@dataclass(frozen=True)
class Sums:
    """The votes, as the rules add them up."""

    votes: Votes
    share: Floats
    """For each vote: how much of it is independent."""
    original: Ints
    """For each vote: the one that counts for its text."""
    weight: Floats
    """For each vote. Its contribution is amount * share * credibility * weight."""
    contribution: Floats
    """For each vote, in log-odds before calibration."""
    has_say: Mask
    """For each vote: its source has enough trust and credibility to count."""
    balance: Floats
    """For each claim: its support less its denial, in log-odds before calibration."""
    group_prior: Floats
    """For each claim that has rivals: its log-odds before its votes."""
    signals: dict[str, Facts]
    solved: Inference


@dataclass(frozen=True)
class Estimate:
    """Each claim's calibrated chance, before labels and rules about claims move it."""

    sums: Sums
    factor: Floats
    """What calibration multiplies the balance by."""
    log_odds: Floats
    middle: Floats

    @property
    def from_sources(self) -> Floats:
        return self.factor * self.sums.balance

    @cached_property
    def chances(self) -> Floats:
        return class_chances(self.log_odds, self.middle)

    def signals(self, inputs: Inputs) -> dict[str, Facts]:
        """For step 3: the straight line from a claim's chance without its sources to its chance with them."""
        start = expected_truth(class_chances(self.log_odds - self.from_sources, self.middle))
        sums = self.sums.balance / LOG_ODDS_PER_SUM
        slope = np.divide(
            expected_truth(self.chances) - start, sums, out=np.zeros(len(sums)), where=sums != 0
        )
        same, opposite = inputs.repeats.links(inputs.corpus.label)
        return self.sums.signals | {
            "StartingChance": Facts.by_row(start),
            "ChanceSlope": Facts.by_row(slope),
            "SameClaim": Facts(same, np.ones(len(same[0]))),
            "OppositeClaim": Facts(opposite, np.ones(len(opposite[0]))),
        }


def sum_votes(
    stages: Stages, inputs: Inputs, votes: Votes, sources: Sources, solved: Inference, scale: float = 1.0
) -> Sums:
    """Step 2 of the rules. `solved` has what else step 1 found, and `scale` is the calibration's."""
    corpus, domain, denies = inputs.corpus, votes.domain, (votes.amount < 0).astype(int)
    factor = sources.confusion.of_votes(votes, inputs.groups) if sources.confusion else np.ones(len(domain))
    factor[_vouched(corpus, votes, sources)] /= min(scale, 1)
    weight = factor * sources.weights[denies, domain]
    has_say = sources.credibility[domain] * weight > NEGLIGIBLE
    force = np.abs(votes.amount) * sources.credibility[domain] * weight * has_say

    in_crowd = sources.in_crowd[domain]
    original = originals(votes, force, in_crowd, corpus.name_order())
    is_original = original == np.arange(len(original))
    share = is_original * sources.follows.own_shares(votes, is_original & has_say)
    share *= crowd_shares(votes, force * share, in_crowd & is_original)

    counted = Facts(
        (domain, votes.claim), np.abs(votes.amount) * share * sources.credibility[domain] * factor
    )
    signals = {
        "For": counted.take(has_say & (votes.amount > 0)),
        "Against": counted.take(has_say & (votes.amount < 0)),
    }
    trust_for, trust_against = sources.trust
    solved = solved.with_values(
        DOMAIN, credible=sources.credibility, trustfor=trust_for, trustagainst=trust_against
    )
    solved = stages.sums(solved, signals)
    nothing = np.zeros(corpus.count(CLAIM))
    sides = np.array([solved.by_row(name, CLAIM, nothing) for name in ("supportsum", "denialsum")])
    sides = LOG_ODDS_PER_SUM * np.where(np.abs(sides) < 1e-6, 0, sides)

    # Each vote gets its part of what the rules made of its side.
    offered = np.array(
        [np.bincount(votes.claim, force * share * (denies == side), len(nothing)) for side in (0, 1)]
    )
    taken = np.divide(sides, offered, out=np.ones(sides.shape), where=offered > 0)[denies, votes.claim]
    contribution = np.sign(votes.amount) * force * share * taken
    backed = np.bincount(votes.claim[votes.amount > 0], minlength=len(nothing)) > 0
    class_shares = sources.confusion.class_shares if sources.confusion else ()
    group_prior = inputs.groups.group_prior(backed, sources.false_spread, class_shares)
    solved = solved.with_values(
        CLAIM, supportsum=sides[0] / LOG_ODDS_PER_SUM, denialsum=sides[1] / LOG_ODDS_PER_SUM
    )
    balance = (sides[0] - sides[1]).round(7)
    return Sums(
        votes,
        share,
        original,
        weight * taken,
        contribution,
        has_say & (taken > 0),
        balance,
        group_prior,
        signals,
        solved,
    )


def calibrate(
    inputs: Inputs, sums: Sums, sources: Sources, calibration: Calibration, signals: Floats, middle: Floats
) -> Estimate:
    """Turn the sums into log-odds. `signals` is the signals' total for each claim, also in log-odds."""
    corpus, groups, votes = inputs.corpus, inputs.groups, sums.votes
    # Without labels, the share of true claims is known only for the sources that it was estimated with.
    base_share = (
        1.0 if calibration.calibrated else experienced_share(votes, sources.experienced, len(signals))
    )
    base = np.where(groups.competes, sums.group_prior, calibration.base * base_share)
    counted = sums.contribution != 0
    known = ~sources.in_crowd | (sources.credibility > sources.rates.reputation + RAISED_BY_A_RULE)
    voters, known_voters = (
        groups.total(np.bincount(votes.claim, rows, len(base)).astype(float))
        for rows in (counted, counted & known[votes.domain])
    )
    room = np.maximum(logit(MOST_FROM_ONE_UNPROVEN) - np.sign(sums.balance) * base, 0.05)
    capped = np.minimum(calibration.scale, room / np.maximum(np.abs(sums.balance), 1e-9))
    scale = np.where((voters == 1) & (known_voters == 0), capped, calibration.scale)
    own = base + signals + scale * sums.balance
    caution = calibration.caution(own, groups)
    return Estimate(sums, caution * scale, groups.log_odds(caution * own, corpus.label == 0), middle)


def emphasis(corpus: Corpus, of_passages: Floats, of_domains: Floats) -> Floats:
    """Each passage's credibility over its source's: 1, unless a rating or a rule sets it apart."""
    of_source = of_domains[corpus.evidence_domain]
    apart = (np.abs(of_passages - of_source) > NEGLIGIBLE) & (of_source > NEGLIGIBLE)
    ratio = np.divide(of_passages, of_source, out=np.ones(len(of_source)), where=apart)
    return np.where(ratio > NEGLIGIBLE, ratio, 0.0)


def copied_passages(inputs: Inputs, sums: Sums) -> tuple[Ints, Ints]:
    """Each passage for which a passage of another source counts, and that one."""
    copied = sums.original != np.arange(len(sums.original))
    counting, families = sums.votes.passage[sums.original[copied]], inputs.families
    original_of = np.full(inputs.corpus.count(EVIDENCE) + 1, -1)
    original_of[families[counting]] = counting
    original, domain = original_of[families], inputs.corpus.evidence_domain
    copies = np.flatnonzero((original >= 0) & (domain != domain[original]))
    return copies, original[copies]


def _vouched(corpus: Corpus, votes: Votes, sources: Sources) -> Mask:
    """The votes that calibration may not scale down. Trust in a source says nothing of a predicted stance."""
    # A source that was trusted after the run has its old credibility and weights still.
    vouched = ((corpus.trust == 1) & (sources.credibility > 1 - NEGLIGIBLE))[votes.domain]
    if len(rows := np.flatnonzero(vouched)):
        vouched[rows] = [
            stance is not None for stance in corpus.values(EVIDENCE, "stance", votes.passage[rows])
        ]
    return vouched
