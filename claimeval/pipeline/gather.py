"""Searches for a category's claims, and stores the passages that speak of them."""

import datetime
import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from operator import methodcaller
from pathlib import Path
from typing import Any, TypedDict

from claimeval import progress
from claimeval.corpus import CLAIM
from claimeval.errors import NotFoundError
from claimeval.files.identity import evidence_id
from claimeval.gathering.fetch import fingerprint, now
from claimeval.gathering.finder import Finder, Findings, FoundPassage
from claimeval.gathering.outcomes import ANSWERED, Status
from claimeval.gathering.plan import OWN_DATE, Plan, Search
from claimeval.gathering.search import DOCUMENTS
from claimeval.sources import locate
from claimeval.store.categories import read_category, remember, require_finished
from claimeval.store.corrections import missing
from claimeval.store.gathering import FinishedSearch, SearchedClaim, read_claims, store_searches
from claimeval.store.locking import category_lock
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer, in_isolated_transaction, in_transaction

CLAIMS_UNDER_WAY = 48
WRITE_SECONDS = 1
HEARTBEAT_SECONDS = 0.2
LISTED_PROBLEMS = 1_000


class Problem(TypedDict):
    id: str
    status: str
    detail: str


@dataclass
class Gathering:
    """The report of a gathering."""

    category: str
    providers: list[str]
    skipped: int
    """Claims that an earlier gathering had finished."""
    statuses: dict[str, int] = field(default_factory=dict)
    """How many claims ended each way."""
    added: int = 0
    removed: int = 0
    unread: dict[str, int] = field(default_factory=dict)
    """How many pages were not read, by reason."""
    problems: list[Problem] = field(default_factory=list)
    """The claims that ended other than `found`."""

    @property
    def searched(self) -> int:
        return sum(self.statuses.values())

    @property
    def failed(self) -> int:
        return sum(count for status, count in self.statuses.items() if status not in ANSWERED)


@dataclass(frozen=True)
class DueSearch:
    """What is still to be done for one claim."""

    claim: SearchedClaim
    plan: Plan
    key: str
    """The claim's next `search_key`."""
    replaces: bool
    """Whether the results replace earlier ones, or only add to them."""
    answered: list[str]
    """The providers whose earlier answers still hold."""
    providers: list[str]
    """Those still to ask."""


def gather(
    store: Store,
    category: str,
    *,
    claim_ids: Sequence[str] | None = None,
    search: str | Sequence[str] | None = None,
    documents: str | Path | None = None,
    query: str | None = None,
    before: str | datetime.date | None = None,
    exclude: str | Sequence[str] | None = None,
    language: str | None = None,
    snippets: bool | None = None,
    translate: bool | None = None,
    refresh: bool = False,
) -> Gathering:
    """Search for each claim that is new, has changed or failed last time; with `refresh`, for every one.

    `documents` is a folder to search. The category remembers the other options, unless `claim_ids` narrows
    the gathering. Finished claims are stored as it goes, so the same call resumes after an interruption.
    """
    read_category(store, category)
    planned = plan_search(
        store,
        category,
        search=search,
        documents=documents,
        query=query,
        before=before,
        exclude=exclude,
        language=language,
        snippets=snippets,
        translate=translate,
    )
    if claim_ids is not None:
        return gather_claims(store, category, planned, claim_ids, refresh)
    _begin(store, category, planned, refresh)
    gathering = gather_claims(store, category, planned, None)
    end_gathering(store, category)
    return gathering


def plan_search(store: Store, category: str, **options: Any) -> Search:
    """Apply the options of `gather` to the category's plan. Raise at once if it cannot be carried out."""
    return Search.of(remembered_plan(store, category), **options)


def remembered_plan(store: Store, category: str) -> Plan:
    try:
        properties = read_category(store, category)
    except NotFoundError:
        return Plan()
    require_finished(properties)
    stored = json.loads(properties.get("gather_options", "{}"))
    # Exclusions are checked later, so that an option can still replace a faulty one.
    excluded = tuple(stored.pop("exclude", ()))
    return Plan(exclude=excluded).changed(**stored)


def begin_gathering(
    store: Store,
    category: str,
    *,
    claim_ids: Sequence[str] | None = None,
    refresh: bool = False,
    **options: Any,
) -> tuple[list[str], int]:
    """Start a gathering that workers share. Returns the ids of the claims that are due, and how many are not.

    For a whole category the plan is remembered and a refresh is marked, so its pieces need only `claim_ids`.
    """
    planned = plan_search(store, category, **options)
    if claim_ids is None:
        _begin(store, category, planned, refresh)
    due, skipped = _due(store, category, planned, claim_ids, refresh and claim_ids is not None)
    return [each.claim["id"] for each in due], skipped


def end_gathering(store: Store, category: str) -> None:
    remember(store, category, refreshing=None)


