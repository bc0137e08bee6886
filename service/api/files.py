"""Imports, exports, plots and rule files."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any, Literal

from apiflask import APIBlueprint
from flask import Response, jsonify, request
from pydantic import Discriminator, Field, Tag

import claimeval
from claimeval.errors import InputError, NotFoundError
from claimeval.files.dates import ORDERS
from claimeval.files.layouts import KINDS as LAYOUTS
from claimeval.files.problems import shown
from claimeval.models.catalog import MODELS
from claimeval.pipeline.exporting import KINDS
from claimeval.pipeline.rules import supplied_rules
from claimeval.rules.program import shipped_files
from claimeval.service.api.shapes import Body, Omittable, Query, Reply, one_of, reply
from claimeval.service.context import current_store, noting, slow_request
from claimeval.service.transfers import MEDIA_TYPES, import_uploads, send_export, send_plot
from claimeval.store.report import Report
from claimeval.store.store import Row

blueprint = APIBlueprint("files", __name__)

MANY_ADDED: dict[int, Any] = {
    200: {
        "description": "The report, if a list was sent.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Report"}}},
    }
}
_FILE = {"type": "string", "format": "binary"}
_UPLOADED = {"type": "object", "properties": dict.fromkeys(LAYOUTS, _FILE), "additionalProperties": False}


def file_reply(*media_types: str) -> Any:
    return {200: {"description": "The file.", "content": {kind: {"schema": _FILE} for kind in media_types}}}


def one_or_many(row: type[Body], noun: str) -> Any:
    """The type of a body that is one row or a list of rows. Errors name only the form that was sent."""
    one = Annotated[row, Tag(noun)]  # type: ignore[valid-type]
    many = Annotated[list[row], Field(min_length=1, fail_fast=True), Tag("list")]  # type: ignore[valid-type]
    return Annotated[one | many, Discriminator(lambda body: "list" if isinstance(body, list) else noun)]


def add_many(category: str, kind: str, rows: Sequence[Body]) -> Response:
    """Import a list of claims or passages, and reply with the report."""
    given: dict[str, Any] = {kind: [row.given() for row in rows]}
    with slow_request(), noting() as notes:
        report = claimeval.import_rows(current_store(), category, **given)
    return jsonify(asdict(report) | {"notes": notes})


class ImportOptions(Query):
    replace: bool = Field(False, description="Also remove what the given files no longer have.")
    dry_run: bool = False
    encoding: Omittable[str] = Field(None, description="The files' text encoding, such as cp1256.")
    dates: Omittable[Annotated[str, one_of(ORDERS)]] = None
    invert_ratings: bool = Field(False, description="A higher rating means a less credible source.")
    reword: bool = Field(False, description="Accept a wholly new text under the id of a labelled claim.")
    restore_dropped: bool = Field(False, description="Also import rows that were removed by hand.")
    column: Omittable[str] = Field(None, description="As in `claims.label=Rating`. It may be repeated.")
    scale: Omittable[str] = Field(None, description="As in `Mostly True=half-true`. It may be repeated.")
    sheet: Omittable[str] = Field(None, description="As in `claims=March`. It may be repeated.")


class ExportPath(Query):
    category: str
    what: Annotated[str, one_of(KINDS)]


class ExportOptions(Query):
    format: Literal["csv", "jsonl"] = "csv"
    bom: bool = Field(False, description="Start CSV with the byte order mark that Excel needs.")


class PlotPath(Query):
    id: str
    plot: Literal["accuracy", "calibration"]


class Debate(Query):
    debate: Omittable[str] = Field(None, description="Needed if the category has several.")


class Catalog(Reply):
    models: list[str]
    rules: list[str] = Field(description="The rule files that come with ClaimEval.")


class RuleText(Body):
    rules: str = Field(min_length=1, description="The text of a rule file, or a shipped one's name.")


class Rules(Reply):
    text: str
    cypher: str = Field(description="The queries that ground the rules.")


@blueprint.post("/categories/<category>/imports")
@blueprint.input(ImportOptions, location="query")
@blueprint.output(reply(Report, notes=list[str]))
@blueprint.doc(extensions={"requestBody": {"content": {"multipart/form-data": {"schema": _UPLOADED}}}})
def upload(category: str, query_data: ImportOptions) -> Row:
    """Import CSV, TSV, JSON Lines, xlsx or ClaimReview files. The category is made if need be."""
    # To pass over a part would import less than was sent, or ignore a `dry_run`.
    strays = [name for name, value in request.form.items() if value]
    strays += [name for name, files in request.files.lists() if name not in LAYOUTS or len(files) > 1]
    if strays:
        raise InputError(
            f"The part {shown(strays[0])} is not understood. Send one file each as {', '.join(LAYOUTS)}, "
            "and options in the query string."
        )
    return import_uploads(
        category, request.files, **query_data.model_dump(exclude={"column", "scale", "sheet"})
    )


@blueprint.get("/categories/<category>/exports/<what>")
@blueprint.input(ExportPath, location="path")
@blueprint.input(ExportOptions, location="query")
@blueprint.doc(responses=file_reply(*MEDIA_TYPES.values()))
def export(category: str, what: str, path_data: ExportPath, query_data: ExportOptions) -> Response:
    """Export claims, domains, pages, evidence or answers, with their scores."""
    return send_export(category, what, query_data.format, query_data.bom)


@blueprint.get("/jobs/<id>/plots/<plot>")
@blueprint.input(PlotPath, location="path")
@blueprint.doc(responses=file_reply("image/png"))
def draw_plot(id: str, plot: str, path_data: PlotPath) -> Response:
    """Draw a finished comparison. The accuracy plot needs one that was made with `curve`."""
    return send_plot(id, plot)


@blueprint.get("/categories/<category>/clef-results")
@blueprint.input(Debate, location="query")
@blueprint.doc(responses=file_reply("text/plain"))
def export_clef_results(category: str, query_data: Debate) -> Response:
    """Export a debate's verdicts as an official CLEF-2018 results file."""
    with slow_request():
        results = claimeval.clef_results(current_store(), category, query_data.debate)
    return Response(results, mimetype="text/plain")


@blueprint.get("/rules")
@blueprint.output(Catalog)
def list_rules() -> Catalog:
    """List the names of the models and of the shipped rule files."""
    return Catalog(models=list(MODELS), rules=list(shipped_files()))


@blueprint.get("/rules/<name>")
@blueprint.output(Rules)
def read_rules(name: str) -> Rules:
    """Read a shipped rule file, and the Cypher that grounds it."""
    if name not in shipped_files():
        raise NotFoundError(
            f"There is no rule file {shown(name)}. These exist: {', '.join(shipped_files())}."
        )
    return _described(name)


@blueprint.post("/rules")
@blueprint.input(RuleText)
@blueprint.output(Rules)
def check_rules(json_data: RuleText) -> Rules:
    """Check your own rules, and show the Cypher that grounds them. Nothing is stored."""
    with slow_request():
        return _described(json_data.rules)


def _described(rules: str) -> Rules:
    program = supplied_rules(rules)
    return Rules(text=program.text, cypher=claimeval.show_rules(program, cypher=True))
