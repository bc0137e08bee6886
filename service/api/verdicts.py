"""Reasons for verdicts, verdicts that are not stored, and what to review next."""

from contextlib import nullcontext
from typing import Any

from apiflask import APIBlueprint
from flask import Response, jsonify, request, url_for
from pydantic import Field, HttpUrl

from claimeval.pipeline.browsing import page_answers
from claimeval.pipeline.claim_review import claim_review
from claimeval.pipeline.explain import Explanation, explain
from claimeval.pipeline.paging import MAX_OFFSET
from claimeval.pipeline.review import (
    Dispute,
    LabelEffects,
    Suggestion,
    disputed_labels,
    label_effects,
    next_to_label,
)
from claimeval.pipeline.weigh import weigh
from claimeval.service.api.shapes import (
    Body,
    Fraction,
    Linked,
    Omittable,
    Query,
    Reply,
    Window,
    linked,
    page_reply,
    reply,
)
from claimeval.service.context import current_service, current_store, noting, slow_request
from claimeval.store.browse import Answer
from claimeval.store.rows import Side
from claimeval.store.store import Row

blueprint = APIBlueprint("verdicts", __name__)

JSON_LD = "application/ld+json"


class GivenPassage(Body):
    url: str = Field(min_length=1, examples=["https://island-health.example/fruit"])
    text: str | None = None
    title: str | None = None
    stance: Side | None = Field(None, description="If absent, it is judged from the text.")
    strength: Fraction | None = None


class Question(Body):
    text: str = Field(min_length=1, examples=["Moonberries are healthy"])
    id: str | None = None
    speaker: str | None = None
    group: str | None = None
    evidence: list[GivenPassage] = Field([], fail_fast=True)


class Questions(Body):
    claims: list[Question] = Field(min_length=1, fail_fast=True)
    threshold: float | None = Field(None, ge=0.5, le=1)


class AnswerQuery(Window):
    q: Omittable[str] = Field(None, description="Part of the object's name.")


class Disputes(Reply):
    notes: list[str] = Field(description="Says so if some labels could not be checked.")


class Shortlist(Query):
    limit: int = Field(10, ge=1, le=100)


class DisputeQuery(Shortlist):
    offset: int = Field(0, ge=0, le=MAX_OFFSET)


class ReviewAddress(Query):
    url: Omittable[HttpUrl] = Field(None, description="Your full fact check. By default, the claim's screen.")


class ClaimReview(Reply):
    """As schema.org defines it."""

    claim_reviewed: str = Field(alias="claimReviewed")
    review_rating: dict[str, Any] = Field(alias="reviewRating")


@blueprint.get("/categories/<category>/claims/<id>/explanation")
@blueprint.output(reply(Explanation))
def explain_claim(category: str, id: str) -> Explanation:
    """Explain a claim's verdict, with the quotes for and against."""
    return explain(current_store(), category, id)


@blueprint.get("/categories/<category>/claims/<id>/claim-review")
@blueprint.input(ReviewAddress, location="query")
@blueprint.output(ClaimReview, content_type=JSON_LD)
def export_claim_review(category: str, id: str, query_data: ReviewAddress) -> Response:
    """Export a claim's verdict as schema.org ClaimReview."""
    options = current_service().options
    site = (options.public_url or request.host_url).rstrip("/")
    url = str(query_data.url or site + url_for("page.claim", category=category, id=id))
    response = jsonify(claim_review(current_store(), category, id, publisher=options.publisher, url=url))
    # It is meant to be pasted into a <script> element, which a claim's text must not be able to close.
    response.data, response.mimetype = response.data.replace(b"<", rb"\u003c"), JSON_LD
    return response


@blueprint.post("/categories/<category>/verdicts")
@blueprint.input(Questions)
@blueprint.output(page_reply(Explanation, Reply))
def weigh_claims(category: str, json_data: Questions) -> dict[str, list[Explanation]]:
    """Weigh claims and their passages by the stored credibility. Nothing is stored."""
    to_judge = any(passage.stance is None for claim in json_data.claims for passage in claim.evidence)
    with slow_request() if to_judge else nullcontext():
        return {"items": weigh(current_store(), category, **json_data.given())}


@blueprint.get("/categories/<category>/claims/<id>/label/effects")
@blueprint.output(reply(LabelEffects))
def list_label_effects(category: str, id: str) -> LabelEffects:
    """List the verdicts that a new label is likely to change at the next evaluation."""
    return label_effects(current_store(), category, id)


@blueprint.get("/categories/<category>/answers")
@blueprint.input(AnswerQuery, location="query")
@blueprint.output(page_reply(Answer))
def list_answers(category: str, query_data: AnswerQuery) -> Linked[Answer]:
    """List each object's best value. It is empty until imported assertions have been evaluated."""
    return linked(page_answers(current_store(), category, **query_data.model_dump()))


@blueprint.get("/categories/<category>/next-to-label")
@blueprint.input(Shortlist, location="query")
@blueprint.output(page_reply(Suggestion, Reply))
def list_next_to_label(category: str, query_data: Shortlist) -> dict[str, list[Suggestion]]:
    """List the claims to label next: close calls and spot checks, in turn."""
    return {"items": next_to_label(current_store(), category, query_data.limit)}


@blueprint.get("/categories/<category>/disputed-labels")
@blueprint.input(DisputeQuery, location="query")
@blueprint.output(page_reply(Dispute, Disputes))
def list_disputed_labels(category: str, query_data: DisputeQuery) -> Row:
    """List the labels that the evidence speaks against."""
    with noting() as notes:
        items = disputed_labels(current_store(), category, **query_data.model_dump())
    return {"items": items, "notes": notes}
