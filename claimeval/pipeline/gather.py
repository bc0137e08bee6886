"""Searches for a category's claims, and stores the passages that speak of them."""

import datetime
import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import asdict, dataclass, field
from itertools import islice
from operator import methodcaller
from pathlib import Path
from typing import Any, TypedDict

from claimeval import progress
from claimeval.corpus import CLAIM
from claimeval.errors import NotFoundError
from claimeval.gathering.due import DueSearch, due_search, finished_search
from claimeval.gathering.finder import Finder, Findings
from claimeval.gathering.outcomes import ANSWERED, Status
from claimeval.gathering.plan import Plan, Search
from claimeval.store.categories import read_category, remember, require_finished
from claimeval.store.corrections import missing
from claimeval.store.gathering import FinishedSearch, read_claims, store_searches
from claimeval.store.locking import category_lock
from claimeval.store.store import Store
from claimeval.store.writer import Writer, atomically, indivisibly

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
    """The category's plan, changed by the options of `gather`. Raises quickly if it cannot be carried out."""
    return Search.of(remembered_plan(store, category), **options)


def remembered_plan(store: Store, category: str) -> Plan:
    try:
        properties = read_category(store, category)
    except NotFoundError:
        return Plan()
    require_finished(properties)
    return Plan().changed(**json.loads(properties.get("gather_options", "{}")))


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
    due, skipped = _due(store, category, search, claim_ids, refresh)
    gathering = Gathering(category, search.providers, skipped)
    with Finder(search, sorted({name for each in due for name in each.providers}), store) as finder:
        for finished in _finished(finder, due, search):
            _store(store, gathering, finished)
    return gathering


def _due(
    store: Store, category: str, search: Search, claim_ids: Sequence[str] | None, refresh: bool
) -> tuple[list[DueSearch], int]:
    reader, ids = Writer(store, category), None if claim_ids is None else list(dict.fromkeys(claim_ids))
    if absent := reader.absent(CLAIM, ids or []):
        raise missing(category, CLAIM, absent[0])
    every = [due_search(claim, search, refresh, alone=ids is not None) for claim in read_claims(reader, ids)]
    due = [each for each in every if each.providers]
    # Claims that failed before go last, lest they use up the patience for a failing service every time.
    due.sort(key=lambda each: each.claim["search_status"] not in (None, *ANSWERED))
    return due, len(every) - len(due)


def _begin(store: Store, category: str, search: Search, refresh: bool) -> None:
    """Claims to refresh are marked first, so that a later gathering knows which are left."""
    plan = search.plan
    if read_category(store, category).get("refreshing") and plan == remembered_plan(store, category):
        progress.note("Resuming an interrupted refresh.")
    elif refresh:
        with category_lock(store, category):
            for ids in Writer(store, category).keys(CLAIM):
                rows = [{"id": key, "searched_with": None, "refreshing": True} for key in ids]
                atomically(store, category, methodcaller("set_properties", CLAIM, rows))
        remember(store, category, refreshing=True)
    remember(store, category, query=plan.query, gather_options=json.dumps(asdict(plan)))


def _finished(finder: Finder, due: list[DueSearch], search: Search) -> Iterator[list[FinishedSearch]]:
    """Finished claims, about once a second. Progress is told even when there is none, so it can cancel."""
    waiting, done, written = iter(due), 0, time.monotonic()
    running: dict[Future[Findings], DueSearch] = {}
    finished: list[FinishedSearch] = []
    while done < len(due):
        progress.advance("Gathering", done, len(due))
        for each in islice(waiting, CLAIMS_UNDER_WAY - len(running)):
            running[finder.submit(each.claim["text"], each.claim["date"], each.plan, each.providers)] = each
        for future in wait(running, HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
            finished.append(finished_search(running.pop(future), future.result(), search))
            done += 1
        if finished and (done == len(due) or time.monotonic() - written > WRITE_SECONDS):
            yield finished
            finished, written = [], time.monotonic()
    progress.advance("Gathering", done, done)


def _store(store: Store, gathering: Gathering, searches: list[FinishedSearch]) -> None:
    with category_lock(store, gathering.category):
        require_finished(read_category(store, gathering.category))
        report = indivisibly(store, gathering.category, lambda writer: store_searches(writer, searches))
    gathering.added += report.evidence.added
    gathering.removed += report.evidence.removed
    for search in searches:
        claim, status = search.claim, search.claim["search_status"]
        gathering.statuses[status] = gathering.statuses.get(status, 0) + 1
        for reason in search.unread.values():
            gathering.unread[reason] = gathering.unread.get(reason, 0) + 1
        if status != Status.FOUND and len(gathering.problems) < LISTED_PROBLEMS:
            gathering.problems.append(Problem(id=claim["id"], status=status, detail=claim["search_detail"]))
