"""Reads how far each claim's search has come, and stores what a search found."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter

from claimeval.corpus import CLAIM
from claimeval.store.evidence_writes import import_evidence
from claimeval.store.removal import remove_evidence
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer, batched


@dataclass(frozen=True)
class Harvest:
    """One claim's search, ready to store."""

    claim: Row
    """Its `id`, and the properties to set."""
    evidence: list[Row]
    replaces: bool
    """Whether passages that were gathered earlier, and not again, are to go."""
    silent_engines: list[str]
    unread: dict[str, str]
    """Why, by URL."""


def read_claims(writer: Writer, ids: list[str] | None) -> Iterator[Row]:
    """What gathering needs of these claims, or of all."""
    for batch in writer.keys(CLAIM) if ids is None else batched(ids):
        yield from writer.read(statement("gather/claims"), ids=batch)[0]["claims"]


def claim_with_text(writer: Writer, text: str) -> str | None:
    found: str | None = writer.read(statement("gather/claim_with_text"), text=text)[0]["id"]
    return found


def store_harvests(writer: Writer, harvests: list[Harvest]) -> Report:
    """In one transaction, so that a claim counts as searched exactly when its passages are there."""
    report = Report()
    ids = [harvest.claim["id"] for harvest in harvests]
    dropped = set(writer.absent(CLAIM, ids))
    harvests = [harvest for harvest in harvests if harvest.claim["id"] not in dropped]
    unwanted = set(writer.read(statement("gather/removed_by_user"), ids=ids)[0]["ids"])
    records = [row for harvest in harvests for row in harvest.evidence if row["id"] not in unwanted]
    import_evidence(writer, batched(sorted(records, key=itemgetter("claim_id", "url"))), report)
    remove_evidence(writer, _outdated(writer, harvests), report)
    writer.set_properties(CLAIM, [harvest.claim for harvest in harvests])
    return report


def _outdated(writer: Writer, harvests: list[Harvest]) -> list[str]:
    rows = [
        {
            "id": harvest.claim["id"],
            "found": [row["id"] for row in harvest.evidence],
            "silent_engines": harvest.silent_engines,
            "unread_pages": list(harvest.unread),
        }
        for harvest in harvests
        if harvest.replaces
    ]
    return list(writer.read(statement("gather/outdated"), rows=rows)[0]["ids"]) if rows else []
