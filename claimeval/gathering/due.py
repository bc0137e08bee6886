"""Which search a claim is due, and what is stored when it ends."""

import datetime
from dataclasses import asdict, dataclass, replace

from claimeval.files.identity import evidence_id
from claimeval.gathering.fetch import fingerprint, now
from claimeval.gathering.finder import Findings, FoundPassage
from claimeval.gathering.outcomes import Status
from claimeval.gathering.plan import OWN_DATE, Plan, Search
from claimeval.gathering.search import DOCUMENTS
from claimeval.sources import locate
from claimeval.store.gathering import FinishedSearch, SearchedClaim
from claimeval.store.store import Row


@dataclass(frozen=True)
class DueSearch:
    claim: SearchedClaim
    plan: Plan
    key: str
    replaces: bool
    answered: list[str]
    """The providers whose earlier answers still hold."""
    providers: list[str]
    """Those still to ask."""


def due_search(claim: SearchedClaim, search: Search, refresh: bool, alone: bool) -> DueSearch:
    """With `alone`, the options were given for this claim, which keeps those that leave pages out."""
    plan, claim = search.plan, claim.copy()
    if alone and "exclude" in search.given:
        claim["search_exclude"] = list(plan.exclude)
    if alone and "before" in search.given:
        claim["search_before"] = plan.before
    cut_offs = [replace(plan, before=day) for day in (plan.before, claim["search_before"]) if day]
    plan = min(cut_offs, key=lambda each: each.cut_off(claim["date"]) or datetime.date.max, default=plan)
    plan = replace(plan, exclude=tuple(dict.fromkeys([*plan.exclude, *claim["search_exclude"]])))
    asked = [claim["text"], claim["date"] if plan.before == OWN_DATE else None, replace(plan, search=())]
    key = fingerprint(ascii(asked).encode())[:16]
    outdated = refresh or claim["search_key"] not in (None, key)
    answered = [] if outdated else claim["searched_with"]
    if search.folder and search.folder.stamp != claim["documents_stamp"]:
        answered = [name for name in answered if name != DOCUMENTS]
    replaces = outdated or answered != claim["searched_with"] or bool(claim["refreshing"])
    return DueSearch(
        claim, plan, key, replaces, answered, [name for name in search.providers if name not in answered]
    )


def finished_search(due: DueSearch, findings: Findings, search: Search) -> FinishedSearch:
    claim = due.claim
    found_with = [name for name in claim["found_with"] if name in due.answered]
    found_with += sorted({passage.engine for passage in findings.passages})
    unread = {url: str(error) for url, error in findings.unread.items()}
    earlier = zip(claim["unread_urls"], claim["unread_reasons"], strict=False)
    all_unread = dict(earlier) | unread if due.answered else unread
    status, details = _outcome(findings, bool(found_with))
    properties = {
        "id": claim["id"],
        "search_status": status.value,
        "search_detail": "; ".join(dict.fromkeys([*details, *findings.remarks])) or None,
        "search_query": due.plan.query_for(claim["text"]) if findings.searched else None,
        "searched_at": now(),
        "unread_urls": list(all_unread) or None,
        "unread_reasons": list(all_unread.values()) or None,
        "search_key": due.key,
        "searched_with": due.answered + findings.answered or None,
        "found_with": found_with or None,
        "refreshing": (due.replaces and bool(findings.failures)) or None,
        "search_exclude": claim["search_exclude"] or None,
        "search_before": claim["search_before"],
    }
    if search.folder and DOCUMENTS in findings.answered:
        properties["documents_stamp"] = search.folder.stamp
    # Two results may redirect to one page; the better ranked is kept.
    rows = (_evidence(claim["id"], passage, due.plan.snippets) for passage in reversed(findings.passages))
    return FinishedSearch(
        claim=properties,
        evidence=list({row["id"]: row for row in rows}.values()),
        answered=bool(findings.answered),
        replaces=due.replaces,
        silent_engines=[name for name in due.answered + due.providers if name not in findings.answered],
        unread=unread,
    )


def _outcome(findings: Findings, found: bool) -> tuple[Status, list[str]]:
    """While any provider has failed, that is the claim's status, and the next gathering asks it again."""
    if findings.failures:
        return findings.failures[0].status, list(map(str, findings.failures))
    if found:
        return Status.FOUND, []
    if not findings.results:
        return Status.NOTHING_FOUND, ["the search gave no usable results"] if findings.searched else []
    unread = f" ({len(findings.unread)} of {findings.listed} could not be read)" if findings.unread else ""
    return Status.NOTHING_FOUND, [f"no page found speaks of the claim{unread}"]


def _evidence(claim_id: str, passage: FoundPassage, per_engine: bool) -> Row:
    """A passage keeps its id, and so its corrections, whoever finds its page and however it translates."""
    page = locate(passage.url).page
    finder = f"gathered by {passage.engine}" if per_engine else "gathered"
    fields = {name: value or None for name, value in asdict(passage).items()}
    key = evidence_id(claim_id, page, passage.original_text or passage.text, finder)
    return fields | {"id": key, "claim_id": claim_id, "url": page}
