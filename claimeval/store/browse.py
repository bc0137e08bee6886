"""Reads a category's counts, its single nodes and the pages of its lists.

Indexes on scores would make every evaluation slower, and could not serve a total. So a list's order comes
from one scan, which is cached until the category changes, and each page then reads only its own rows.
"""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

from cachetools import TLRUCache, cached
from typing_extensions import TypedDict

from claimeval.corpus import CLAIM, DOMAIN
from claimeval.errors import NotFoundError
from claimeval.store.categories import missing_category
from claimeval.store.corrections import missing
from claimeval.store.locking import whole_read
from claimeval.store.queries import EDGE_OF_STANCE
from claimeval.store.rows import Claim, Domain, Evidence, claim_row, domain_row, evidence_row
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
SMALL_CATEGORY = 5_000
MOST_FOLLOWED = 50
CACHED_VALUES = 1_000_000
# A change made in Cypher moves no counter, so a scan also expires: the cheaper it was, the sooner.
LIFE_PER_COST = 500
LONGEST_LIFE_SECONDS = 60
_ENTRY_OVERHEAD = 100
_STANCE_OF_EDGE = {edge: stance for stance, edge in EDGE_OF_STANCE.items()}
_last_states: dict[tuple[str, str], "State"] = {}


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


class Totals(NamedTuple):
    counts: Counts
    verdicts: dict[str, int]
    changed_in_cypher: bool
    """Whether a label or a source's setting disagrees with the stored results."""


class Answer(TypedDict):
    """A group's likeliest claim that is not labelled false."""

    object: str
    value: str | None
    """Null if every value is labelled false."""
    probability: float | None


class RunSummary(TypedDict):
    number: int
    at: str
    model: str
    objective: float | None
    changed: int
    seconds: float | None


class Following(TypedDict):
    name: str
    rate: float
    """How much of the two sources' agreement is put down to copying."""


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


class Scan:
    """The result of a query over a whole category. Callers share it, and must not change it."""

    def __init__(self, read: Callable[[], list[Row]]) -> None:
        started = time.monotonic()
        self.rows = read()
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


