"""Paged, filtered and sorted reads. None waits for an evaluation, and each sees the scores of one run.

A page has `items`, `total`, `limit` and `offset`. A sort is a name, with `-` before it for descending.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE
from claimeval.errors import InputError, LimitError, NotFoundError
from claimeval.files.problems import shown
from claimeval.store import browse
from claimeval.store.edges import EDGE_OF_SIDE
from claimeval.store.runs import read_run
from claimeval.store.store import Row, Store
from claimeval.store.unfinished import require_finished

PAGE_SIZE = 50
MAX_PAGE_SIZE = 500
MAX_OFFSET = 1_000_000_000
CLAIM_SORTS = tuple(sign + name for name in browse.SORTS[CLAIM] for sign in ("", "-"))
DOMAIN_SORTS = tuple(sign + name for name in browse.SORTS[DOMAIN] for sign in ("", "-"))
VERDICT_FILTERS = ("true", "false", "half-true", "conflicting", "insufficient", "none")
LABEL_FILTERS = ("true", "false", "half-true", "any", "none")
TRUST_FILTERS = ("trust", "distrust", "ignore", "any", "none")
SIDES = tuple(EDGE_OF_SIDE)


def get_category(store: Store, category: str) -> Row:
    """Its state, its counts of nodes, and how many claims have each verdict."""
    return browse.read_whole(store, category, lambda state: _summary(store, state))


def page_categories(store: Store, *, limit: int = PAGE_SIZE, offset: int = 0) -> Row:
    check_window(limit, offset)
    states, total = browse.read_states(store, offset, limit)
    summaries = [_summary(store, state) for state in states]
    # Only `get_category` reads a category whole, so only it counts verdicts.
    items = [{name: value for name, value in row.items() if name != "verdicts"} for row in summaries]
    return page_of(items, total, limit, offset)


def get_claim(store: Store, category: str, claim_id: str) -> Row:
    def read(state: Row) -> Row:
        return browse.read_one(store, category, CLAIM, claim_id) | {"stale": state["stale"]}

    return browse.read_whole(store, category, read)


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
) -> Row:
    """`q` is an id, or part of the text in any letter case. `margin` sorts the closest calls first."""
    _check_choice("verdict", verdict, VERDICT_FILTERS)
    _check_choice("label", label, LABEL_FILTERS)
    _check_choice("sort", sort, CLAIM_SORTS)
    filters = {"verdict": verdict, "label": label, "speaker": speaker, "group": group, "q": q}
    return _sorted_page(store, category, CLAIM, sort, filters, limit, offset)


def get_domain(store: Store, category: str, name: str) -> Row:
    """A source, with its `record`: the claims that it speaks of, and its sides against the labels."""

    def read(state: Row) -> Row:
        domain = browse.read_one(store, category, DOMAIN, name)
        return domain | {"stale": state["stale"], "record": _record(browse.read_voices(store, state, name))}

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
) -> Row:
    """Each source has its number of `pages`. `q` is part of the name."""
    _check_choice("trust", trust, TRUST_FILTERS)
    _check_choice("sort", sort, DOMAIN_SORTS)
    filters = {"trust": trust, "min_pages": min_pages, "q": q}
    return _sorted_page(store, category, DOMAIN, sort, filters, limit, offset)


def page_domain_claims(
    store: Store, category: str, name: str, *, limit: int = PAGE_SIZE, offset: int = 0
) -> Row:
    """The claims that a source speaks of, labelled ones first, each with its `passages` on each side."""

    def read(state: Row) -> tuple[list[Row], int]:
        voices = browse.read_voices(store, state, name)
        if not voices:
            browse.read_one(store, category, DOMAIN, name)
        sides = {node: dict(zip(SIDES, counts, strict=True)) for node, _, *counts in voices[offset:][:limit]}
        claims = browse.read_nodes(store, category, CLAIM, list(sides))
        return [claim | {"passages": sides[node]} for node, claim in claims.items()], len(voices)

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
) -> Row:
    """A claim's passages by id, as `get_evidence` gives them."""
    _check_choice("side", side, SIDES)

    def read(state: Row) -> tuple[list[Row], int]:
        passages, total = browse.read_passages(store, category, claim_id, side, domain, offset, limit)
        return [_while_writing(state, passage) for passage in passages], total

    return _page(store, category, read, limit, offset)


def get_run(store: Store, category: str, number: int | None = None) -> Row:
    """A run as `evaluate` returned it, by default the latest."""
    browse.read_state(store, category)
    run = read_run(store, category, number)
    if run is None:
        raise NotFoundError(f"Category {category!r} has no run {'yet' if number is None else number}.")
    return run


def page_runs(store: Store, category: str, *, limit: int = PAGE_SIZE, offset: int = 0) -> Row:
    """Newest first: `number`, `at`, `model`, `objective`, `changed` and the total `seconds`."""
    check_window(limit, offset)
    total = browse.read_state(store, category)["runs"]
    newest = total - offset
    return page_of(browse.read_runs(store, category, newest - limit + 1, newest), total, limit, offset)


def check_window(limit: int, offset: int) -> None:
    if not 1 <= limit <= MAX_PAGE_SIZE:
        raise LimitError(f"limit must be from 1 to {MAX_PAGE_SIZE}.")
    if not 0 <= offset <= MAX_OFFSET:
        raise LimitError(f"offset must be from 0 to {MAX_OFFSET:,}.")


def page_of(items: list[Row], total: int, limit: int, offset: int) -> Row:
    return {"items": items, "total": total, "limit": limit, "offset": offset}


def _page(
    store: Store, category: str, read: Callable[[Row], tuple[list[Row], int]], limit: int, offset: int
) -> Row:
    """`read` takes the category's state, and gives the items and their total."""
    check_window(limit, offset)

    def whole(state: Row) -> Row:
        require_finished(state)
        return page_of(*read(state), limit, offset) | {"stale": state["stale"]}

    return browse.read_whole(store, category, whole)


def _sorted_page(
    store: Store, category: str, kind: str, sort: str, filters: Mapping[str, Any], limit: int, offset: int
) -> Row:
    def read(state: Row) -> tuple[list[Row], int]:
        order = browse.read_order(store, state, kind, sort, **filters)
        nodes = browse.read_nodes(store, category, kind, order[offset : offset + limit])
        return list(nodes.values()), len(order)

    return _page(store, category, read, limit, offset)


def _while_writing(state: Row, passage: Row) -> Row:
    """Passages' credibility is stored in batches, so until all of it is there, none is shown."""
    return passage | {"credibility": None} if state["writing"] else passage


def _summary(store: Store, state: Row) -> Row:
    names = ("name", "model", "stale", "writing", "unfinished", "threshold", "runs")
    return {name: state[name] for name in names} | browse.read_counts(store, state)


def _record(voices: Sequence[Sequence[Any]]) -> Row:
    """A source's side on a claim is that of most of its passages."""
    counts = Counter(dict.fromkeys(("passages", "supported", "refuted", "undecided", "right", "wrong"), 0))
    for voice in map(browse.Voice._make, voices):
        counts["passages"] += voice.supports + voice.refutes + voice.neutral
        if voice.supports == voice.refutes:
            counts["undecided"] += 1
            continue
        backs = voice.supports > voice.refutes
        counts["supported" if backs else "refuted"] += 1
        if voice.label in ("true", "false"):
            counts["right" if backs == (voice.label == "true") else "wrong"] += 1
    return {"claims": len(voices), **counts}


def _check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {shown(value)}.")
