"""Adds and updates passages, with the edges to their page and their claim."""

import marshal
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, repeat, tee
from operator import itemgetter
from typing import Any
from zlib import crc32

from claimeval.corpus import CLAIM, EVIDENCE, WEBPAGE
from claimeval.files.cells import as_text
from claimeval.files.identity import is_negation, is_rewording
from claimeval.files.records import Record
from claimeval.store.claim_writes import reworded
from claimeval.store.corrections import importable
from claimeval.store.history import Action, recording
from claimeval.store.queries import edge_type
from claimeval.store.report import Report
from claimeval.store.sources import PageMaker, note_look_alikes, prune
from claimeval.store.statements import quoted, statement
from claimeval.store.store import Row
from claimeval.store.writer import Write, Writer, batched

# These columns become edges, not properties of the passage.
LINKS = ("claim_id", "url", "strength")
PREDICTION = ("predicted_stance", "predicted_confidence", "predicted_quote", "predicted_by")


def read_evidence(writer: Writer, ids: list[str]) -> dict[str, Row]:
    """Passages by id, each with its `claim_id`, `url` and `strength`."""
    return {row["id"]: row for row in writer.read(statement("data/read_evidence"), ids=ids)[0]["passages"]}


def import_evidence(
    writer: Writer,
    batches: Iterable[list[Record]],
    report: Report,
    action: Action | None = None,
    columns: Collection[str] = (),
) -> None:
    """The batches are ordered by claim and page. With no `action`, the history gets no entries.

    `columns` names those that the file has.
    """
    first_import = not next(writer.keys(EVIDENCE, limit=1), None)
    pages = PageMaker(writer, report, first_import and not next(writer.keys(WEBPAGE, limit=1), None))
    vacated: set[str] = set()
    if columns and not first_import:
        batches = _differing(writer, batches, columns, report)

    def creations() -> Iterator[Write]:
        for records in batches:
            stored = {} if first_import or not records else read_evidence(writer, [r["id"] for r in records])
            updates, entries = _updates(records, stored, report, action, "stance" in columns)
            vacated.update(update_evidence(writer, updates, pages, entries))
            if new := [record for record in records if record["id"] not in stored]:
                report.evidence.added += len(new)
                yield _creation(new, pages.ensure(map(itemgetter("url"), new)))
                yield from recording(action.additions(EVIDENCE, new) if action else [])

    writer.write_each(creations())
    prune(writer, sorted(vacated), report)
    if action and pages.new_sources:
        note_look_alikes(writer, pages.new_sources)


def update_evidence(
    writer: Writer, updates: list[tuple[Row, Record]], pages: PageMaker, entries: list[Row]
) -> list[str]:
    """Takes each stored passage with the values to set; None removes one. Gives the pages that they left."""
    moved = [(passage, changes) for passage, changes in updates if "url" in changes]
    pages.ensure(changes["url"] for _, changes in moved)
    if rows := [_update(*update) for update in updates]:
        writer.write_together([(statement("data/update_evidence"), {"rows": rows}), *recording(entries)])
    return [passage["url"] for passage, _ in moved if passage["url"]]


def _updates(
    records: list[Record], stored: dict[str, Row], report: Report, action: Action | None, has_stances: bool
) -> tuple[list[tuple[Row, Record]], list[Row]]:
    """The stored passages with their new values, and the entries for the history."""
    updates, entries = [], []
    for record in records if stored else ():
        if (passage := stored.get(record["id"])) is None:
            continue
        changes, bookkeeping = importable(EVIDENCE, passage, record, report)
        if "stance" in passage and "stance" not in record:
            if _is_another(passage, changes):
                changes["stance"] = None
            elif has_stances:
                report.list_no_effect(EVIDENCE, passage, "stance", None)
        report.evidence.changed += bool(changes)
        report.evidence.unchanged += not changes
        report.list_changes(EVIDENCE, passage, changes)
        if changes or bookkeeping:
            updates.append((passage, changes | bookkeeping))
            entries += action.entries(EVIDENCE, passage, changes) if action else []
    return updates, entries