def gather_claims(
    store: Store, category: str, search: Search, claim_ids: Sequence[str] | None, refresh: bool = False
) -> Gathering:
    """Search for those of the claims that are due, or of all claims, and store what is found."""
    due, skipped = _due(store, category, search, claim_ids, refresh)
    gathering = Gathering(category, search.providers, skipped)
    with Finder(search, sorted({name for each in due for name in each.providers}), store) as finder:
        for finished in _finished(finder, due, search):
            _store(store, gathering, finished)
    return gathering


def _due(
    store: Store, category: str, search: Search, claim_ids: Sequence[str] | None, refresh: bool
) -> tuple[list[DueSearch], int]:
    """Return the searches that are due, and the number of claims that need none."""
    reader, ids = Writer(store, category), None if claim_ids is None else list(dict.fromkeys(claim_ids))
    if absent := reader.absent(CLAIM, ids or []):
        raise missing(category, CLAIM, absent[0])
    every = [_due_search(claim, search, refresh, alone=ids is not None) for claim in read_claims(reader, ids)]
    due = [each for each in every if each.providers]
    # Claims that failed before go last, or their failures could stop a service before the others are tried.
    due.sort(key=lambda each: each.claim["search_status"] not in (None, *ANSWERED))
    return due, len(every) - len(due)


def _begin(store: Store, category: str, search: Search, refresh: bool) -> None:
    """Remember the plan, and mark the claims to refresh, so that a later gathering knows which are left."""
    plan = search.plan
    if read_category(store, category).get("refreshing") and plan == remembered_plan(store, category):
        progress.note("Resuming an interrupted refresh.")
    elif refresh:
        with category_lock(store, category):
            for ids in Writer(store, category).keys(CLAIM):
                rows = [{"id": key, "searched_with": None, "refreshing": True} for key in ids]
                in_transaction(store, category, methodcaller("set_properties", CLAIM, rows))
        remember(store, category, refreshing=True)
    remember(store, category, query=plan.query, gather_options=json.dumps(asdict(plan)))


def _finished(finder: Finder, due: list[DueSearch], search: Search) -> Iterator[list[FinishedSearch]]:
    """Yield finished searches about once a second. Progress is reported often, so that a job can cancel."""
    waiting, done, written = iter(due), 0, time.monotonic()
    running: dict[Future[Findings], DueSearch] = {}
    finished: list[FinishedSearch] = []
    while done < len(due):
        progress.advance("Gathering", done, len(due))
        for each in islice(waiting, CLAIMS_UNDER_WAY - len(running)):
            running[finder.submit(each.claim["text"], each.claim["date"], each.plan, each.providers)] = each
        for future in wait(running, HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
            finished.append(_finished_search(running.pop(future), future.result(), search))
            done += 1
        if finished and (done == len(due) or time.monotonic() - written > WRITE_SECONDS):
            yield finished
            finished, written = [], time.monotonic()
    progress.advance("Gathering", done, done)


def _store(store: Store, gathering: Gathering, searches: list[FinishedSearch]) -> None:
    with category_lock(store, gathering.category):
        require_finished(read_category(store, gathering.category))
        report = in_isolated_transaction(
            store, gathering.category, lambda writer: store_searches(writer, searches)
        )
    gathering.added += report.evidence.added
    gathering.removed += report.evidence.removed
    for search in searches:
        claim, status = search.claim, search.claim["search_status"]
        gathering.statuses[status] = gathering.statuses.get(status, 0) + 1
        for reason in search.unread.values():
            gathering.unread[reason] = gathering.unread.get(reason, 0) + 1
        if status != Status.FOUND and len(gathering.problems) < LISTED_PROBLEMS:
            gathering.problems.append(Problem(id=claim["id"], status=status, detail=claim["search_detail"]))


def _due_search(claim: SearchedClaim, search: Search, refresh: bool, alone: bool) -> DueSearch:
    """Work out which providers a claim still needs, and with which plan.

    With `alone` the options were given for this claim, which then remembers `exclude` and `before`.
    """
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


def _finished_search(due: DueSearch, findings: Findings, search: Search) -> FinishedSearch:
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
    """Return a claim's status and its reasons. Any provider's failure comes first, so it is asked again."""
    if findings.failures:
        return findings.failures[0].status, list(map(str, findings.failures))
    if found:
        return Status.FOUND, []
    if not findings.results:
        return Status.NOTHING_FOUND, ["the search gave no usable results"] if findings.searched else []
    unread = f" ({len(findings.unread)} of {findings.listed} could not be read)" if findings.unread else ""
    return Status.NOTHING_FOUND, [f"no page found speaks of the claim{unread}"]


def _evidence(claim_id: str, passage: FoundPassage, per_engine: bool) -> Row:
    """Return a passage's record. Its id, and so its corrections, outlast a new engine or translation."""
    page = locate(passage.url).page
    finder = f"gathered by {passage.engine}" if per_engine else "gathered"
    fields = {name: value or None for name, value in asdict(passage).items()}
    key = evidence_id(claim_id, page, passage.original_text or passage.text, finder)
    return fields | {"id": key, "claim_id": claim_id, "url": page}
