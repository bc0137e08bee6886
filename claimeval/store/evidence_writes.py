"""Adds and updates passages, with the edges to their page and their claim."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter

from claimeval.corpus import EVIDENCE
from claimeval.files.records import Record
from claimeval.store.claim_writes import reworded
from claimeval.store.corrections import importable
from claimeval.store.edges import edge_type
from claimeval.store.page_writes import PageMaker
from claimeval.store.removal import prune
from claimeval.store.report import Report
from claimeval.store.statements import quoted, statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer

# These columns become edges, not properties of the passage.
LINKS = ("claim_id", "url", "strength")
PREDICTION = ("predicted_stance", "predicted_confidence", "predicted_quote", "predicted_by")


def read_evidence(writer: Writer, ids: list[str]) -> dict[str, Row]:
    """Passages by id, each with its `claim_id`, `url` and `strength`."""
    return {row["id"]: row for row in writer.read(statement("data/read_evidence"), ids=ids)[0]["passages"]}


def import_evidence(writer: Writer, batches: Iterable[list[Record]], report: Report) -> None:
    """The batches are ordered by claim and page."""
    pages = PageMaker(writer, report)
    first_import = not next(writer.keys(EVIDENCE, limit=1), None)
    vacated: set[str] = set()

    def creations() -> Iterator[tuple[str, Row]]:
        for records in batches:
            stored = {} if first_import else read_evidence(writer, [record["id"] for record in records])
            new = [record for record in records if record["id"] not in stored]
            updates = _updates(records, stored, report)
            pages.ensure(record["url"] for record in new)
            vacated.update(update_evidence(writer, updates, pages))
            report.evidence.added += len(new)
            if new:
                yield _creation(new)

    writer.write_each(creations())
    prune(writer, sorted(vacated), report)


def update_evidence(writer: Writer, updates: list[tuple[Row, Record]], pages: PageMaker) -> list[str]:
    """Takes each stored passage with the values to set; None removes one. Gives the pages that they left."""
    moved = [(passage, changes) for passage, changes in updates if "url" in changes]
    pages.ensure(changes["url"] for _, changes in moved)
    if updates:
        writer.write(statement("data/update_evidence"), rows=[_update(*update) for update in updates])
    return [passage["url"] for passage, _ in moved if passage["url"]]


def _updates(records: list[Record], stored: dict[str, Row], report: Report) -> list[tuple[Row, Record]]:
    updates = []
    for record in records:
        if (passage := stored.get(record["id"])) is None:
            continue
        changes, bookkeeping = importable(EVIDENCE, passage, record, report)
        if changes:
            report.evidence.changed += 1
            report.list_changes(EVIDENCE, passage, changes)
        else:
            report.evidence.unchanged += 1
        if changes or bookkeeping:
            updates.append((passage, changes | bookkeeping))
    return updates


def _update(passage: Row, changes: Record) -> Row:
    if changes.keys() & {"claim_id", "title", "date", "page_context"} or reworded(passage, changes):
        changes = {**changes, **dict.fromkeys(PREDICTION)}
    if reworded(passage, changes):
        changes = {"page_context": None, **changes}
    after = passage | changes
    return {
        "id": after["id"],
        "claim_id": after["claim_id"],
        "url": after["url"],
        "strength": 1.0 if after["strength"] is None else after["strength"],
        "type": edge_type(after.get("stance") or after.get("predicted_stance")),
        "properties": {name: value for name, value in changes.items() if name not in LINKS},
    }


def _creation(records: list[Record]) -> tuple[str, Row]:
    claims, pages, bounds = [], [], [0]
    ordered: list[Record] = []
    for (claim, page), passages in groupby(records, key=itemgetter("claim_id", "url")):
        claims.append(claim)
        pages.append(page)
        runs: dict[str | None, list[Record]] = {"supports": [], "refutes": [], None: []}
        for passage in passages:
            runs.get(passage.get("stance"), runs[None]).append(passage)
        for run in runs.values():
            ordered += run
            bounds.append(len(ordered))
    names = sorted(set().union(*records).difference(LINKS))
    properties = ", ".join(f"{quoted(name)}: $column{number}[i]" for number, name in enumerate(names))
    return statement("data/create_evidence", properties=properties), {
        "claims": claims,
        "pages": pages,
        "bounds": bounds,
        "strengths": [record.get("strength", 1.0) for record in ordered],
        **{f"column{number}": [record.get(name) for record in ordered] for number, name in enumerate(names)},
    }
