"""Removes passages, claims and categories, with the pages and domains that are left empty."""

from collections.abc import Callable

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE
from claimeval.files.problems import shown
from claimeval.store.claim_writes import label_of, read_claims
from claimeval.store.corrections import change
from claimeval.store.report import Report
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store
from claimeval.store.writer import BATCH, Writer, batched

# Each kind of node that belongs to a category, and the condition under which an index finds it. Domains go
# before their pages, so that two threads never wait for the same large site.
OWNED = {
    DOMAIN: "n.name IS NOT NULL",
    EVIDENCE: "n.id IS NOT NULL",
    WEBPAGE: "n.url IS NOT NULL",
    CLAIM: "n.id IS NOT NULL",
    "Document": "n.id IS NOT NULL",
    "Atom": "true",
    "Run": "n.number IS NOT NULL",
    "Fitted": "n.name IS NOT NULL",
    "Listing": "n.kind IS NOT NULL AND n.shard IS NOT NULL",
    "Change": "n.at IS NOT NULL",
}
IDS_AT_ONCE = 500_000


def remove_evidence(writer: Writer, ids: list[str], report: Report) -> None:
    report.evidence.removed += len(ids)
    _write_and_prune(writer, "data/delete_evidence", ids, report)


def evidence_of(writer: Writer, claims: list[str]) -> list[str]:
    return list(writer.read(statement("data/evidence_of_claims"), ids=claims)[0]["ids"])


def remove_claims(writer: Writer, ids: list[str], report: Report, by: str) -> None:
    """Their passages must be gone. The history keeps each one's text and label; `by` is user or import."""
    if not ids:
        return
    claims = read_claims(writer, ids)
    if by == "import":
        _note_own_labels(claims)
    changes = [
        change(CLAIM, key, field, old, None, by)
        for key, claim in claims.items()
        for field, old in (("label", label_of(claim)), ("removed", claim.get("text", key)))
        if old
    ]
    writer.write(statement("data/delete_claims"), ids=ids, changes=changes)
    report.claims.removed += len(ids)


def _note_own_labels(claims: dict[str, Row]) -> None:
    """No file holds such a label, so importing the old file again would not bring it back."""
    own = [key for key, claim in claims.items() if label_of(claim) not in (None, claim.get("imported_label"))]
    if own:
        progress.note(
            f"Replacing removes claims that you labelled since their import ({len(own):,}, such as "
            f"{shown(own[0])}). The history keeps their text and label."
        )


def prune(writer: Writer, urls: list[str], report: Report) -> None:
    """Remove those of the pages that have no passage, and then their domains that have no page."""
    _write_and_prune(writer, "data/prune_pages", urls, report)


def prune_all(writer: Writer, report: Report) -> None:
    """After an interrupted import, any page or domain may be empty."""
    for urls in writer.keys(WEBPAGE):
        prune(writer, urls, report)
    for names in writer.keys(DOMAIN):
        _write_and_prune(writer, "data/prune_domains", names, report)


def _write_and_prune(writer: Writer, name: str, keys: list[str], report: Report) -> None:
    query = statement(name, prune=statement("data/prune"))
    for portion in writer.portions(keys):
        for row in writer.write(query, keys=portion):
            report.pages.removed += row["pages"]
            report.domains.removed += row["domains"]
            report.kept_sources = sorted({*report.kept_sources, *row["kept"]})


def remove_category(store: Store, category: str, check_lock: Callable[[], object]) -> dict[str, int]:
    """Gives how many nodes of each kind there were."""
    counts = dict.fromkeys(OWNED, 0)
    for kind, indexed in OWNED.items():
        query = statement("data/node_ids", kind=kind, indexed=indexed)
        while ids := store.read(query, category=category, limit=IDS_AT_ONCE)[0]["ids"]:
            batches = ({"category": category, "ids": batch} for batch in batched(sorted(ids)))
            for number, _ in enumerate(store.write_batches(statement("data/delete_nodes"), batches), 1):
                check_lock()
                progress.advance(f"Removing {kind} nodes", number * BATCH, len(ids))
            counts[kind] += len(ids)
    store.write(statement("data/delete_category"), category=category)
    return counts
