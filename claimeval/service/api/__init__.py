"""The JSON API."""

from apiflask import APIFlask

from claimeval.service.api import health


def register(app: APIFlask) -> None:
    app.register_blueprint(health.blueprint)
