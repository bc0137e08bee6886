"""The interface of a search provider, and the loop that collects its results."""

import datetime
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import ClassVar

from claimeval.gathering.client import Json, Service
from claimeval.gathering.fetch import MAX_URL_BYTES, Page
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.session import Session
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.sites import NO_SITES, Sites
from claimeval.reading.documents.dates import read_date
from claimeval.reading.documents.document import one_line
from claimeval.reading.language import without_stop_words
from claimeval.sources import locate

MAX_REPLIES = 10
MAX_SNIPPET_CHARACTERS = 1000


@dataclass(frozen=True)
class Query:
    text: str
    language: str
    count: int
    before: datetime.date | None = None
    excluded: Sites = NO_SITES
    snippets_only: bool = False
    remarks: list[WebError] = field(default_factory=list)
    """A provider adds here what was wrong with an answer that it still gave. It is kept in `search_detail`.

    If a remark's status is a failure and no passage is found, the claim is searched for again next time.
    """

    def too_late(self, date: str | None) -> bool:
        return self.before is not None and date is not None and date >= self.before.isoformat()


@dataclass(frozen=True)
class Result:
    url: str
    title: str
    snippet: str
    date: str | None = None
    read: Callable[[], Page] | None = None
    """How to get the page, where it is not to be fetched from `url`."""
    engine: str = ""
    rank: int = 0


class UnfinishedError(WebError):
    """A later reply failed in a way that may pass. The search has failed, but its first results count."""

    def __init__(self, reason: str, status: Status, results: list[Result]) -> None:
        super().__init__(reason, status)
        self.results = results


class Provider(ABC):
    """Finds pages for a query. Threads share one. For an outside service, subclass `SearchService`."""

    page_size: ClassVar[int | None] = None
    """The results in a full reply, if replies cost money. A short one then leads to no extra request."""
    works_without_key: ClassVar[bool] = False
    """Whether a user may name it while its key is not set."""

    def __init__(self, name: str, session: Session) -> None:
        self.name = name

    @classmethod
    @abstractmethod
    def missing_setting(cls, settings: WebSettings) -> str | None:
        """Return the variable that is still to be set, if any."""

    @abstractmethod
    def replies(self, query: Query) -> Iterator[list[Result]]:
        """Yield the results of each reply in turn. Raise `WebError` for anything but an answer."""


class SearchService(Service, Provider):
    """A provider that calls a JSON service. Give it a `prefix`, a `url`, what it `needs`, and `replies`."""


def search(provider: Provider, query: Query) -> list[Result]:
    """Return the best results that the query allows. Ranks are the engine's, so they may have gaps."""
    kept: list[Result] = []
    seen: dict[tuple[str, str], bool] = {}
    try:
        for number, reply in enumerate(islice(provider.replies(query), MAX_REPLIES), start=1):
            known = len(seen)
            kept += _new_results(reply, seen, provider.name, query)
            asked_for = (provider.page_size or 0) * number - (len(seen) - len(kept))
            if len(seen) == known or max(len(kept), asked_for) >= query.count:
                break
    except WebError as error:
        if not kept:
            raise
        reason = f"only the first results came: {error}"
        if error.is_outage:
            raise UnfinishedError(reason, error.status, kept) from None
        # Some services answer with an error where their results end.
        query.remarks.append(WebError(reason, Status.FOUND))
    if dropped := list(seen.values()).count(False):
        reason = f"{dropped} of {len(seen)} results had no address that can be used"
        if dropped == len(seen):
            raise WebError(reason)
        query.remarks.append(WebError(reason, Status.FOUND))
    return kept[: query.count]


def _new_results(
    reply: list[Result], seen: dict[tuple[str, str], bool], engine: str, query: Query
) -> Iterator[Result]:
    """Yield the allowed results that are new. `seen` records each one, and whether its address is usable."""
    for result in reply:
        usable = bool(result.url and result.read) or result.url.startswith(("http://", "https://"))
        usable = usable and len(result.url.encode()) <= MAX_URL_BYTES
        key = locate(result.url).page, "" if usable and not result.read else result.snippet
        if key not in seen:
            seen[key] = usable
            if usable and result.url not in query.excluded and not query.too_late(result.date):
                yield replace(result, engine=engine, rank=len(seen))


def text_of(record: Json, name: str) -> str:
    value = record.get(name)
    return one_line(value) if isinstance(value, str) else ""


def result_of(record: Json, query: Query, url: str, snippet: str, date: str = "") -> Result:
    """Make a result from JSON, given the names that the service has for its fields."""
    title, snippet = (text_of(record, name)[:MAX_SNIPPET_CHARACTERS] for name in ("title", snippet))
    # A date may be a number, as a Unix time is.
    day = read_date(str(record.get(date) or "").removesuffix(".0"), query.language)
    return Result(text_of(record, url), title, snippet, day)


def shortened(query: Query, text: str, fits: Callable[[str], bool]) -> str:
    """Shorten a query until it `fits` the engine's limit: stop words go first, and then its last words."""
    if fits(text):
        return text
    words = without_stop_words(text, query.language).split()
    while len(words) > 1 and not fits(" ".join(words)):
        words.pop()
    return " ".join(words)
