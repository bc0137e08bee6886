"""The web, from Tavily."""

from collections.abc import Iterator
from datetime import timedelta

from claimeval.gathering.client import Json, error_text, records
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.search.provider import Query, Result, SearchService, result_of, shortened
from claimeval.gathering.transport import Reply

MAX_QUERY_CHARACTERS = 400
MAX_RESULTS = 20
MAX_EXCLUDED = 150


class Tavily(SearchService):
    prefix = "tavily"
    url = "https://api.tavily.com"
    needs = "key"
    works_without_key = True
    per_minute = 100

    def replies(self, query: Query) -> Iterator[list[Result]]:
        fields = {
            "query": shortened(query, query.text, lambda text: len(text) < MAX_QUERY_CHARACTERS),
            "max_results": min(query.count, MAX_RESULTS),
            # It costs as much as `basic`, which gives a summary in place of the page's own words.
            "search_depth": "fast",
            "exclude_domains": [host[1:] for host, path in query.excluded.sections if path == "/"][
                :MAX_EXCLUDED
            ],
        }
        if query.before:
            fields["end_date"] = str(query.before - timedelta(days=1))
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {"X-Tavily-Access-Mode": "keyless"}
        body = self.call("POST", f"{self.url}/search", headers, json=fields)
        yield [
            result_of(record, query, "url", "content", "published_date")
            for record in records(body, "results")
        ]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        # Only the keyless allowance is refused in this shape.
        if reply.status != 200 and isinstance(body.get("error"), dict):
            return WebError(f"{error_text(body)} For more, set CLAIMEVAL_TAVILY_KEY.", Status.OUT_OF_CREDIT)
        if reply.status in (432, 433):
            return WebError(error_text(body) or "the plan's credits are spent", Status.OUT_OF_CREDIT)
        return super().failure(reply, body)
