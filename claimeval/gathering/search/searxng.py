"""The operator's own SearXNG."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from claimeval.gathering.client import Json, records
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.provider import Query, Result, SearchService, result_of
from claimeval.gathering.transport import Reply
from claimeval.reading.documents.document import one_line

# A word that starts with one of these picks an engine, a language or a time-out, or redirects.
_COMMAND = re.compile(r"(?<!\S)[!:<]+")


class Searxng(SearchService):
    prefix = "searxng"
    needs = "url"
    # Each search goes on to outside engines, and one that throttles is suspended for minutes or hours.
    per_minute = 120

    def replies(self, query: Query) -> Iterator[list[Result]]:
        url = self.url.removesuffix("/search") + "/search"
        fields = {"q": one_line(_COMMAND.sub("", query.text)), "format": "json", "language": query.language}
        for number in count(1):
            body = self.call("GET", url, params=fields | {"pageno": number})
            found = records(body, "results")
            if number == 1 and (silent := body.get("unresponsive_engines")):
                engines = self.without_key(_named(silent))
                query.remarks.append(WebError(f"engines did not answer ({engines})", Status.BLOCKED))
                if not found:
                    raise query.remarks[-1]
            yield [result_of(record, query, "url", "content", "publishedDate") for record in found]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        if reply.status == 403:
            return reply.failure("add json to search.formats in its settings.yml")
        if reply.status == 429:
            return reply.failure("if its limiter is on, it allows 4 JSON requests an hour")
        if 300 <= reply.status < 400:
            return reply.failure("it redirects; set CLAIMEVAL_SEARXNG_URL to its final address")
        return super().failure(reply, body)


def _named(silent: Any, separator: str = ", ") -> str:
    """SearXNG gives each engine as a pair of its name and the cause."""
    return separator.join(_named(part, ": ") for part in silent) if isinstance(silent, list) else str(silent)
