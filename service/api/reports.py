"""Bodies that hold rows to import, and the reply that tells what an import did."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

from flask import Response, jsonify
from pydantic import Discriminator, Field, Tag

import claimeval
from claimeval.service.api.shapes import Body, reply
from claimeval.service.context import current_store, noting, slow_request
from claimeval.store.report import Report

REPORT = reply(Report, notes=list[str])
MANY_ADDED: dict[int, Any] = {
    200: {
        "description": "The report, if a list was sent.",
        "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Report"}}},
    }
}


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
