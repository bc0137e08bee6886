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


def remove_evidence(writer: Writer, ids: list[str], report: Report, action: Action | None = None) -> None:
    """Remove passages. With an `action`, the history saves them."""
    for portion in writer.portions(ids):
        entries = []
        if action:
            passages = read_evidence(writer, portion).values()
            entries = [_removal(action, EVIDENCE, row, _saved(EVIDENCE, row), report) for row in passages]
        write_and_prune(writer, "data/delete_evidence", portion, report, entries)
    report.evidence.removed += len(ids)


def evidence_of(writer: Writer, claims: list[str]) -> list[str]:
    return list(writer.read(statement("data/evidence_of_claims"), ids=claims)[0]["ids"])


def remove_claims(writer: Writer, ids: list[str], report: Report, action: Action) -> None:
    """Remove claims with their passages. Each claim's entry in the history saves both."""
    for claims in (read_claims(writer, batch) for batch in batched(ids, CLAIMS_AT_ONCE)):
        keys = evidence_of(writer, list(claims))
        saved: dict[str, Row] = {
            key: {"claim": _saved(CLAIM, claim), "evidence": []} for key, claim in claims.items()
        }
        for passage in read_evidence(writer, keys).values():
            saved[passage["claim_id"]]["evidence"].append(_saved(EVIDENCE, passage))
        entries = []
        for key, claim in claims.items():
            if label_of(claim):
                entries.append(action.entry(CLAIM, claim, "label", label_of(claim), None, undoable=False))
            entries.append(_removal(action, CLAIM, claim, saved[key], report))
        write_and_prune(writer, "data/delete_claims", list(claims), report, entries)
        report.evidence.removed += len(keys)
    report.claims.removed += len(ids)


def restore_claim(writer: Writer, saved: Row) -> None:
    create_claims(writer, [{"imported_label": None, **saved["claim"]}], [])
    restore_evidence(writer, saved["evidence"])


def restore_evidence(writer: Writer, passages: list[Row]) -> None:
    # A passage has no URL if the user deleted its page in Cypher.
    whole = sorted((row for row in passages if "url" in row), key=itemgetter("claim_id", "url"))
    absent = set(writer.absent(EVIDENCE, [row["id"] for row in whole]))
    import_evidence(writer, batched([row for row in whole if row["id"] in absent]), Report())


def _removal(action: Action, kind: str, node: Row, saved: Row, report: Report) -> Row:
    """The history's entry for a removal. Its `dropped` keeps imports and gatherings from adding it again."""
    old = describe(kind, node)
    if action.by == "import" and len(report.changes) < LISTED:
        report.changes.append(Difference(kind, node["id"], REMOVED, old, None))
    # A passage cannot come back if the user deleted its page or its claim in Cypher.
    undoable = kind == CLAIM or saved.keys() >= {"url", "claim_id"}
    dropped = action.by == "user" or None
    return action.entry(kind, node, REMOVED, old, None, saved=saved, undoable=undoable, dropped=dropped)


def _saved(kind: str, node: Row) -> Row:
    return {name: value for name, value in node.items() if name not in _COMPUTED[kind] and value is not None}


def note_own_labels(writer: Writer, ids: Collection[str]) -> None:
    """Warn if some of these claims have a label that no file gave, and so no import would bring back."""
    claims = read_claims(writer, list(ids))
    own = [key for key, claim in claims.items() if label_of(claim) not in (None, claim.get("imported_label"))]
    if own:
        progress.note(
            f"Replacing removes claims that you labelled since their import ({len(own):,}, such as "
            f"{shown(own[0])}). The history can bring them back."
        )


def prune_all(writer: Writer, report: Report) -> None:
    """Remove every empty page and source, as an interrupted import may leave them."""
    for urls in writer.keys(WEBPAGE):
        prune(writer, urls, report)
    for names in writer.keys(DOMAIN):
        prune_sources(writer, names, report)


def remove_category(store: Store, category: str, check_lock: Callable[[], object]) -> dict[str, int]:
    """Remove all of a category's nodes. Returns how many nodes of each kind there were."""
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
