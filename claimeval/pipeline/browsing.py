"""Paged, filtered and sorted reads. None waits for an evaluation, and each sees the scores of one run.

A sort is a name, with `-` before it for descending.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NotRequired, TypeVar

import idna
from typing_extensions import TypedDict

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import InputError, LimitError, NotFoundError
from claimeval.files.problems import shown
from claimeval.pipeline.paging import PAGE_SIZE, Page, check_window, page_of
from claimeval.pipeline.sources import source_name
from claimeval.store.browse import (
    SORTS,
    Answer,
    Counts,
    Following,
    Order,
    RunSummary,
    Sides,
    View,
    read_state,
    read_states,
    read_whole,
)
from claimeval.store.categories import require_finished
from claimeval.store.corrections import missing
from claimeval.store.queries import EDGE_OF_STANCE
from claimeval.store.rows import Claim, Domain, Evidence, Stale
from claimeval.store.runs import Run, read_run
from claimeval.store.search import WordIndex, matching_claims
from claimeval.store.sources import read_merged
from claimeval.store.store import Store
from claimeval.store.writer import Writer

T = TypeVar("T")

CLAIM_SORTS = (*(sign + name for name in SORTS[CLAIM] for sign in ("", "-")), "match")
DOMAIN_SORTS = tuple(sign + name for name in SORTS[DOMAIN] for sign in ("", "-"))
VERDICT_FILTERS = ("true", "false", "half-true", "conflicting", "insufficient", "none")
LABEL_FILTERS = ("true", "false", "half-true", "any", "none")
TRUST_FILTERS = ("trust", "distrust", "ignore", "any", "none")
SIDES = tuple(EDGE_OF_STANCE)
MAX_QUERY_CHARACTERS = 2_000


class Category(Counts):
    name: str
    model: str | None
    stale: Stale
    writing: bool
    """Whether an evaluation is storing its scores, or died doing so."""
    unfinished: str | None
    """`import` or `drop`, if one is under way or was interrupted."""
    threshold: float | None
    runs: int
    verdicts: NotRequired[dict[str, int]]
    """How many claims have each verdict, or `none`. Lists of categories leave it out."""


class OneClaim(Claim):
    stale: Stale


class SpokenClaim(Claim):
    passages: dict[str, int]
    """How many of the source's passages take each side."""


class SourceRecord(TypedDict):
    """A source's side on a claim is that of most of its passages."""

    claims: int
    passages: int
    supported: int
    refuted: int
    undecided: int
    right: int
    """Claims labelled true or false on which it took the label's side."""
    wrong: int


class OneDomain(Domain):
    record: SourceRecord
    merged: list[str]
    """The names that were merged into it."""
    follows: list[Following]
    """The sources that it seems to copy."""
    followers: list[Following]
    stale: Stale


def get_category(store: Store, category: str) -> Category:
    return read_whole(store, category, lambda view: _summary(view, with_verdicts=True))


def list_categories(store: Store, after: str = "", limit: int = 1_000_000) -> list[Category]:
    """Each category's name, counts, model and state, by name. They are counted afresh."""
    states, _ = read_states(store, after, 0, limit)
    return [_summary(View(store, state, use_cache=False)) for state in states]


def page_categories(store: Store, *, limit: int = PAGE_SIZE, offset: int = 0) -> Page[Category]:
    check_window(limit, offset)
    states, total = read_states(store, "", offset, limit)
    return page_of([_summary(View(store, state)) for state in states], total, limit, offset)


def get_claim(store: Store, category: str, claim_id: str) -> OneClaim:
    def read(view: View) -> OneClaim:
        return {**_one(view, CLAIM, view.claims, claim_id), "stale": view.is_stale()}

    return read_whole(store, category, read)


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
) -> Page[Claim]:
    """`q` is an id, or words of the text in any order and spelling.

    The sort `margin` puts the closest calls first, and `match` the best matches of `q`.
    """
    _check_choice("verdict", verdict, VERDICT_FILTERS)
    _check_choice("label", label, LABEL_FILTERS)
    _check_choice("sort", sort, CLAIM_SORTS)
    _check_query(q)
    filters = {"verdict": verdict, "label": label, "speaker": speaker, "group": group}

    def read(view: View) -> tuple[list[Claim], int]:
        order = view.order(CLAIM, "id" if sort == "match" else sort, **filters)
        nodes = [node for node in matching_claims(view, q) if node in order.positions] if q else order.nodes
        if q and sort != "match":
            nodes.sort(key=order.positions.__getitem__)
        return list(view.claims_at(nodes[offset : offset + limit]).values()), len(nodes)

    return _page(store, category, read, limit, offset)


