"""What a user changes by hand: labels, sources, and the fields of a claim or a passage. All is recorded."""

from collections.abc import Mapping
from typing import Any

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import InputError, LimitError
from claimeval.files.problems import shown
from claimeval.files.records import Record, read_fields
from claimeval.sources import locate
from claimeval.store.categories import read_category
from claimeval.store.claim_writes import label_of, set_labels, update_claims
from claimeval.store.corrections import change, hold, missing, read_history, record_changes, set_trust
from claimeval.store.evidence_writes import read_evidence, update_evidence
from claimeval.store.locking import category_lock
from claimeval.store.page_writes import PageMaker
from claimeval.store.removal import prune
from claimeval.store.report import Report
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer, atomically

TRUST_SETTINGS = ("trust", "distrust", "ignore")
CLAIM_FIELDS = ("text", "speaker", "date", "group")
EVIDENCE_FIELDS = ("url", "text", "title", "stance", "strength", "engine", "rank", "date")
MAX_HISTORY = 1_000


def label_claim(store: Store, category: str, claim_id: str, label: str | bool | None) -> Row:
    """Set or remove a label, and with it the verdict. It does not wait for an import or an evaluation.

    Gives `id`, `label`, `verdict` and the `previous` label.
    """
    wanted = read_fields({"label": label})["label"]
    read_category(store, category)

    def work(writer: Writer) -> Row:
        claim = hold(writer, CLAIM, claim_id)
        if wanted != claim.get("label"):
            set_labels(writer, [(claim, wanted)], "user")
        verdict = wanted or claim.get("model_verdict")
        return {"id": claim_id, "label": wanted, "verdict": verdict, "previous": label_of(claim)}

    return atomically(store, category, work)


def set_source(store: Store, category: str, domain: str, trust: str | None) -> Row:
    """Trust, distrust or ignore a source, given by its name or any URL of it; None leaves it to the model.

    Gives `name`, `trust` and the `previous` setting.
    """
    if trust not in (None, *TRUST_SETTINGS):
        raise InputError(f"{shown(trust)} is not one of {', '.join(TRUST_SETTINGS)}, or none.")
    read_category(store, category)

    def work(writer: Writer) -> Row:
        name = _source_name(writer, domain)
        previous = hold(writer, DOMAIN, name).get("trust")
        if trust != previous:
            set_trust(writer, name, trust)
            record_changes(writer, [change(DOMAIN, name, "trust", previous, trust)])
        return {"name": name, "trust": trust, "previous": previous}

    return atomically(store, category, work)


def edit_claim(store: Store, category: str, claim_id: str, /, **fields: Any) -> list[Row]:
    """Set any of `CLAIM_FIELDS`; None clears one. The id stays. Gives the new entries of the history."""
    values = _checked(fields, CLAIM_FIELDS, required="text")

    def work(writer: Writer) -> list[Row]:
        claim = hold(writer, CLAIM, claim_id)
        entries, changes = _corrections(CLAIM, claim, values, key=claim_id)
        if entries:
            update_claims(writer, [(claim, changes)])
            record_changes(writer, entries)
        return entries

    with category_lock(store, category):
        read_category(store, category)
        return atomically(store, category, work)


def edit_evidence(store: Store, category: str, evidence_id: str, /, **fields: Any) -> list[Row]:
    """Set any of `EVIDENCE_FIELDS`, as `edit_claim` does."""
    values = _checked(fields, EVIDENCE_FIELDS, required="url")

    def work(writer: Writer) -> list[Row]:
        passage = read_evidence(writer, [evidence_id]).get(evidence_id)
        if passage is None:
            raise missing(category, EVIDENCE, evidence_id)
        entries, changes = _corrections(
            EVIDENCE, passage, values, key=passage["claim_id"], evidence=evidence_id
        )
        if entries:
            report = Report()
            prune(writer, update_evidence(writer, [(passage, changes)], PageMaker(writer, report)), report)
            record_changes(writer, entries)
        return entries

    with category_lock(store, category):
        read_category(store, category)
        return atomically(store, category, work)


def history(
    store: Store,
    category: str,
    *,
    claim_id: str | None = None,
    domain: str | None = None,
    before: str | None = None,
    limit: int = 100,
) -> list[Row]:
    """Changes, newest first: all, those to a claim and its passages, or those to a source.

    Each has `at`, `kind`, `key`, `evidence`, `field`, `old`, `new` and `by`. For the next page, pass the
    last one's `at` as `before`.
    """
    if not 1 <= limit <= MAX_HISTORY:
        raise LimitError(f"limit must be from 1 to {MAX_HISTORY:,}.")
    read_category(store, category)
    key = claim_id if domain is None else _source_name(Writer(store, category), domain)
    return read_history(store, category, key, domain is not None, before or "9", limit)


def _source_name(writer: Writer, name_or_url: str) -> str:
    return locate(name_or_url).domain if writer.absent(DOMAIN, [name_or_url]) else name_or_url


def _checked(fields: Mapping[str, Any], allowed: tuple[str, ...], required: str) -> Record:
    if unknown := sorted(fields.keys() - set(allowed)):
        raise InputError(f"{shown(unknown[0])} cannot be edited. These can: {', '.join(allowed)}.")
    values = read_fields(fields)
    if values.get(required, "") is None:
        raise InputError(f"{required} cannot be empty.")
    return values


def _corrections(kind: str, stored: Row, values: Record, **place: str) -> tuple[list[Row], Record]:
    """The entries for the history, and the properties to set."""
    changes = {name: value for name, value in values.items() if value != stored.get(name)}
    entries = [
        change(kind, field=name, old=stored.get(name), new=new, **place) for name, new in changes.items()
    ]
    return entries, {**changes, "edited": sorted({*stored.get("edited", []), *changes})}
