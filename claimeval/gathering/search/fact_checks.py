"""Published fact checks, from Google's Fact Check Tools."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from claimeval.gathering.client import Json, error_text, records
from claimeval.gathering.fetch import Page, fingerprint
from claimeval.gathering.outcomes import WebError
from claimeval.gathering.search.provider import (
    MAX_SNIPPET_CHARACTERS,
    Query,
    Result,
    SearchService,
    result_of,
    text_of,
)
from claimeval.gathering.transport import Reply
from claimeval.reading.documents.document import Document, Review


class FactChecks(SearchService):
    """A hit may review another claim, or the opposite one, so it is read like any page's ClaimReview."""

    prefix = "fact_checks"
    url = "https://factchecktools.googleapis.com"
    needs = "key"

    def replies(self, query: Query) -> Iterator[list[Result]]:
        fields = {
            "query": query.text,
            "languageCode": query.language,
            "pageSize": query.count,
            "key": self.key,
        }
        body = self.call("GET", f"{self.url}/v1alpha1/claims:search", params=fields)
        # One article may review several claims.
        pages: dict[Result, list[Review]] = {}
        for claim in records(body, "claims", optional=body.keys() <= {"nextPageToken"}):
            for record in records(claim, "claimReview", optional=True):
                review = Review(text_of(claim, "text"), text_of(record, "textualRating"))
                if review.claim and review.rating:
                    pages.setdefault(result_of(record, query, "url", "", "reviewDate"), []).append(review)
        yield [_with_reviews(result, tuple(reviews)) for result, reviews in pages.items()]

    def failure(self, reply: Reply, body: Json) -> WebError | None:
        if reply.status == 400 and "API key" in error_text(body):
            return self.refused_key(body)
        return super().failure(reply, body)


def _with_reviews(result: Result, reviews: tuple[Review, ...]) -> Result:
    document = Document((), result.title, result.date, reviews)
    snippet = " ".join(f"Claim: {review.claim} Rating: {review.rating}." for review in reviews)
    read = partial(Page, result.url, document, fingerprint(snippet.encode()))
    # The page is not fetched, so nothing else checks its address.
    is_web = result.url.startswith(("http://", "https://"))
    return replace(result, snippet=snippet[:MAX_SNIPPET_CHARACTERS], read=read if is_web else None)
