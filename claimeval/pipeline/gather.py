"""Searches the web for a category's claims, and stores the passages that speak of them."""

import datetime
import json
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import asdict, dataclass, field
from itertools import islice
from operator import methodcaller

from claimeval import progress
from claimeval.corpus import CLAIM
from claimeval.errors import NotFoundError
from claimeval.gathering.assignment import Assignment, assign
from claimeval.gathering.outcomes import ANSWERED, Status
from claimeval.gathering.plan import Plan
from claimeval.gathering.research import Findings, Researcher
from claimeval.gathering.settings import WebSettings
from claimeval.pipeline.harvest import Errand, errand_for, harvest_of
from claimeval.store.categories import read_category, remember
from claimeval.store.corrections import missing
from claimeval.store.gathering import Harvest, read_claims, store_harvests
from claimeval.store.locking import category_lock
from claimeval.store.store import Row, Store
from claimeval.store.unfinished import require_finished
from claimeval.store.writer import Writer, atomically, indivisibly

CLAIMS_UNDER_WAY = 48
WRITE_SECONDS = 1
HEARTBEAT_SECONDS = 0.2
LISTED_PROBLEMS = 1_000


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
    problems: list[Row] = field(default_factory=list)
    """The `id`, `status` and `detail` of claims that ended other than `found`."""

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
    query: str | None = None,
    before: str | datetime.date | None = None,
    exclude: str | Sequence[str] | None = None,
    language: str | None = None,
    snippets: bool | None = None,
    translate: bool | None = None,
    refresh: bool = False,
    settings: WebSettings | None = None,
) -> Gathering:
    """Search for each claim that is new, has changed or failed last time; with `refresh`, for every one.

    The category remembers the options, unless `claim_ids` narrows the gathering. Finished claims are stored
    as it goes, so the same call resumes after an interruption.
    """
    read_category(store, category)
    assignment = assign(
        remembered_plan(store, category),
        settings,
        search=search,
        query=query,
        before=before,
        exclude=exclude,
        language=language,
        snippets=snippets,
        translate=translate,
    )
    if claim_ids is not None:
        return gather_claims(store, category, assignment, claim_ids, refresh)
    _begin(store, category, assignment.plan, refresh)
    gathering = gather_claims(store, category, assignment, None)
    remember(store, category, refreshing=None)
    return gathering


def remembered_plan(store: Store, category: str) -> Plan:
    try:
        properties = read_category(store, category)
    except NotFoundError:
        return Plan()
    require_finished(properties)
    return Plan().changed(**json.loads(properties.get("gather_options", "{}")))


def gather_claims(
    store: Store,
    category: str,
    assignment: Assignment,
    claim_ids: Sequence[str] | None,
    refresh: bool = False,
) -> Gathering:
    claims = _claims(store, category, claim_ids)
    errands = [errand for claim in claims if (errand := errand_for(claim, assignment, refresh)).providers]
    # Claims that failed before go last, lest they use up the patience for a failing service every time.
    errands.sort(key=lambda errand: errand.claim["search_status"] not in (None, *ANSWERED))
    gathering = Gathering(category, assignment.providers, skipped=len(claims) - len(errands))
    due = {name for errand in errands for name in errand.providers}
    with Researcher(assignment.plan, sorted(due), assignment.settings) as researcher:
        for harvests in _harvests(researcher, errands, assignment):
            _store(store, gathering, harvests)
    return gathering


def _claims(store: Store, category: str, claim_ids: Sequence[str] | None) -> list[Row]:
    reader, ids = Writer(store, category), None if claim_ids is None else list(dict.fromkeys(claim_ids))
    if absent := reader.absent(CLAIM, ids or []):
        raise missing(category, CLAIM, absent[0])
    return list(read_claims(reader, ids))


def _begin(store: Store, category: str, plan: Plan, refresh: bool) -> None:
    """Claims to refresh are marked first, so that a later gathering knows which are left."""
    if read_category(store, category).get("refreshing") and plan == remembered_plan(store, category):
        progress.note("Resuming an interrupted refresh.")
    elif refresh:
        with category_lock(store, category):
            for ids in Writer(store, category).keys(CLAIM):
                rows = [{"id": key, "searched_with": None, "refreshing": True} for key in ids]
                atomically(store, category, methodcaller("set_properties", CLAIM, rows))
        remember(store, category, refreshing=True)
    remember(store, category, query=plan.query, gather_options=json.dumps(asdict(plan)))


def _harvests(
    researcher: Researcher, errands: list[Errand], assignment: Assignment
) -> Iterator[list[Harvest]]:
    """Finished claims, about once a second. Progress is told even when there is none, so it can cancel."""
    waiting, done, written = iter(errands), 0, time.monotonic()
    running: dict[Future[Findings], Errand] = {}
    finished: list[Harvest] = []
    while done < len(errands):
        progress.advance("Gathering", done, len(errands))
        for errand in islice(waiting, CLAIMS_UNDER_WAY - len(running)):
            running[researcher.submit(errand.claim["text"], errand.claim["date"], errand.providers)] = errand
        for future in wait(running, HEARTBEAT_SECONDS, FIRST_COMPLETED).done:
            finished.append(harvest_of(running.pop(future), future.result(), assignment))
            done += 1
        if finished and (done == len(errands) or time.monotonic() - written > WRITE_SECONDS):
            yield finished
            finished, written = [], time.monotonic()
    progress.advance("Gathering", done, done)


def _store(store: Store, gathering: Gathering, harvests: list[Harvest]) -> None:
    with category_lock(store, gathering.category):
        require_finished(read_category(store, gathering.category))
        report = indivisibly(store, gathering.category, lambda writer: store_harvests(writer, harvests))
    gathering.added += report.evidence.added
    gathering.removed += report.evidence.removed
    for harvest in harvests:
        status = harvest.claim["search_status"]
        gathering.statuses[status] = gathering.statuses.get(status, 0) + 1
        for reason in harvest.unread.values():
            gathering.unread[reason] = gathering.unread.get(reason, 0) + 1
        if status != Status.FOUND and len(gathering.problems) < LISTED_PROBLEMS:
            problem = {"id": harvest.claim["id"], "status": status, "detail": harvest.claim["search_detail"]}
            gathering.problems.append(problem)
