"""What a claim still needs from a gathering, and how its findings are stored."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from claimeval.files.identity import evidence_id
from claimeval.graph.gathering import Harvest
from claimeval.graph.store import Row
from claimeval.sources import locate
from claimeval.web.extract import fingerprint, now, one_line
from claimeval.web.outcomes import Status
from claimeval.web.plan import OWN_DATE, Plan
from claimeval.web.research import Findings, Quote


@dataclass(frozen=True)
class Errand:
    """The search that a claim is due. It has no providers if all have answered."""

    claim: Row
    query: str
    key: str
    """Changes with whatever makes earlier results the wrong ones: the claim's words or the plan."""
    replaces: bool
    answered: list[str]
    providers: list[str]


def errand_for(claim: Row, plan: Plan, providers: Sequence[str], refresh: bool) -> Errand:
    asked = [claim["text"], claim["date"] if plan.before == OWN_DATE else None, replace(plan, search=())]
    key = fingerprint(ascii(asked).encode())[:16]
    outdated = refresh or claim["search_key"] not in (None, key)
    answered = [] if outdated else claim["searched_with"] or []
    due = [name for name in providers if name not in answered]
    query = one_line(plan.query_for(claim["text"]))
    return Errand(claim, query, key, outdated or bool(claim["refreshing"]), answered, due)


def harvest_of(errand: Errand, findings: Findings, plan: Plan) -> Harvest:
    claim = errand.claim
    earlier = claim if errand.answered else {}
    results = findings.results + (earlier.get("search_results") or 0)
    unread = dict(zip(earlier.get("unread_urls") or [], earlier.get("unread_reasons") or [], strict=False))
    unread |= findings.unread
    status, detail = _outcome(findings, results, bool(earlier))
    properties = {
        "id": claim["id"],
        "search_status": status.value,
        "search_detail": detail,
        "search_query": errand.query,
        "search_results": results,
        "searched_at": now(),
        "unread_urls": list(unread) or None,
        "unread_reasons": list(unread.values()) or None,
        "search_key": errand.key,
        "searched_with": errand.answered + findings.answered or None,
        "refreshing": (errand.replaces and bool(findings.failures)) or None,
    }
    # Two results may redirect to one page; the better ranked is kept.
    passages = (_passage(claim["id"], quote, plan.snippets) for quote in reversed(findings.quotes))
    return Harvest(
        claim=properties,
        evidence=list({passage["id"]: passage for passage in passages}.values()),
        replaces=errand.replaces and bool(findings.answered),
        silent_engines=[name for name in errand.answered + errand.providers if name not in findings.answered],
        unread_pages=[locate(url).page for url in findings.unread],
    )


def _outcome(findings: Findings, results: int, searched_before: bool) -> tuple[Status, str | None]:
    """While any provider has failed, that is the claim's status, and the next gathering asks it again."""
    if findings.failures:
        return findings.failures[0].status, "; ".join(map(str, findings.failures))
    if not results:
        return Status.NOTHING_FOUND, "the search gave no results"
    if findings.quotes or searched_before:
        return Status.FOUND, None
    if len(findings.unread) >= findings.pages > 0:
        return Status.FAILED, "none of the pages found could be read"
    return Status.NOTHING_FOUND, "no page found speaks of the claim"


def _passage(claim_id: str, quote: Quote, per_engine: bool) -> Row:
    """A quote keeps its id, and so its corrections, whichever engine finds its page and however it translates."""
    page = locate(quote.url).page
    finder = f"gathered by {quote.engine}" if per_engine else "gathered"
    fields = {name: value or None for name, value in asdict(quote).items()}
    key = evidence_id(claim_id, page, quote.original_text or quote.text, finder)
    return fields | {"id": key, "claim_id": claim_id, "url": page}
