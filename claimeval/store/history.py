"""The history: who changed what, with enough of the old state to undo it."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime, timedelta
from getpass import getuser
from typing import Any, cast

from typing_extensions import TypedDict

from claimeval.corpus import CLAIM, EVIDENCE
from claimeval.errors import InputError
from claimeval.files.cells import as_text
from claimeval.files.identity import plain
from claimeval.files.records import read_fields
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Write, Writer

ADDED, REMOVED, MERGED, CONFIRMED = "added", "removed", "merged", "confirmed"
"""What an entry's `field` holds when it is not the name of a property."""
CATEGORY, LISTING = "Category", "Listing"
AUTHOR_CHARACTERS = 100
SUBJECT_CHARACTERS = 200

_author: ContextVar[str | None] = ContextVar("author", default=None)


class Change(TypedDict):
    """An entry of the history."""

    id: str
    """The part before the dot names the whole edit, removal or import."""
    at: str
    author: str | None
    """Who made it."""
    by: str
    """`user` for a change by hand, or `import`."""
    kind: str
    key: str
    """A claim's id or a source's name. A passage's is that of its claim."""
    evidence: str | None
    subject: str | None
    """The start of the claim's text, or of the passage's URL and text."""
    field: str
    """A field's name, or `added`, `removed`, `merged` or `confirmed`."""
    old: str | None
    new: str | None
    undoable: bool
    undone: bool
    undoes: str | None


@contextmanager
def authored_by(name: str | None) -> Iterator[None]:
    """Name the author of this thread's changes. Otherwise it is the user's login name."""
    if name and not (name.isprintable() and len(name) <= AUTHOR_CHARACTERS):
        raise InputError(f"An author's name is one line of up to {AUTHOR_CHARACTERS} characters.")
    token = _author.set(name)
    try:
        yield
    finally:
        _author.reset(token)


class Action:
    """One edit, drop, import or undo. It makes the entries that say what it changed."""

    def __init__(self, by: str = "user", *, adds_by_hand: bool = False) -> None:
        self.id, self.by, self.author = secrets.token_hex(5), by, _author.get() or _login_name()
        self.adds_by_hand = adds_by_hand
        """Whether claims and passages that it adds get an entry too."""
        self.undoes: str | None = None
        self.count = 0
        self.changes: list[Change] = []
        """The entries so far. An import may make millions, so it keeps none."""
        self._at = datetime.now(UTC)

    def entry(self, kind: str, node: Row, field: str, old: Any, new: Any, **more: Any) -> Row:
        """The properties of a new entry. Undo puts `old` back, or else the value that is given as `saved`."""
        self.count += 1
        # The history is ordered and paged by time, so no two entries may share one.
        self._at = max(datetime.now(UTC), self._at + timedelta(microseconds=1))
        saved = more.pop("saved", None if isinstance(old, str) else old)
        entry = {
            "id": f"{self.id}.{self.count}",
            "at": self._at.isoformat(timespec="microseconds"),
            "author": self.author,
            "by": self.by,
            "kind": kind,
            "key": node[{CLAIM: "id", EVIDENCE: "claim_id"}.get(kind, "name")],
            "evidence": node["id"] if kind == EVIDENCE else None,
            "subject": plain(describe(kind, node))[:SUBJECT_CHARACTERS],
            "field": field,
            "old": as_text(old) or None,
            "new": as_text(new) or None,
            # JSON lacks only values that a user set in Cypher, such as dates.
            "saved": None if saved is None else json.dumps(saved, default=str),
            "undoable": True,
            "undoes": self.undoes,
            **more,
        }
        if self.by == "user":
            public = {name: value for name, value in entry.items() if name in Change.__annotations__}
            self.changes.append(cast(Change, public | {"undone": False}))
        return entry

    def record(self, writer: Writer, kind: str, node: Row, field: str, old: Any, new: Any) -> None:
        """Store one entry. Only for a writer that works in a single transaction."""
        writer.write_together(recording([self.entry(kind, node, field, old, new)]))

    def entries(self, kind: str, stored: Row, changes: Row) -> list[Row]:
        """An entry for each changed field. An import gets none for filling an empty one."""
        return [
            self.entry(kind, stored, name, stored.get(name), new)
            for name, new in changes.items()
            if self.by == "user" or stored.get(name) is not None
        ]

    def additions(self, kind: str, nodes: list[Row]) -> list[Row]:
        added = nodes if self.adds_by_hand else []
        return [self.entry(kind, node, ADDED, None, describe(kind, node), by="user") for node in added]


def describe(kind: str, node: Row) -> str:
    """A claim's text, a passage's URL and text, or a name."""
    if kind == EVIDENCE:
        return ": ".join(filter(None, [node.get("url"), as_text(node.get("text"))]))
    return as_text(node.get("text") or node["id"] if kind == CLAIM else node["name"])


def recording(entries: list[Row]) -> list[Write]:
    """The write that stores the entries, to be committed together with their change."""
    return [(statement("data/record_changes"), {"rows": entries})] if entries else []


def read_history(
    writer: Writer, keys: list[str] | None, source: bool, before: str, limit: int
) -> list[Change]:
    query = statement("data/history" if keys is None else "data/history_of")
    return [row["change"] for row in writer.read(query, keys=keys, source=source, before=before, limit=limit)]


def read_entries(writer: Writer, id: str, limit: int) -> list[tuple[Change, Any]]:
    """One entry, or all of an action, newest first. Each comes with the value that undo puts back."""
    query = statement("data/entries", test="=" if "." in id else "STARTS WITH")
    rows = writer.read(query, id=id if "." in id else f"{id}.", limit=limit)
    return [(row["entry"], _old_value(row["entry"], row["saved"])) for row in rows]


def read_dropped(writer: Writer) -> list[Row]:
    """The entries of the claims and passages that users dropped, and that have not come back."""
    return list(writer.read(statement("data/dropped"))[0]["entries"])


def mark_undone(writer: Writer, ids: list[str]) -> None:
    if ids:
        writer.write(statement("data/mark_undone"), ids=ids)


def _old_value(entry: Change, saved: str | None) -> Any:
    if saved is not None:
        return json.loads(saved)
    if entry["kind"] == EVIDENCE and entry["field"] in ("strength", "rank"):  # format 1 kept them as text
        return read_fields({entry["field"]: entry["old"]})[entry["field"]]
    return entry["old"]


def _login_name() -> str | None:
    try:
        return getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return None
