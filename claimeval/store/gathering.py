"""Reads how far each claim's search has come, and stores what a search found."""

from collections.abc import Collection, Iterator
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
    """This and `search_exclude` were given for this claim alone."""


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
    """The providers that gave no answer this time, whose earlier passages stay."""
    unread: dict[str, str]
    """For each page that could not be read, the reason."""


def read_claims(writer: Writer, ids: list[str] | None) -> Iterator[SearchedClaim]:
    """Yield the claims with these ids, or all."""
    for batch in writer.keys(CLAIM) if ids is None else batched(ids):
        yield from writer.read(statement("gather/claims"), ids=batch)[0]["claims"]


def claim_with_text(writer: Writer, text: str) -> str | None:
    found: str | None = writer.read(statement("gather/claim_with_text"), text=text)[0]["id"]
    return found


def store_searches(writer: Writer, searches: list[FinishedSearch]) -> Report:
    """Store searches. Call it in one transaction, so that a searched claim always has its passages."""
    report = Report()
    dropped = set(writer.absent(CLAIM, [search.claim["id"] for search in searches]))
    searches = [search for search in searches if search.claim["id"] not in dropped]
    add_passages(writer, [row for search in searches for row in search.evidence], report)
    remove_evidence(writer, _outdated(writer, searches), report)
    writer.set_properties(CLAIM, [search.claim for search in searches])
    # A failed search changes no evidence, so the verdicts are not stale.
    writer.changed = any(search.answered or search.evidence for search in searches)
    return report


def add_passages(writer: Writer, passages: Collection[Row], report: Report) -> set[str]:
    """Store passages, except those that the user has dropped. Return the ids of the stored ones."""
    claim_ids = list({passage["claim_id"] for passage in passages})
    dropped = set(writer.read(statement("gather/removed_by_user"), ids=claim_ids)[0]["ids"])
    wanted = [passage for passage in passages if passage["id"] not in dropped]
    import_evidence(writer, batched(sorted(wanted, key=itemgetter("claim_id", "url"))), report)
    return {passage["id"] for passage in wanted}


def _outdated(writer: Writer, searches: list[FinishedSearch]) -> list[str]:
    """Return the ids of the passages that these searches replace."""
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
