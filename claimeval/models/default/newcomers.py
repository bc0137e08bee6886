"""How stored sources stand now, where the last run did not weigh them or the user has held them since."""

import numpy as np

from claimeval.corpus import Floats
from claimeval.models.default.records import (
    LOG_ODDS_PER_TRUST,
    Typical,
    credible_interval,
    judge_sites,
    standings,
)
from claimeval.store.store import Row

_HELD = {"trust": 1.0, "distrust": 0.0}


def held_values(domains: list[Row]) -> Floats:
    return np.array([_HELD.get(domain.get("trust") or "", np.nan) for domain in domains], dtype=float)


def up_to_date(domains: list[Row], details: Row) -> list[Row]:
    """A source that the last run did not weigh, or that the user has held since, starts afresh."""
    held = held_values(domains)
    credibility = np.array([domain.get("credibility") for domain in domains], dtype=float)
    weighed = np.array([domain.get("weight_for") is not None for domain in domains], dtype=bool)
    current = weighed & (np.isnan(held) | (held == credibility))
    rows = zip(domains, _as_newcomers(domains, details), current, strict=True)
    return [stored if is_current else fresh for stored, fresh, is_current in rows]


def _as_newcomers(domains: list[Row], details: Row) -> list[Row]:
    """The sources as they would stand with no record: by their rating, or the user's word, or as typical."""
    trust, none = held_values(domains), np.zeros(len(domains), dtype=np.int64)
    rating = np.where(np.isnan(trust), np.array([d.get("rating") for d in domains], dtype=float), trust)
    typical, scale = Typical(**details["typical_site"]), LOG_ODDS_PER_TRUST * details["weighing"]["scale"]
    credibility, worth_for, worth_against = judge_sites(np.zeros((4, len(domains))), typical, rating, trust)
    low, high = credible_interval(credibility, none, ~np.isnan(trust))
    columns = {
        "credibility": credibility,
        "credibility_low": low,
        "credibility_high": high,
        "weight_for": scale * worth_for,
        "weight_against": scale * worth_against,
        "standing": standings(none, none, rating, trust),
    }
    return [
        {"labelled_claims": 0} | domain | {name: column[row].item() for name, column in columns.items()}
        for row, domain in enumerate(domains)
    ]