def _is_another(passage: Row, changes: Record) -> bool:
    """Whether a passage's id now stands for another claim or wholly new words, which voids its stance."""
    old, new = as_text(passage.get("text")), changes.get("text")
    return "claim_id" in changes or bool(
        old and new and (is_negation(old, new) or not is_rewording(old, new))
    )


def _differing(
    writer: Writer, batches: Iterable[list[Record]], columns: Collection[str], report: Report
) -> Iterator[list[Record]]:
    """Each batch without the records that are stored just so, which in a file imported again are most.

    Reading only the file's columns, by claim, is several times as fast as reading whole passages by id.
    """
    ahead, behind = tee(batches)
    claims = ({"ids": list({r["claim_id"] for r in records}), "limit": 2 * len(records)} for records in ahead)
    for records, (found,) in zip(behind, writer.read_each(_columns_query(columns), claims), strict=True):
        stored = {row[0]: tuple(row) for row in found["rows"]}
        rows = zip(records, _rows(records, columns), strict=True)
        differing = [record for record, row in rows if stored.get(row[0]) != row]
        report.evidence.unchanged += len(records) - len(differing)
        yield differing


def checksum(records: list[Record], columns: Collection[str]) -> int:
    """A sum over the records, so that those of several batches add up to `stored_checksum`."""
    return _checksum(_rows(records, columns))


def stored_checksum(writer: Writer, columns: Collection[str], count: int) -> int | None:
    """Of all the category's passages. None unless there are `count` of them."""
    claims = ({"ids": ids, "limit": count + 1} for keys in writer.keys(CLAIM) for ids in batched(keys, 200))
    total = 0
    for (found,) in writer.read_each(_columns_query(columns), claims):
        try:
            total += _checksum(map(tuple, found["rows"]))
        except ValueError:  # a value that no file gives, such as a date set in Cypher
            return None
        count -= len(found["rows"])
    return None if count else total


def _checksum(rows: Iterable[tuple[Any, ...]]) -> int:
    # Later versions of marshal write equal values differently if they are one object.
    return sum(crc32(marshal.dumps(row, 2)) for row in rows)


def _rows(records: list[Record], columns: Collection[str]) -> Iterator[tuple[Any, ...]]:
    """As `_columns_query` gives the passages."""
    return zip(*(_column(records, name) for name in ("id", *LINKS, *_properties(columns))), strict=True)


def _columns_query(columns: Collection[str]) -> str:
    return statement(
        "data/evidence_columns", values="".join(f", e.{quoted(n)}" for n in _properties(columns))
    )


def _properties(columns: Collection[str]) -> list[str]:
    return sorted(set(columns).difference(["id", *LINKS]))


def _update(passage: Row, changes: Record) -> Row:
    if reworded(passage, changes):
        changes = {"page_context": None, **changes}
    if changes.keys() & {"claim_id", "title", "date", "page_context"}:
        changes = {**changes, **dict.fromkeys(PREDICTION)}
    after = passage | changes
    return {
        "id": passage["id"],
        "claim_id": after["claim_id"],
        "url": after["url"],
        "strength": 1.0 if after["strength"] is None else after["strength"],
        "type": edge_type(after.get("stance") or after.get("predicted_stance")),
        "properties": {name: value for name, value in changes.items() if name not in LINKS},
    }


def _creation(records: list[Record], pages: dict[str, int]) -> Write:
    """`pages` has the node id for each URL."""
    claims, end = [], 0
    for claim, passages in groupby(map(itemgetter("claim_id"), records)):
        claims.append([claim, end, end := end + len(list(passages))])
    names = sorted(set().union(*records).difference(LINKS))
    properties = ", ".join(f"{quoted(name)}: $column{number}[i]" for number, name in enumerate(names))
    return statement("data/create_evidence", properties=properties), {
        "claims": claims,
        "pages": [pages[url] for url in _column(records, "url")],
        "types": list(map(edge_type, _column(records, "stance"))),
        "strengths": _column(records, "strength"),
        **{f"column{number}": _column(records, name) for number, name in enumerate(names)},
    }


def _column(records: list[Record], name: str) -> list[Any]:
    return list(map(dict.get, records, repeat(name), repeat(1.0 if name == "strength" else None)))
