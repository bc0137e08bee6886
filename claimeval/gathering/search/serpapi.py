"""Google's or Bing's results, from SerpApi."""

import re
from collections.abc import Iterator
from itertools import count

from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.google import PAGE_SIZE, google_fields, organic_result
from claimeval.gathering.search.provider import Query, Result, SearchService
from claimeval.gathering.service import Json, error_text, records
from claimeval.gathering.transport import Reply

# A 429 means either this or too many searches in the hour.
_SPENT = re.compile(r"out of searches|no searches left|exhausted", re.IGNORECASE)
_BING_MARKETS = (
    "da-DK de-DE en-US es-ES fi-FI fr-FR it-IT ja-JP ko-KR nl-NL no-NO pl-PL pt-BR ru-RU sv-SE tr-TR zh-CN"
)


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
                query.remarks.append(WebError(f"{self.name}: {self.without_key(said)}", Status.NOTHING_FOUND))
            yield results

    def _fields(self, query: Query, offset: int) -> Json:
        if self.name.endswith("google"):
            return google_fields(query) | {"engine": "google", "nfpr": 1, "start": offset}
        market = next((code for code in _BING_MARKETS.split() if code.startswith(f"{query.language}-")), None)
        return {"engine": "bing", "q": query.text, "first": offset + 1, "mkt": market}

    def _results(self, query: Query, fields: Json) -> tuple[list[Result], str]:
        body = self.call("GET", f"{self.url}/search", params=fields)
        found = records(body, "organic_results", optional="search_metadata" in body)
        return [organic_result(record, query) for record in found], error_text(body)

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
