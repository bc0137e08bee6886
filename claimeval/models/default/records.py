"""Each source's record, after Dawid and Skene (1979): how often it backs true claims and denies false ones.

Labels are counted as they are. The truth of other claims is estimated from the votes, by expectation
maximisation, and sets only the rate from which a source's labelled record starts.
"""

from dataclasses import dataclass

import numpy as np

from claimeval.corpus import DOMAIN, Corpus, Floats, Ints, Mask, Words
from claimeval.models.calibration import LEAST_LABELS, logit, sigmoid
from claimeval.models.default.confusion import Confusion
from claimeval.models.default.dependence import Follows, SourcePairs
from claimeval.models.default.groups import Groups
from claimeval.models.default.rates import (
    LOG_ODDS_PER_TRUST,
    PRIOR_ACCURACY,
    PRIOR_CLAIMS,
    NewSource,
    Rates,
    VoteCounter,
    wilson_interval,
)
from claimeval.models.default.votes import Votes, even_shares

NEW_SOURCE_PRIOR_CLAIMS = 8
MOST_UNLABELLED = 16
"""Against a source's labels, its agreement on unlabelled claims counts as at most so many claims."""
PROVEN_CLAIMS = 3
GOOD_ACCURACY = 0.75
EXPERIENCE = 10
"""A source that has mostly been right on this many contested claims is not one of a crowd."""
RECURRING = (0.6, 0.9)
"""As the share of votes by such sources rises through this range, unlabelled claims come to count in full."""
LEAST_UNLABELLED_WEIGHT = 0.05
UNLABELLED_FOR_NEW_SOURCES = 0.2
CLAIMS_FOR_A_CONTEST = 10
"""Each contested claim lets this many of a source's unlabelled claims count."""
GROUP_PRIOR = 4.0
"""While records are learned, one of the claims that sources back in a group is taken to be true."""
ROUNDS = (10, 5, 30)
"""Of expectation maximisation. Followers are found anew after each batch."""
LEAST_MEAN_SAY = 0.5
CONVERGED = 2e-4

UNPROVEN, PROVEN, GOOD = "unproven", "proven", "good"


@dataclass(frozen=True)
class Records:
    """Arrays have a value for each source, except `shares`, which has one for each vote."""

    rates: Rates
    labelled: Ints
    standing: Words
    experienced: Mask
    follows: Follows
    confusion: Confusion | None
    shares: Floats
    new_source: NewSource
    base_rate: float
    false_spread: float


