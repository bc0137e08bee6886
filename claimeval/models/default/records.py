"""Each site's record, after Dawid and Skene (1979): how often it backs true claims and denies false ones."""

from dataclasses import dataclass

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, Corpus, Floats, Ints, Mask, Words
from claimeval.models.calibration import logit, sigmoid
from claimeval.models.default.voices import Voices, even_shares

LOG_ODDS_PER_TRUST = 4.0
MOST_TRUST = 1.5
PRIOR_CLAIMS = 4
"""A site's record starts with this many claims' worth of its rating, or of the typical site."""
PRIOR_ACCURACY = 0.7
TYPICAL_PRIOR_CLAIMS = 8
TYPICAL_SITE_CLAIMS = 20
"""No site counts for more than this in the typical one."""
UNLABELLED_WEIGHT = 0.05
CONSENSUS_ROUNDS = 4
BEST_PRIOR_ACCURACY = 0.95
PROVEN_CLAIMS = 3
GOOD_ACCURACY = 0.75

UNPROVEN, PROVEN, GOOD = "unproven", "proven", "good"


@dataclass(frozen=True)
class Typical:
    """What is expected of a site before it has a record."""

    backs_true: float = PRIOR_ACCURACY
    denies_false: float = PRIOR_ACCURACY
    accuracy: float = PRIOR_ACCURACY


@dataclass(frozen=True)
class Records:
    """Arrays have a value for each site, except `shares`, which has one for each voice."""

    reputation: Floats
    worth_for: Floats
    worth_against: Floats
    labelled: Ints
    standing: Words
    shares: Floats
    typical: Typical
    base_rate: float


def keep_records(corpus: Corpus, voices: Voices) -> Records:
    """Unlabelled claims count a little, as their voices decide them. Without labels, that is all."""
    claims, sites = corpus.count(CLAIM), corpus.count(DOMAIN)
    decided = (corpus.label == 0) | (corpus.label == 1)
    on_label = decided[voices.claim] & (voices.amount != 0)
    rating = np.where(np.isnan(corpus.trust), ratings(corpus, DOMAIN), corpus.trust)
    labelled = np.bincount(voices.domain[on_label], minlength=sites)
    agrees = on_label & ((voices.amount > 0) == (corpus.label[voices.claim] == 1))
    right = np.bincount(voices.domain[agrees], minlength=sites)
    # A claim is learned from as it would be met: without its own label in the record.
    shares = even_shares(voices, _unproven(labelled[voices.domain] - on_label, rating[voices.domain]))

    heard = np.bincount(voices.claim, minlength=claims) > 0
    weight = np.where(decided, 1, UNLABELLED_WEIGHT * (heard & np.isnan(corpus.label)))
    counts, typical, base_rate = np.zeros((4, sites)), Typical(), 0.5
    for _ in range(CONSENSUS_ROUNDS):
        reputation, worth_for, worth_against = judge_sites(counts, typical, rating, corpus.trust)
        worth = np.where(voices.amount > 0, worth_for[voices.domain], worth_against[voices.domain])
        pulls = LOG_ODDS_PER_TRUST * voices.amount * shares * reputation[voices.domain] * worth
        consensus = sigmoid(logit(base_rate) + np.bincount(voices.claim, pulls, claims).astype(float))
        truth = np.where(decided, corpus.label, consensus)
        base_rate = float((weight @ truth + 1) / (weight.sum() + 2))
        counts = _count(voices, truth, weight, sites)
        typical = _typical(counts[:, corpus.trust != 0])
    reputation, worth_for, worth_against = judge_sites(counts, typical, rating, corpus.trust)
    standing = standings(labelled, right, rating, corpus.trust)
    return Records(reputation, worth_for, worth_against, labelled, standing, shares, typical, base_rate)


