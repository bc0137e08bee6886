"""A few claims with their passages and sources, read and written apart from the rest of the category."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np

from claimeval.corpus import (
    CLAIM,
    DOMAIN,
    EVIDENCE,
    LABEL_VALUES,
    TRUST_VALUES,
    WEBPAGE,
    Corpus,
    Scores,
    word,
)
from claimeval.store.categories import read_fitted
from claimeval.store.corrections import missing
from claimeval.store.locking import close_commit, open_commit
from claimeval.store.queries import SIDE_OF_EDGE
from claimeval.store.runs import StoredRun
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store, Transaction

MOST_RIVALS = 100
"""Of a claim's rivals, only so many are read: those with the highest scores."""
MOST_NEIGHBOURS = 50

Fitted = Callable[[str], bytes | None]


@dataclass(frozen=True)
class Excerpt:
    """A `Reader` over rows of properties. A passage also has `claim` (a row), `url`, `domain` and `side`."""

    category: str
    claims: list[Row]
    passages: list[Row]
    domains: list[Row]
    read_fitted: Fitted | None = None
    _columns: dict[tuple[str, str], list[Any]] = field(default_factory=dict, init=False)

    @cached_property
    def pages(self) -> list[Row]:
        sites = {passage["url"]: passage["domain"] for passage in self.passages}
        return [{"url": url, "domain": domain} for url, domain in sites.items()]

    @cached_property
    def corpus(self) -> Corpus:
        domain_row = {domain["name"]: row for row, domain in enumerate(self.domains)}
        page_row = {page["url"]: row for row, page in enumerate(self.pages)}
        trust = [word(setting) for setting in self.column(DOMAIN, "trust")]
        confidence = np.nan_to_num(np.array(self.column(EVIDENCE, "confidence"), dtype=float), nan=1.0)
        return Corpus(
            self.category,
            self,
            label=np.array([LABEL_VALUES.get(word(label), np.nan) for label in self.column(CLAIM, "label")]),
            trust=np.array([TRUST_VALUES.get(setting, np.nan) for setting in trust]),
            ignored=np.array([setting == "ignore" for setting in trust], dtype=bool),
            page_domain=np.array([domain_row[page["domain"]] for page in self.pages], dtype=np.int64),
            evidence_page=np.array([page_row[url] for url in self.column(EVIDENCE, "url")], dtype=np.int64),
            evidence_claim=np.array(self.column(EVIDENCE, "claim"), dtype=np.int64),
            side=np.array(self.column(EVIDENCE, "side"), dtype=np.int64),
            strength=np.array(self.column(EVIDENCE, "strength"), dtype=float) * confidence,
            hidden=np.zeros(len(self.passages), dtype=bool),
        )

    def as_evaluated(self, run: StoredRun) -> Corpus:
        """Without what has no credibility, and so took no part in the last run."""
        unscored = np.isnan(self.corpus.numbers(EVIDENCE, "credibility")) & (not run.writing)
        return replace(
            self.corpus, ignored=np.isnan(self.corpus.numbers(DOMAIN, "credibility")), hidden=unscored
        )

    def column(self, kind: str, name: str) -> Sequence[Any]:
        if (kind, name) not in self._columns:
            rows = {CLAIM: self.claims, EVIDENCE: self.passages, WEBPAGE: self.pages, DOMAIN: self.domains}
            self._columns[kind, name] = [row.get(name) for row in rows[kind]]
        return self._columns[kind, name]

    def fitted(self, name: str) -> bytes | None:
        return self.read_fitted(name) if self.read_fitted else None


def read_excerpt(
    store: Store, category: str, run: StoredRun | None, claim_ids: Sequence[str], others: Sequence[str] = ()
) -> Excerpt:
    """These claims first; then their rivals, repeats and negations, and those of `others` that exist."""
    query = statement("assess/claims")
    found = store.read(query, category=category, ids=[*claim_ids, *others], most_rivals=MOST_RIVALS)
    claims = {row["claim"]["id"]: row["claim"] for row in found}
    for key in claim_ids:
        if key not in claims:
            raise missing(category, CLAIM, key)
    claims |= {claim["id"]: claim for row in found for claim in row["related"]}
    ids = list(dict.fromkeys([*claim_ids, *claims]))
    (evidence,) = store.read(statement("assess/passages"), category=category, ids=ids)
    for passage in evidence["passages"]:
        passage["side"] = SIDE_OF_EDGE[passage["edge"]]
        if run and run.writing:
            # It may be the next run's already.
            passage["credibility"] = None
    return Excerpt(
        category,
        [claims[key] for key in ids],
        evidence["passages"],
        evidence["domains"],
        fitted_by(store, category, run),
    )


def read_neighbours(store: Store, category: str, claim_id: str) -> tuple[list[str], bool]:
    """The closest unlabelled calls that share a source with this claim, and whether those are all."""
    query = statement("assess/neighbours")
    (found,) = store.read(query, category=category, id=claim_id, most_sources=20, most_passages=300)
    return found["ids"][:MOST_NEIGHBOURS], not found["cut"] and len(found["ids"]) <= MOST_NEIGHBOURS


def write_excerpt(store: Store, excerpt: Excerpt, scores: Scores, claims: Sequence[int]) -> None:
    """Store the scores of these claims, of their passages, and of sources that had none. Hold the lock."""
    corpus, credibility = excerpt.corpus, scores.credibility[DOMAIN].round(6)

    def rows(columns: Mapping[str, Any], wanted: Iterable[int]) -> list[Row]:
        plain = {
            name: values.tolist() if isinstance(values, np.ndarray) else values
            for name, values in columns.items()
        }
        return [
            {name: None if values[row] != values[row] else values[row] for name, values in plain.items()}
            for row in wanted
        ]

    of_claims = {
        "id": corpus.keys(CLAIM),
        "score": scores.score.round(6),
        "probability": scores.probability.round(6),
        "model_verdict": np.where(corpus.labelled, np.array(None), scores.verdict),
        **scores.properties[CLAIM],
    }
    passages = np.flatnonzero(np.isin(corpus.evidence_claim, claims))
    changed = ~np.isclose(credibility, corpus.numbers(DOMAIN, "credibility"), atol=1e-5, equal_nan=True)
    domains = np.intersect1d(np.flatnonzero(changed), corpus.evidence_domain[passages])
    sources = {
        "domains": rows(
            {"name": corpus.keys(DOMAIN), "credibility": credibility, **scores.properties[DOMAIN]}, domains
        ),
        "passages": rows(
            {"id": corpus.keys(EVIDENCE), "credibility": scores.credibility[EVIDENCE].round(6)}, passages
        ),
    }

    def write(transaction: Transaction) -> None:
        transaction.run(statement("assess/write_sources"), category=excerpt.category, **sources)
        query = statement("assess/write_claims", mark=statement("browser/mark_verdict"))
        transaction.run(query, category=excerpt.category, rows=rows(of_claims, claims))

    open_commit(store, excerpt.category)
    store.transact(write)
    close_commit(store, excerpt.category)


def read_domains(store: Store, category: str, names: list[str]) -> list[Row]:
    """Those of the sources that the category knows."""
    return list(store.read(statement("assess/domains"), category=category, names=names)[0]["domains"])


def fitted_by(store: Store, category: str, run: StoredRun | None) -> Fitted | None:
    return partial(_read_fitted, store, category, run.generation) if run else None


@lru_cache(maxsize=4)
def _read_fitted(store: Store, category: str, generation: int, name: str) -> bytes | None:
    """`generation` changes with every run, and so ends the cached value's use."""
    return read_fitted(store, category, name)
