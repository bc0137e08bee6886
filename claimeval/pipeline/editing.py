"""Labels, corrects and removes claims and passages, and sets the threshold. The history records all of it.

`expect` holds the values of some fields as the caller last saw them. If one has changed since, the function
raises `ConflictError` and changes nothing.
"""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from typing import Any, TypedDict, TypeVar

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE
from claimeval.errors import InputError, StateError
from claimeval.files.problems import shown
from claimeval.files.records import Record, read_fields
from claimeval.models.verdicts import THRESHOLD_KEY, checked_threshold
from claimeval.store.categories import read_category, remember
from claimeval.store.claim_writes import label_of, set_labels, update_claims
from claimeval.store.corrections import Expected, check_expected, hold, missing
from claimeval.store.evidence_writes import read_evidence, update_evidence
from claimeval.store.history import CATEGORY, CONFIRMED, Action, Change
from claimeval.store.jobs import remove_jobs
from claimeval.store.locking import category_lock
from claimeval.store.removal import remove_category, remove_claims, remove_evidence
from claimeval.store.report import Report, Tally
from claimeval.store.sources import PageMaker, prune
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store
from claimeval.store.writer import AtomicWriter, Writer, in_transaction

T = TypeVar("T")

CLAIM_FIELDS = ("text", "speaker", "date", "group")
EVIDENCE_FIELDS = ("url", "text", "title", "stance", "strength", "engine", "rank", "date")


class Labelled(TypedDict):
    id: str
    label: str | None
    verdict: str | None
    previous: str | None


class ThresholdSet(TypedDict):
    threshold: float | None
    previous: float | None


def label_claim(
    store: Store, category: str, claim_id: str, label: str | bool | None, *, expect: Expected = None
) -> Labelled:
    """Set or remove a label, and with it the verdict. It does not wait for an import or an evaluation."""
    wanted = read_fields({"label": label})["label"]

    def work(writer: Writer, action: Action) -> Labelled:
        claim = hold(writer, CLAIM, claim_id, expect)
        correct_claim(writer, action, claim, {"label": wanted})
        verdict = wanted or claim.get("model_verdict")
        return {"id": claim_id, "label": wanted, "verdict": verdict, "previous": label_of(claim)}

    return change(store, category, work, wait=False)


def confirm_label(store: Store, category: str, claim_id: str, *, expect: Expected = None) -> Labelled:
    """Say that a label is right, so that it is no longer listed as disputed. The scores stay current."""

    def work(writer: Writer) -> Labelled:
        claim = hold(writer, CLAIM, claim_id, expect)
        if (label := label_of(claim)) is None:
            raise StateError(f"Claim {shown(claim_id)} has no label to confirm.")
        set_confirmed(writer, Action(), claim, label)
        return {"id": claim_id, "label": label, "verdict": label, "previous": label}

    read_category(store, category)
    return store.transact(lambda transaction: work(AtomicWriter(store, category, transaction)))


def edit_claim(
    store: Store, category: str, claim_id: str, /, *, expect: Expected = None, **fields: Any
) -> list[Change]:
    """Set the label or any of `CLAIM_FIELDS`; None clears one. Returns the new entries of the history."""
    values = _checked(fields, (*CLAIM_FIELDS, "label"), required="text")

    def work(writer: Writer, action: Action) -> list[Change]:
        correct_claim(writer, action, hold(writer, CLAIM, claim_id, expect), values)
        return action.changes

    return change(store, category, work, wait=values.keys() != {"label"})


def edit_evidence(
    store: Store, category: str, evidence_id: str, /, *, expect: Expected = None, **fields: Any
) -> list[Change]:
    """Set any of `EVIDENCE_FIELDS`, as `edit_claim` does."""
    values = _checked(fields, EVIDENCE_FIELDS, required="url")
    if values.get("strength", 1) is None:
        values["strength"] = 1.0  # an edge always has one

    def work(writer: Writer, action: Action) -> list[Change]:
        correct_evidence(writer, action, read_passage(writer, evidence_id, expect), values)
        return action.changes

    return change(store, category, work)


def set_threshold(store: Store, category: str, threshold: float | None) -> ThresholdSet:
    """Set how sure the default model must be to give a verdict, from the next run on. None resets it."""
    wanted = None if threshold is None else checked_threshold(threshold)

    def work(writer: Writer, action: Action) -> ThresholdSet:
        return {"threshold": wanted, "previous": correct_threshold(writer, action, wanted)}

    return change(store, category, work)


