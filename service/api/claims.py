"""Claims and their labels."""

from contextlib import nullcontext
from typing import Annotated, Any, Literal

from apiflask import APIBlueprint, EmptySchema
from flask import url_for
from pydantic import ConfigDict, Field, RootModel

import claimeval
from claimeval.pipeline import browsing, similar
from claimeval.pipeline.browsing import OneClaim
from claimeval.pipeline.importing import add_claim
from claimeval.pipeline.similar import Match
from claimeval.service.api.conflicts import IF_MATCH, Editable, Tagged
from claimeval.service.api.files import MANY_ADDED, add_many, one_or_many
from claimeval.service.api.shapes import (
    Body,
    Linked,
    Omittable,
    Query,
    Reply,
    Window,
    linked,
    one_of,
    page_reply,
    reply,
)
from claimeval.service.context import current_store, slow_request
from claimeval.store.rows import Claim

blueprint = APIBlueprint("claims", __name__)

CLAIM = Editable(browsing.get_claim, ("text", "speaker", "date", "group", "label"))

Label = Literal["true", "false", "half-true"] | bool | None


class ClaimQuery(Window):
    verdict: Omittable[Annotated[str, one_of(browsing.VERDICT_FILTERS)]] = None
    label: Omittable[Annotated[str, one_of(browsing.LABEL_FILTERS)]] = None
    speaker: Omittable[str] = None
    group: Omittable[str] = None
    q: Omittable[str] = Field(None, description="An id, or words of the text in any order and spelling.")
    sort: Annotated[str, one_of(browsing.CLAIM_SORTS)] = "id"


class SimilarQuery(Query):
    text: str = Field(min_length=1, examples=["Moonberries are healthy"])
    limit: int = Field(5, ge=1, le=similar.MAX_LIMIT)


class _ClaimFields(Body):
    label: Label = None
    speaker: str | None = None
    date: str | None = None
    group: str | None = None


class NewClaim(_ClaimFields):
    """A row of a claims file. Other fields are kept as the user's own."""

    model_config = ConfigDict(extra="allow")

    text: str = Field(min_length=1, examples=["Moonberries are healthy"])
    id: str | None = Field(None, description="By default it is derived from the text.")


class NewClaims(RootModel[Any]):
    root: one_or_many(NewClaim, "claim")  # type: ignore[valid-type]


class ClaimChange(_ClaimFields):
    """The fields to set. Null clears one."""

    text: str = Field("", min_length=1)


class NewLabel(Body):
    label: Label | Literal["none"]


@blueprint.get("/categories/<category>/claims")
@blueprint.input(ClaimQuery, location="query")
@blueprint.output(page_reply(Claim))
def list_claims(category: str, query_data: ClaimQuery) -> Linked[Claim]:
    """List claims."""
    return linked(browsing.page_claims(current_store(), category, **query_data.model_dump()))


@blueprint.get("/categories/<category>/similar")
@blueprint.input(SimilarQuery, location="query")
@blueprint.output(page_reply(Match, Reply))
def find_similar(category: str, query_data: SimilarQuery) -> dict[str, list[Match]]:
    """Find the claims that are most like a text, in words and meaning."""
    with slow_request():
        found = similar.similar_claims(current_store(), category, **query_data.model_dump(), wait=False)
    return {"items": found}


@blueprint.get("/categories/<category>/claims/<id>/similar")
@blueprint.output(page_reply(Match, Reply))
def list_close_matches(category: str, id: str) -> dict[str, list[Match]]:
    """List the other claims that are close to this one."""
    text = browsing.get_claim(current_store(), category, id)["text"]
    return {"items": similar.close_matches(current_store(), category, text, without=id) if text else []}


@blueprint.post("/categories/<category>/claims")
@blueprint.input(NewClaims)
@blueprint.output(reply(OneClaim), status_code=201, description="The claim, if one was sent.")
@blueprint.doc(responses=MANY_ADDED)
def add_claims(category: str, json_data: NewClaims) -> Any:
    """Add or update one claim or a list of them, as an import does. The category is made if need be."""
    if isinstance(json_data.root, list):
        return add_many(category, "claims", json_data.root)
    with slow_request():
        claim_id = add_claim(current_store(), category, json_data.root.given())
    location = url_for(".read_claim", category=category, id=claim_id)
    return CLAIM.reply(category, claim_id, Location=location)


@blueprint.get("/categories/<category>/claims/<id>")
@blueprint.output(reply(OneClaim))
def read_claim(category: str, id: str) -> Tagged:
    """Read a claim."""
    return CLAIM.reply(category, id)


@blueprint.patch("/categories/<category>/claims/<id>")
@blueprint.input(ClaimChange)
@blueprint.output(reply(OneClaim))
@blueprint.doc(responses=IF_MATCH)
def change_claim(category: str, id: str, json_data: ClaimChange) -> Tagged:
    """Correct a claim."""
    fields, expect = json_data.given(), CLAIM.expected(category, id)
    with nullcontext() if fields.keys() == {"label"} else slow_request():
        claimeval.edit_claim(current_store(), category, id, expect=expect, **fields)
    return CLAIM.reply(category, id)


@blueprint.delete("/categories/<category>/claims/<id>")
@blueprint.output(EmptySchema, status_code=204)
@blueprint.doc(responses=IF_MATCH)
def drop_claim(category: str, id: str) -> str:
    """Remove a claim with its passages."""
    with slow_request():
        claimeval.drop_claim(current_store(), category, id, expect=CLAIM.expected(category, id))
    return ""


@blueprint.put("/categories/<category>/claims/<id>/label")
@blueprint.input(NewLabel)
@blueprint.output(reply(OneClaim))
@blueprint.doc(responses=IF_MATCH)
def label_claim(category: str, id: str, json_data: NewLabel) -> Tagged:
    """Label a claim, which decides its verdict. Null removes the label."""
    claimeval.label_claim(current_store(), category, id, json_data.label, expect=CLAIM.expected(category, id))
    return CLAIM.reply(category, id)


@blueprint.post("/categories/<category>/claims/<id>/label/confirmation")
@blueprint.output(reply(OneClaim))
@blueprint.doc(responses=IF_MATCH)
def confirm_label(category: str, id: str) -> Tagged:
    """Say that a label is right, which takes it off the list of disputed labels."""
    claimeval.confirm_label(current_store(), category, id, expect=CLAIM.expected(category, id))
    return CLAIM.reply(category, id)
