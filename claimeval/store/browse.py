"""Reads single nodes and parts of lists, as plain values.

Indexes on scores would make every evaluation slower, and could not serve a total. So a list's order comes
from one scan, which is kept until the category changes, and each page then reads only its own rows.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypedDict, TypeVar, cast

from cachetools import TLRUCache, cached

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import NotFoundError
from claimeval.files import layouts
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
_PROPERTIES = {CLAIM: "properties(n)", DOMAIN: "n {.*, pages: COUNT { (n)-[:HAS_WEBPAGE]->() }}"}
_STATE = statement("browse/state_fields")
_PLAIN = {str, int, float, bool}
_last_states: dict[tuple[str, str], "State"] = {}
SMALL_CATEGORY = 5_000
MOST_FOLLOWED = 50
KEPT_VALUES = 1_000_000
# A change made in Cypher moves no counter, so a scan also expires: the cheaper it was, the sooner.
LIFE_PER_COST = 500
LONGEST_LIFE_SECONDS = 60
_ENTRY_OVERHEAD = 100


class State(TypedDict):
    """What the `Category` node says of its category."""

    name: str
    model: str | None
    stale: bool
    writing: bool
    unfinished: str | None
    unfinished_files: list[str]
    threshold: float | None
    runs: int
    generation: int
    """Moves with each commit that readers must see whole; see `locking.whole_read`."""
    version: int
    """Moves with each change to the data."""


class Counts(TypedDict):
    claims: int
    labelled: int
    evidence: int
    pages: int
    domains: int


class Census(NamedTuple):
    counts: Counts
    verdicts: dict[str, int]
    changed_in_cypher: bool
    """Whether a label or a source's setting disagrees with the stored results."""


class Answer(TypedDict):
    """A group's likeliest claim that is not labelled false."""

    object: str
    value: str | None
    probability: float | None


class RunSummary(TypedDict):
    number: int
    at: str
    model: str
    objective: float | None
    changed: int
    seconds: float


class Sides(NamedTuple):
    """How many of a source's passages take each side on one claim."""

    claim_node: int
    label: str | None
    supports: int
    refutes: int
    neutral: int


@dataclass(frozen=True, eq=False)
class Order:
    """The node ids of a sorted list, and for sources their names."""

    nodes: list[int]
    names: Sequence[str] = ()

    @cached_property
    def positions(self) -> dict[int, int]:
        return {node: position for position, node in enumerate(self.nodes)}


class Listed(NamedTuple):
    """A part of a list of claims or sources, by node id, and the category's state just after it was read."""

    rows: dict[int, Row]
    total: int
    state: State


def read_state(store: Store, category: str) -> State:
    rows = store.read(statement("browse/state", state=_STATE), category=category)
    if not rows:
        raise missing_category(category)
    return cast(State, rows[0]["state"])


def read_whole(
    store: Store, category: str, read: Callable[[State], T], state_after: Callable[[T], State] | None = None
) -> T:
    """Call `read` with the category's state, so that all that it sees comes from one run.

    It first tries the state that was last seen. If that still holds afterwards, a round trip was saved.
    Another is saved if the result holds the state as it was after the read, which `state_after` then gives.
    """
    known = _last_states.get((store.uri, category))
    if known is not None and not _is_changing(known):
        with suppress(NotFoundError):
            result = read(known)
            if (state_after(result) if state_after else read_state(store, category)) == known:
                return result

    def afresh() -> T:
        state = _last_states[store.uri, category] = read_state(store, category)
        return read(state)

    return whole_read(store, category, afresh)


def read_states(store: Store, offset: int, limit: int) -> tuple[list[State], int]:
    """Some categories' states, by name, and how many categories there are."""
    (row,) = store.read(statement("browse/states", state=_STATE), offset=offset, limit=limit)
    return row["states"], row["total"]


def read_census(store: Store, state: State, afresh: bool = False) -> Census:
    """With `afresh`, a small category is counted again, so that a change made in Cypher shows at once."""
    query = statement("browse/counts", count=statement("category/count"))
    (row,) = scan(store, state, query)
    if afresh and row["counts"]["claims"] <= SMALL_CATEGORY:
        (row,) = store.read(query, category=state["name"])
    return Census(row["counts"], dict(sorted(row["verdicts"])), row["unseen"] > 0)


def is_stale(store: Store, state: State, afresh: bool = False) -> bool:
    """Whether the data has changed since the last evaluation, by ClaimEval or by a label set in Cypher."""
    return state["stale"] or (state["runs"] > 0 and read_census(store, state, afresh).changed_in_cypher)


