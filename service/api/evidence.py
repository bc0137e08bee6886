"""Passages."""

from typing import Any

from apiflask import APIBlueprint, EmptySchema
from flask import url_for
from pydantic import ConfigDict, Field, RootModel

import claimeval
from claimeval.pipeline import browsing
from claimeval.pipeline.editing import EVIDENCE_FIELDS
from claimeval.pipeline.importing import add_evidence
from claimeval.service.api.conflicts import IF_MATCH, Editable, Tagged
from claimeval.service.api.files import MANY_ADDED, add_many, one_or_many
from claimeval.service.api.shapes import Body, Fraction, Linked, Omittable, Window, linked, page_reply, reply
from claimeval.service.context import current_store, slow_request
from claimeval.store.rows import Evidence, Side

blueprint = APIBlueprint("evidence", __name__)

PASSAGE = Editable(browsing.get_evidence, EVIDENCE_FIELDS)


class EvidenceQuery(Window):
    side: Omittable[Side] = None
    domain: Omittable[str] = None


class PassageFields(Body):
    text: str | None = None
    title: str | None = None
    stance: Side | None = None
    strength: Fraction | None = None
    engine: str | None = None
    rank: int | None = Field(None, ge=0, le=1_000_000_000)
    date: str | None = None


class NewPassage(PassageFields):
    """A row of an evidence file. Other fields are kept as the user's own."""

    model_config = ConfigDict(extra="allow")

    claim_id: str = Field(min_length=1)
    url: str = Field(min_length=1, examples=["https://island-health.example/fruit"])
    id: str | None = Field(None, description="By default it is derived from claim, URL, text and engine.")


class NewEvidence(RootModel[Any]):
    root: one_or_many(NewPassage, "passage")  # type: ignore[valid-type]


class EvidenceChange(PassageFields):
    """The fields to set. Null clears one."""

    url: str = Field("", min_length=1)


@blueprint.get("/categories/<category>/claims/<id>/evidence")
@blueprint.input(EvidenceQuery, location="query")
@blueprint.output(page_reply(Evidence))
def list_evidence(category: str, id: str, query_data: EvidenceQuery) -> Linked[Evidence]:
    """List a claim's passages."""
    return linked(browsing.page_evidence(current_store(), category, id, **query_data.model_dump()))


@blueprint.post("/categories/<category>/evidence")
@blueprint.input(NewEvidence)
@blueprint.output(reply(Evidence), status_code=201, description="The passage, if one was sent.")
@blueprint.doc(responses=MANY_ADDED)
def add_passages(category: str, json_data: NewEvidence) -> Any:
    """Add or update one passage or a list of them, as an import does."""
    if isinstance(json_data.root, list):
        return add_many(category, "evidence", json_data.root)
    with slow_request():
        evidence_id = add_evidence(current_store(), category, json_data.root.given())
    location = url_for(".read_evidence", category=category, id=evidence_id)
    return PASSAGE.reply(category, evidence_id, Location=location)


@blueprint.get("/categories/<category>/evidence/<id>")
@blueprint.output(reply(Evidence))
def read_evidence(category: str, id: str) -> Tagged:
    """Read a passage."""
    return PASSAGE.reply(category, id)


@blueprint.patch("/categories/<category>/evidence/<id>")
@blueprint.input(EvidenceChange)
@blueprint.output(reply(Evidence))
@blueprint.doc(responses=IF_MATCH)
def change_evidence(category: str, id: str, json_data: EvidenceChange) -> Tagged:
    """Correct a passage."""
    with slow_request():
        claimeval.edit_evidence(
            current_store(), category, id, expect=PASSAGE.expected(category, id), **json_data.given()
        )
    return PASSAGE.reply(category, id)


@blueprint.delete("/categories/<category>/evidence/<id>")
@blueprint.output(EmptySchema, status_code=204)
@blueprint.doc(responses=IF_MATCH)
def drop_evidence(category: str, id: str) -> str:
    """Remove a passage."""
    with slow_request():
        claimeval.drop_evidence(current_store(), category, id, expect=PASSAGE.expected(category, id))
    return ""
