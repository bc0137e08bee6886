"""Google's results from Serper or SerpApi. SerpApi gives Bing's in the same form."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import count
from typing import NoReturn
from urllib.parse import parse_qs

from claimeval.gathering.client import Json, error_text, records
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.provider import Query, Result, SearchService, result_of, shortened, text_of
from claimeval.gathering.transport import Reply
from claimeval.sources import locate

MAX_WORDS = 32
PAGE_SIZE = 10

# Serper does not document its empty reply, so any of these will do, as will no part at all.
_SERPER_PARTS = {"searchParameters", "credits", "answerBox", "knowledgeGraph"}
# SerpApi's 429 means either this or too many searches in the hour.
_SPENT = re.compile(r"out of searches|no searches left|exhausted", re.IGNORECASE)
_BING_MARKETS = (
    "da-DK de-DE en-US es-ES fi-FI fr-FR it-IT ja-JP ko-KR nl-NL no-NO pl-PL pt-BR ru-RU sv-SE tr-TR zh-CN"
)


class Serper(SearchService):
    prefix = "serper"
    url = "https://google.serper.dev"
    needs = "key"
    page_size = PAGE_SIZE

    def replies(self, query: Query) -> Iterator[list[Result]]:
        fields = _google_fields(query) | {"num": PAGE_SIZE, "autocorrect": False}
        for number in count(1):
            body = self.call(
                "POST", f"{self.url}/search", {"X-API-KEY": self.key}, json=fields | {"page": number}
            )
            found = records(body, "organic", optional=not body or not _SERPER_PARTS.isdisjoint(body))
            yield [_result(record, query) for record in found]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        if reply.status == 400 and "not enough credits" in error_text(body).lower():
            return WebError(error_text(body), Status.OUT_OF_CREDIT)
        return super().failure(reply, body)


class Serpapi(SearchService):
    prefix = "serpapi"
    url = "https://serpapi.com"
    needs = "key"
    page_size = PAGE_SIZE

    def replies(self, query: Query) -> Iterator[list[Result]]:
        for offset in count(0, PAGE_SIZE):
            fields = self._fields(query, offset) | {"api_key": self.key}
            results, said = self._results(query, fields)
            # A valid search sometimes gets an empty reply, or links that hide their pages, and it is cached.
            if (offset == 0 and not results) or any(result.read or not result.url for result in results):
                results, said = self._results(query, fields | {"no_cache": "true"})
            if offset == 0 and said:
                query.remarks.append(WebError(self.without_key(said), Status.NOTHING_FOUND))
            yield results

    def _fields(self, query: Query, offset: int) -> Json:
        if self.name.endswith("google"):
            return _google_fields(query) | {"engine": "google", "nfpr": 1, "start": offset}
        market = next((code for code in _BING_MARKETS.split() if code.startswith(f"{query.language}-")), None)
        return {"engine": "bing", "q": query.text, "first": offset + 1, "mkt": market}

    def _results(self, query: Query, fields: Json) -> tuple[list[Result], str]:
        body = self.call("GET", f"{self.url}/search", params=fields)
        found = records(body, "organic_results", optional="search_metadata" in body)
        return [_result(record, query) for record in found], error_text(body)

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        said = error_text(body)
        if reply.status == 429 and _SPENT.search(said):
            return WebError(said, Status.OUT_OF_CREDIT)
        if reply.status != 200:
            return super().failure(reply, body)
        # An empty search has an `error` too, so only the state tells it from a failed one.
        metadata = body.get("search_metadata")
        state = metadata.get("status") if isinstance(metadata, dict) else None
        if state == "Success" or not (state or said):
            return None
        return WebError(said or f"the search is still in the state {state}", temporary=True)


def _google_fields(query: Query) -> Json:
    fields = {
        "q": shortened(query, query.text, lambda text: len(text.split()) <= MAX_WORDS),
        "hl": query.language,
    }
    if query.before:
        last = query.before - timedelta(days=1)
        fields["tbs"] = f"cdr:1,cd_min:1/1/1900,cd_max:{last.month}/{last.day}/{last.year}"
    return fields


def _result(record: Json, query: Query) -> Result:
    """Make a result. If a `/goto` link hides its page, credit the snippet to the site that Google shows.

    Google's robots.txt forbids following such a link.
    """
    result = result_of(record, query, "link", "snippet", "date")
    if not result.url.partition("?")[0].endswith("/goto"):
        return result
    target = parse_qs(result.url.partition("?")[2]).get("url", [""])[0]
    if target.startswith(("http://", "https://")):
        return replace(result, url=target)
    site = text_of(record, "displayed_link").partition(" ")[0]
    return replace(result, url=locate(site).page if "." in site else "", read=_hidden)


def _hidden() -> NoReturn:
    raise WebError("Google gave the site, but hid the page's address", Status.BLOCKED)
