"""The `Document` node: a text that was verified, which leads to its claims."""

from collections.abc import Collection
from datetime import UTC, datetime
from operator import itemgetter
from typing import NamedTuple

from claimeval.store.evidence_writes import import_evidence
from claimeval.store.removal import remove_evidence
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer, batched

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
    """`read_pages` pairs each claim's id with the pages that were read for it.

    What such a page said at an earlier verification is removed unless it still says so.
    """
    report, ids = Report(), {claim["id"] for claim in claims}
    unwanted = set(writer.read(statement("gather/removed_by_user"), ids=list(ids))[0]["ids"])
    wanted = {passage["id"]: passage for passage in passages if passage["id"] not in unwanted}
    outdated = [
        old.id
        for old in read_passages(writer, ids)
        if old.replaceable and old.id not in wanted and (old.claim_id, old.page) in read_pages
    ]
    import_evidence(writer, batched(sorted(wanted.values(), key=itemgetter("claim_id", "url"))), report)
    remove_evidence(writer, outdated, report)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    writer.write(statement("documents/write"), claims=claims, now=now, **document)
