"""Adds and updates claims, and sets their labels."""

from claimeval.corpus import CLAIM
from claimeval.files.cells import as_text
from claimeval.files.identity import plain
from claimeval.files.records import Record
from claimeval.store.corrections import change, importable
from claimeval.store.report import Difference, Report
from claimeval.store.statements import statement
from claimeval.store.store import Row
from claimeval.store.writer import Writer


def read_claims(writer: Writer, ids: list[str]) -> dict[str, Row]:
    return {claim["id"]: claim for claim in writer.read(statement("data/read_claims"), ids=ids)[0]["claims"]}


def import_claims(writer: Writer, records: list[Record], report: Report) -> None:
    stored = read_claims(writer, [record["id"] for record in records])
    if new := [record for record in records if record["id"] not in stored]:
        writer.write(_marking_verdicts("data/create_claims"), rows=new)
    updates, labels, changed = [], [], set()
    for record in records:
        if (claim := stored.get(record["id"])) is None:
            continue
        changes, bookkeeping = importable(CLAIM, claim, _without_label(record), report)
        given, held = record.get("label"), label_of(claim)
        if given and given != held:
            labels.append((claim, given))
        elif given and given != claim.get("imported_label"):
            bookkeeping["imported_label"] = given
        if changes:
            changed.add(claim["id"])
            report.list_changes(CLAIM, claim, changes)
        if changes or bookkeeping:
            updates.append((claim, changes | bookkeeping))
    update_claims(writer, updates)
    changed.update(_import_labels(writer, labels, report))
    report.claims.added += len(new)
    report.claims.changed += len(changed)
    report.claims.unchanged += len(stored) - len(changed)


def update_claims(writer: Writer, updates: list[tuple[Row, Record]]) -> None:
    """Takes each stored claim with the properties to set; None removes one."""
    rows = [
        {"id": claim["id"], "properties": changes, "reworded": reworded(claim, changes)}
        for claim, changes in updates
    ]
    if rows:
        writer.write(statement("data/update_claims"), rows=rows)


def reworded(stored: Row, changes: Record) -> bool:
    return "text" in changes and plain(changes["text"] or "") != plain(stored.get("text") or "")


def label_of(claim: Row) -> str | None:
    """In Cypher, a user may well set a label to a boolean."""
    return as_text(claim.get("label")).lower() or None


def set_labels(writer: Writer, labels: list[tuple[Row, str | None]], by: str) -> set[str]:
    """Gives the claims that were labelled: all but those whose label has changed since they were read."""
    rows = [change(CLAIM, claim["id"], "label", label_of(claim), label, by) for claim, label in labels]
    if writer.dry or not rows:
        return {row["key"] for row in rows}
    return set(writer.write(_marking_verdicts("data/label"), rows=rows)[0]["ids"])


def _import_labels(writer: Writer, labels: list[tuple[Row, str]], report: Report) -> set[str]:
    """A file may replace only the label that the last import left."""
    untouched = [(claim, label) for claim, label in labels if label_of(claim) == claim.get("imported_label")]
    done = set_labels(writer, list(untouched), "import")
    for claim, label in labels:
        if claim["id"] in done:
            report.list_changes(CLAIM, claim, {"label": label})
        else:
            report.conflicts.append(Difference(CLAIM, claim["id"], "label", label_of(claim), label))
    return done


def _without_label(record: Record) -> Record:
    return {name: value for name, value in record.items() if name != "label"}


def _marking_verdicts(name: str) -> str:
    return statement(name, mark=statement("browser/mark_verdict"))
