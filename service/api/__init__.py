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
    verify,
)


def register(app: APIFlask) -> None:
    app.register_blueprint(health.blueprint)
    for module in (categories, claims, evidence, domains, verdicts, files, jobs, analyses, verify):
        app.register_blueprint(module.blueprint, url_prefix="/api")
    openapi.describe(app)
