"""Google's results, from Serper."""

from collections.abc import Iterator
from itertools import count

from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.google import PAGE_SIZE, google_fields, organic_result
from claimeval.gathering.search.provider import Query, Result, SearchService
from claimeval.gathering.service import Json, error_text, records
from claimeval.gathering.transport import Reply

# Serper does not document its empty reply, so any of these will do, as will no part at all.
_OTHER_PARTS = {"searchParameters", "credits", "answerBox", "knowledgeGraph"}


class Serper(SearchService):
    prefix = "serper"
    url = "https://google.serper.dev"
    needs = "key"
    page_size = PAGE_SIZE

    def replies(self, query: Query) -> Iterator[list[Result]]:
        fields = google_fields(query) | {"num": PAGE_SIZE, "autocorrect": False}
        for number in count(1):
            body = self.call(
                "POST", f"{self.url}/search", {"X-API-KEY": self.key}, json=fields | {"page": number}
            )
            found = records(body, "organic", optional=not body or not _OTHER_PARTS.isdisjoint(body))
            yield [organic_result(record, query) for record in found]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        if reply.status == 400 and "not enough credits" in error_text(body).lower():
            return WebError(error_text(body), Status.OUT_OF_CREDIT)
        return super().failure(reply, body)
