"""The replies that tell what an import or an evaluation did, and bodies that hold rows to import."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

from flask import Response, jsonify
from pydantic import Discriminator, Field, Tag

import claimeval
from claimeval.service.api.shapes import Body, Reply
from claimeval.service.context import current_store, noting, slow_request

MANY_ADDED: dict[int, Any] = {
    200: {
        "description": "The report, if a list was sent.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Report"}}},
    }
}


class Tally(Reply):
    added: int
    changed: int
    unchanged: int
    removed: int


class Difference(Reply):
    kind: str
    id: str
    field: str
    stored: Any
    given: Any


class FileReport(Reply):
    """How one file was read. The problem document of a refused import has these too, as `files`."""

    kind: str
    name: str
    columns: dict[str, str] = Field(description="The heading that was taken for each field.")
    unused: list[str] = Field(description="Headings that were taken for no field.")
    suggested: dict[str, str] = Field(
        description="For a field with no column, an unused one that is like it."
    )
    scale: dict[str, str | None] = Field(description="The label that each rating became.")
    sheet: str | None
    sheets: list[str]


class Report(Reply):
    files: list[FileReport]
    claims: Tally
    evidence: Tally
    pages: Tally
    domains: Tally
    ratings: Tally
    ranks: Tally
    changes: list[Difference] = Field(description="The first values that were replaced.")
    conflicts: list[Difference] = Field(description="Values set by hand, which were kept.")
    no_effect: list[Difference] = Field(description="Cells that differ but change nothing, such as verdicts.")
    returned: list[str] = Field(description="The ids of removed rows that came back.")
    action: str | None = Field(description="The id that undoes all that was replaced or removed.")
    notes: list[str]


class VerdictChange(Reply):
    id: str
    before: str | None
    after: str


class Run(Reply):
    category: str
    number: int | None = Field(description="Null for a dry run.")
    at: str
    model: str
    rules: str | None
    objective: float | None
    counts: dict[str, Any]
    changed: int
    changes: list[VerdictChange]
    seconds: dict[str, float]


def one_or_many(row: type[Body], noun: str) -> Any:
    """The type of such a body. Telling the two apart first keeps errors to the one that was meant."""
    one = Annotated[row, Tag(noun)]  # type: ignore[valid-type]
    many = Annotated[list[row], Field(min_length=1, fail_fast=True), Tag("list")]  # type: ignore[valid-type]
    return Annotated[one | many, Discriminator(lambda body: "list" if isinstance(body, list) else noun)]


def add_many(category: str, kind: str, rows: Sequence[Body]) -> Response:
    given: dict[str, Any] = {kind: [row.given() for row in rows]}
    with slow_request(), noting() as notes:
        report = claimeval.import_rows(current_store(), category, **given)
    return jsonify(asdict(report) | {"notes": notes})
