"""What all screens share: the blueprint, a category's state, the error screen and the forms' choices."""

from collections.abc import Iterable
from contextlib import suppress
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from flask import Blueprint, Response, current_app, g, make_response, render_template, request

from claimeval.errors import NotFoundError
from claimeval.models.catalog import MODELS
from claimeval.rules.program import shipped_files
from claimeval.service.context import current_store
from claimeval.service.jobs.lifecycle import get_job
from claimeval.store.browse import View, read_state, read_whole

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


def screen(template: str, category: str, /, **values: Any) -> str:
    store, followed = current_store(), None
    if job_id := request.args.get("job"):
        # A bookmark may outlive its job.
        with suppress(NotFoundError):
            followed = get_job(store, job_id)
    view = View(store, read_state(store, category))
    state = view.state | {"stale": view.is_stale(afresh=True)}
    return render_template(template, state=state, followed=followed, **values)


@page.app_template_global()
def here(**changes: Any) -> str:
    """This screen's address with other parameters; None removes one."""
    parameters = request.args.to_dict() | {"job": None} | changes
    return "?" + urlencode({name: value for name, value in parameters.items() if value})


@page.app_template_global()
def claim_texts(category: str, ids: Iterable[str]) -> dict[str, str | None]:
    """For lists that hold only ids. Claims that have been removed are left out."""
    keys = list(ids)
    claims = read_whole(current_store(), category, lambda view: view.claims(keys))
    return {claim["id"]: claim["text"] for claim in claims}


@page.app_template_global()
def can_edit() -> bool:
    return bool(g.get("user") and g.user.role == "editor")


@page.app_template_global()
def choices() -> dict[str, Iterable[str]]:
    from claimeval.gathering.search import PROVIDERS
    from claimeval.pipeline.stance import METHODS
    from claimeval.solvers.solver import SOLVERS

    return {
        "models": MODELS,
        "rule_files": list(shipped_files()),
        "example_rules": [name for name in shipped_files() if name not in MODELS],
        "providers": list(PROVIDERS),
        "solvers": SOLVERS,
        "stances": METHODS,
    }
