"""The JSON API."""

from apiflask import APIFlask

from claimeval.service.api import (
    analyses,
    categories,
    claims,
    domains,
    evidence,
    files,
    health,
    jobs,
    openapi,
    verdicts,
)


def register(app: APIFlask) -> None:
    app.register_blueprint(health.blueprint)
    for module in (categories, claims, evidence, domains, verdicts, files, jobs, analyses):
        app.register_blueprint(module.blueprint, url_prefix="/api")
    openapi.describe(app)
