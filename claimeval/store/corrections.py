"""Guards changes made by hand: against a colleague's change, and against an import of an older file."""

from collections.abc import Mapping
from typing import Any

from claimeval.corpus import DOMAIN, EVIDENCE, KEY_OF_KIND, word
from claimeval.errors import ConflictError, NotFoundError
from claimeval.files.cells import as_text
from claimeval.files.problems import shown
from claimeval.files.records import Record, differences
from claimeval.store.history import read_history
from claimeval.store.queries import NOUNS
from claimeval.store.report import Difference, Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer

Expected = Mapping[str, Any] | None
"""The values of some fields as the caller last saw them."""


def importable(kind: str, stored: Row, record: Record, report: Report) -> tuple[Record, Record]:
    """Return the values that a file's row changes in a node, and the change to the node's `edited`.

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


def hold(writer: Writer, kind: str, key: str, expect: Expected = None) -> Row:
    """Lock a claim or a source until the transaction ends, and return its properties."""
    rows = writer.read(statement("data/hold", kind=kind, key=KEY_OF_KIND[kind]), key=key)
    if not rows:
        raise missing(writer.category, kind, key)
    check_expected(writer, kind, rows[0]["properties"], expect)
    return dict(rows[0]["properties"])


def check_expected(writer: Writer, kind: str, node: Row, expect: Expected) -> None:
    """Raise if a field no longer has the value that the caller saw, and say who changed it."""
    for name, seen in (expect or {}).items():
        if _comparable(name, node.get(name)) == _comparable(name, seen):
            continue
        key = node["claim_id" if kind == EVIDENCE else KEY_OF_KIND[kind]]
        now = as_text(node.get(name))
        authors = (
            f" {entry['author'] or 'Someone'} changed it at {entry['at'][:16].replace('T', ' ')} UTC."
            for entry in read_history(writer, [key], kind == DOMAIN, "9", 100)
            if (entry["kind"], entry["field"], entry["new"] or "") == (kind, name, now)
            and entry["evidence"] in (None, node.get("id"))
        )
        raise ConflictError(
            f"The {name} of this {NOUNS[kind]} is now {shown(now) if now else 'empty'}.{next(authors, '')} "
            "Nothing was changed."
        )


def missing(category: str, kind: str, key: str) -> NotFoundError:
    return NotFoundError(f"Category {category!r} has no {NOUNS[kind]} {shown(key)}.")


def _comparable(name: str, value: Any) -> str:
    return word(value) if name in ("label", "trust") else as_text(value)
