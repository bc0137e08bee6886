"""Explains why a claim has its verdict, in plain JSON values. docs/explain.md describes the fields."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, cast

import numpy as np
from typing_extensions import TypedDict

from claimeval.corpus import STANCES, word
from claimeval.models.catalog import model_of_run
from claimeval.models.model import Breakdown, Contribution, Outcome, RulePull, SignalPull, Sum, outcome
from claimeval.pipeline.reasons import reason
from claimeval.store.excerpts import Excerpt, read_excerpt
from claimeval.store.locking import whole_read
from claimeval.store.runs import StoredRun, read_last_run
from claimeval.store.store import Store

SHOWN_SOURCES = 50
SHOWN_PASSAGES = 5
SHOWN_RELATED = 10

_OF_DOMAIN = ("credibility", "credibility_low", "credibility_high", "labelled_claims", "standing", "trust")
_OF_CONTRIBUTION = ("pull", "voice", "share", "weight", "copy_of", "follows", "without")
LABEL_DECIDES = "The label decides the verdict. The sum and the what-ifs leave it aside."
STALE = "The data has changed since the last evaluation, so the numbers may not add up."
WRITING = "An evaluation is being stored or was interrupted: passages show no credibility."


class Passage(TypedDict):
    id: str
    claim_id: str | None
    url: str
    title: str | None
    text: str | None
    quote: str | None
    """The words of a long passage that decided its stance."""
    stance: str
    predicted: bool
    confidence: float | None
    """How sure the judge was, where the stance was predicted."""
    strength: float
    credibility: float | None
    copy_of: str | None
    page_hash: str | None
    fetched_at: str | None
    unread: str | None


class Source(TypedDict):
    domain: str
    stance: str
    pull: float | None
    """How far it moves the claim, toward true if positive. It is voice * share * credibility * weight."""
    voice: float | None
    """Its vote, from -1 to 1."""
    share: float | None
    """How much of that vote is its own, and not copied or one of a crowd."""
    weight: float | None
    copy_of: str | None
    follows: str | None
    """A source that it seems to copy."""
    without: Outcome | None
    """The outcome if this source were left out. Only the main sources have it."""
    credibility: float | None
    credibility_low: float | None
    credibility_high: float | None
    labelled_claims: int | None
    standing: str | None
    trust: str | None
    note: str | None
    passages: list[Passage]
    passage_count: int


class SideTotal(TypedDict):
    sources: int
    pull: float


class OtherSources(TypedDict):
    count: int
    pull: float


class Related(TypedDict):
    id: str | None
    text: str | None
    relation: str
    """repeats, negates or rival."""
    verdict: str | None


class Unread(TypedDict):
    url: str
    reason: str


class Explanation(Outcome):
    category: str
    id: str | None
    text: str | None
    label: str | None
    held_out: float | None
    classes: dict[str, float] | None
    reason: str
    decided_by: str | None
    """In a word, what decided the verdict."""
    prior_only: bool
    """Whether no evidence moved the claim."""
    model: str | None
    run: int | None
    stale: bool
    threshold: float | None
    sources: list[Source]
    other_sources: OtherSources
    sides: dict[str, SideTotal]
    related: list[Related]
    signals: list[SignalPull]
    sum: Sum | None
    rules: list[RulePull]
    unread: list[Unread]
    search_status: str | None
    search_detail: str | None
    notes: list[str]


def explain(store: Store, category: str, claim_id: str) -> Explanation:
    """The reason for a claim's verdict, the sources and quotes for and against it, and the rules at work.

    Only the claim, the claims related to it and their sources are read.
    """

    def read() -> tuple[StoredRun | None, Excerpt]:
        run = read_last_run(store, category)
        return run, read_excerpt(store, category, run, [claim_id])

    run, excerpt = whole_read(store, category, read)
    claim, breakdown = excerpt.claims[0], Breakdown()
    if run and claim.get("score") is not None:
        breakdown = model_of_run(run.model, run.rules).explain(excerpt, run)
    breakdown.outcome = outcome(claim.get("verdict"), claim.get("score"), claim.get("probability"))
    if claim.get("probability_half_true") is not None:
        stored = {"false": "probability_false", "half-true": "probability_half_true", "true": "probability"}
        breakdown.classes = {name: claim[key] for name, key in stored.items()}
    notes = {
        LABEL_DECIDES: claim.get("label") is not None and breakdown.sources,
        STALE: run and run.stale,
        WRITING: run and run.writing,
    }
    breakdown.notes += [note for note, applies in notes.items() if applies]
    return explanation(excerpt, 0, breakdown, run)


def explanation(excerpt: Excerpt, row: int, breakdown: Breakdown, run: StoredRun | None) -> Explanation:
    claim, passages = excerpt.claims[row], _passages_by_domain(excerpt, row, breakdown)
    listed = [(_source(excerpt, domain, rows, breakdown), rows) for domain, rows in passages.items()]
    listed.sort(
        key=lambda pair: (-abs(pair[0]["pull"] or 0), pair[0]["stance"] == "neutral", pair[0]["domain"])
    )
    for source, rows in listed[:SHOWN_SOURCES]:
        source["passages"] = _quotes(excerpt, rows, source["stance"], breakdown)
    sources, label = [source for source, _ in listed], word(claim.get("label")) or None
    sides = {
        stance: [source for source in sources if source["stance"] == stance] for stance in STANCES.values()
    }
    unread = zip(claim.get("unread_urls") or (), claim.get("unread_reasons") or (), strict=False)
    related = _related(excerpt, breakdown)
    verdict = label or breakdown.outcome["verdict"]
    moved = any(source["pull"] for source in sources) or breakdown.moved_otherwise
    return {
        "category": excerpt.category,
        "id": claim.get("id"),
        "text": claim.get("text"),
        "label": label,
        **breakdown.outcome,
        "verdict": verdict,
        "held_out": claim.get("held_out") if label else None,
        "classes": breakdown.classes,
        "reason": reason(claim, breakdown, sides, related),
        "decided_by": "label" if label else breakdown.decided_by,
        "prior_only": verdict == "insufficient" and not moved,
        "model": run.model if run else None,
        "run": run.number if run else None,
        "stale": run.stale if run else True,
        "threshold": breakdown.threshold,
        "sources": sources[:SHOWN_SOURCES],
        "other_sources": {"count": len(sources[SHOWN_SOURCES:]), "pull": _pull(sources[SHOWN_SOURCES:])},
        "sides": {stance: {"sources": len(side), "pull": _pull(side)} for stance, side in sides.items()},
        "related": related[:SHOWN_RELATED],
        "signals": breakdown.signals,
        "sum": breakdown.sum,
        "rules": breakdown.rules,
        "unread": [{"url": url, "reason": cause} for url, cause in unread],
        "search_status": claim.get("search_status"),
        "search_detail": claim.get("search_detail"),
        "notes": breakdown.notes,
    }


def _pull(sources: list[Source]) -> float:
    return sum(source["pull"] or 0.0 for source in sources)


def _related(excerpt: Excerpt, breakdown: Breakdown) -> list[Related]:
    """Labelled claims first, then the likeliest."""
    claims = excerpt.claims
    order = sorted(
        breakdown.related,
        key=lambda row: (
            word(claims[row].get("label")) != "true",
            not claims[row].get("label"),
            -(claims[row].get("score") or 0),
        ),
    )
    return [
        {
            "id": claims[row].get("id"),
            "text": claims[row].get("text"),
            "relation": breakdown.related[row],
            "verdict": word(claims[row].get("label")) or claims[row].get("verdict"),
        }
        for row in order
    ]


def _passages_by_domain(excerpt: Excerpt, claim: int, breakdown: Breakdown) -> dict[int, list[int]]:
    passages: dict[int, list[int]] = defaultdict(list)
    rows = np.flatnonzero(excerpt.corpus.evidence_claim == claim)
    for row, domain in zip(rows.tolist(), excerpt.corpus.evidence_domain[rows].tolist(), strict=True):
        passages[domain].append(row)
    for domain, contribution in breakdown.sources.items():
        passages[domain] += contribution.passages
    return passages


def _source(excerpt: Excerpt, domain: int, rows: list[int], breakdown: Breakdown) -> Source:
    """With no quotes yet, since few of a claim's sources are shown with them."""
    stored, corpus = excerpt.domains[domain], excerpt.corpus
    said = breakdown.sources.get(domain) or Contribution(None)
    backs_rival = said.voice is None and bool(said.passages)
    balance = -1.0 if backs_rival else said.voice
    if balance is None:
        balance = float(corpus.side[rows] @ corpus.strength[rows])
    notes = {
        "You ignore this source.": stored.get("trust") == "ignore",
        "It was not part of the last evaluation.": breakdown.late.issuperset(rows),
        f"It has the same text as {said.copy_of}, which counts for both.": said.copy_of,
        "You distrust this source.": stored.get("trust") == "distrust",
        "It backs a rival claim.": backs_rival,
        "You trust this source.": stored.get("trust") == "trust",
        "Its passages cancel out.": said.voice == 0,
        "Its record gives it no say.": said.voice and not said.pull,
        f"It often copies {said.follows}, so it adds little to that source.": said.follows,
        "It has little or no record, so it counts as one of a crowd.": said.voice and said.in_crowd,
    }
    source = {
        "domain": stored["name"],
        "stance": STANCES[(balance > 0) - (balance < 0)],
        **_picked(vars(said), _OF_CONTRIBUTION),
        **_picked(stored, _OF_DOMAIN),
        "note": next((note for note, applies in notes.items() if applies), None),
        "passages": [],
        "passage_count": len(rows),
    }
    return cast(Source, source)


