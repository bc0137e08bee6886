"""The history of what users changed by hand, and how those changes outlast an import of an older file."""

from datetime import UTC, datetime
from typing import Any

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, KEY_OF_KIND
from claimeval.errors import NotFoundError
from claimeval.files.cells import as_text
from claimeval.files.problems import shown
from claimeval.files.records import Record, differences
from claimeval.store.report import Difference, Report
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer


def change(kind: str, key: str, field: str, old: Any, new: Any, by: str = "user", **more: str) -> Row:
    """An entry of the history. `key` is a source's name or a claim's id; a passage's is that of its claim."""
    at = datetime.now(UTC).isoformat(timespec="microseconds")
    values = {"old": as_text(old) or None, "new": as_text(new) or None}
    return {"at": at, "kind": kind, "key": key, "field": field, **values, "by": by, **more}


def record_changes(writer: Writer, changes: list[Row]) -> None:
    writer.write(statement("data/record_changes"), rows=changes)


def read_history(
    store: Store, category: str, key: str | None, source: bool, before: str, limit: int
) -> list[Row]:
    query = statement("data/history" if key is None else "data/history_of")
    rows = store.read(query, category=category, key=key, source=source, before=before, limit=limit)
    fields = ("at", "kind", "key", "evidence", "field", "old", "new", "by")
    return [{name: row["change"].get(name) for name in fields} for row in rows]


def importable(kind: str, stored: Row, record: Record, report: Report) -> tuple[Record, Record]:
    """What a file's row changes in a node, and the bookkeeping that goes with it.

    A node's `edited` lists the fields that the user corrected. Files leave those alone until one agrees.
    """
    changes = differences(stored, record)
    edited = stored.get("edited")
    if not edited:
        return changes, {}
    still = [name for name in edited if name in changes or name not in record]
    for name in still:
        if name in changes:
            report.conflicts.append(Difference(kind, stored["id"], name, stored.get(name), changes.pop(name)))
    return changes, {} if still == edited else {"edited": still or None}


def hold(writer: Writer, kind: str, key: str) -> Row:
    """A claim's or a source's properties, which no one else can change until the transaction ends."""
    rows = writer.read(statement("data/hold", kind=kind, key=KEY_OF_KIND[kind]), key=key)
    if not rows:
        raise missing(writer.category, kind, key)
    return dict(rows[0]["properties"])


def set_trust(writer: Writer, name: str, trust: str | None) -> None:
    writer.write(statement("data/set_trust"), name=name, trust=trust)


def missing(category: str, kind: str, key: str) -> NotFoundError:
    noun = {CLAIM: "claim", EVIDENCE: "passage", DOMAIN: "source"}[kind]
    return NotFoundError(f"Category {category!r} has no {noun} {shown(key)}.")
