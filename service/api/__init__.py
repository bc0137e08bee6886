"""The JSON API, and the check of the service's health."""

from typing import Literal

from apiflask import APIBlueprint, APIFlask

from claimeval.service.api import categories, claims, domains, evidence, files, jobs, openapi, verdicts
from claimeval.service.api.shapes import Reply
from claimeval.service.context import current_store
from claimeval.store.schema import ping

blueprint = APIBlueprint("health", __name__)


class Health(Reply):
    status: Literal["ok"]


@blueprint.get("/health")
@blueprint.output(Health)
def health() -> Health:
    """Check that the database runs queries. It needs no token."""
    ping(current_store())
    return Health(status="ok")


def register(app: APIFlask) -> None:
    app.register_blueprint(blueprint)
    for module in (categories, claims, evidence, domains, verdicts, files, jobs):
        app.register_blueprint(module.blueprint, url_prefix="/api")
    openapi.describe(app)
