"""Verdicts on claims that come with their passages, by the stored credibility. Nothing is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np

from claimeval.corpus import STANCES
from claimeval.errors import InputError, LimitError, StateError
from claimeval.files.records import read_fields
from claimeval.models.account import Account
from claimeval.models.default.accounts import Recount
from claimeval.models.default.newcomers import held_values, up_to_date
from claimeval.models.default.records import Typical
from claimeval.models.default.signals import FITTED, Lexicons
from claimeval.models.default.weighing import Weighing, checked_threshold
from claimeval.models.other_accounts import by_tally, solved_alone, stored_program
from claimeval.pipeline.explanations import explanation
from claimeval.pipeline.stance import judge_pairs
from claimeval.sources import locate
from claimeval.store.categories import read_fitted
from claimeval.store.excerpts import Excerpt, read_domains, read_last_run
from claimeval.store.listings import Listings
from claimeval.store.locking import whole_read
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer

MAX_CLAIMS = 100
MAX_PASSAGES = 5_000
_CLAIM_FIELDS = ("id", "text", "speaker", "group")
_PASSAGE_FIELDS = ("id", "url", "text", "title", "stance", "strength")
_SIDES = {stance: side for side, stance in STANCES.items()}


def weigh(
    store: Store, category: str, claims: Sequence[Mapping[str, Any]], *, threshold: float | None = None
) -> list[Row]:
    """An explanation of each claim, in order. A claim has a `text`, and passages under `evidence`."""
    if threshold is not None:
        checked_threshold(threshold)
    rows, passages = _parsed(claims)
    names = sorted({passage["domain"] for passage in passages})

    def read() -> tuple[Row, Row, list[Row], Lexicons | None]:
        state, run = read_last_run(store, category)
        if run is None:
            raise StateError(f"Category {category!r} has no credibility to weigh by. Evaluate it first.")
        weighing = run["details"].get("weighing", {})
        uses_signals = weighing.get("signals") or weighing.get("half_signals")
        lexicons = _lexicons(store, category, state["generation"]) if uses_signals else None
        return state, run, read_domains(store, category, names), lexicons

    state, run, known, lexicons = whole_read(store, category, read)
    domains = _rated(store, category, names, known, passages)
    _judge(store, category, rows, passages)
    if "weighing" in run["details"]:
        chosen = threshold or state.get("threshold") or Weighing(**run["details"]["weighing"]).threshold
        run["details"]["threshold"] = chosen
        excerpt = Excerpt(category, rows, passages, up_to_date(domains, run["details"]))
        accounts = _by_default(excerpt, run["details"], lexicons)
    else:
        for domain, held in zip(domains, held_values(domains).tolist(), strict=True):
            domain["credibility"] = domain.get("credibility") if np.isnan(held) else held
        excerpt = Excerpt(category, rows, passages, domains)
        accounts = _by_other_model(excerpt, run)
    return [explanation(excerpt, excerpt.corpus, row, said, state, run) for row, said in enumerate(accounts)]


def weigh_unstored(claims: Sequence[Mapping[str, Any]], *, threshold: float | None = None) -> list[Row]:
    """As `weigh`, with no store: the default model, with no labels and every source new.

    Every passage has its `stance`, and may have the judge's `confidence` and `quote`. Its `source` may be
    named in place of a `url`.
    """
    rows, passages = _parsed(claims, limited=False)
    weighing = Weighing(0.0)
    details = {"weighing": asdict(weighing), "typical_site": asdict(Typical()), "rules": []}
    details["threshold"] = checked_threshold(threshold) if threshold else weighing.threshold
    domains = [{"name": name} for name in sorted({passage["domain"] for passage in passages})]
    excerpt = Excerpt("", rows, passages, up_to_date(domains, details))
    run = {"model": "default", "number": None, "details": details}
    accounts = _by_default(excerpt, details, None)
    return [explanation(excerpt, excerpt.corpus, row, said, {}, run) for row, said in enumerate(accounts)]


def _parsed(claims: Sequence[Mapping[str, Any]], limited: bool = True) -> tuple[list[Row], list[Row]]:
    if not isinstance(claims, list | tuple):
        raise InputError("claims must be a list.")
    if limited and len(claims) > MAX_CLAIMS:
        raise LimitError(f"There are {len(claims):,} claims, and the limit is {MAX_CLAIMS} at once.")
    rows: list[Row] = []
    passages: list[Row] = []
    for row, claim in enumerate(claims):
        rows.append(_fields(claim, _CLAIM_FIELDS, "text", f"claims[{row}]"))
        evidence = claim.get("evidence") or []
        if not isinstance(evidence, list | tuple):
            raise InputError(f"claims[{row}].evidence must be a list.")
        if limited and len(passages) + len(evidence) > MAX_PASSAGES:
            raise LimitError(f"There are more passages than the limit of {MAX_PASSAGES:,} at once.")
        for position, given in enumerate(evidence):
            place = f"claims[{row}].evidence[{position}]"
            if not limited:
                passage: Row = {"id": place, **given}
                passage["strength"] = given.get("strength", 1.0) * given.get("confidence", 1.0)
                domain = given.get("source") or locate(given["url"])[1]
                page = given.get("url") or domain
            else:
                passage = {"id": place, "strength": 1.0, **_fields(given, _PASSAGE_FIELDS, "url", place)}
                page, domain, _ = locate(passage["url"])
            side = _SIDES[passage.get("stance", "neutral")]
            passages.append(passage | {"claim": row, "url": page, "domain": domain, "side": side})
    return rows, passages


def _fields(given: Any, names: Sequence[str], required: str, place: str) -> Row:
    if not isinstance(given, Mapping):
        raise InputError(f"{place} must be an object with a {required}.")
    try:
        fields = read_fields({name: given[name] for name in names if given.get(name) is not None})
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if fields.get(required) is None:
        raise InputError(f"{place} has no {required}.")
    return {name: value for name, value in fields.items() if value is not None}


@lru_cache(maxsize=4)
def _lexicons(store: Store, category: str, generation: int) -> Lexicons | None:
    """`generation` changes with every run, and so ends the cached value's use."""
    data = read_fitted(store, category, FITTED)
    return Lexicons.from_bytes(data) if data else None


