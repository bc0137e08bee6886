"""Paged, filtered and sorted reads. None waits for an evaluation, and each sees the scores of one run.

A sort is a name, with `-` before it for descending. Claims, sources and passages are plain dicts, since they
have the user's own properties beside those in docs/graph.md.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NotRequired, TypedDict, TypeVar

import idna

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import InputError, LimitError, NotFoundError
from claimeval.files.problems import shown
from claimeval.pipeline.paging import PAGE_SIZE, Page, check_window, page_of
from claimeval.pipeline.sources import source_name
from claimeval.store import browse
from claimeval.store.browse import Answer, Counts, RunSummary, State
from claimeval.store.categories import require_finished
from claimeval.store.edges import EDGE_OF_SIDE
from claimeval.store.runs import Run, read_run
from claimeval.store.search import WordIndex, matching_claims
from claimeval.store.sources import read_merged
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer

T = TypeVar("T")

CLAIM_SORTS = (*(sign + name for name in browse.SORTS[CLAIM] for sign in ("", "-")), "match")
DOMAIN_SORTS = tuple(sign + name for name in browse.SORTS[DOMAIN] for sign in ("", "-"))
VERDICT_FILTERS = ("true", "false", "half-true", "conflicting", "insufficient", "none")
LABEL_FILTERS = ("true", "false", "half-true", "any", "none")
TRUST_FILTERS = ("trust", "distrust", "ignore", "any", "none")
SIDES = tuple(EDGE_OF_SIDE)
MAX_QUERY_CHARACTERS = 2_000


class Category(Counts):
    name: str
    model: str | None
    writing: bool
    unfinished: str | None
    threshold: float | None
    runs: int
    stale: bool
    verdicts: NotRequired[dict[str, int]]
    """How many claims have each verdict. A page leaves it out, since it may be read during a commit."""


class SourceRecord(TypedDict):
    """A source's side on a claim is that of most of its passages."""

    claims: int
    passages: int
    supported: int
    refuted: int
    undecided: int
    right: int
    wrong: int


def get_category(store: Store, category: str) -> Category:
    return browse.read_whole(store, category, lambda state: _summary(store, state, whole=True))


def page_categories(store: Store, *, limit: int = PAGE_SIZE, offset: int = 0) -> Page[Category]:
    check_window(limit, offset)
    states, total = browse.read_states(store, offset, limit)
    return page_of([_summary(store, state) for state in states], total, limit, offset)


def get_claim(store: Store, category: str, claim_id: str) -> Row:
    def read(_state: State) -> tuple[Row, State]:
        return browse.read_claim(store, category, claim_id)

    claim, state = browse.read_whole(store, category, read, lambda found: found[1])
    return claim | {"stale": browse.is_stale(store, state)}


def page_claims(
    store: Store,
    category: str,
    *,
    verdict: str | None = None,
    label: str | None = None,
    speaker: str | None = None,
    group: str | None = None,
    q: str | None = None,
    sort: str = "id",
    limit: int = PAGE_SIZE,
    offset: int = 0,
) -> Page[Row]:
    """`q` is an id, or words of the text in any order and spelling.

    The sort `margin` puts the closest calls first, and `match` the best matches of `q`.
    """
    _check_choice("verdict", verdict, VERDICT_FILTERS)
    _check_choice("label", label, LABEL_FILTERS)
    _check_choice("sort", sort, CLAIM_SORTS)
    _check_query(q)
    filters = {"verdict": verdict, "label": label, "speaker": speaker, "group": group}

    def choose(state: State) -> list[int]:
        order = browse.read_order(store, state, CLAIM, "id" if sort == "match" else sort, **filters)
        if not q:
            return order.nodes
        nodes = [node for node in matching_claims(store, state, q) if node in order.positions]
        return nodes if sort == "match" else sorted(nodes, key=order.positions.__getitem__)

    return _page_of_nodes(store, category, CLAIM, choose, limit, offset)


def get_domain(store: Store, category: str, name: str) -> Row:
    """A source, with its `record`: the claims that it speaks of, and its sides against the labels.

    It also has the names that were `merged` into it, the sources that it `follows`, and its `followers`.
    """

    def read(state: State) -> Row:
        domain = browse.read_one(store, category, DOMAIN, name)
        record = _record(browse.read_sides(store, state, name))
        merged, stale = read_merged(Writer(store, category), name), browse.is_stale(store, state)
        following = browse.read_following(store, category, name)
        return domain | following | {"merged": merged, "stale": stale, "record": record}

    return browse.read_whole(store, category, read)


def page_domains(
    store: Store,
    category: str,
    *,
    trust: str | None = None,
    min_pages: int = 0,
    q: str | None = None,
    sort: str = "name",
    limit: int = PAGE_SIZE,
    offset: int = 0,
) -> Page[Row]:
    """Each has its number of `pages`. `q` is words of the name, also in Unicode, or a URL of the source."""
    _check_choice("trust", trust, TRUST_FILTERS)
    _check_choice("sort", sort, DOMAIN_SORTS)
    _check_query(q)

    def choose(state: State) -> list[int]:
        order = browse.read_order(store, state, DOMAIN, sort, trust=trust, min_pages=min_pages)
        return _matching_sources(order, q, source_name(store, category, q)) if q else order.nodes

    return _page_of_nodes(store, category, DOMAIN, choose, limit, offset)


