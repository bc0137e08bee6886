"""What every search provider is asked, and what it answers."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Protocol

from claimeval.gathering.dates import read_date
from claimeval.gathering.extract import Page, one_line
from claimeval.gathering.fetch import MAX_URL_BYTES
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.sites import Sites
from claimeval.reading.language import without_stop_words
from claimeval.sources import locate

MAX_REPLIES = 10
MAX_SNIPPET_CHARACTERS = 1000


@dataclass(frozen=True)
class Query:
    text: str
    language: str
    count: int
    before: datetime.date | None
    excluded: Sites
    snippets_only: bool = False

    def too_late(self, date: str | None) -> bool:
        return self.before is not None and date is not None and date >= self.before.isoformat()


@dataclass(frozen=True)
class Result:
    url: str
    title: str
    snippet: str
    date: str | None = None
    link: str | None = None
    """What to fetch, where the engine hides the page behind a redirect and `url` is only its site."""
    read: Callable[[], Page] | None = None
    """How to get the text, where the provider has it."""
    engine: str = ""
    rank: int = 0


class Provider(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def page_size(self) -> int | None:
        """Results in a reply, if replies cost money. One that is a little short then buys no other."""

    def replies(self, query: Query) -> Iterator[list[Result]]:
        """The results of each reply in turn. It raises `WebError` for anything but an answer."""


def search(provider: Provider, query: Query) -> list[Result]:
    """The best results that the query allows. Ranks are the engine's, so a result left out leaves a gap."""
    kept: list[Result] = []
    seen: set[str] = set()
    try:
        for number, reply in enumerate(islice(provider.replies(query), MAX_REPLIES), start=1):
            known = len(seen)
            kept += _new_results(reply, seen, provider.name, query)
            asked_for = (provider.page_size or 0) * number - (len(seen) - len(kept))
            if len(seen) == known or max(len(kept), asked_for) >= query.count:
                break
    except WebError:
        if not kept:
            raise
    return kept[: query.count]


def _new_results(reply: list[Result], seen: set[str], engine: str, query: Query) -> Iterator[Result]:
    for result in reply:
        page = result.link or locate(result.url).page
        if page in seen:
            continue
        seen.add(page)
        usable = result.read or result.url.startswith(("http://", "https://"))
        if (
            usable
            and len(result.url.encode()) <= MAX_URL_BYTES
            and result.url not in query.excluded
            and not query.too_late(result.date)
        ):
            yield replace(result, engine=engine, rank=len(seen))


def records(body: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """A reply's list of results; some services leave it out when it is empty."""
    listed = body.get(name) or []
    if not isinstance(listed, list):
        raise WebError(f"the reply's {name} is not a list")
    return [record for record in listed if isinstance(record, dict)]


def result_of(record: dict[str, Any], url: str, snippet: str, date: str) -> Result:
    """A result from JSON, given the names that the service has for its fields."""
    values = [record.get(name) for name in (url, "title", snippet, date)]
    url, title, snippet, date = (one_line(value) if isinstance(value, str) else "" for value in values)
    return Result(url, title[:MAX_SNIPPET_CHARACTERS], snippet[:MAX_SNIPPET_CHARACTERS], read_date(date))


def fitted(query: Query, text: str, fits: Callable[[str], bool]) -> str:
    """The text, if the engine takes that much. Otherwise stop words go first, and then the end."""
    if fits(text):
        return text
    words = without_stop_words(text, query.language).split()
    while len(words) > 1 and not fits(" ".join(words)):
        words.pop()
    return " ".join(words)
