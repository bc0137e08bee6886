"""A model's account of one claim, from which an explanation is written."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from claimeval.corpus import Ints
from claimeval.store.store import Row

MAIN_SOURCES = 5
"""So many of a claim's sources get a verdict without them."""

Outcome = Row
"""A `verdict`, `score` and `probability`."""


@dataclass
class Account:
    outcome: Outcome
    why: str = "decided"
    """One of the words of `weighing.decide`."""
    sources: dict[int, Row] = field(default_factory=dict)
    """By the domain's row: its `pull`, and whatever else the model can say of it."""
    copies: dict[int, int] = field(default_factory=dict)
    """By a passage's row: that of the passage that speaks for it."""
    signals: list[Row] = field(default_factory=list)
    sum: Row | None = None
    classes: Row | None = None
    rules: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def main_sources(self) -> list[int]:
        pulling = [domain for domain, source in self.sources.items() if source["pull"]]
        return sorted(pulling, key=lambda domain: -abs(self.sources[domain]["pull"]))[:MAIN_SOURCES]


def outcome(verdict: Any, score: Any, probability: Any = None) -> Outcome:
    return {"verdict": verdict and str(verdict), "score": number(score), "probability": number(probability)}


def number(value: Any) -> float | None:
    """For JSON, which has no NaN."""
    return None if value is None or np.isnan(value) else float(value) + 0.0


def pulls_by_domain(domains: Ints, pulls: Any) -> dict[int, Row]:
    totals = np.bincount(domains, pulls)
    return {domain: {"pull": number(totals[domain])} for domain in np.unique(domains).tolist()}
