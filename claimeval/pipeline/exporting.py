"""Exports what a category holds."""

from collections.abc import Iterator
from itertools import chain

from claimeval import progress
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE
from claimeval.errors import InputError, StateError
from claimeval.files import layouts
from claimeval.files.problems import shown
from claimeval.files.writers import WRITERS, RowBuffer
from claimeval.store.browse import View, read_state
from claimeval.store.categories import read_category, require_finished
from claimeval.store.locking import category_lock, whole_read
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer

KINDS = {
    "claims": (CLAIM, layouts.CLAIMS),
    "domains": (DOMAIN, layouts.DOMAINS),
    "pages": (WEBPAGE, layouts.PAGES),
    "evidence": (EVIDENCE, layouts.EVIDENCE),
    "answers": (CLAIM, layouts.ANSWERS),
}


def export_rows(store: Store, category: str, what: str) -> Iterator[Row]:
    """The claims, domains, pages, evidence or answers of a category, in order of id, name, URL or object.

    They are all read before this returns, so they come from one run and a slow consumer holds no one up.
    """
    columns, rows = _snapshot(store, category, what)
    return ({column: row.get(column) for column in columns} for row in rows)


def export_lines(
    store: Store, category: str, what: str, format: str = "csv", bom: bool = False
) -> Iterator[str]:
    """As `export_rows`, as the lines of a `csv` or `jsonl` file.

    With `bom`, CSV starts with a byte order mark, without which Excel garbles all but English.
    """
    if format not in WRITERS:
        raise InputError(f"The format must be {' or '.join(WRITERS)}, not {shown(format)}.")
    lines = WRITERS[format](*_snapshot(store, category, what))
    return chain(["\ufeff" + next(lines)], lines) if bom and format == "csv" else lines


def _snapshot(store: Store, category: str, what: str) -> tuple[list[str], Iterator[Row]]:
    if what not in KINDS:
        raise InputError(f"{shown(what)} cannot be exported. These can: {', '.join(KINDS)}.")
    kind, layout = KINDS[what]

    def read() -> tuple[View, RowBuffer]:
        view = View(store, read_state(store, category), use_cache=False)
        require_finished(view.state)
        if what == "answers" and not view.state["runs"]:
            raise StateError(f"Category {category!r} has no answers yet. Evaluate it first.")
        if kind in (WEBPAGE, EVIDENCE) and view.state["writing"]:
            raise StateError(
                f"The last evaluation of category {category!r} was interrupted while it wrote its {what}. "
                "Evaluate again."
            )
        batches = (
            [list(map(dict, view.answers()))] if what == "answers" else Writer(store, category).nodes(kind)
        )
        return view, RowBuffer(batches)

    if kind in (CLAIM, DOMAIN):
        view, rows = whole_read(store, category, read)
    else:
        with category_lock(store, category):
            view, rows = read()
    properties = read_category(store, category)
    require_finished(properties)  # a drop may have begun meanwhile
    if view.state["runs"] and view.is_stale():
        progress.note(
            f"The data of {category} has changed since its last evaluation, so its scores are stale."
        )
    computed = layouts.computed_names(properties.get("computed") or [], kind) if what != "answers" else []
    return layout.exported(rows.names, computed), iter(rows)