class RecordLearner:
    """Learns the records from one set of votes, under any labels."""

    def __init__(self, corpus: Corpus, votes: Votes, groups: Groups) -> None:
        self._votes, self._groups, self._sources = votes, groups, corpus.count(DOMAIN)
        self._trusted, self._held = corpus.trust == 1, ~np.isnan(corpus.trust)
        self._trust, self._rating = corpus.trust, np.where(self._held, corpus.trust, ratings(corpus, DOMAIN))
        self._pairs = SourcePairs(votes, groups, corpus.name_order())
        self._picks = groups.competes[votes.claim] & (votes.amount > 0)
        # A text that many sources carry earns them one record between them.
        self._copy_shares = 1 / np.bincount(votes.family)[votes.family]
        self._mass = np.abs(votes.amount) * self._copy_shares
        question, answer = groups.question[votes.claim], votes.answer
        heard = self._copy_shares * (votes.amount != 0)
        voters = np.bincount(question, heard)[question]
        self._vote_share = np.bincount(answer, heard)[answer] / np.maximum(voters, 1e-9)
        self._compared, self._contested = voters > 1.5, (self._vote_share < 1 - 1e-9) & (votes.amount != 0)
        self._backed = np.bincount(votes.claim[votes.amount > 0], minlength=len(groups.question)) > 0
        self._picking = self._by_source(self._mass * self._picks) / np.maximum(
            self._by_source(self._mass), 1e-9
        )
        contests = self._by_source(self._copy_shares * self._contested)
        self._recurrence = self._recurring(contests)
        self._often_contested = (
            self._by_source(self._copy_shares * self._contested * (self._recurrence > 0.5)) >= EXPERIENCE
        )

    def learn(self, label: Floats) -> Records:
        votes, groups = self._votes, self._groups
        label = groups.implied_labels(label)
        decided = (label == 0) | (label == 1)
        on_label = decided[votes.claim] & (votes.amount != 0)
        agrees = on_label & ((votes.amount > 0) == (label[votes.claim] == 1))
        labelled, right = (self._by_source(self._copy_shares * rows) for rows in (on_label, agrees))
        unlabelled = self._compared & np.isnan(label)[votes.claim]
        few_labels, new_source = decided.sum() < LEAST_LABELS, NewSource()
        # A claim is learned from as it would be met: without its own label in the record.
        unproven = _unproven(labelled[votes.domain] - on_label, self._rating[votes.domain])
        of_new_sources = self._counter(self._mass_for_new_sources(on_label, unlabelled))
        of_unlabelled = self._counter(self._unlabelled_mass(unlabelled))
        labelled_mass, ceiling = self._mass * on_label * ~self._held[votes.domain], _ceiling(labelled, right)
        of_labelled, base_weights = self._counter(labelled_mass), self._base_weights(label)

        # Copiers that win the first rounds look accurate ever after. So at first, sources that seldom
        # disagree count as one, and all without a labelled record count as a crowd.
        apart = self._pairs.first_shares(np.where(on_label, ~agrees, 1 - self._vote_share))
        rates, experienced = Rates.starting(new_source, self._rating), np.zeros(self._sources, dtype=bool)
        own, spread = np.minimum(self._copy_shares, apart), self._false_spread(apart)
        shares, truth, base_rate = even_shares(votes, own, unproven), np.full(len(label), 0.5), 0.5
        for rounds in ROUNDS:
            base_share = experienced_share(votes, experienced, len(label)) if few_labels else 1.0
            mean_spread = 1 - (1 - spread) * self._picking
            for _ in range(rounds):
                prior = np.where(groups.competes, GROUP_PRIOR * self._backed, base_share * logit(base_rate))
                before, truth = truth, np.where(decided, label, self._truth(rates, shares, prior, label))
                base_rate = float((base_weights @ truth + 1) / (base_weights.sum() + 2))
                new_source = _new_source(of_new_sources.count(truth, 1.0), PRIOR_ACCURACY * few_labels)
                rates = Rates.starting(new_source, self._rating, mean_spread)
                rates = rates.plus(of_unlabelled.count(truth, spread, ceiling), MOST_UNLABELLED)
                rates = rates.plus(of_labelled.count(truth, spread))
                if np.abs(truth - before).sum() <= CONVERGED * len(truth):
                    break
            experienced = self._often_contested & (rates.worth.max(axis=0) > 0)
            follows = self._followers(truth, label, rates)
            own = self._copy_shares * follows.own_shares(votes)
            shares, spread = (
                even_shares(votes, own, unproven & ~experienced[votes.domain]),
                self._false_spread(own),
            )
        confusion = Confusion.learn(votes, groups, shares, truth, label, rates.reputation, self._say(rates))
        standing = standings(labelled, right, self._rating, self._trust)
        counted = np.bincount(votes.domain[on_label], minlength=self._sources)
        return Records(
            rates, counted, standing, experienced, follows, confusion, shares, new_source, base_rate, spread
        )

    def _by_source(self, of_votes: Floats) -> Floats:
        return np.bincount(self._votes.domain, of_votes, self._sources).astype(float).round(9)

    def _say(self, rates: Rates) -> Floats:
        """The log-odds of a source's support, or NaN where the user has set them."""
        return np.where(self._held, np.nan, LOG_ODDS_PER_TRUST * rates.reputation * rates.worth[0])

    def _truth(self, rates: Rates, shares: Floats, prior: Floats, label: Floats) -> Floats:
        votes = self._votes
        say = (LOG_ODDS_PER_TRUST * rates.reputation * rates.worth).ravel()
        say = say[votes.domain + self._sources * (votes.amount < 0)]
        # Without a floor, uncertain truths and uncertain records weaken each other until no vote counts.
        say *= max(1, LEAST_MEAN_SAY * len(say) / max(say.sum(), 1e-9))
        log_odds = votes.amount * shares * say
        return sigmoid(
            self._groups.log_odds(prior + np.bincount(votes.claim, log_odds, len(prior)), label == 0)
        )

    def _unlabelled_mass(self, unlabelled: Mask) -> Floats:
        """How much each vote on an unlabelled claim counts. Sources that only ever agree prove little."""
        mass = self._mass * unlabelled
        allowed = PRIOR_CLAIMS + CLAIMS_FOR_A_CONTEST * self._by_source(mass * self._contested)
        allowed[self._held] = 0
        mass *= np.maximum(
            self._recurrence * self._often_contested[self._votes.domain], LEAST_UNLABELLED_WEIGHT
        )
        return mass * np.minimum(1, allowed / np.maximum(self._by_source(mass), 1e-9))[self._votes.domain]

    def _counter(self, mass: Floats) -> VoteCounter:
        return VoteCounter(self._votes, self._groups, mass, self._sources)

    def _false_spread(self, shares: Floats) -> float:
        """How often two sources that differ from their group's plurality back the same claim."""
        groups, votes = self._groups, self._votes
        backing = np.bincount(votes.claim, votes.amount * shares * self._picks, len(groups.question)).astype(
            float
        )
        on_top = backing >= groups.greatest(backing) - 1e-9
        true = on_top / groups.total(on_top)
        together, others = (np.maximum(n * (n - 1), 0) for n in (backing, groups.total(backing) - backing))
        return min(1.0, float((1 - true) @ together + 2) / float(true @ others + 2))

    def _recurring(self, contests: Floats) -> Floats:
        """For each vote, from 0 to 1: how far the same sources meet again and again on claims of its kind.

        Only then does agreement tell good sources from bad. It is so in a table, and seldom so on the web.
        """
        kind, often_contested = (
            self._groups.competes[self._votes.claim],
            (contests >= EXPERIENCE)[self._votes.domain],
        )
        shares = np.bincount(kind, self._mass * often_contested, 2) / np.maximum(
            np.bincount(kind, self._mass, 2), 1e-9
        )
        return np.interp(shares, RECURRING, (0, 1))[kind.astype(int)]

    def _base_weights(self, label: Floats) -> Floats:
        """How much each claim counts toward the share of claims that are true."""
        alone, compared = ~self._groups.competes, self._votes.claim[self._compared]
        estimated, recurrence = np.zeros((2, len(label)))
        estimated[compared], recurrence[compared] = 1, self._recurrence[self._compared]
        estimated *= alone & np.isnan(label)
        decided = alone & ((label == 0) | (label == 1))
        most = MOST_UNLABELLED if decided.any() else np.inf
        return decided + estimated * np.maximum(min(1, most / max(estimated.sum(), 1)), recurrence)

    def _mass_for_new_sources(self, on_label: Mask, unlabelled: Mask) -> Floats:
        """A new source is like those that were seen once or twice, and not like those with long records."""
        domain = self._votes.domain
        rare = [
            rows / np.maximum(self._by_source(rows.astype(float))[domain], 1) ** 2
            for rows in (on_label, unlabelled)
        ]
        return self._mass * ~self._held[domain] * (rare[0] + UNLABELLED_FOR_NEW_SOURCES * rare[1])

    def _followers(self, truth: Floats, label: Floats, rates: Rates) -> Follows:
        votes = self._votes
        true, known = truth[votes.claim] > 0.5, (label != 0.5)[votes.claim]
        margin = np.abs(truth[votes.claim] - 0.5) > 1e-6
        wrong = ((votes.amount > 0) != true) & known & margin
        backs_false, denies_true = (rate[votes.domain] for rate in rates.error_rates)
        chance = np.where(true & ~self._picks, denies_true, backs_false)
        return self._pairs.by_errors(wrong, chance, rates.reputation, self._trusted)


