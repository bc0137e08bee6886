"""Whether the service can do its work."""

from typing import Literal

from apiflask import APIBlueprint

from claimeval.service.api.shapes import Reply
from claimeval.service.context import current_store
from claimeval.store.schema import ping
from claimeval.store.store import Row

blueprint = APIBlueprint("health", __name__)


class Health(Reply):
    status: Literal["ok"]


@blueprint.get("/health")
@blueprint.output(Health)
def health() -> Row:
    """Check that the database runs queries. It needs no token."""
    ping(current_store())
    return {"status": "ok"}
