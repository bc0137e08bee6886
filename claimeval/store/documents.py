"""Stores a verified text as a `Document` node that points to its claims."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from claimeval.store.gathering import add_passages
from claimeval.store.removal import remove_evidence
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer

ENGINE = "verify"
"""The `engine` of the passages that a verification stores."""


class StoredPassage(NamedTuple):
    claim_id: str
    id: str
    page: str
    text: str
    place: str | None
    stance: str
    confidence: float | None
    deciding_words: str | None
    replaceable: bool | None
    """Whether a verification stored it, and no person has touched it since."""


def read_passages(writer: Writer, claim_ids: Collection[str]) -> list[StoredPassage]:
    rows = writer.read(statement("documents/passages"), ids=list(claim_ids), engine=ENGINE)
    return [StoredPassage(**row) for row in rows]


def write_document(
    writer: Writer, document: Row, claims: list[Row], passages: list[Row], read_pages: set[tuple[str, str]]
) -> None:
    """Store a verified text and its passages. `read_pages` pairs each claim's id with the pages read for it.

    What such a page said at an earlier verification is removed unless it still says so.
    """
    report = Report()
    stored = add_passages(writer, {passage["id"]: passage for passage in passages}.values(), report)
    outdated = [
        old.id
        for old in read_passages(writer, {claim["id"] for claim in claims})
        if old.replaceable and old.id not in stored and (old.claim_id, old.page) in read_pages
    ]
    remove_evidence(writer, outdated, report)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    writer.write(statement("documents/write"), claims=claims, now=now, **document)