def experienced_share(votes: Votes, experienced: Mask, claims: int) -> Floats:
    """For each claim, the share of its votes that come from experienced sources."""
    counts = np.bincount(votes.claim, minlength=claims)
    return np.bincount(votes.claim, experienced[votes.domain], claims) / np.maximum(counts, 1)


def standings(labelled: Floats, right: Floats, rating: Floats, trust: Floats) -> Words:
    """Only labels, ratings and the user's word count here, so that sources cannot vouch for each other."""
    accuracy = (right + PRIOR_CLAIMS * np.nan_to_num(rating, nan=0.5)) / (labelled + PRIOR_CLAIMS)
    good = np.where(np.isnan(trust), accuracy >= GOOD_ACCURACY, trust == 1)
    return np.select([good, _unproven(labelled, rating)], [GOOD, UNPROVEN], PROVEN)


def ratings(corpus: Corpus, kind: str) -> Floats:
    return corpus.numbers(kind, "rating").clip(0, 1)


def _new_source(counts: Rates, least: float) -> NewSource:
    prior = NEW_SOURCE_PRIOR_CLAIMS * np.array([0.5, 0.5, 1])
    right, seen = np.array([rate.sum(axis=1) for rate in vars(counts).values()]).T
    return NewSource(*np.maximum((right + PRIOR_ACCURACY * prior) / (seen + prior), least).tolist())


def _ceiling(labelled: Floats, right: Floats) -> Floats:
    """Agreement cannot make a source that labels show to be mostly wrong look better than they allow."""
    size = np.maximum(labelled, 1)
    return np.where(labelled - right > np.maximum(right, 1), wilson_interval(right / size, size)[1], 1.0)


def _unproven(labelled: Floats, rating: Floats) -> Mask:
    return (labelled < PROVEN_CLAIMS) & ~(rating > 0.5)
