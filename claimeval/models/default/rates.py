"""How often each source backs true claims and denies false ones, and the trust that this earns it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from claimeval.corpus import Floats, Ints
from claimeval.models.default.groups import Groups
from claimeval.models.default.votes import Votes

LOG_ODDS_PER_TRUST = 4.0
MOST_TRUST = 1.5
PRIOR_ACCURACY = 0.7
"""How often a source that was never seen is taken to be right, until labels on such sources say otherwise."""
PRIOR_CLAIMS = 4
"""A record starts with this many claims' worth of the source's rating, or of a new source's rate."""
BEST_PRIOR_ACCURACY = 0.95


@dataclass(frozen=True)
class NewSource:
    """What is expected of a source before it has a record."""

    backs_true: float = PRIOR_ACCURACY
    denies_false: float = PRIOR_ACCURACY
    accuracy: float = PRIOR_ACCURACY


@dataclass(frozen=True)
class Rates:
    """For each source, prior included. Each has the claims on which it was right, and then all of them."""

    true: Floats
    false: Floats
    overall: Floats

    @classmethod
    def starting(cls, new: NewSource, rating: Floats, false_spread: Floats | float = 1.0) -> Self:
        """`false_spread` is the chance that a wrong vote lands on a given false claim."""
        # A source rated 0 says nothing. It does not say the opposite.
        rated = 0.5 + (BEST_PRIOR_ACCURACY - 0.5) * rating
        true, false = (np.where(np.isnan(rating), rate, rated) for rate in (new.backs_true, new.denies_false))
        rates = (true, 1 - (1 - false) * false_spread, np.where(np.isnan(rating), new.accuracy, rating))
        return cls(*(PRIOR_CLAIMS * np.stack([rate, np.ones(len(rating))]) for rate in rates))

    def plus(self, counts: "Rates", most: float = np.inf) -> "Rates":
        """The rates after more claims, which raise their certainty by at most `most` claims."""
        pairs = zip(vars(self).values(), vars(counts).values(), strict=True)
        return Rates(*((a + b) * np.minimum(1, (a[1] + most) / (a[1] + b[1])) for a, b in pairs))

    @property
    def reputation(self) -> Floats:
        return np.asarray(self.overall[0] / self.overall[1])

    @property
    def error_rates(self) -> tuple[Floats, Floats]:
        """How often it backs a false claim, and how often it denies a true one."""
        return 1 - self.false[0] / self.false[1], 1 - self.true[0] / self.true[1]

    @property
    def worth(self) -> Floats:
        """The trust that its support has earned, and its denial."""
        backs_false, denies_true = self.error_rates
        log_odds = np.log([(1 - denies_true) / backs_false, (1 - backs_false) / denies_true])
        # A vote is multiplied by credibility, which must not reward a good record a second time.
        # It does lower a poor one, unless the source chooses among so many answers that luck would do worse.
        poor = PRIOR_ACCURACY * np.minimum(1, backs_false / (1 - PRIOR_ACCURACY))
        trust = log_odds / LOG_ODDS_PER_TRUST / np.maximum(self.reputation, poor)
        return np.asarray(trust.clip(0, MOST_TRUST))


class VoteCounter:
    """Counts votes toward their sources' rates, each by its `mass`, under any estimate of the truth."""

    def __init__(self, votes: Votes, groups: Groups, mass: Floats, sources: int) -> None:
        rows = np.flatnonzero(mass)
        self._claim, self._mass, amount = votes.claim[rows], mass[rows], votes.amount[rows]
        # A vote backs a claim, denies one, or picks one of a group.
        kind = np.where(groups.competes[self._claim] & (amount > 0), 2, amount < 0)
        self._cell = votes.domain[rows] + sources * kind
        self._all = np.bincount(self._cell, self._mass, 3 * sources).reshape(3, -1)

    def count(self, truth: Floats, spread: float, ceiling: Floats | float = 1.0) -> Rates:
        """Picking one claim of a group also passes over the others: the true one, if the pick was wrong.

        Where a source would be right more often than its `ceiling`, the excess counts as errors.
        """
        on_true = np.bincount(self._cell, self._mass * truth[self._claim], self._all.size).reshape(3, -1)
        right, seen = np.array([on_true[0], self._all[1] - on_true[1], on_true[2]]), self._all.sum(axis=0)
        right = right * np.minimum(1, ceiling * seen / np.maximum(right.sum(axis=0), 1e-300))
        (backed, denied_false, picked), (backed_false, denied, missed) = right, self._all - right
        return Rates(
            np.array([backed + picked, backed + denied + picked + missed]),
            np.array(
                [denied_false + picked + (1 - spread) * missed, backed_false + denied_false + picked + missed]
            ),
            np.array([backed + denied_false + picked, seen]),
        )


def wilson_interval(rate: Floats, size: Floats | Ints) -> tuple[Floats, Floats]:
    """The 90% interval of a rate that was measured on so many claims."""
    z = 1.645
    centre = (rate + z**2 / (2 * size)) / (1 + z**2 / size)
    reach = z * np.sqrt(rate * (1 - rate) / size + (z / (2 * size)) ** 2) / (1 + z**2 / size)
    return np.clip(centre - reach, 0, rate), np.clip(centre + reach, rate, 1)