def read_answers(store: Store, state: State) -> list[Answer]:
    return cast(list[Answer], scan(store, state, statement("data/answers")) if state["runs"] else [])


def read_rows(store: Store, category: str, kind: str, keys: Sequence[str]) -> list[Row]:
    """The claims, domains or passages that have these ids or names."""
    rows = store.read(statement(f"browse/{kind.lower()}"), category=category, keys=list(keys))
    return [_presented(kind, found["row"]) for found in rows]


def read_one(store: Store, category: str, kind: str, key: str) -> Row:
    rows = read_rows(store, category, kind, [key])
    if not rows:
        raise missing(category, kind, key)
    return rows[0]


def read_claim(store: Store, category: str, claim_id: str) -> tuple[Row, State]:
    """The claim, and the category's state just after it was read, in one round trip."""
    (found,) = store.read(statement("browse/claim_and_state", state=_STATE), category=category, id=claim_id)
    if found["row"] is None:
        raise missing(category, CLAIM, claim_id)
    return _presented(CLAIM, found["row"]), found["state"]


def read_order(store: Store, state: State, kind: str, sort: str, **filters: Any) -> Order:
    """The claims or sources that pass the filters. Those with no value to sort by are last."""
    value, direction = SORTS[kind][sort.removeprefix("-")], "DESC" if sort.startswith("-") else "ASC"
    query = statement(f"browse/{kind.lower()}_order", value=value, direction=direction)
    return _scan(store, state, query, filters).order


def read_nodes(store: Store, category: str, kind: str, nodes: Sequence[int]) -> dict[int, Row]:
    """Claims or domains by node id, in the given order."""
    return read_listed(store, category, kind, nodes, slice(None)).rows


def read_listed(store: Store, category: str, kind: str, nodes: Sequence[int], part: slice) -> Listed:
    query = statement("browse/nodes", kind=kind, properties=_PROPERTIES[kind], state=_STATE)
    (result,) = store.read(query, category=category, nodes=nodes[part])
    found = dict(result["rows"])
    rows = {node: _presented(kind, found[node]) for node in nodes[part] if node in found}
    return Listed(rows, len(nodes), result["state"])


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


def read_sides(store: Store, state: State, domain: str) -> list[Sides]:
    """An entry for each claim that the source speaks of, labelled claims first."""
    return _scan(store, state, statement("browse/domain_claims"), {"name": domain}).sides


def read_following(store: Store, category: str, domain: str) -> Row:
    """`follows` and `followers`: each a list of `name` and `rate`, the highest rate first."""
    return store.read(statement("browse/following"), category=category, name=domain, limit=MOST_FOLLOWED)[0]


def read_runs(store: Store, category: str, oldest: int, newest: int) -> list[RunSummary]:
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


def _is_changing(state: State) -> bool:
    """Whether claims and domains may change while the counters stand still; see `locking.whole_read`."""
    return bool(state["unfinished"] or state["generation"] % 2)


def scan(store: Store, state: State, query: str, /, **parameters: Any) -> list[Row]:
    """The query's rows for the category in this `state`. Callers share them, and must not change them."""
    return _scan(store, state, query, parameters).rows


class _Scan:
    def __init__(self, store: Store, state: State, query: str, parameters: Row) -> None:
        started = time.monotonic()
        self.rows = store.read(query, category=state["name"], **parameters)
        self.life = min(LIFE_PER_COST * (time.monotonic() - started), LONGEST_LIFE_SECONDS)

    @cached_property
    def order(self) -> Order:
        return Order(**self.rows[0])

    @cached_property
    def sides(self) -> list[Sides]:
        return list(map(Sides._make, self.rows[0]["sides"]))

    def size(self) -> int:
        lists = (value for row in self.rows for value in row.values() if isinstance(value, list))
        return _ENTRY_OVERHEAD + len(self.rows) + sum(map(len, lists))


def _key(store: Store, state: State, query: str, parameters: Row) -> tuple[Any, ...]:
    return store.uri, state["name"], state["generation"], state["version"], query, *parameters.items()


@cached(
    TLRUCache(KEPT_VALUES, lambda _key, found, now: now + found.life, getsizeof=_Scan.size),
    _key,
    condition=threading.Condition(),
)
def _kept_scan(store: Store, state: State, query: str, parameters: Row) -> _Scan:
    return _Scan(store, state, query, parameters)


def _scan(store: Store, state: State, query: str, parameters: Row) -> _Scan:
    return (_Scan if _is_changing(state) else _kept_scan)(store, state, query, parameters)
