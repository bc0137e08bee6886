"""Reads how far each claim's search has come, and stores what a search found."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import TypedDict

from claimeval.corpus import CLAIM
from claimeval.store.evidence_writes import import_evidence
from claimeval.store.removal import remove_evidence
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer, batched


class SearchedClaim(TypedDict):
    """A claim, with the state of its last search."""

    id: str
    text: str
    date: str | None
    search_status: str | None
    search_key: str | None
    """Changes with whatever makes earlier results the wrong ones: the claim's words or the plan."""
    searched_with: list[str]
    found_with: list[str]
    unread_urls: list[str]
    unread_reasons: list[str]
    documents_stamp: str | None
    refreshing: bool | None
    search_exclude: list[str]
    search_before: str | None
    """These two were given for this claim alone."""


@dataclass(frozen=True)
class FinishedSearch:
    """One claim's search, ready to store."""

    claim: Row
    """Its `id`, and the properties to set."""
    evidence: list[Row]
    answered: bool
    replaces: bool
    """Whether passages that were gathered earlier, and not again, are to go."""
    silent_engines: list[str]
    unread: dict[str, str]
    """Why, by URL."""


def read_claims(writer: Writer, ids: list[str] | None) -> Iterator[SearchedClaim]:
    """These claims, or all."""
    for batch in writer.keys(CLAIM) if ids is None else batched(ids):
        yield from writer.read(statement("gather/claims"), ids=batch)[0]["claims"]


def claim_with_text(writer: Writer, text: str) -> str | None:
    found: str | None = writer.read(statement("gather/claim_with_text"), text=text)[0]["id"]
    return found


def store_searches(writer: Writer, searches: list[FinishedSearch]) -> Report:
    """In one transaction, so that a claim counts as searched exactly when its passages are there."""
    report = Report()
    ids = [search.claim["id"] for search in searches]
    dropped = set(writer.absent(CLAIM, ids))
    searches = [search for search in searches if search.claim["id"] not in dropped]
    unwanted = set(writer.read(statement("gather/removed_by_user"), ids=ids)[0]["ids"])
    records = [row for search in searches for row in search.evidence if row["id"] not in unwanted]
    import_evidence(writer, batched(sorted(records, key=itemgetter("claim_id", "url"))), report)
    remove_evidence(writer, _outdated(writer, searches), report)
    writer.set_properties(CLAIM, [search.claim for search in searches])
    # A failed search changes no evidence, so the verdicts are not stale.
    writer.changed = any(search.answered or search.evidence for search in searches)
    return report


def _outdated(writer: Writer, searches: list[FinishedSearch]) -> list[str]:
    rows = [
        {
            "id": search.claim["id"],
            "found": [row["id"] for row in search.evidence],
            "silent_engines": search.silent_engines,
            "unread_pages": list(search.unread),
        }
        for search in searches
        if search.replaces and search.answered
    ]
    return list(writer.read(statement("gather/outdated"), rows=rows)[0]["ids"]) if rows else []
