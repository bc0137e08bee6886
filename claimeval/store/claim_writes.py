"""Adds and updates claims, and sets their labels."""

from collections.abc import Collection, Iterable

from claimeval.corpus import CLAIM, word
from claimeval.files.cells import as_text
from claimeval.files.identity import plain
from claimeval.files.records import Record
from claimeval.files.scales import NO_LABEL
from claimeval.store.corrections import importable
from claimeval.store.history import Action, recording
from claimeval.store.report import Difference, Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer


def read_claims(writer: Writer, ids: list[str]) -> dict[str, Row]:
    return {claim["id"]: claim for claim in writer.read(statement("data/read_claims"), ids=ids)[0]["claims"]}


def read_new_texts(writer: Writer, texts: list[list[str]]) -> list[Row]:
    """For pairs of id and text, find the claims that have another text, and a label or a given stance."""
    return writer.read(statement("data/new_texts"), pairs=texts)


def import_claims(
    writer: Writer, records: list[Record], report: Report, action: Action, columns: Collection[str] = ()
) -> None:
    """Add the new claims of a batch, and update the others. `columns` names those that the file has."""
    stored = read_claims(writer, [record["id"] for record in records])
    new, updates, labels, entries, changed = [], [], [], [], set()
    for record in records:
        rated, verdict = record.pop("label", None), record.pop("verdict", None)
        given = None if rated == NO_LABEL else rated
        if (claim := stored.get(record["id"])) is None:
            new.append({**record, "label": given})
            continue
        if "given_group" in record and record["given_group"] == claim.get("group"):
            record.setdefault("group", None)  # the user now says that this column is no group
        changes, bookkeeping = importable(CLAIM, claim, record, report)
        if rated and given != label_of(claim):
            labels.append((claim, given))
            if "ruling" in claim and "ruling" not in record:
                changes["ruling"] = None
        elif rated and given != claim.get("imported_label"):
            bookkeeping["imported_label"] = given
        _list_no_effect(claim, {**record, "label": rated}, verdict, columns, report)
        if changes:
            changed.add(claim["id"])
            report.list_changes(CLAIM, claim, changes)
            entries += action.entries(CLAIM, claim, changes)
        if changes or bookkeeping:
            updates.append((claim, changes | bookkeeping))
    create_claims(writer, new, action.additions(CLAIM, new))
    update_claims(writer, updates, entries)
    changed.update(_import_labels(writer, labels, report, action))
    report.claims.added += len(new)
    report.claims.changed += len(changed)
    report.claims.unchanged += len(stored) - len(changed)


def _list_no_effect(
    claim: Row, record: Record, verdict: object, columns: Collection[str], report: Report
) -> None:
    """Report a changed verdict and emptied cells, which a user who edits an export may expect to count."""
    if (
        verdict
        and as_text(verdict).lower() != claim.get("verdict")
        and record["label"] in (None, label_of(claim))
    ):
        report.list_no_effect(CLAIM, claim, "verdict", verdict)
    for name in ("label", "speaker", "date", "group"):
        if name in columns and name in claim and record.get(name) is None:
            report.list_no_effect(CLAIM, claim, name, None)


def create_claims(writer: Writer, records: list[Record], entries: list[Row]) -> None:
    if records:
        writer.write_together([(statement("data/create_claims"), {"rows": records}), *recording(entries)])


def update_claims(writer: Writer, updates: list[tuple[Row, Record]], entries: list[Row]) -> None:
    """Set the given properties on each stored claim; None removes one. `entries` go to the history."""
    rows = [
        {"id": claim["id"], "properties": changes, "reworded": reworded(claim, changes)}
        for claim, changes in updates
    ]
    if rows:
        writer.write_together([(statement("data/update_claims"), {"rows": rows}), *recording(entries)])


def reworded(stored: Row, changes: Record) -> bool:
    return "text" in changes and plain(changes["text"] or "") != plain(as_text(stored.get("text")))


def label_of(claim: Row) -> str | None:
    """A stored claim's label as a lower-case word. In Cypher, a user may have set a boolean or capitals."""
    return word(claim.get("label")) or None


def set_labels(writer: Writer, labels: Iterable[tuple[Row, str | None]], action: Action) -> set[str]:
    """Label each claim, unless someone has relabelled it since it was read. Returns the ids of those done."""
    entries = [action.entry(CLAIM, claim, "label", label_of(claim), label) for claim, label in labels]
    if writer.dry or not entries:
        return {entry["key"] for entry in entries}
    return set(writer.write(statement("data/label"), rows=entries)[0]["ids"])


def _import_labels(
    writer: Writer, labels: list[tuple[Row, str | None]], report: Report, action: Action
) -> set[str]:
    """Set a file's labels where the last import's label still stands, and report the others as conflicts."""
    untouched = [(claim, label) for claim, label in labels if label_of(claim) == claim.get("imported_label")]
    done = set_labels(writer, untouched, action)
    for claim, label in labels:
        if claim["id"] in done:
            report.list_changes(CLAIM, claim, {"label": label})
        elif label:
            report.conflicts.append(Difference(CLAIM, claim["id"], "label", label_of(claim), label))
    return done
