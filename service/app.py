"""Builds the Flask app."""

import hmac
import re
import secrets
from collections.abc import Iterable
from contextlib import nullcontext
from importlib.metadata import version
from typing import Any
from urllib.parse import quote, unquote
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from apiflask import APIFlask, HTTPError
from flask import Request, Response, g, jsonify, request
from flask.json.provider import JSONProvider
from pydantic_core import from_json, to_json
from werkzeug.exceptions import BadRequest, HTTPException
from werkzeug.routing import BaseConverter

from claimeval.errors import ClaimEvalError, ConflictError
from claimeval.files.limits import MEGABYTE
from claimeval.service import access, api
from claimeval.service.context import Service
from claimeval.service.page import error_page, page
from claimeval.service.problems import MEDIA_TYPE, failure, problem_of
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings
from claimeval.store.history import authored_by

_STAYS_ENCODED = re.compile("%(?=2[Ff5])")


class _StrictJSON(JSONProvider):
    """Refuses NaN, half a surrogate pair and endless nesting, none of which the graph can hold."""

    def dumps(self, obj: Any, **_: Any) -> str:
        return to_json(obj, inf_nan_mode="null").decode()

    def loads(self, s: str | bytes, **options: Any) -> Any:
        return from_json(s, allow_inf_nan=False)


class _Request(Request):
    def get_json(self, *arguments: Any, **options: Any) -> Any:
        """An upload may be far larger than other bodies, so it is never read into memory."""
        if self.mimetype == "multipart/form-data":
            raise BadRequest("Send the body as JSON, not as a form.")
        if (body := super().get_json(*arguments, **options)) is None:
            raise BadRequest("The body should be a JSON object or list, not null.")
        return body

    def on_json_loading_failed(self, e: ValueError | None) -> Any:
        """No body stands for no options."""
        if self.get_data():
            raise BadRequest(f"The body is not valid JSON: {e}.")
        return {}


class _App(APIFlask):
    def dispatch_request(self) -> Any:
        """The history names whoever makes the request."""
        user = g.get("user")
        with authored_by(user.name) if user and user.name else nullcontext():
            return super().dispatch_request()


def create_app(settings: Settings | None = None, options: ServiceSettings | None = None) -> APIFlask:
    """The API and the page. It connects on first use, and runs no jobs: `server.serve` adds workers."""
    options = options or ServiceSettings.load()
    app = _App(
        __package__,
        title="ClaimEval",
        version=version("claimeval-graph"),
        spec_path="/api/openapi.json",
        docs_path=None,
        static_folder=None,  # type: ignore[arg-type]
    )
    app.extensions["claimeval"] = Service(settings or Settings.load(), options)
    app.json, app.request_class = _StrictJSON(app), _Request
    app.secret_key = _cookie_key(options)
    app.config.update(SESSION_COOKIE_NAME="claimeval-messages", SESSION_COOKIE_SAMESITE="Lax")
    app.config["MAX_FORM_MEMORY_SIZE"] = round(max(options.body_mb, 1) * MEGABYTE)
    app.url_map.converters["default"] = _KeyConverter
    app.wsgi_app = _keeping_slashes(app.wsgi_app)  # type: ignore[method-assign, assignment]

    app.before_request(access.admit)
    app.after_request(access.finish)
    for kind in (ClaimEvalError, HTTPError, HTTPException):
        app.register_error_handler(kind, _answer_error)
    api.register(app)
    app.register_blueprint(access.blueprint)
    app.register_blueprint(page)
    return app


def _answer_error(error: Exception) -> Response:
    """A problem document for programs, and a screen for people."""
    stale_tag = isinstance(error, ConflictError) and "If-Match" in request.headers
    problem = failure(str(error), 412) if stale_tag else problem_of(error)
    if request.path.startswith(("/api", "/health")):
        response = jsonify(problem)
        response.status_code, response.content_type = problem["status"], MEDIA_TYPE
    else:
        response = error_page(problem["status"], problem["detail"])
    if isinstance(error, HTTPException):
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
    return response


def _cookie_key(options: ServiceSettings) -> bytes:
    """Signs the messages that one screen leaves for the next. Sign-ins do not depend on it."""
    if options.token is None:
        return secrets.token_bytes()
    return hmac.digest(options.token.get_secret_value().encode(), b"cookie", "sha256")


class _KeyConverter(BaseConverter):
    """Lets an id hold any character in a URL, a slash too."""

    def to_python(self, value: str) -> str:
        return unquote(value)

    def to_url(self, value: object) -> str:
        return quote(str(value), safe="")


def _keeping_slashes(app: WSGIApplication) -> WSGIApplication:
    """WSGI decodes %2F before routing. Keep it, and %25, for `_KeyConverter` to decode."""

    def call(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        target = environ.get("RAW_URI", "").partition("?")[0]
        if target.startswith("/") and _STAYS_ENCODED.search(target):
            path = unquote(_STAYS_ENCODED.sub("%25", target), encoding="latin-1")
            environ["PATH_INFO"] = path.removeprefix(environ.get("SCRIPT_NAME", ""))
        return app(environ, start_response)

    return call
