"""Writes a model's account of a claim out as an explanation, in plain JSON values."""

from collections import defaultdict

import numpy as np

from claimeval.corpus import STANCES, Corpus
from claimeval.models.account import Account
from claimeval.store.excerpts import Excerpt
from claimeval.store.store import Row

SHOWN_SOURCES = 50
SHOWN_PASSAGES = 5

_OF_DOMAIN = ("credibility", "credibility_low", "credibility_high", "labelled_claims", "standing", "trust")
_OF_PASSAGE = ("id", "url", "title", "text", "strength", "credibility", "page_hash", "fetched_at", "unread")
_OF_ACCOUNT = ("pull", "voice", "share", "weight", "copy_of", "without")
_ABSTENTIONS = {
    "rivals": "Only its rivals have evidence.",
    "distrusted": "Only sources that have no say take a side.",
    "unsure": "The evidence does not reach the threshold either way.",
    "crowd": "Sites with no record stand against a site with a good one.",
    "prior": "The evidence points one way, and what was known beforehand the other.",
}


def explanation(
    excerpt: Excerpt, corpus: Corpus, row: int, account: Account, state: Row, run: Row | None
) -> Row:
    """docs/explain.md describes each field."""
    claim, passages = excerpt.claims[row], _passages_by_domain(corpus, row, account)
    sources = [_source(excerpt, corpus, domain, rows, account) for domain, rows in passages.items()]
    sources.sort(key=lambda s: (-abs(s["pull"] or 0), s["stance"] == "neutral", s["domain"]))
    label = None if claim.get("label") is None else str(claim["label"]).strip().lower()
    others = sources[SHOWN_SOURCES:]
    unread = zip(claim.get("unread_urls") or (), claim.get("unread_reasons") or (), strict=False)
    verdict = label or account.outcome["verdict"]
    return {
        "category": excerpt.category,
        "id": claim.get("id"),
        "text": claim.get("text"),
        "label": label,
        **account.outcome,
        "verdict": verdict,
        "held_out": claim.get("held_out") if label else None,
        "classes": account.classes,
        "reason": _reason(claim, label, account, sources),
        "prior_only": verdict == "insufficient",
        "model": run and run["model"],
        "run": run and run["number"],
        "stale": bool(state.get("stale")),
        "threshold": run and run["details"].get("threshold"),
        "sources": [_with_quotes(source, excerpt, account) for source in sources[:SHOWN_SOURCES]],
        "other_sources": {"count": len(others), "pull": sum(source["pull"] or 0.0 for source in others)},
        "sides": {stance: _side(sources, stance) for stance in STANCES.values()},
        "signals": account.signals,
        "sum": account.sum,
        "rules": account.rules,
        "unread": [{"url": url, "reason": reason} for url, reason in unread],
        "search_status": claim.get("search_status"),
        "search_detail": claim.get("search_detail"),
        "notes": account.notes,
    }


def _passages_by_domain(corpus: Corpus, claim: int, account: Account) -> dict[int, list[int]]:
    passages: dict[int, list[int]] = defaultdict(list)
    rows = np.flatnonzero(corpus.evidence_claim == claim)
    for row, domain in zip(rows.tolist(), corpus.evidence_domain[rows].tolist(), strict=True):
        passages[domain].append(row)
    for domain, said in account.sources.items():
        if said.get("backs_rival") is not None:
            passages[domain].append(said["backs_rival"])
    return passages


def _source(excerpt: Excerpt, corpus: Corpus, domain: int, rows: list[int], account: Account) -> Row:
    """Its `passages` are rows, since few of a claim's sources are shown with their quotes."""
    stored, said = excerpt.domains[domain], account.sources.get(domain, {})
    balance = said.get("voice", float(corpus.side[rows] @ corpus.strength[rows]))
    side = (balance > 0) - (balance < 0)
    source = {
        "domain": stored["name"],
        "stance": STANCES[side],
        **{name: said.get(name) for name in _OF_ACCOUNT},
        **{name: stored.get(name) for name in _OF_DOMAIN},
        "passages": rows,
        "passage_count": len(rows),
    }
    return source | {"note": _note(source, said, late=bool(corpus.hidden[rows].all()))}


def _with_quotes(source: Row, excerpt: Excerpt, account: Account) -> Row:
    def merit(row: int) -> tuple[bool, bool, float, str]:
        passage = excerpt.passages[row]
        dissents = STANCES[passage["side"]] != source["stance"]
        return not passage["side"], dissents, -passage["strength"], passage["id"]

    shown = sorted(source["passages"], key=merit)[:SHOWN_PASSAGES]
    return source | {"passages": [_passage(excerpt, row, account) for row in shown]}


def _passage(excerpt: Excerpt, row: int, account: Account) -> Row:
    passage, original = excerpt.passages[row], account.copies.get(row)
    return {name: passage.get(name) for name in _OF_PASSAGE} | {
        "claim_id": excerpt.claims[passage["claim"]].get("id"),
        "stance": STANCES[passage["side"]],
        "predicted": passage.get("stance") is None,
        "copy_of": None if original is None else excerpt.passages[original]["id"],
    }


def _note(source: Row, said: Row, late: bool) -> str | None:
    of_a_crowd = source["voice"] and source["standing"] == "unproven"
    cases = {
        "You ignore this source.": source["trust"] == "ignore",
        "It was not part of the last evaluation.": late,
        f"It tells the same text as {source['copy_of']}, which speaks for both.": source["copy_of"],
        "You distrust this source.": source["trust"] == "distrust",
        "It backs a rival claim.": said.get("backs_rival") is not None,
        "You trust this source.": source["trust"] == "trust",
        "Its passages cancel out.": source["voice"] == 0,
        "Its record gives it no say.": source["voice"] and not source["pull"],
        "It has little or no record, so it counts as one of a crowd.": of_a_crowd,
    }
    return next((note for note, applies in cases.items() if applies), None)


def _side(sources: list[Row], stance: str) -> Row:
    taking = [source for source in sources if source["stance"] == stance]
    return {"sources": len(taking), "pull": sum(source["pull"] or 0.0 for source in taking)}


def _reason(claim: Row, label: str | None, account: Account, sources: list[Row]) -> str:
    if label:
        return f"You labelled this claim {label}."
    if account.outcome["verdict"] is None:
        return "This claim has not been evaluated yet."
    if account.why in _ABSTENTIONS:
        return _ABSTENTIONS[account.why]
    if not account.sources:
        if claim.get("search_status") not in (None, "found", "nothing-found"):
            return f"The search did not finish ({claim['search_status']}), so evidence may be missing."
        return "No usable passage takes a side."
    backing, denying = (_side(sources, stance)["sources"] for stance in ("supports", "refutes"))
    tally = f"{backing:,} {'source' if backing == 1 else 'sources'} for, {denying:,} against."
    if account.outcome["verdict"] in ("conflicting", "insufficient"):
        return f"{tally} The score is a tie."
    return f"{tally} {sources[0]['domain']} pulls hardest." if sources[0]["pull"] else tally
