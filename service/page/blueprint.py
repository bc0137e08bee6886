"""The blueprint that every view joins, its content security policy and its error screen."""

from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, current_app, make_response, render_template, request

CONTENT_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
ERROR_HEADINGS = {
    404: "Not found",
    409: "Not ready yet",
    422: "That did not work",
    429: "Too busy just now",
    503: "Not available just now",
}

page = Blueprint("page", __package__, template_folder="templates", static_folder="static")


@page.after_request
def restrict(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = CONTENT_POLICY
    return response


@page.url_defaults
def stay_in_category(endpoint: str, values: dict[str, Any]) -> None:
    category = (request.view_args or {}).get("category")
    if category and current_app.url_map.is_endpoint_expecting(endpoint, "category"):
        values.setdefault("category", category)


def error_page(status: int, message: str) -> Response:
    """Reads nothing from the database, which may be what failed."""
    heading = ERROR_HEADINGS.get(status, HTTPStatus(status).phrase)
    html = render_template("error.html", status=status, heading=heading, message=message)
    return restrict(make_response(html, status))
