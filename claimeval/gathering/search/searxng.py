"""The operator's own SearXNG."""

import re
from collections.abc import Iterator
from itertools import count

import requests

from claimeval.gathering.extract import one_line
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.pacing import Halt
from claimeval.gathering.search.provider import Query, Result, records, result_of
from claimeval.gathering.service import Json, Service
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.transport import Reply

# A word that starts with one of these picks an engine, a language or a time-out, or redirects.
_COMMAND = re.compile(r"(?<!\S)[!:<]+")


class Searxng(Service):
    page_size = None

    def __init__(self, name: str, settings: WebSettings, halt: Halt) -> None:
        super().__init__(name, settings, halt)
        self._url = str(settings.searxng_url).rstrip("/").removesuffix("/search") + "/search"

    def replies(self, query: Query) -> Iterator[list[Result]]:
        fields = {"q": one_line(_COMMAND.sub("", query.text)), "format": "json", "language": query.language}
        for number in count(1):
            body = self.call(requests.Request("GET", self._url, params=fields | {"pageno": number}))
            found = records(body, "results")
            if number == 1 and not found and (silent := body.get("unresponsive_engines")):
                engines = one_line(", ".join(": ".join(map(str, engine)) for engine in silent))
                reason = f"{self.name}: no results, as engines did not answer ({engines})"
                raise WebError(reason, Status.BLOCKED)
            yield [result_of(record, "url", "content", "publishedDate") for record in found]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        if reply.status == 403:
            return reply.failure("add json to search.formats in its settings.yml")
        if reply.status == 429:
            return reply.failure("if its limiter is on, it allows 4 JSON requests an hour")
        if 300 <= reply.status < 400:
            return reply.failure("it redirects; set CLAIMEVAL_SEARXNG_URL to its final address")
        return super().failure(reply, body)
