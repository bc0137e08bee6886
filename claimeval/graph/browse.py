"""Reads single nodes and parts of lists, as plain values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, KEY_OF_KIND
from claimeval.files import layouts
from claimeval.graph.browse_cache import scan
from claimeval.graph.categories import missing_category
from claimeval.graph.claim_writes import label_of
from claimeval.graph.corrections import missing
from claimeval.graph.statements import statement
from claimeval.graph.store import Row, Store

SORTS = {
    CLAIM: {
        "id": "c.id",
        "score": "c.score",
        "probability": "c.probability",
        "margin": "abs(coalesce(c.probability, c.score) - 0.5)",
        "date": "c.date",
        "text": "c.text",
    },
    DOMAIN: {
        "name": "d.name",
        "credibility": "d.credibility",
        "pages": "COUNT { (d)-[:HAS_WEBPAGE]->() }",
        "rating": "d.rating",
        "rank": "d.rank",
    },
}
EDGE_OF_SIDE = {
    "supports": "SUPPORTS_CLAIM",
    "refutes": "DOES_NOT_SUPPORT_CLAIM",
    "neutral": "MENTIONS_CLAIM",
}
_SIDE_OF_EDGE = {edge: side for side, edge in EDGE_OF_SIDE.items()}
_ROWS = {CLAIM: "browse/claims", DOMAIN: "browse/domains", EVIDENCE: "browse/evidence"}
_BLANKS = {
    kind: dict.fromkeys((*layout.columns, *layout.computed))
    for kind, layout in ((CLAIM, layouts.CLAIMS), (DOMAIN, layouts.DOMAINS), (EVIDENCE, layouts.EVIDENCE))
}
_PLAIN = {str, int, float, bool}


class Voice(NamedTuple):
    """How many of a source's passages take each side on one claim."""

    claim_id: str
    label: str | None
    supports: int
    refutes: int
    neutral: int


def read_state(store: Store, category: str) -> Row:
    rows = store.read(statement("browse/state"), category=category)
    if not rows:
        raise missing_category(category)
    return dict(rows[0]["state"])


def read_states(store: Store, offset: int, limit: int) -> tuple[list[Row], int]:
    """Some categories' states, by name, and how many categories there are."""
    (row,) = store.read(statement("browse/states"), offset=offset, limit=limit)
    return row["states"], row["total"]


def read_counts(store: Store, state: Row) -> Row:
    (counts,) = scan(store, state, statement("browse/counts"))
    return counts | {"verdicts": dict(sorted(counts["verdicts"]))}


def read_node(store: Store, category: str, kind: str, key: str) -> Row:
    """A claim or a domain, with whether its category is `stale`."""
    rows = store.read(statement("browse/node", kind=kind, key=KEY_OF_KIND[kind]), category=category, key=key)
    if not rows:
        raise missing_category(category)
    if rows[0]["properties"] is None:
        raise missing(category, kind, key)
    return _presented(kind, rows[0]["properties"]) | {"stale": rows[0]["stale"]}


def read_rows(store: Store, category: str, kind: str, keys: Sequence[str]) -> list[Row]:
    """The nodes that have these keys, in their order."""
    if not keys:
        return []
    (found,) = store.read(statement(_ROWS[kind]), category=category, keys=keys)
    by_key = {row[KEY_OF_KIND[kind]]: row for row in found["rows"]}
    return [_presented(kind, by_key[key]) for key in keys if key in by_key]


def read_order(store: Store, state: Row, kind: str, sort: str, **filters: Any) -> Sequence[str]:
    """The keys of all claims or domains that pass the filters. Those with no value to sort by come last."""
    value, direction = SORTS[kind][sort.removeprefix("-")], "DESC" if sort.startswith("-") else "ASC"
    query = statement(f"browse/{kind.lower()}_order", value=value, direction=direction)
    keys: list[str] = scan(store, state, query, **filters)[0]["keys"]
    return keys


def read_evidence_order(store: Store, state: Row, claim_id: str, side: str | None) -> Sequence[str]:
    edge = EDGE_OF_SIDE[side] if side else None
    rows = scan(store, state, statement("browse/evidence_order"), claim=claim_id, type=edge)
    if not rows:
        raise missing(state["name"], CLAIM, claim_id)
    keys: list[str] = rows[0]["keys"]
    return keys


def read_voices(store: Store, state: Row, domain: str) -> Sequence[Sequence[Any]]:
    """The fields of a `Voice` for each claim that the source speaks of, labelled claims first."""
    voices: list[list[Any]] = scan(store, state, statement("browse/domain_claims"), name=domain)[0]["voices"]
    return voices


def read_runs(store: Store, category: str, oldest: int, newest: int) -> list[Row]:
    rows = store.read(statement("browse/runs"), category=category, oldest=oldest, newest=newest)
    return [row["run"] for row in rows]


def _presented(kind: str, properties: Row) -> Row:
    """Every standard property, null where unset, and the user's own. Dates set in Cypher become text."""
    row = _BLANKS[kind] | {
        name: value if type(value) in _PLAIN else _plain(value)
        for name, value in properties.items()
        if name not in layouts.INTERNAL
    }
    if kind == CLAIM and row["label"] is not None:
        row["label"] = label_of(row)
    elif kind == EVIDENCE:
        row["side"] = _SIDE_OF_EDGE[row["side"]]
    return row


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    return value if value is None or type(value) in _PLAIN else str(value)
