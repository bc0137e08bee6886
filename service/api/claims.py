"""Claims and their labels."""

from typing import Annotated, Any, Literal

from apiflask import APIBlueprint, EmptySchema
from flask import url_for
from pydantic import ConfigDict, Field, RootModel

import claimeval
from claimeval.pipeline import browsing
from claimeval.pipeline.adding import add_claim
from claimeval.service.api.reports import MANY_ADDED, add_many, one_or_many
from claimeval.service.api.shapes import Body, Omittable, Reply, ScoredPage, Window, linked, one_of
from claimeval.service.context import current_store, slow_request
from claimeval.store.store import Row

blueprint = APIBlueprint("claims", __name__)

Label = Literal["true", "false", "half-true"] | bool | None


class Claim(Reply):
    category: str
    id: str
    text: str | None
    label: str | None = Field(description="What the user said: true, false or half-true.")
    verdict: str | None = Field(
        description="true, false, half-true, conflicting or insufficient; null before an evaluation."
    )
    score: float | None = Field(description="The model's value, from 0 to 1.")
    probability: float | None = Field(
        description="The calibrated chance that it is true. On an insufficient claim it is only a prior."
    )
    speaker: str | None
    date: str | None
    group: str | None


class OneClaim(Claim):
    stale: bool = Field(description="Whether the data has changed since the last evaluation.")


class ClaimPage(ScoredPage):
    items: list[Claim]


class ClaimQuery(Window):
    verdict: Omittable[Annotated[str, one_of(browsing.VERDICT_FILTERS)]] = None
    label: Omittable[Annotated[str, one_of(browsing.LABEL_FILTERS)]] = None
    speaker: Omittable[str] = None
    group: Omittable[str] = None
    q: Omittable[str] = Field(None, description="An id, or words of the text in any order and spelling.")
    sort: Annotated[str, one_of(browsing.CLAIM_SORTS)] = "id"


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
@blueprint.output(ClaimPage)
def list_claims(category: str, query_data: ClaimQuery) -> Row:
    """List claims."""
    return linked(browsing.page_claims(current_store(), category, **query_data.model_dump()))


@blueprint.post("/categories/<category>/claims")
@blueprint.input(NewClaims)
@blueprint.output(OneClaim, status_code=201, description="The claim, if one was sent.")
@blueprint.doc(responses=MANY_ADDED)
def add_claims(category: str, json_data: NewClaims) -> Any:
    """Add or update one claim or a list of them, as an import does. The category is made if need be."""
    if isinstance(json_data.root, list):
        return add_many(category, "claims", json_data.root)
    with slow_request():
        claim_id = add_claim(current_store(), category, json_data.root.given())
    location = url_for(".read_claim", category=category, id=claim_id)
    return browsing.get_claim(current_store(), category, claim_id), {"Location": location}


@blueprint.get("/categories/<category>/claims/<id>")
@blueprint.output(OneClaim)
def read_claim(category: str, id: str) -> Row:
    """Read a claim."""
    return browsing.get_claim(current_store(), category, id)


@blueprint.patch("/categories/<category>/claims/<id>")
@blueprint.input(ClaimChange)
@blueprint.output(OneClaim)
def change_claim(category: str, id: str, json_data: ClaimChange) -> Row:
    """Correct a claim."""
    store, fields = current_store(), json_data.model_dump(exclude_unset=True, exclude={"label"})
    if fields:
        with slow_request():
            claimeval.edit_claim(store, category, id, **fields)
    if "label" in json_data.model_fields_set:
        claimeval.label_claim(store, category, id, json_data.label)
    return browsing.get_claim(store, category, id)


@blueprint.delete("/categories/<category>/claims/<id>")
@blueprint.output(EmptySchema, status_code=204)
def drop_claim(category: str, id: str) -> str:
    """Remove a claim with its passages."""
    with slow_request():
        claimeval.drop_claim(current_store(), category, id)
    return ""


@blueprint.put("/categories/<category>/claims/<id>/label")
@blueprint.input(NewLabel)
@blueprint.output(OneClaim)
def label_claim(category: str, id: str, json_data: NewLabel) -> Row:
    """Label a claim, which decides its verdict. Null removes the label."""
    claimeval.label_claim(current_store(), category, id, json_data.label)
    return browsing.get_claim(current_store(), category, id)
