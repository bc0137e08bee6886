"""Lists the changes that were made to a category, and undoes them."""

from typing import Any

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import ConflictError, InputError, LimitError, NotFoundError, StateError
from claimeval.files.cells import as_text
from claimeval.files.problems import shown
from claimeval.pipeline import editing, sources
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
    mark_undone,
    read_entries,
    read_history,
    recording,
)
from claimeval.store.listings import Listings, rekeyed
from claimeval.store.removal import remove_claims, remove_evidence, restore_claim, restore_evidence
from claimeval.store.report import Report, Tally
from claimeval.store.sources import PageMaker, SourceNames, own_trust, read_merged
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
    if claim_id is not None and domain is not None:
        raise InputError("A change is to a claim or to a source, so give only one of them.")
    read_category(store, category)
    writer = Writer(store, category)
    keys = None if claim_id is None else [claim_id]
    if domain is not None:
        name = sources.stored_name(writer, domain)
        keys = list({domain, name, *read_merged(writer, name)})
    return read_history(writer, keys, domain is not None, before or "9", limit)


def undo(store: Store, category: str, id: str) -> list[Change]:
    """Reverse one entry of the history, or with the part of its id before the dot, its whole action.

    It happens wholly or not at all, and raises `ConflictError` if something has changed again since.
    Returns the new entries, which can be undone in turn.
    """

    def work(writer: Writer, action: Action) -> list[Change]:
        entries, passages = _undoable(writer, id), []
        action.undoes, action.adds_by_hand = id, True
        for entry, old in entries:
            if (entry["kind"], entry["field"]) == (EVIDENCE, REMOVED):
                passages.append(old)
            else:
                _reverse(writer, action, entry, old)
        # Removed passages come back in one go, after the claims that they may need.
        _restore_passages(writer, action, passages)
        mark_undone(writer, [entry["id"] for entry, _ in entries])
        return action.changes

    return editing.change(store, category, work)


def _undoable(writer: Writer, id: str) -> list[tuple[Change, Any]]:
    """The entries to reverse, each with its old value."""
    found = read_entries(writer, id, MAX_UNDONE + 1)
    if not found:
        raise NotFoundError(f"The history of {writer.category!r} has no change {shown(id)}.")
    if len(found) > MAX_UNDONE:
        raise LimitError(f"This action has more than {MAX_UNDONE:,} entries. Import the earlier files again.")
    if entries := [(entry, old) for entry, old in found if entry["undoable"]]:
        return entries
    undone = any(entry["undone"] for entry, _ in found)
    raise StateError(f"The change {id} {'has already been undone' if undone else 'cannot be undone'}.")


def _reverse(writer: Writer, action: Action, entry: Change, old: Any) -> None:
    kind, field = entry["kind"], entry["field"]
    if kind == LISTING:
        Listings(writer, field).update(rekeyed(old, field), False, Tally(), action)
    elif kind == CATEGORY:
        now = editing.correct_threshold(writer, action, old)
        if as_text(now) not in (entry["old"] or "", entry["new"] or ""):
            raise ConflictError(f"The threshold is now {now or 'the default'}. Nothing was changed.")
    elif field == MERGED:
        _reverse_merge(writer, action, entry, old)
    elif kind == DOMAIN:
        _reverse_trust(writer, action, entry, old)
    elif field == REMOVED:
        _restore_claim(writer, action, old)
    elif kind == CLAIM:
        _reverse_in_claim(writer, action, entry, old)
    else:
        _reverse_in_passage(writer, action, entry, old)


def _reverse_in_claim(writer: Writer, action: Action, entry: Change, old: Any) -> None:
    claim, field = hold(writer, CLAIM, entry["key"]), entry["field"]
    if field == ADDED:
        remove_claims(writer, [claim["id"]], Report(), action)
    elif field == CONFIRMED:
        _check_unchanged(writer, claim, "confirmed_label", entry)
        editing.set_confirmed(writer, action, claim, old)
    else:
        _check_unchanged(writer, claim, field, entry)
        editing.correct_claim(writer, action, claim, {field: old})


def _reverse_in_passage(writer: Writer, action: Action, entry: Change, old: Any) -> None:
    passage, field = editing.read_passage(writer, entry["evidence"] or ""), entry["field"]
    if field == ADDED:
        remove_evidence(writer, [passage["id"]], Report(), action)
        return
    _check_unchanged(writer, passage, field, entry)
    if field == "claim_id":
        hold(writer, CLAIM, old)
    editing.correct_evidence(writer, action, passage, {field: old})


def _reverse_merge(writer: Writer, action: Action, entry: Change, old: Any) -> None:
    name, names = entry["key"], SourceNames(writer)
    into = (names.alias(name) or {}).get("into")
    if into != entry["new"]:
        raise ConflictError(f"{shown(name)} has been merged or parted since. Nothing was changed.")
    if into:
        sources.part(writer, action, name)
    else:
        sources.merge(writer, action, name, names.final(old))


def _reverse_trust(writer: Writer, action: Action, entry: Change, old: Any) -> None:
    name = entry["key"]
    if (now := SourceNames(writer).of([name])[name]) != name and writer.absent(DOMAIN, [name]):
        raise ConflictError(f"{shown(name)} now counts as {shown(now)}. Change that source's setting.")
    if old:  # one with no pages went when its setting did
        PageMaker(writer, Report()).ensure_sources([name])
    source = hold(writer, DOMAIN, name)
    _check_unchanged(writer, source | {"trust": own_trust(source)}, "trust", entry)
    sources.correct_trust(writer, action, source, old)


def _restore_claim(writer: Writer, action: Action, saved: Row) -> None:
    claim = saved["claim"]
    if not writer.absent(CLAIM, [claim["id"]]):
        raise ConflictError(f"There is a claim {shown(claim['id'])} again. Nothing was changed.")
    restore_claim(writer, saved)
    writer.write_together(recording(action.additions(CLAIM, [claim])))


def _restore_passages(writer: Writer, action: Action, passages: list[Row]) -> None:
    if gone := writer.absent(CLAIM, list({passage.get("claim_id", "") for passage in passages})):
        raise ConflictError(f"The claim {shown(gone[0])} has been removed since. Bring it back first.")
    if len(writer.absent(EVIDENCE, [passage["id"] for passage in passages])) < len(passages):
        raise ConflictError("A passage with this id has been added again. Nothing was changed.")
    restore_evidence(writer, passages)
    writer.write_together(recording(action.additions(EVIDENCE, passages)))


def _check_unchanged(writer: Writer, node: Row, field: str, entry: Change) -> None:
    """Raise if the field has changed since the entry, unless it has its old value again."""
    if as_text(node.get(field)) != (entry["old"] or ""):
        check_expected(writer, entry["kind"], node, {field: entry["new"]})
