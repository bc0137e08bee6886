"""The replies that tell what an import or an evaluation did."""

from typing import Any

from pydantic import Field

from claimeval.service.api.shapes import Reply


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


class Report(Reply):
    claims: Tally
    evidence: Tally
    pages: Tally
    domains: Tally
    ratings: Tally
    ranks: Tally
    changes: list[Difference] = Field(description="The first values that were replaced.")
    conflicts: list[Difference] = Field(description="Values set by hand, which were kept.")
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
