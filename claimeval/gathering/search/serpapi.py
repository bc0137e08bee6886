"""Google's or Bing's results, from SerpApi."""

import re
from collections.abc import Iterator
from itertools import count

import requests

from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.search.google import PAGE_SIZE, google_fields, organic_result
from claimeval.gathering.search.provider import Query, Result, records
from claimeval.gathering.service import Json, Service
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.transport import Reply

# A 429 means either this or too many searches in the hour.
_SPENT = re.compile(r"out of searches|no searches left|exhausted", re.IGNORECASE)


class Serpapi(Service):
    page_size = PAGE_SIZE

    def __init__(self, name: str, settings: WebSettings, halt: Halt) -> None:
        super().__init__(name, settings, halt, settings.serpapi_key)
        self._engine = name.removeprefix("serpapi-")

    def replies(self, query: Query) -> Iterator[list[Result]]:
        url = f"{self.settings.serpapi_url.rstrip('/')}/search"
        for offset in count(0, PAGE_SIZE):
            if self._engine == "google":
                fields = google_fields(query) | {"nfpr": 1, "start": offset}
            else:
                fields = {"q": query.text, "first": offset + 1}
            fields |= {"engine": self._engine, "api_key": self.key}
            body = self.call(requests.Request("GET", url, params=fields))
            yield [organic_result(record) for record in records(body, "organic_results")]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        said = str(body.get("error", ""))
        if reply.status == 429 and _SPENT.search(said):
            return WebError(said, Status.OUT_OF_CREDIT)
        if reply.status != 200:
            return reply.failure(said)
        # An empty search has an `error` too, so only the state tells it from a failed one.
        metadata = body.get("search_metadata")
        state = metadata.get("status") if isinstance(metadata, dict) else None
        if state == "Success" or not (state or said):
            return None
        return WebError(said or f"the search is still in the state {state}", passing=True)