def judge_sites(
    counts: Floats, typical: Typical, rating: Floats, trust: Floats
) -> tuple[Floats, Floats, Floats]:
    """Each site's reputation, and the trust that its support and its denial have earned."""
    backed_true, backed_false, denied_true, denied_false = np.where(np.isnan(trust), counts, 0)
    # A site rated 0 says nothing. It does not say the opposite.
    rated_accuracy = 0.5 + (BEST_PRIOR_ACCURACY - 0.5) * rating

    def rate(hits: Floats, misses: Floats, if_rated: Floats, otherwise: float) -> Floats:
        prior = np.where(np.isnan(rating), otherwise, if_rated)
        return np.asarray((hits + PRIOR_CLAIMS * prior) / (hits + misses + PRIOR_CLAIMS))

    backs_true = rate(backed_true, denied_true, rated_accuracy, typical.backs_true)
    denies_false = rate(denied_false, backed_false, rated_accuracy, typical.denies_false)
    reputation = rate(backed_true + denied_false, backed_false + denied_true, rating, typical.accuracy)
    log_odds = np.log([backs_true / (1 - denies_false), denies_false / (1 - backs_true)])
    # A pull is multiplied by credibility, which must not reward a good record a second time.
    trust_earned = log_odds / LOG_ODDS_PER_TRUST / np.maximum(reputation, PRIOR_ACCURACY)
    worth_for, worth_against = np.clip(trust_earned, 0, MOST_TRUST)
    return reputation, worth_for, worth_against


def standings(labelled: Ints, right: Ints, rating: Floats, trust: Floats) -> Words:
    """Only labels, ratings and the user's word count here, so that sites cannot vouch for each other."""
    accuracy = (right + PRIOR_CLAIMS * np.nan_to_num(rating, nan=0.5)) / (labelled + PRIOR_CLAIMS)
    good = np.where(np.isnan(trust), accuracy >= GOOD_ACCURACY, trust == 1)
    return np.select([good, _unproven(labelled, rating)], [GOOD, UNPROVEN], PROVEN)


def ratings(corpus: Corpus, kind: str) -> Floats:
    return np.array(corpus.column(kind, "rating"), dtype=float).clip(0, 1)


def credible_interval(credibility: Floats, labelled: Ints, held: Mask) -> tuple[Floats, Floats]:
    """Wilson's 90% interval, on the labelled claims and the prior's."""
    z, size = 1.645, labelled + PRIOR_CLAIMS
    centre = (credibility + z**2 / (2 * size)) / (1 + z**2 / size)
    reach = z * np.sqrt(credibility * (1 - credibility) / size + (z / (2 * size)) ** 2) / (1 + z**2 / size)
    low, high = np.clip(centre - reach, 0, credibility), np.clip(centre + reach, credibility, 1)
    return np.where(held, credibility, low), np.where(held, credibility, high)


def _unproven(labelled: Ints, rating: Floats) -> Mask:
    return (labelled < PROVEN_CLAIMS) & ~(rating > 0.5)


def _count(voices: Voices, truth: Floats, weight: Floats, sites: int) -> Floats:
    """By site: true claims backed, false ones backed, true ones denied, false ones denied."""
    cell = voices.domain + sites * (voices.amount < 0)
    mass = np.abs(voices.amount) * weight[voices.claim]
    on_true = np.bincount(cell, mass * truth[voices.claim], 2 * sites).reshape(2, sites)
    on_false = np.bincount(cell, mass * (1 - truth[voices.claim]), 2 * sites).reshape(2, sites)
    return np.array([on_true[0], on_false[0], on_true[1], on_false[1]], dtype=float)


def _typical(counts: Floats) -> Typical:
    capped = counts / np.maximum(1, counts.sum(axis=0) / TYPICAL_SITE_CLAIMS)
    right, wrong = PRIOR_ACCURACY, 1 - PRIOR_ACCURACY
    totals = capped.sum(axis=1) + TYPICAL_PRIOR_CLAIMS / 2 * np.array([right, wrong, wrong, right])
    backed_true, backed_false, denied_true, denied_false = totals.tolist()
    return Typical(
        backed_true / (backed_true + denied_true),
        denied_false / (denied_false + backed_false),
        (backed_true + denied_false) / float(totals.sum()),
    )