def _rated(store: Store, category: str, names: list[str], known: list[Row], passages: list[Row]) -> list[Row]:
    """Every source, known or not, with its rating. A passage on a rated page gets that as its credibility."""
    stored = {domain["name"]: domain for domain in known}
    ratings = Listings(Writer(store, category), "rating")
    ratings.load(names)
    for passage in passages:
        if not stored.get(passage["domain"], {}).get("trust"):
            passage["credibility"] = ratings.of_page(passage["url"], passage["domain"])
    ranks = Listings(Writer(store, category), "rank")
    ranks.load(name for name in names if name not in stored)
    return [
        stored.get(name) or {"name": name, "rating": ratings.of_domain(name), "rank": ranks.of_domain(name)}
        for name in names
    ]


def _judge(store: Store, category: str, claims: list[Row], passages: list[Row]) -> None:
    waiting = [passage for passage in passages if "stance" not in passage]
    if not waiting:
        return
    pairs = [(claims[p["claim"]]["text"], p.get("text") or p.get("title") or "") for p in waiting]
    for passage, stance in zip(waiting, judge_pairs(store, category, pairs), strict=True):
        passage["side"] = _SIDES[stance]


def _by_default(excerpt: Excerpt, details: Row, lexicons: Lexicons | None) -> list[Account]:
    recount = Recount.of_new(excerpt, details, details["threshold"], lexicons)
    accounts = [recount.account(row) for row in range(len(excerpt.claims))]
    if any(not rule["built_in"] and not rule["on_sources"] for rule in details["rules"]):
        for account in accounts:
            account.notes.append("Your rules about claims apply only to stored claims.")
    return accounts


def _by_other_model(excerpt: Excerpt, run: Row) -> list[Account]:
    corpus = excerpt.corpus
    accounts = [by_tally(excerpt, corpus, row) for row in range(len(excerpt.claims))]
    solved = solved_alone(excerpt, corpus, stored_program(run["rules"])) if run["rules"] else None
    for row, account in enumerate(accounts):
        if solved:
            account.outcome = solved[row]
            account.notes.append(
                "The score comes from the rules, with each known source held as it is stored."
            )
        else:
            account.notes.append(
                f"The score is the share of the pull that supports, not {run['model']}'s own."
            )
    return accounts