def page_domain_claims(
    store: Store, category: str, name: str, *, limit: int = PAGE_SIZE, offset: int = 0
) -> Page[Row]:
    """The claims that a source speaks of, labelled ones first, each with its `passages` on each side."""

    def read(state: State) -> tuple[list[Row], int]:
        spoken = browse.read_sides(store, state, name)
        if not spoken:
            browse.read_one(store, category, DOMAIN, name)
        sides = {node: dict(zip(SIDES, counts, strict=True)) for node, _, *counts in spoken[offset:][:limit]}
        claims = browse.read_nodes(store, category, CLAIM, list(sides))
        return [claim | {"passages": sides[node]} for node, claim in claims.items()], len(spoken)

    return _page(store, category, read, limit, offset)


def get_evidence(store: Store, category: str, evidence_id: str) -> Row:
    """A passage, with its `claim_id`, `url`, `domain` and the `side` that its edge takes."""
    state = browse.read_state(store, category)
    return _while_writing(state, browse.read_one(store, category, EVIDENCE, evidence_id))


def page_evidence(
    store: Store,
    category: str,
    claim_id: str,
    *,
    side: str | None = None,
    domain: str | None = None,
    limit: int = PAGE_SIZE,
    offset: int = 0,
) -> Page[Row]:
    """A claim's passages by id, as `get_evidence` gives them."""
    _check_choice("side", side, SIDES)

    def read(state: State) -> tuple[list[Row], int]:
        passages, total = browse.read_passages(store, category, claim_id, side, domain, offset, limit)
        return [_while_writing(state, passage) for passage in passages], total

    return _page(store, category, read, limit, offset)


def page_answers(
    store: Store, category: str, *, q: str | None = None, limit: int = PAGE_SIZE, offset: int = 0
) -> Page[Answer]:
    """`q` is part of the object."""
    _check_query(q)

    def read(state: State) -> tuple[list[Answer], int]:
        answers = browse.read_answers(store, state)
        if q:
            answers = [answer for answer in answers if q.casefold() in answer["object"].casefold()]
        return answers[offset : offset + limit], len(answers)

    return _page(store, category, read, limit, offset)


def get_run(store: Store, category: str, number: int | None = None) -> Run:
    """A run as `evaluate` returned it, by default the latest."""
    browse.read_state(store, category)
    run = read_run(store, category, number)
    if run is None:
        raise NotFoundError(f"Category {category!r} has no run {'yet' if number is None else number}.")
    return run


def page_runs(store: Store, category: str, *, limit: int = PAGE_SIZE, offset: int = 0) -> Page[RunSummary]:
    """Newest first."""
    check_window(limit, offset)
    total = browse.read_state(store, category)["runs"]
    newest = total - offset
    return page_of(browse.read_runs(store, category, newest - limit + 1, newest), total, limit, offset)


def _page(
    store: Store, category: str, read: Callable[[State], tuple[list[T], int]], limit: int, offset: int
) -> Page[T]:
    """`read` takes the category's state, and gives the items and their total."""
    check_window(limit, offset)

    def whole(state: State) -> Page[T]:
        require_finished(state)
        return page_of(*read(state), limit, offset) | {"stale": browse.is_stale(store, state)}

    return browse.read_whole(store, category, whole)


def _page_of_nodes(
    store: Store, category: str, kind: str, choose: Callable[[State], list[int]], limit: int, offset: int
) -> Page[Row]:
    """`choose` gives the node ids of the whole list from kept scans, so a page takes one round trip."""
    check_window(limit, offset)

    def read(state: State) -> browse.Listed:
        require_finished(state)
        return browse.read_listed(store, category, kind, choose(state), slice(offset, offset + limit))

    rows, total, state = browse.read_whole(store, category, read, lambda listed: listed.state)
    return page_of(list(rows.values()), total, limit, offset) | {"stale": browse.is_stale(store, state)}


def _matching_sources(order: browse.Order, query: str, named: str) -> list[int]:
    found = set(_name_index(order).find(query))
    with suppress(ValueError):
        found.add(order.names.index(named))
    return [order.nodes[position] for position in sorted(found)]


@lru_cache(maxsize=8)
def _name_index(order: browse.Order) -> WordIndex:
    return WordIndex([f"{name} {_in_unicode(name)}" if "xn--" in name else name for name in order.names])


def _in_unicode(name: str) -> str:
    try:
        return idna.decode(name.partition("/")[0])
    except UnicodeError:
        return name


def _while_writing(state: State, passage: Row) -> Row:
    """Passages' credibility is stored in batches, so until all of it is there, none is shown."""
    return passage | {"credibility": None} if state["writing"] else passage


def _summary(store: Store, state: State, whole: bool = False) -> Category:
    counts, verdicts, changed_in_cypher = browse.read_census(store, state, afresh=whole)
    summary: Category = {
        "name": state["name"],
        "model": state["model"],
        "writing": state["writing"],
        "unfinished": state["unfinished"],
        "threshold": state["threshold"],
        "runs": state["runs"],
        "stale": state["stale"] or (changed_in_cypher and state["runs"] > 0),
        **counts,
        "verdicts": verdicts,
    }
    if not whole:
        del summary["verdicts"]
    return summary


def _record(spoken: Sequence[browse.Sides]) -> SourceRecord:
    taken = [(one.supports > one.refutes, one.label) for one in spoken if one.supports != one.refutes]
    supported = sum(backs for backs, _ in taken)
    judged = [backs == (label == "true") for backs, label in taken if label in ("true", "false")]
    return SourceRecord(
        claims=len(spoken),
        passages=sum(one.supports + one.refutes + one.neutral for one in spoken),
        supported=supported,
        refuted=len(taken) - supported,
        undecided=len(spoken) - len(taken),
        right=sum(judged),
        wrong=len(judged) - sum(judged),
    )


def _check_query(query: str | None) -> None:
    if len(query or "") > MAX_QUERY_CHARACTERS:
        raise LimitError(f"A search may have up to {MAX_QUERY_CHARACTERS:,} characters.")


def _check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {shown(value)}.")
