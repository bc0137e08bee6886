"""What the model knows of each source after step 1 of the rules, and how that is kept on its node."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypedDict

import numpy as np

from claimeval.corpus import DOMAIN, Corpus, Floats, Ints, Mask, Words
from claimeval.models.default.confusion import Confusion
from claimeval.models.default.dependence import Follows
from claimeval.models.default.rates import (
    LOG_ODDS_PER_TRUST,
    PRIOR_CLAIMS,
    NewSource,
    Rates,
    VoteCounter,
    wilson_interval,
)
from claimeval.models.default.records import PROVEN, PROVEN_CLAIMS, UNPROVEN, Records, ratings, standings
from claimeval.models.default.votes import Inputs

TRUSTED_CLAIMS, RATED_CLAIMS = 40, 8
"""The user's trust, and a rating above 0.5, count as a record of this length."""


class Shared(TypedDict):
    """What a run learned of its sources in general."""

    new_source: dict[str, float]
    false_spread: float
    classes: list[str]
    class_shares: list[float]


@dataclass(frozen=True)
class Sources:
    """Arrays have a value for each source."""

    credibility: Floats
    trust: Floats
    """Two rows: the rules' TrustFor and TrustAgainst."""
    rates: Rates
    labelled: Ints
    standing: Words
    experienced: Mask
    follows: Follows
    confusion: Confusion | None
    false_spread: float

    @classmethod
    def solved(cls, credibility: Floats, trust: Floats, records: Records) -> Self:
        learned = (records.rates, records.labelled, records.standing, records.experienced, records.follows)
        return cls(credibility, trust, *learned, records.confusion, records.false_spread)

    @classmethod
    def stored(cls, corpus: Corpus, shared: Shared, scale: float, renew: bool) -> Self:
        """As the last run left them. One that it did not weigh is new.

        With `renew`, so is one that the user has trusted or distrusted since.
        """

        def column(name: str, otherwise: Any) -> Any:
            values = zip(corpus.column(DOMAIN, name), otherwise, kept, strict=True)
            return np.array([old if keep and old is not None else fresh for old, fresh, keep in values])

        kept = ~np.isnan(corpus.numbers(DOMAIN, "weight_for"))
        if renew:
            kept &= np.isnan(corpus.trust) | (corpus.trust == corpus.numbers(DOMAIN, "credibility"))
        rating, none = (
            np.where(np.isnan(corpus.trust), ratings(corpus, DOMAIN), corpus.trust),
            np.zeros(len(kept)),
        )
        rates, unit = (
            Rates.starting(
                NewSource(**shared["new_source"]),
                rating,
                shared["false_spread"] if corpus.is_value().all() else 1.0,
            ),
            LOG_ODDS_PER_TRUST * scale,
        )
        weights = [
            column(f"weight_{side}", unit * worth)
            for side, worth in zip(("for", "against"), rates.worth, strict=True)
        ]
        record = column("record", _packed(rates)).reshape(-1, 3, 2).transpose(1, 2, 0)
        classes = len(shared["class_shares"])
        factors = column("class_factors", np.ones((len(kept), classes**2))).reshape(
            len(kept), classes, classes
        )
        return cls(
            column("credibility", rates.reputation).astype(float),
            np.array(weights, dtype=float) / unit,
            Rates(*record),
            column("labelled_claims", none.astype(int)).astype(int),
            column("standing", standings(none, none, rating, corpus.trust)).astype(str),
            column("experienced", none > 0).astype(bool),
            _stored_follows(corpus, kept),
            Confusion(shared["class_shares"], factors) if classes else None,
            shared["false_spread"],
        )

    def with_label(self, inputs: Inputs, claim: int) -> Self:
        """After one more labelled claim. Only its own sources' records move, and the calibration stays."""
        corpus, groups, votes = inputs.corpus, inputs.groups, inputs.votes()
        label, free = groups.implied_labels(corpus.label), np.isnan(corpus.trust)
        counts = (groups.question == groups.question[claim]) & ((label == 0) | (label == 1))
        votes = votes.take(counts[votes.claim] & free[votes.domain] & (votes.amount != 0))
        added = VoteCounter(votes, groups, np.abs(votes.amount), len(free)).count(label, self.false_spread)
        rates, labelled = (
            self.rates.plus(added),
            self.labelled + np.bincount(votes.domain, minlength=len(free)),
        )
        return replace(
            self,
            credibility=(self.credibility + rates.reputation - self.rates.reputation).clip(0, 1),
            trust=(self.trust + rates.worth - self.rates.worth).clip(0),
            rates=rates,
            labelled=labelled,
            standing=np.where(
                (self.standing == UNPROVEN) & (labelled == PROVEN_CLAIMS), PROVEN, self.standing
            ),
        )

    @cached_property
    def in_crowd(self) -> Mask:
        return np.asarray((self.standing == UNPROVEN) & ~self.experienced)

    @property
    def weights(self) -> Floats:
        """For and against: the log-odds of one whole vote, before credibility and calibration."""
        return LOG_ODDS_PER_TRUST * self.trust

    def record_length(self, corpus: Corpus) -> Floats:
        given = np.select([corpus.trust == 1, ratings(corpus, DOMAIN) > 0.5], [TRUSTED_CLAIMS, RATED_CLAIMS])
        return np.where(self.standing == UNPROVEN, 0.0, self.labelled + given)

    def shown(self, corpus: Corpus) -> dict[str, Any]:
        """The properties that an explanation shows of each source, besides its credibility."""
        interval = wilson_interval(self.credibility, self.labelled + PRIOR_CLAIMS)
        low, high = np.where(np.isnan(corpus.trust), interval, self.credibility)
        return {
            "labelled_claims": self.labelled,
            "credibility_low": low,
            "credibility_high": high,
            "standing": np.where(corpus.ignored, np.array(None), self.standing),
        }

    def properties(self, corpus: Corpus, scale: float) -> dict[str, Any]:
        """What to store on each source, besides its credibility."""
        weight_for, weight_against = np.where(corpus.ignored, np.nan, scale * self.weights)
        names, count = corpus.keys(DOMAIN), corpus.count(DOMAIN)
        leaders: list[Any] = [None] * count
        follow_rates: list[Any] = [None] * count
        for follower, leader, rate in zip(
            *(part.tolist() for part in vars(self.follows).values()), strict=True
        ):
            leaders[follower] = [*(leaders[follower] or ()), names[leader]]
            follow_rates[follower] = [*(follow_rates[follower] or ()), rate]
        properties = self.shown(corpus) | {
            "weight_for": weight_for,
            "weight_against": weight_against,
            "record": _packed(self.rates).round(3).tolist(),
            "experienced": [flag or None for flag in self.experienced.tolist()],
            "follows": leaders,
            "follow_rates": follow_rates,
        }
        if self.confusion:
            properties["class_factors"] = self.confusion.factors.reshape(count, -1).tolist()
        return properties


def _packed(rates: Rates) -> Floats:
    return np.concatenate([rates.true, rates.false, rates.overall]).T


def _stored_follows(corpus: Corpus, kept: Mask) -> Follows:
    rows = {name: row for row, name in enumerate(corpus.keys(DOMAIN))}
    listed = zip(corpus.column(DOMAIN, "follows"), corpus.column(DOMAIN, "follow_rates"), strict=True)
    pairs = [
        (follower, rows[name], rate)
        for follower, (leaders, rates) in enumerate(listed)
        for name, rate in zip(leaders or (), rates or (), strict=False)
        if name in rows and kept[follower]
    ]
    return Follows(*map(np.array, zip(*pairs, strict=True))) if pairs else Follows.none()
