"""Reads single nodes and parts of lists, as plain values."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import NotFoundError
from claimeval.files import layouts
from claimeval.store.browse_cache import is_changing, scan
from claimeval.store.categories import missing_category
from claimeval.store.claim_writes import label_of
from claimeval.store.corrections import missing
from claimeval.store.edges import EDGE_OF_SIDE
from claimeval.store.locking import whole_read
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store

T = TypeVar("T")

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
_SIDE_OF_EDGE = {edge: side for side, edge in EDGE_OF_SIDE.items()}
_BLANKS = {
    kind: dict.fromkeys((*layout.columns, *layout.computed))
    for kind, layout in ((CLAIM, layouts.CLAIMS), (DOMAIN, layouts.DOMAINS), (EVIDENCE, layouts.EVIDENCE))
}
_PLAIN = {str, int, float, bool}
_last_states: dict[tuple[str, str], Row] = {}


class Voice(NamedTuple):
    """How many of a source's passages take each side on one claim."""

    claim_node: int
    label: str | None
    supports: int
    refutes: int
    neutral: int


def read_state(store: Store, category: str) -> Row:
    rows = store.read(statement("browse/state"), category=category)
    if not rows:
        raise missing_category(category)
    return dict(rows[0]["state"])


def read_whole(store: Store, category: str, read: Callable[[Row], T]) -> T:
    """Call `read` with the category's state, so that all that it sees comes from one run.

    It first tries the state that was last seen. If that still holds afterwards, a round trip was saved.
    """
    known = _last_states.get((store.uri, category))
    if known is not None and not is_changing(known):
        with suppress(NotFoundError):
            result = read(known)
            if read_state(store, category) == known:
                return result

    def afresh() -> T:
        state = _last_states[store.uri, category] = read_state(store, category)
        return read(state)

    return whole_read(store, category, afresh)


def read_states(store: Store, offset: int, limit: int) -> tuple[list[Row], int]:
    """Some categories' states, by name, and how many categories there are."""
    (row,) = store.read(statement("browse/states"), offset=offset, limit=limit)
    return row["states"], row["total"]


def read_counts(store: Store, state: Row) -> Row:
    (counts,) = scan(store, state, statement("browse/counts", count=statement("category/count")))
    return counts | {"verdicts": dict(sorted(counts["verdicts"]))}


def read_rows(store: Store, category: str, kind: str, keys: Sequence[str]) -> list[Row]:
    """The claims, domains or passages that have these ids or names."""
    rows = store.read(statement(f"browse/{kind.lower()}"), category=category, keys=list(keys))
    return [_presented(kind, found["row"]) for found in rows]


def read_one(store: Store, category: str, kind: str, key: str) -> Row:
    rows = read_rows(store, category, kind, [key])
    if not rows:
        raise missing(category, kind, key)
    return rows[0]


def read_order(store: Store, state: Row, kind: str, sort: str, **filters: Any) -> Sequence[int]:
    """Node ids of the claims or domains that pass the filters. Those with no value to sort by are last."""
    value, direction = SORTS[kind][sort.removeprefix("-")], "DESC" if sort.startswith("-") else "ASC"
    query = statement(f"browse/{kind.lower()}_order", value=value, direction=direction)
    nodes: list[int] = scan(store, state, query, **filters)[0]["nodes"]
    return nodes


def read_nodes(store: Store, category: str, kind: str, nodes: Sequence[int]) -> dict[int, Row]:
    """Claims or domains by node id, in the given order."""
    (result,) = store.read(statement(f"browse/{kind.lower()}s"), category=category, nodes=nodes)
    found = dict(result["rows"])
    return {node: _presented(kind, found[node]) for node in nodes if node in found}


def read_passages(
    store: Store, category: str, claim_id: str, side: str | None, domain: str | None, offset: int, limit: int
) -> tuple[list[Row], int]:
    """Some of a claim's passages, by id, and how many it has that pass the filters."""
    query, edge = statement("browse/claim_evidence"), EDGE_OF_SIDE[side] if side else None
    chosen = {"claim": claim_id, "type": edge, "domain": domain}
    rows = store.read(query, timeout=None, category=category, offset=offset, limit=limit, **chosen)
    if not rows:
        raise missing(category, CLAIM, claim_id)
    return [_presented(EVIDENCE, row) for row in rows[0]["rows"]], rows[0]["total"]


def read_voices(store: Store, state: Row, domain: str) -> Sequence[Sequence[Any]]:
    """The fields of a `Voice` for each claim that the source speaks of, labelled claims first."""
    voices: list[list[Any]] = scan(store, state, statement("browse/domain_claims"), name=domain)[0]["voices"]
    return voices


def read_runs(store: Store, category: str, oldest: int, newest: int) -> list[Row]:
    rows = store.read(statement("browse/runs"), category=category, oldest=oldest, newest=newest)
    return [row["run"] for row in rows]


def _presented(kind: str, properties: Row) -> Row:
    """Every standard property, null where unset, and the user's own. Dates set in Cypher become text."""
    row: Row = _BLANKS[kind] | {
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
