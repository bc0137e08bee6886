"""Removes passages, claims and categories, and restores the passages and claims that the history saved."""

from collections.abc import Callable, Collection
from operator import itemgetter

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE
from claimeval.files import layouts
from claimeval.files.problems import shown
from claimeval.store.claim_writes import create_claims, label_of, read_claims
from claimeval.store.evidence_writes import PREDICTION, import_evidence, read_evidence
from claimeval.store.history import REMOVED, Action, describe
from claimeval.store.report import LISTED, Difference, Report
from claimeval.store.sources import prune, prune_sources, write_and_prune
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
    "Alias": "n.key IS NOT NULL",
    "Atom": "true",
    "Run": "n.number IS NOT NULL",
    "Fitted": "n.name IS NOT NULL",
    "Listing": "n.kind IS NOT NULL AND n.shard IS NOT NULL",
    "Change": "n.at IS NOT NULL",
}
IDS_AT_ONCE = 500_000
CLAIMS_AT_ONCE = 100
_COMPUTED = {
    CLAIM: {"category", *layouts.CLAIMS.computed, "held_out"},
    EVIDENCE: {"category", "credibility", *PREDICTION},
}


def remove_evidence(
    writer: Writer, ids: list[str], report: Report, action: Action | None = None
) -> list[Row]:
    """Gives the history's new entries, of which there are none without an `action`."""
    entries = []
    for portion in writer.portions(ids):
        some = []
        if action:
            passages = read_evidence(writer, portion).values()
            some = [_removal(action, EVIDENCE, row, _saved(EVIDENCE, row), report) for row in passages]
        write_and_prune(writer, "data/delete_evidence", portion, report, some)
        entries += some
    report.evidence.removed += len(ids)
    return entries


def evidence_of(writer: Writer, claims: list[str]) -> list[str]:
    return list(writer.read(statement("data/evidence_of_claims"), ids=claims)[0]["ids"])


def remove_claims(writer: Writer, ids: list[str], report: Report, action: Action) -> list[Row]:
    """With their passages, which each claim's entry saves."""
    entries: list[Row] = []
    for claims in (read_claims(writer, batch) for batch in batched(ids, CLAIMS_AT_ONCE)):
        keys = evidence_of(writer, list(claims))
        saved: dict[str, Row] = {
            key: {"claim": _saved(CLAIM, claim), "evidence": []} for key, claim in claims.items()
        }
        for passage in read_evidence(writer, keys).values():
            saved[passage["claim_id"]]["evidence"].append(_saved(EVIDENCE, passage))
        some = []
        for key, claim in claims.items():
            if label_of(claim):
                some.append(action.entry(CLAIM, claim, "label", label_of(claim), None, undoable=False))
            some.append(_removal(action, CLAIM, claim, saved[key], report))
        write_and_prune(writer, "data/delete_claims", list(claims), report, some)
        report.evidence.removed += len(keys)
        entries += some
    report.claims.removed += len(ids)
    return entries


def restore_claim(writer: Writer, saved: Row) -> None:
    create_claims(writer, [{"imported_label": None, **saved["claim"]}], [])
    restore_evidence(writer, saved["evidence"])


def restore_evidence(writer: Writer, passages: list[Row]) -> None:
    # A passage has no URL if the user deleted its page in Cypher.
    whole = sorted((row for row in passages if "url" in row), key=itemgetter("claim_id", "url"))
    absent = set(writer.absent(EVIDENCE, [row["id"] for row in whole]))
    import_evidence(writer, batched([row for row in whole if row["id"] in absent]), Report())


def _removal(action: Action, kind: str, node: Row, saved: Row, report: Report) -> Row:
    """`dropped` marks what neither an import of a file nor a gathering may bring back."""
    old = describe(kind, node)
    if action.by == "import" and len(report.changes) < LISTED:
        report.changes.append(Difference(kind, node["id"], REMOVED, old, None))
    return action.entry(kind, node, REMOVED, old, None, saved=saved, dropped=action.by == "user" or None)


def _saved(kind: str, node: Row) -> Row:
    return {name: value for name, value in node.items() if name not in _COMPUTED[kind] and value is not None}


def note_own_labels(writer: Writer, ids: Collection[str]) -> None:
    """No file holds such a label, so importing the old file again would not bring it back."""
    claims = read_claims(writer, list(ids))
    own = [key for key, claim in claims.items() if label_of(claim) not in (None, claim.get("imported_label"))]
    if own:
        progress.note(
            f"Replacing removes claims that you labelled since their import ({len(own):,}, such as "
            f"{shown(own[0])}). The history can bring them back."
        )


def prune_all(writer: Writer, report: Report) -> None:
    """After an interrupted import, any page or source may be empty."""
    for urls in writer.keys(WEBPAGE):
        prune(writer, urls, report)
    for names in writer.keys(DOMAIN):
        prune_sources(writer, names, report)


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
