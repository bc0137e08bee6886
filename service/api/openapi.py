"""The OpenAPI document, and the interactive docs that show it."""

import json
import re
from importlib.resources import files

from apiflask import APIFlask
from flask import Blueprint, render_template

from claimeval.service.problems import MEDIA_TYPE
from claimeval.store.store import Row

PROBLEMS = {
    400: "The body cannot be parsed.",
    401: "The token is missing, wrong or revoked.",
    403: "A reader asks for a change, or the request comes from another web site or names another host.",
    404: "There is no such thing.",
    409: "The category cannot serve this yet, or the change conflicts with a later one.",
    413: "The body is too large.",
    422: "A value is wrong or past a limit. Nothing was changed.",
    429: "Too much work is waiting. Try again after `Retry-After`.",
    503: "The database does not answer. Try again after `Retry-After`.",
}
# APIFlask names a nested schema after each schema that holds it, as in ClaimPage.Claim.
_NESTED_NAME = re.compile(r"(#/components/schemas/)\w+\.")

docs = Blueprint(
    "docs", __name__, static_folder=str(files("flask_swagger_ui") / "dist"), static_url_path="/docs/assets"
)


@docs.get("/docs")
def show_docs() -> str:
    return render_template("api_docs.html")


@docs.get("/docs/start.js")
def start_docs() -> tuple[str, dict[str, str]]:
    return render_template("api_docs.js"), {"Content-Type": "text/javascript"}


def describe(app: APIFlask) -> None:
    app.register_blueprint(docs, url_prefix="/api")
    app.description = "Decide whether claims are true, and learn which sources to trust."
    app.config.update(
        OPENAPI_VERSION="3.1.0",
        AUTO_OPERATION_ID=True,
        AUTO_404_RESPONSE=False,
        AUTO_VALIDATION_ERROR_RESPONSE=False,
        SECURITY_SCHEMES={"token": {"type": "http", "scheme": "bearer"}},
    )
    needs_token = app.extensions["claimeval"].accounts.required
    app.spec_processor(lambda spec: _completed(spec, needs_token))  # type: ignore[arg-type]


def _completed(generated: Row, needs_token: bool) -> Row:
    """With what holds for every operation: the problems that it may answer, and the token."""
    spec: Row = json.loads(_NESTED_NAME.sub(r"\1", json.dumps(generated)))
    components = spec["components"]
    components["schemas"] = {name.rpartition(".")[2]: one for name, one in components["schemas"].items()}
    problem = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    components["responses"] = {
        str(status): {"description": meaning, "content": problem} for status, meaning in PROBLEMS.items()
    }
    problems = {str(status): {"$ref": f"#/components/responses/{status}"} for status in PROBLEMS}
    for path, operations in spec["paths"].items():
        for operation in operations.values():
            operation["responses"] |= problems | {"414": {"description": "The address is too long."}}
            if needs_token and path != "/health":
                operation["security"] = [{"token": []}]
    return spec
