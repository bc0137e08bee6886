"""Checking a whole text, or a batch of texts, as a job."""

from apiflask import APIBlueprint
from pydantic import Field

from claimeval.pipeline.verifying import request
from claimeval.service.api.jobs import Accepted, Job, accepted_job

blueprint = APIBlueprint("verify", __name__)


class Verification(request.Verification):
    category: str | None = Field(None, description="Store the text here, and go by its sources' records.")


@blueprint.post("/verifications")
@blueprint.input(Verification)
@blueprint.output(Job, status_code=202, description="The job. `Location` has its path.")
def verify(json_data: Verification) -> Accepted:
    """Find the claims in a text, and check each against sources."""
    categories = [] if json_data.category is None else [json_data.category]
    return accepted_job("verification", categories, json_data.options() | {"category": None})
