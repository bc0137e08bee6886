"""Lists the changes that were made to a category, and undoes them."""

import json
from typing import Any

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import ConflictError, LimitError, NotFoundError, StateError
from claimeval.files.cells import as_text
from claimeval.files.problems import shown
from claimeval.files.records import read_fields
from claimeval.pipeline.editing import (
    change,
    correct_claim,
    correct_evidence,
    correct_threshold,
    read_passage,
    set_confirmed,
    stored_threshold,
)
from claimeval.pipeline.sources import judge_source, merge, part, stored_name
from claimeval.store.categories import read_category
from claimeval.store.corrections import check_expected, hold
from claimeval.store.history import (
    ADDED,
    CATEGORY,
    CONFIRMED,
    LISTING,
    MERGED,
    REMOVED,
    Action,
    Change,
    describe,
    mark_undone,
    public,
    read_entries,
    read_history,
    recording,
)
from claimeval.store.listings import Listings, rekeyed
from claimeval.store.removal import remove_claims, remove_evidence, restore_claim, restore_evidence
from claimeval.store.report import Report, Tally
from claimeval.store.sources import PageMaker, SourceNames, read_merged
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer

MAX_HISTORY = 1_000
MAX_UNDONE = 20_000


def history(
    store: Store,
    category: str,
    *,
    claim_id: str | None = None,
    domain: str | None = None,
    before: str | None = None,
    limit: int = 100,
) -> list[Change]:
    """Changes, newest first: all, those to a claim and its passages, or those to a source.

    For the next page, pass the last one's `at` as `before`.
    """
    if not 1 <= limit <= MAX_HISTORY:
        raise LimitError(f"limit must be from 1 to {MAX_HISTORY:,}.")
    read_category(store, category)
    writer = Writer(store, category)
    keys = None if claim_id is None else [claim_id]
    if domain is not None:
        name = stored_name(writer, domain)
        keys = list({domain, name, *read_merged(writer, name)})
    return read_history(writer, keys, domain is not None, before or "9", limit)


def undo(store: Store, category: str, id: str) -> list[Change]:
    """Reverse one entry of the history, or with the part of its id before the dot, its whole action.

    It happens wholly or not at all, and raises `ConflictError` if something has changed again since.
    Gives the new entries, which can be undone in turn.
    """

    def work(writer: Writer) -> list[Row]:
        found = read_entries(writer, id, MAX_UNDONE + 1)
        if not found:
            raise NotFoundError(f"The history of {category!r} has no change {shown(id)}.")
        if len(found) > MAX_UNDONE:
            raise LimitError(
                f"This action has more than {MAX_UNDONE:,} entries. Import the earlier files again."
            )
        if not (entries := [entry for entry in found if entry["undoable"]]):
            cause = (
                "has already been undone"
                if any(entry.get("undone") for entry in found)
                else "cannot be undone"
            )
            raise StateError(f"The change {id} {cause}.")
        action, made = Action(), []
        action.undoes = id
        # Removed passages come back in one go, after the claims that they may need.
        passages = [entry for entry in entries if (entry["kind"], entry["field"]) == (EVIDENCE, REMOVED)]
        for entry in entries:
            if (entry["kind"], entry["field"]) != (EVIDENCE, REMOVED):
                made += _reverse(writer, action, entry)
        made += _restore_passages(writer, action, passages)
        mark_undone(writer, [entry["id"] for entry in entries])
        return made

    return list(map(public, change(store, category, work)))


def _reverse(writer: Writer, action: Action, entry: Row) -> list[Row]:
    kind, key, field = entry["kind"], entry["key"], entry["field"]
    if kind == LISTING:
        Listings(writer, field).update(rekeyed(_old(entry), field), False, Tally(), action)
        return []
    if kind == CATEGORY:
        return _reverse_threshold(writer, action, entry)
    if kind == DOMAIN:
        return _reverse_for_source(writer, action, entry)
    if field == REMOVED:
        return _restore_claim(writer, action, entry)
    node = hold(writer, CLAIM, key) if kind == CLAIM else read_passage(writer, entry["evidence"])
    if field == ADDED:
        return (remove_claims if kind == CLAIM else remove_evidence)(writer, [node["id"]], Report(), action)
    _check_unchanged(writer, kind, node, "confirmed_label" if field == CONFIRMED else field, entry)
    if field == CONFIRMED:
        return set_confirmed(writer, action, node, entry.get("old"))
    if (kind, field) == (EVIDENCE, "claim_id"):
        hold(writer, CLAIM, entry["old"])
    return (correct_claim if kind == CLAIM else correct_evidence)(writer, action, node, {field: _old(entry)})


def _reverse_threshold(writer: Writer, action: Action, entry: Row) -> list[Row]:
    now = stored_threshold(writer)
    if as_text(now) not in (entry.get("old", ""), entry.get("new", "")):
        raise ConflictError(f"The threshold is now {now or 'the default'}. Nothing was changed.")
    return correct_threshold(writer, action, now, _old(entry))


def _reverse_for_source(writer: Writer, action: Action, entry: Row) -> list[Row]:
    name, names = entry["key"], SourceNames(writer)
    if entry["field"] == MERGED:
        into = (names.alias(name) or {}).get("into")
        if into != entry.get("new"):
            raise ConflictError(f"{shown(name)} has been merged or parted since. Nothing was changed.")
        return part(writer, action, name) if into else merge(writer, action, name, names.final(entry["old"]))
    if entry.get("old") and names.of([name])[name] == name:  # one with no pages went when its setting did
        PageMaker(writer, Report()).ensure_sources([name])
    source = hold(writer, DOMAIN, name)
    _check_unchanged(writer, DOMAIN, source, "trust", entry)
    return judge_source(writer, action, source, entry.get("old"))


def _restore_claim(writer: Writer, action: Action, entry: Row) -> list[Row]:
    if not writer.absent(CLAIM, [entry["key"]]):
        raise ConflictError(f"There is a claim {shown(entry['key'])} again. Nothing was changed.")
    saved = _old(entry)
    restore_claim(writer, saved)
    return _record_returns(writer, action, CLAIM, [saved["claim"]])


def _restore_passages(writer: Writer, action: Action, entries: list[Row]) -> list[Row]:
    passages = list(map(_old, entries))
    if gone := writer.absent(CLAIM, list({entry["key"] for entry in entries})):
        raise ConflictError(f"The claim {shown(gone[0])} has been removed since. Bring it back first.")
    if len(writer.absent(EVIDENCE, [passage["id"] for passage in passages])) < len(passages):
        raise ConflictError("A passage with this id has been added again. Nothing was changed.")
    restore_evidence(writer, passages)
    return _record_returns(writer, action, EVIDENCE, passages)


def _record_returns(writer: Writer, action: Action, kind: str, nodes: list[Row]) -> list[Row]:
    entries = [action.entry(kind, node, ADDED, None, describe(kind, node)) for node in nodes]
    writer.write_together(recording(entries))
    return entries


def _check_unchanged(writer: Writer, kind: str, node: Row, field: str, entry: Row) -> None:
    """A field that has its old value again needs no undoing, and is no conflict."""
    if as_text(node.get(field)) != entry.get("old", ""):
        check_expected(writer, kind, node, {field: entry.get("new")})


def _old(entry: Row) -> Any:
    if "saved" in entry:
        return json.loads(entry["saved"])
    # Format 1 kept numbers as text.
    field, old = entry["field"], entry.get("old")
    return (
        read_fields({field: old})[field]
        if entry["kind"] == EVIDENCE and field in ("strength", "rank")
        else old
    )
