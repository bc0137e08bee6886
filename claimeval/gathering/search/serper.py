"""Google's results, from Serper."""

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


class Serper(Service):
    page_size = PAGE_SIZE

    def __init__(self, name: str, settings: WebSettings, halt: Halt) -> None:
        super().__init__(name, settings, halt, settings.serper_key)

    def replies(self, query: Query) -> Iterator[list[Result]]:
        url = f"{self.settings.serper_url.rstrip('/')}/search"
        fields = google_fields(query) | {"num": PAGE_SIZE, "autocorrect": False}
        for number in count(1):
            request = requests.Request("POST", url, {"X-API-KEY": self.key}, json=fields | {"page": number})
            yield [organic_result(record) for record in records(self.call(request), "organic")]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        said = str(body.get("message", ""))
        if reply.status == 400 and "not enough credits" in said.lower():
            return WebError(said, Status.OUT_OF_CREDIT)
        if reply.status in (401, 403):
            return reply.failure(f"{said} Check CLAIMEVAL_SERPER_KEY.")
        return None if reply.status == 200 else reply.failure(said)
