"""A few claims with their passages and sources, read without touching the rest of the category."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats
from claimeval.store.categories import missing_category
from claimeval.store.corrections import missing
from claimeval.store.queries import SIDE_OF_EDGE
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store
from claimeval.store.unfinished import require_finished


@dataclass(frozen=True)
class Excerpt:
    """A `Reader` over rows of properties. A passage also has `claim` (a row), `url`, `domain` and `side`."""

    category: str
    claims: list[Row]
    passages: list[Row]
    domains: list[Row]
    _columns: dict[tuple[str, str], list[Any]] = field(default_factory=dict, init=False)

    @cached_property
    def pages(self) -> list[Row]:
        sites = {passage["url"]: passage["domain"] for passage in self.passages}
        return [{"url": url, "domain": domain} for url, domain in sites.items()]

    @cached_property
    def corpus(self) -> Corpus:
        """With no labels and no held sources: what those did is in the stored values."""
        domain_row = {domain["name"]: row for row, domain in enumerate(self.domains)}
        page_row = {page["url"]: row for row, page in enumerate(self.pages)}
        return Corpus(
            self.category,
            self,
            label=np.full(len(self.claims), np.nan),
            trust=np.full(len(self.domains), np.nan),
            ignored=np.array([domain.get("trust") == "ignore" for domain in self.domains], dtype=bool),
            page_domain=np.array([domain_row[page["domain"]] for page in self.pages], dtype=np.int64),
            evidence_page=np.array([page_row[url] for url in self.column(EVIDENCE, "url")], dtype=np.int64),
            evidence_claim=np.array(self.column(EVIDENCE, "claim"), dtype=np.int64),
            side=np.array(self.column(EVIDENCE, "side"), dtype=np.int64),
            strength=self.numbers(EVIDENCE, "strength"),
            hidden=np.zeros(len(self.passages), dtype=bool),
        )

    def numbers(self, kind: str, name: str) -> Floats:
        return np.array(self.column(kind, name), dtype=float)

    def column(self, kind: str, name: str) -> Sequence[Any]:
        if (kind, name) not in self._columns:
            rows = {CLAIM: self.claims, EVIDENCE: self.passages, WEBPAGE: self.pages, DOMAIN: self.domains}
            self._columns[kind, name] = [row.get(name) for row in rows[kind]]
        return self._columns[kind, name]

    def fitted(self, name: str) -> bytes | None:
        return None


def read_last_run(store: Store, category: str) -> tuple[Row, Row | None]:
    """The category's properties, and its last run's `number`, `model`, `rules` and `details`."""
    rows = store.read(statement("assess/last_run"), category=category)
    if not rows:
        raise missing_category(category)
    state, run = rows[0]["state"], rows[0]["run"]
    require_finished(state)
    return state, run and run | {"details": json.loads(run["details"])}


def read_excerpt(store: Store, category: str, claim_id: str, most_claims: int) -> Excerpt:
    """The claim first, then its rivals, unless its group has more than `most_claims`."""
    claims = [row["claim"] for row in store.read(statement("assess/claim"), category=category, id=claim_id)]
    if not claims:
        raise missing(category, CLAIM, claim_id)
    if group := claims[0].get("group"):
        query = statement("assess/rivals")
        rivals = store.read(query, category=category, id=claim_id, group=group, limit=most_claims)
        claims += [row["claim"] for row in rivals if len(rivals) < most_claims]
    found = store.read(statement("assess/passages"), category=category, ids=[c["id"] for c in claims])[0]
    for passage in found["passages"]:
        passage["side"] = SIDE_OF_EDGE[passage["edge"]]
    return Excerpt(category, claims, found["passages"], found["domains"])


def read_domains(store: Store, category: str, names: list[str]) -> list[Row]:
    """Those of the sources that the category knows."""
    return list(store.read(statement("assess/domains"), category=category, names=names)[0]["domains"])
