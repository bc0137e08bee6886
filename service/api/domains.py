"""Sources."""

from typing import Annotated, Literal

from apiflask import APIBlueprint
from flask import Response
from pydantic import Field

import claimeval
from claimeval.errors import NotFoundError
from claimeval.pipeline import browsing
from claimeval.service.api.claims import Claim
from claimeval.service.api.shapes import Body, Omittable, Reply, ScoredPage, Window, linked, one_of
from claimeval.service.context import current_store
from claimeval.store.store import Row

blueprint = APIBlueprint("domains", __name__)


class Domain(Reply):
    category: str
    name: str
    credibility: float | None = Field(description="The model's value, from 0 to 1.")
    trust: str | None = Field(description="What the user said: trust, distrust or ignore.")
    pages: int


class Record(Reply):
    """A source's side on a claim is that of most of its passages."""

    claims: int
    passages: int
    supported: int
    refuted: int
    undecided: int
    right: int = Field(description="Claims labelled true or false on which it took the label's side.")
    wrong: int


class OneDomain(Domain):
    record: Record
    stale: bool


class DomainPage(ScoredPage):
    items: list[Domain]


class DomainQuery(Window):
    trust: Omittable[Annotated[str, one_of(browsing.TRUST_FILTERS)]] = None
    min_pages: int = Field(0, ge=0, le=1_000_000_000)
    q: Omittable[str] = Field(None, description="Words of the name, also in Unicode, or a URL of the source.")
    sort: Annotated[str, one_of(browsing.DOMAIN_SORTS)] = "name"


class DomainChange(Body):
    trust: Literal["trust", "distrust", "ignore", "none"] | None


class SpokenClaim(Claim):
    passages: dict[str, int] = Field(description="How many of the source's passages take each side.")


class SpokenClaimPage(ScoredPage):
    items: list[SpokenClaim]


@blueprint.get("/categories/<category>/domains")
@blueprint.input(DomainQuery, location="query")
@blueprint.output(DomainPage)
def list_domains(category: str, query_data: DomainQuery) -> Row:
    """List sources. `sort=credibility` puts the least credible first."""
    return linked(browsing.page_domains(current_store(), category, **query_data.model_dump()))


@blueprint.get("/categories/<category>/domains/<name>")
@blueprint.output(OneDomain)
def read_domain(category: str, name: str) -> Row:
    """Read a source and its record."""
    return browsing.get_domain(current_store(), category, name)


@blueprint.patch("/categories/<category>/domains/<name>")
@blueprint.input(DomainChange)
@blueprint.output(OneDomain)
@blueprint.doc(responses={204: "The source had no pages left, and went with its setting."})
def change_domain(category: str, name: str, json_data: DomainChange) -> Row | Response:
    """Trust, distrust or ignore a source. Null leaves it to the model."""
    trust = None if json_data.trust == "none" else json_data.trust
    changed = claimeval.set_source(current_store(), category, name, trust)
    try:
        return browsing.get_domain(current_store(), category, changed["name"])
    except NotFoundError:
        return Response(status=204)


@blueprint.get("/categories/<category>/domains/<name>/claims")
@blueprint.input(Window, location="query")
@blueprint.output(SpokenClaimPage)
def list_domain_claims(category: str, name: str, query_data: Window) -> Row:
    """List the claims that a source speaks of, labelled ones first."""
    return linked(browsing.page_domain_claims(current_store(), category, name, **query_data.model_dump()))