def get_domain(store: Store, category: str, name: str) -> OneDomain:
    def read(view: View) -> OneDomain:
        merged, record = read_merged(Writer(store, category), name), _record(view.sides(name))
        follows, followers = view.following(name)
        return {
            **_one(view, DOMAIN, view.domains, name),
            "follows": follows,
            "followers": followers,
            "merged": merged,
            "stale": view.is_stale(),
            "record": record,
        }

    return read_whole(store, category, read)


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
) -> Page[Domain]:
    """`q` is words of the name, also in Unicode, or a URL of the source."""
    _check_choice("trust", trust, TRUST_FILTERS)
    _check_choice("sort", sort, DOMAIN_SORTS)
    _check_query(q)

    def read(view: View) -> tuple[list[Domain], int]:
        order = view.order(DOMAIN, sort, trust=trust, min_pages=min_pages)
        nodes = _matching_sources(order, q, source_name(store, category, q)) if q else order.nodes
        return list(view.domains_at(nodes[offset : offset + limit]).values()), len(nodes)

    return _page(store, category, read, limit, offset)


def page_domain_claims(
    store: Store, category: str, name: str, *, limit: int = PAGE_SIZE, offset: int = 0
) -> Page[SpokenClaim]:
    """The claims that a source speaks of, labelled ones first."""

    def read(view: View) -> tuple[list[SpokenClaim], int]:
        if not (spoken := view.sides(name)):
            _one(view, DOMAIN, view.domains, name)
        listed = spoken[offset : offset + limit]
        sides = {node: dict(zip(SIDES, counts, strict=True)) for node, _, *counts in listed}
        claims = view.claims_at(list(sides))
        return [{**claim, "passages": sides[node]} for node, claim in claims.items()], len(spoken)

    return _page(store, category, read, limit, offset)


def get_evidence(store: Store, category: str, evidence_id: str) -> Evidence:
    return read_whole(store, category, lambda view: _one(view, EVIDENCE, view.passages, evidence_id))


def page_evidence(
    store: Store,
    category: str,
    claim_id: str,
    *,
    side: str | None = None,
    domain: str | None = None,
    limit: int = PAGE_SIZE,
    offset: int = 0,
) -> Page[Evidence]:
    """A claim's passages, by id."""
    _check_choice("side", side, SIDES)
    return _page(
        store, category, lambda view: view.passages_of(claim_id, side, domain, offset, limit), limit, offset
    )


def page_answers(
    store: Store, category: str, *, q: str | None = None, limit: int = PAGE_SIZE, offset: int = 0
) -> Page[Answer]:
    """`q` is part of the object."""
    _check_query(q)

    def read(view: View) -> tuple[list[Answer], int]:
        answers = view.answers()
        if q:
            answers = [answer for answer in answers if q.casefold() in answer["object"].casefold()]
        return answers[offset : offset + limit], len(answers)

    return _page(store, category, read, limit, offset)


def get_run(store: Store, category: str, number: int | None = None) -> Run:
    """A run as `evaluate` returned it, by default the latest."""
    read_state(store, category)
    run = read_run(store, category, number)
    if run is None:
        raise NotFoundError(f"Category {category!r} has no run {'yet' if number is None else number}.")
    return run


def page_runs(store: Store, category: str, *, limit: int = PAGE_SIZE, offset: int = 0) -> Page[RunSummary]:
    """Newest first."""
    check_window(limit, offset)
    view = View(store, read_state(store, category))
    newest = view.state["runs"] - offset
    return page_of(view.runs(newest - limit + 1, newest), view.state["runs"], limit, offset)


def _one(view: View, kind: str, read: Callable[[list[str]], list[T]], key: str) -> T:
    if not (rows := read([key])):
        raise missing(view.category, kind, key)
    return rows[0]


def _page(
    store: Store, category: str, read: Callable[[View], tuple[list[T], int]], limit: int, offset: int
) -> Page[T]:
    """`read` gives the page's items, and how many the whole list has."""
    check_window(limit, offset)

    def whole(view: View) -> Page[T]:
        require_finished(view.state)
        return page_of(*read(view), limit, offset) | {"stale": view.is_stale()}

    return read_whole(store, category, whole)


def _matching_sources(order: Order, query: str, named: str) -> list[int]:
    found = set(_name_index(order).find(query))
    with suppress(ValueError):
        found.add(order.names.index(named))
    return [order.nodes[position] for position in sorted(found)]


@lru_cache(maxsize=8)
def _name_index(order: Order) -> WordIndex:
    return WordIndex([f"{name} {_in_unicode(name)}" if "xn--" in name else name for name in order.names])


def _in_unicode(name: str) -> str:
    try:
        return idna.decode(name.partition("/")[0])
    except UnicodeError:
        return name


def _summary(view: View, with_verdicts: bool = False) -> Category:
    state, totals = view.state, view.totals(afresh=with_verdicts)
    summary: Category = {
        "name": state["name"],
        **totals.counts,
        "verdicts": totals.verdicts,
        "model": state["model"],
        "stale": state["stale"] or totals.changed_in_cypher,
        "writing": state["writing"],
        "unfinished": state["unfinished"],
        "threshold": state["threshold"],
        "runs": state["runs"],
    }
    if not with_verdicts:
        del summary["verdicts"]
    return summary


def _record(spoken: Sequence[Sides]) -> SourceRecord:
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