def _quotes(excerpt: Excerpt, rows: list[int], stance: str, breakdown: Breakdown) -> list[Passage]:
    def merit(row: int) -> tuple[bool, bool, float, str]:
        passage = excerpt.passages[row]
        return (
            not passage["side"],
            STANCES[passage["side"]] != stance,
            -excerpt.corpus.strength[row],
            passage["id"],
        )

    def quote(row: int) -> Passage:
        passage, original = excerpt.passages[row], breakdown.copies.get(row)
        derived = {
            "claim_id": excerpt.claims[passage["claim"]].get("id"),
            "stance": STANCES[passage["side"]],
            "predicted": passage.get("stance") is None,
            "copy_of": None if original is None else excerpt.passages[original]["id"],
        }
        return cast(Passage, _picked(passage, Passage.__annotations__) | derived)

    ordered = sorted(rows, key=merit)
    # The best passage on the other side comes second, so that no list of quotes hides it.
    first, sides = ordered[0], excerpt.corpus.side
    same_claim = (
        row for row in ordered if excerpt.passages[row]["claim"] == excerpt.passages[first]["claim"]
    )
    opposed = next((row for row in same_claim if sides[row] * sides[first] < 0), first)
    return list(map(quote, list(dict.fromkeys([first, opposed, *ordered]))[:SHOWN_PASSAGES]))


def _picked(values: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return dict(zip(names, map(values.get, names), strict=True))
