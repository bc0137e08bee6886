"""Sources."""

from typing import Annotated, Literal

from apiflask import APIBlueprint, EmptySchema
from flask import Response
from pydantic import Field

import claimeval
from claimeval.errors import NotFoundError
from claimeval.pipeline import browsing
from claimeval.pipeline.browsing import OneDomain, SpokenClaim
from claimeval.service.api.conflicts import IF_MATCH, Editable, Tagged
from claimeval.service.api.shapes import Body, Linked, Omittable, Window, linked, one_of, page_reply, reply
from claimeval.service.context import current_store, slow_request
from claimeval.store.rows import Domain

blueprint = APIBlueprint("domains", __name__)

SOURCE = Editable(browsing.get_domain, ("trust",))


class DomainQuery(Window):
    trust: Omittable[Annotated[str, one_of(browsing.TRUST_FILTERS)]] = None
    min_pages: int = Field(0, ge=0, le=1_000_000_000)
    q: Omittable[str] = Field(None, description="Words of the name, also in Unicode, or a URL of the source.")
    sort: Annotated[str, one_of(browsing.DOMAIN_SORTS)] = "name"


class DomainChange(Body):
    trust: Literal["trust", "distrust", "ignore", "none"] | None


class Merger(Body):
    into: str = Field(min_length=1, description="The name of a source, or a URL of it.")


@blueprint.get("/categories/<category>/domains")
@blueprint.input(DomainQuery, location="query")
@blueprint.output(page_reply(Domain))
def list_domains(category: str, query_data: DomainQuery) -> Linked[Domain]:
    """List sources. `sort=credibility` puts the least credible first."""
    return linked(browsing.page_domains(current_store(), category, **query_data.model_dump()))


@blueprint.get("/categories/<category>/domains/<name>")
@blueprint.output(reply(OneDomain))
def read_domain(category: str, name: str) -> Tagged:
    """Read a source and its record."""
    return SOURCE.reply(category, name)


@blueprint.patch("/categories/<category>/domains/<name>")
@blueprint.input(DomainChange)
@blueprint.output(reply(OneDomain))
@blueprint.doc(responses={204: "The source had no pages left, and went with its setting."} | IF_MATCH)
def change_domain(category: str, name: str, json_data: DomainChange) -> Tagged | Response:
    """Trust, distrust or ignore a source. Null leaves it to the model."""
    trust = None if json_data.trust == "none" else json_data.trust
    expect = SOURCE.expected(category, name)
    changed = claimeval.set_source(current_store(), category, name, trust, expect=expect)
    try:
        return SOURCE.reply(category, changed["name"])
    except NotFoundError:
        return Response(status=204)


@blueprint.put("/categories/<category>/domains/<name>/merge")
@blueprint.input(Merger)
@blueprint.output(reply(OneDomain), description="The source that it was merged into.")
def merge_domain(category: str, name: str, json_data: Merger) -> OneDomain:
    """Count a source's pages, now and in future, as those of another."""
    with slow_request():
        merged = claimeval.merge_sources(current_store(), category, name, json_data.into)
    return browsing.get_domain(current_store(), category, merged["into"])


@blueprint.delete("/categories/<category>/domains/<name>/merge")
@blueprint.output(EmptySchema, status_code=204)
def part_domain(category: str, name: str) -> str:
    """Make a merged source one of its own again."""
    with slow_request():
        claimeval.part_source(current_store(), category, name)
    return ""


@blueprint.get("/categories/<category>/domains/<name>/claims")
@blueprint.input(Window, location="query")
@blueprint.output(page_reply(SpokenClaim))
def list_domain_claims(category: str, name: str, query_data: Window) -> Linked[SpokenClaim]:
    """List the claims that a source speaks of, labelled ones first."""
    return linked(browsing.page_domain_claims(current_store(), category, name, **query_data.model_dump()))
