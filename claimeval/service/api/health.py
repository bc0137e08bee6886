from apiflask import APIBlueprint

from claimeval.graph.schema import ping
from claimeval.service.context import current_store

blueprint = APIBlueprint("health", __name__)


@blueprint.get("/health")
def health() -> dict[str, str]:
    ping(current_store())
    return {"status": "ok"}