def drop_claim(store: Store, category: str, claim_id: str, *, expect: Expected = None) -> Report:
    """Remove a claim with its passages. `undo` with the report's `action` brings them back."""

    def work(writer: Writer, action: Action) -> Report:
        hold(writer, CLAIM, claim_id, expect)
        report = Report(action=action.id)
        remove_claims(writer, [claim_id], report, action)
        return report

    return change(store, category, work)


def drop_evidence(store: Store, category: str, *ids: str, expect: Expected = None) -> Report:
    """Remove passages, as `drop_claim` does."""

    def work(writer: Writer, action: Action) -> Report:
        found = [read_passage(writer, key, expect)["id"] for key in dict.fromkeys(ids)]
        report = Report(action=action.id)
        remove_evidence(writer, found, report, action)
        return report

    return change(store, category, work)


def drop_category(store: Store, category: str) -> Report:
    """Remove all of a category: its graph, runs, fitted models, lists and history."""
    read_category(store, category)
    remove_jobs(store, category)  # one that is running would keep the lock
    with category_lock(store, category) as check_lock:
        read_category(store, category)
        remember(store, category, unfinished="drop", stale=True)
        counts = remove_category(store, category, check_lock)
    claims, evidence, pages, domains = (Tally(removed=counts[k]) for k in (CLAIM, EVIDENCE, WEBPAGE, DOMAIN))
    return Report(claims, evidence, pages, domains)


def change(store: Store, category: str, work: Callable[[Writer, Action], T], wait: bool = True) -> T:
    """Do `work` in one transaction, as one action of the history.

    With `wait`, it takes its turn with imports and evaluations.
    """
    with category_lock(store, category) if wait else nullcontext():
        read_category(store, category)
        return in_transaction(store, category, lambda writer: work(writer, Action()))


def read_passage(writer: Writer, evidence_id: str, expect: Expected = None) -> Row:
    passage = read_evidence(writer, [evidence_id]).get(evidence_id)
    if passage is None:
        raise missing(writer.category, EVIDENCE, evidence_id)
    check_expected(writer, EVIDENCE, passage, expect)
    return passage


def correct_claim(writer: Writer, action: Action, claim: Row, values: Record) -> None:
    changes = {name: new for name, new in values.items() if name != "label" and new != claim.get(name)}
    if changes:
        update_claims(writer, [(claim, _marked(claim, changes))], action.entries(CLAIM, claim, changes))
    if "label" in values and values["label"] != claim.get("label"):
        set_labels(writer, [(claim, values["label"])], action)


def correct_evidence(writer: Writer, action: Action, passage: Row, values: Record) -> None:
    changes = {name: new for name, new in values.items() if new != passage.get(name)}
    if entries := action.entries(EVIDENCE, passage, changes):
        report, update = Report(), (passage, _marked(passage, changes))
        prune(writer, update_evidence(writer, [update], PageMaker(writer, report), entries), report)


def set_confirmed(writer: Writer, action: Action, claim: Row, label: str | None) -> None:
    if label != claim.get("confirmed_label"):
        writer.set_properties(CLAIM, [{"id": claim["id"], "confirmed_label": label}])
        action.record(writer, CLAIM, claim, CONFIRMED, claim.get("confirmed_label"), label)


def correct_threshold(writer: Writer, action: Action, new: float | None) -> float | None:
    """Returns the threshold that was set before."""
    old: float | None = writer.read(statement("category/read"))[0]["properties"].get("threshold")
    if new != old:
        writer.write(statement("category/write_fitted"), name=THRESHOLD_KEY, data=str(new or "").encode())
        action.record(writer, CATEGORY, {"name": "threshold"}, "threshold", old, new)
        writer.write(statement("category/remember"), properties={"threshold": new})
    return old


def _checked(fields: Mapping[str, Any], allowed: tuple[str, ...], required: str) -> Record:
    if unknown := sorted(fields.keys() - set(allowed)):
        raise InputError(f"{shown(unknown[0])} cannot be edited. These can: {', '.join(allowed)}.")
    values = read_fields(fields)
    if values.get(required, "") is None:
        raise InputError(f"{required} cannot be empty.")
    return values


def _marked(stored: Row, changes: Record) -> Record:
    """Add the changed fields to the node's `edited`, so that imports leave them alone."""
    return {**changes, "edited": sorted({*stored.get("edited", []), *changes})}
