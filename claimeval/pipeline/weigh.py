"""Verdicts on claims that come with their passages. Nothing is stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from claimeval.corpus import STANCES
from claimeval.errors import InputError, LimitError, StateError
from claimeval.files.records import read_fields
from claimeval.models.catalog import load_model, model_of_run
from claimeval.models.default.model import run_without_labels
from claimeval.models.model import Model
from claimeval.models.verdicts import checked_threshold
from claimeval.pipeline.explain import Explanation, explanation
from claimeval.pipeline.stance import predict_in
from claimeval.reading.judges.judge import Passage
from claimeval.sources import locate
from claimeval.store.excerpts import Excerpt, fitted_by, read_domains
from claimeval.store.listings import Listings
from claimeval.store.locking import whole_read
from claimeval.store.runs import StoredRun, read_last_run
from claimeval.store.sources import SourceNames
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer

MAX_CLAIMS = 100
MAX_PASSAGES = 5_000
_CLAIM_FIELDS = ("id", "text", "speaker", "group")
_PASSAGE_FIELDS = ("id", "url", "text", "title", "stance", "strength")
_SIDES = {stance: side for side, stance in STANCES.items()}


def weigh(
    store: Store, category: str, claims: Sequence[Mapping[str, Any]], *, threshold: float | None = None
) -> list[Explanation]:
    """An explanation of each claim, by the stored sources. A claim has a `text`, and `evidence`."""
    threshold = None if threshold is None else checked_threshold(threshold)
    rows, passages = _parsed(claims)
    sources = SourceNames(Writer(store, category)).of(passage["url"] for passage in passages)
    for passage in passages:
        passage |= {"domain": sources[passage["url"]], "url": locate(passage["url"]).page}
    names = sorted(set(sources.values()))

    def read() -> tuple[StoredRun | None, list[Row]]:
        return read_last_run(store, category), read_domains(store, category, names)

    run, known = whole_read(store, category, read)
    if run is None:
        raise StateError(f"Category {category!r} has no credibility to weigh by. Evaluate it first.")
    domains = _rated(store, category, names, known, passages)
    _judge(store, category, rows, passages)
    excerpt = Excerpt(category, rows, passages, domains, fitted_by(store, category, run))
    run = replace(run, threshold=threshold or run.threshold)
    return _explained(model_of_run(run.model, run.rules), excerpt, run)


def weigh_unstored(
    claims: Sequence[Mapping[str, Any]], *, threshold: float | None = None
) -> list[Explanation]:
    """As `weigh`, with no store: the default model, with no labels and every source new.

    Every passage has its `stance`, and may have the judge's `confidence` and `quote`. Its `source` may be
    named in place of a `url`.
    """
    passages = []
    for row, claim in enumerate(claims):
        for position, given in enumerate(claim.get("evidence") or ()):
            domain = given.get("source") or locate(given["url"]).domain
            found = {
                "claim": row,
                "domain": domain,
                "url": given.get("url") or domain,
                "side": _SIDES[given["stance"]],
            }
            passages.append({"id": f"claims[{row}].evidence[{position}]", "strength": 1.0, **given, **found})
    rows = [{name: claim.get(name) for name in _CLAIM_FIELDS} for claim in claims]
    domains = [{"name": name} for name in sorted({passage["domain"] for passage in passages})]
    run = run_without_labels(None if threshold is None else checked_threshold(threshold))
    return _explained(load_model("default"), Excerpt("", rows, passages, domains), run)


def _explained(model: Model, excerpt: Excerpt, run: StoredRun) -> list[Explanation]:
    breakdowns = model.predict(excerpt, run)
    for claim, breakdown in zip(excerpt.claims, breakdowns, strict=True):
        claim |= breakdown.outcome
        for domain, contribution in breakdown.sources.items():
            excerpt.domains[domain] |= contribution.source
    return [explanation(excerpt, row, breakdown, run) for row, breakdown in enumerate(breakdowns)]


def _parsed(claims: Sequence[Mapping[str, Any]]) -> tuple[list[Row], list[Row]]:
    if not isinstance(claims, list | tuple):
        raise InputError("claims must be a list.")
    if len(claims) > MAX_CLAIMS:
        raise LimitError(f"There are {len(claims):,} claims, and the limit is {MAX_CLAIMS} at once.")
    rows: list[Row] = []
    passages: list[Row] = []
    for row, claim in enumerate(claims):
        rows.append(_fields(claim, _CLAIM_FIELDS, "text", f"claims[{row}]"))
        passages += _passages(claim.get("evidence") or [], row, MAX_PASSAGES - len(passages))
    return rows, passages


def _passages(evidence: Any, claim: int, room: int) -> Iterator[Row]:
    if not isinstance(evidence, list | tuple):
        raise InputError(f"claims[{claim}].evidence must be a list.")
    if len(evidence) > room:
        raise LimitError(f"There are more passages than the limit of {MAX_PASSAGES:,} at once.")
    for position, given in enumerate(evidence):
        place = f"claims[{claim}].evidence[{position}]"
        passage: Row = {"id": place, "strength": 1.0, **_fields(given, _PASSAGE_FIELDS, "url", place)}
        yield passage | {"claim": claim, "side": _SIDES[passage.get("stance", "neutral")]}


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


def _rated(store: Store, category: str, names: list[str], known: list[Row], passages: list[Row]) -> list[Row]:
    """Every source, known or not, with its rating. A passage on a rated page gets that rating."""
    stored = {domain["name"]: domain for domain in known}
    ratings = Listings(Writer(store, category), "rating")
    ratings.load(names)
    for passage in passages:
        passage["page_rating"] = ratings.of_page(passage["url"], passage["domain"])
    ranks = Listings(Writer(store, category), "rank")
    ranks.load(name for name in names if name not in stored)
    return [
        stored.get(name) or {"name": name, "rating": ratings.of_domain(name), "rank": ranks.of_domain(name)}
        for name in names
    ]


def _judge(store: Store, category: str, claims: list[Row], passages: list[Row]) -> None:
    waiting = [passage for passage in passages if "stance" not in passage]
    if waiting:
        asked = [Passage(claims[p["claim"]]["text"], p.get("text", ""), p.get("title", "")) for p in waiting]
        for passage, prediction in zip(waiting, predict_in(store, category, asked), strict=True):
            passage |= prediction._asdict()
