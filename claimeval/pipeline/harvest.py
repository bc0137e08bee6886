"""What a claim still needs from a gathering, and how its findings are stored."""

from dataclasses import asdict, dataclass, replace

from claimeval.files.identity import evidence_id
from claimeval.gathering.assignment import DOCUMENTS, Assignment
from claimeval.gathering.extract import fingerprint, now, one_line
from claimeval.gathering.outcomes import Status
from claimeval.gathering.plan import OWN_DATE
from claimeval.gathering.research import Findings, Quote
from claimeval.sources import locate
from claimeval.store.gathering import Harvest
from claimeval.store.store import Row


@dataclass(frozen=True)
class Errand:
    """The search that a claim is due. It has no providers if all have answered."""

    claim: Row
    key: str
    """Changes with whatever makes earlier results the wrong ones: the claim's words or the plan."""
    replaces: bool
    answered: list[str]
    """The providers whose earlier answers still hold."""
    providers: list[str]


def errand_for(claim: Row, assignment: Assignment, refresh: bool) -> Errand:
    plan = assignment.plan
    asked = [claim["text"], claim["date"] if plan.before == OWN_DATE else None, replace(plan, search=())]
    key = fingerprint(ascii(asked).encode())[:16]
    outdated = refresh or claim["search_key"] not in (None, key)
    earlier = claim["searched_with"] or []
    answered = [] if outdated else earlier
    if assignment.documents_stamp not in (None, claim["documents_stamp"]):
        answered = [name for name in answered if name != DOCUMENTS]
    replaces = outdated or answered != earlier or bool(claim["refreshing"])
    due = [name for name in assignment.providers if name not in answered]
    return Errand(claim, key, replaces, answered, due)


def harvest_of(errand: Errand, findings: Findings, assignment: Assignment) -> Harvest:
    claim, plan = errand.claim, assignment.plan
    found_with = [name for name in claim["found_with"] or [] if name in errand.answered]
    found_with += sorted({quote.engine for quote in findings.quotes})
    unread = {url: str(error) for url, error in findings.unread.items()}
    earlier = zip(claim["unread_urls"] or [], claim["unread_reasons"] or [], strict=False)
    all_unread = dict(earlier) | unread if errand.answered else unread
    status, detail = _outcome(findings, bool(found_with))
    properties = {
        "id": claim["id"],
        "search_status": status.value,
        "search_detail": detail,
        "search_query": one_line(plan.query_for(claim["text"])),
        "searched_at": now(),
        "unread_urls": list(all_unread) or None,
        "unread_reasons": list(all_unread.values()) or None,
        "search_key": errand.key,
        "searched_with": errand.answered + findings.answered or None,
        "found_with": found_with or None,
        "refreshing": (errand.replaces and bool(findings.failures)) or None,
    }
    if DOCUMENTS in findings.answered:
        properties["documents_stamp"] = assignment.documents_stamp
    # Two results may redirect to one page; the better ranked is kept.
    passages = (_passage(claim["id"], quote, plan.snippets) for quote in reversed(findings.quotes))
    return Harvest(
        claim=properties,
        evidence=list({passage["id"]: passage for passage in passages}.values()),
        replaces=errand.replaces and bool(findings.answered),
        silent_engines=[name for name in errand.answered + errand.providers if name not in findings.answered],
        unread=unread,
    )


def _outcome(findings: Findings, found: bool) -> tuple[Status, str | None]:
    """While any provider has failed, that is the claim's status, and the next gathering asks it again."""
    if findings.failures:
        return findings.failures[0].status, "; ".join(map(str, findings.failures))
    if found:
        return Status.FOUND, None
    if not findings.results:
        return Status.NOTHING_FOUND, "the search gave no results"
    unread = f" ({len(findings.unread)} of {findings.pages} could not be read)" if findings.unread else ""
    return Status.NOTHING_FOUND, f"no page found speaks of the claim{unread}"


def _passage(claim_id: str, quote: Quote, per_engine: bool) -> Row:
    """A quote keeps its id, and so its corrections, whoever finds its page and however it translates."""
    page = locate(quote.url).page
    finder = f"gathered by {quote.engine}" if per_engine else "gathered"
    fields = {name: value or None for name, value in asdict(quote).items()}
    key = evidence_id(claim_id, page, quote.original_text or quote.text, finder)
    return fields | {"id": key, "claim_id": claim_id, "url": page}