class View:
    """Reads a category that is taken to be in one `state`. `read_whole` makes sure that it still is."""

    def __init__(self, store: Store, state: State, use_cache: bool = True) -> None:
        self.store, self.state, self.category = store, state, state["name"]
        # In these states, claims and sources may change while the counters stand still.
        self.use_cache = use_cache and not (state["unfinished"] or state["generation"] % 2)
        self.state_after: State | None = None
        """The state after the last query, if that query gave it."""

    def totals(self, afresh: bool = False) -> Totals:
        """With `afresh`, a small category is counted again, so that a change made in Cypher shows at once."""
        (row,) = self.scan(statement("browse/counts")).rows
        if afresh and row["counts"]["claims"] <= SMALL_CATEGORY:
            (row,) = self._read(statement("browse/counts"))
        return Totals(row["counts"], dict(sorted(row["verdicts"])), row["unseen"] > 0)

    def is_stale(self, afresh: bool = False) -> bool:
        """Whether the data has changed since the last evaluation, through ClaimEval or in Cypher."""
        return self.state["stale"] or (self.state["runs"] > 0 and self.totals(afresh).changed_in_cypher)

    def order(self, kind: str, sort: str, **filters: Any) -> Order:
        """The claims or sources that pass the filters. Those with no value to sort by are last."""
        value, direction = SORTS[kind][sort.removeprefix("-")], "DESC" if sort.startswith("-") else "ASC"
        query = statement(f"browse/{kind.lower()}_order", value=value, direction=direction)
        return self.scan(query, **filters).order

    def sides(self, domain: str) -> list[Sides]:
        """An entry for each claim that the source speaks of, labelled claims first."""
        return self.scan(statement("browse/domain_claims"), name=domain).sides

    def answers(self) -> list[Answer]:
        return cast(list[Answer], self.scan(statement("browse/answers")).rows if self.state["runs"] else [])

    def claims(self, ids: Sequence[str]) -> list[Claim]:
        """Those of the claims that exist, in the given order. `domains` and `passages` do the same."""
        return list(map(claim_row, self._find("browse/claim", keys=ids)))

    def domains(self, names: Sequence[str]) -> list[Domain]:
        return list(map(domain_row, self._find("browse/domain", keys=names)))

    def passages(self, ids: Sequence[str]) -> list[Evidence]:
        return list(map(self._passage, self._find("browse/evidence", keys=ids)))

    def claims_at(self, nodes: Sequence[int]) -> dict[int, Claim]:
        """As `claims`, by node id."""
        return {node: claim_row(row) for node, row in self._find("browse/claim_nodes", nodes=nodes)}

    def domains_at(self, nodes: Sequence[int]) -> dict[int, Domain]:
        return {node: domain_row(row) for node, row in self._find("browse/domain_nodes", nodes=nodes)}

    def passages_of(
        self, claim_id: str, side: str | None, domain: str | None, offset: int, limit: int
    ) -> tuple[list[Evidence], int]:
        """Some of a claim's passages, by id, and how many it has that pass the filters."""
        filters = {"claim": claim_id, "type": EDGE_OF_STANCE[side] if side else None, "domain": domain}
        found = self._find("browse/claim_evidence", offset=offset, limit=limit, **filters)
        if not found:
            raise missing(self.category, CLAIM, claim_id)
        return list(map(self._passage, found[0]["rows"])), found[0]["total"]

    def following(self, domain: str) -> tuple[list[Following], list[Following]]:
        """The sources that this one follows, and those that follow it, the highest rate first."""
        (row,) = self._read(statement("browse/following"), name=domain, limit=MOST_FOLLOWED)
        return row["follows"], row["followers"]

    def runs(self, oldest: int, newest: int) -> list[RunSummary]:
        return [row["run"] for row in self._read(statement("browse/runs"), oldest=oldest, newest=newest)]

    def scan(self, query: str, /, **parameters: Any) -> Scan:
        """Run a query over the whole category, unless its result for this state is in the cache."""
        counters = self.state["generation"], self.state["version"]
        key = self.store.uri, self.category, counters, query, *parameters.items()

        def read() -> list[Row]:
            return self._read(query, **parameters)

        return _cached_scan(key, read) if self.use_cache else Scan(read)

    def _read(self, query: str, /, **parameters: Any) -> list[Row]:
        self.state_after = None
        return self.store.read(query, category=self.category, **parameters)

    def _find(self, name: str, **parameters: Any) -> list[Any]:
        """Run a statement that ends by reading the category's state, which saves `read_whole` a query."""
        (row,) = self._read(statement(name), **parameters)
        self.state_after = row["state"]
        return list(row["found"])

    def _passage(self, properties: Row) -> Evidence:
        # An evaluation stores the credibility of passages in batches, so none is shown until all is there.
        credibility = None if self.state["writing"] else properties.get("credibility")
        return evidence_row(
            properties | {"side": _STANCE_OF_EDGE[properties["side"]], "credibility": credibility}
        )


@cached(
    TLRUCache(CACHED_VALUES, lambda _key, scan, now: now + scan.life, getsizeof=Scan.size),
    lambda key, _read: key,
    condition=threading.Condition(),
)
def _cached_scan(_key: tuple[Any, ...], read: Callable[[], list[Row]]) -> Scan:
    return Scan(read)


def read_state(store: Store, category: str) -> State:
    rows = store.read(statement("browse/state"), category=category)
    if not rows:
        raise missing_category(category)
    return cast(State, rows[0]["state"])


def read_states(store: Store, after: str, offset: int, limit: int) -> tuple[list[State], int]:
    """The states of some of the categories whose names come after `after`, and how many of those exist."""
    (row,) = store.read(statement("browse/states"), after=after, offset=offset, limit=limit)
    return row["states"], row["total"]


def read_whole(store: Store, category: str, read: Callable[[View], T]) -> T:
    """Call `read` with a view of the category, so that all that it sees comes from one run.

    It first tries the state that was last seen. If that still holds afterwards, a round trip was saved.
    """
    known = _last_states.get((store.uri, category))
    if known and (view := View(store, known)).use_cache:
        with suppress(NotFoundError):
            result = read(view)
            if (view.state_after or read_state(store, category)) == known:
                return result

    def afresh() -> T:
        state = _last_states[store.uri, category] = read_state(store, category)
        return read(View(store, state))

    return whole_read(store, category, afresh)
