"""Brings claims, evidence, ratings and ranks into a category. All input is checked before any is written."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from claimeval.errors import InputError, NotFoundError
from claimeval.files.dates import ORDERS
from claimeval.files.layouts import CLAIMS, RANKS, RATINGS
from claimeval.files.layouts import EVIDENCE as EVIDENCE_LAYOUT
from claimeval.files.opening import open_table
from claimeval.files.problems import shown
from claimeval.files.spool import open_spool
from claimeval.files.table import Table, rows_table
from claimeval.pipeline.load import Load
from claimeval.store.categories import create_category, mark_changed, read_category, remember
from claimeval.store.locking import category_lock, close_commit, open_commit
from claimeval.store.removal import prune_all
from claimeval.store.report import Report
from claimeval.store.store import Row, Store
from claimeval.store.unfinished import require_finished
from claimeval.store.writer import BatchWriter, Writer, indivisibly

File = str | Path | None
Rows = Iterable[Mapping[str, Any]] | None

LAYOUTS = {layout.kind: layout for layout in (CLAIMS, EVIDENCE_LAYOUT, RATINGS, RANKS)}


def import_files(
    store: Store,
    category: str,
    claims: File = None,
    evidence: File = None,
    ratings: File = None,
    ranks: File = None,
    *,
    replace: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
    dates: str | None = None,
) -> Report:
    """Add what is new and update what differs; `replace` also removes what a given file no longer has.

    `dates` is day-first or month-first, for a file whose dates do not show which they are.
    """
    check_category_name(category)
    if dates not in (None, *ORDERS):
        raise InputError(f"dates must be {' or '.join(ORDERS)}, not {shown(dates)}.")
    with ExitStack() as stack:
        tables = {
            kind: stack.enter_context(open_table(path, layout, encoding))
            for (kind, layout), path in zip(LAYOUTS.items(), (claims, evidence, ratings, ranks), strict=True)
            if path is not None
        }
        return _import(store, category, tables, replace, dry_run, dates)


def import_rows(
    store: Store,
    category: str,
    claims: Rows = None,
    evidence: Rows = None,
    ratings: Rows = None,
    ranks: Rows = None,
    *,
    replace: bool = False,
    dry_run: bool = False,
) -> Report:
    """As `import_files`, for dicts whose keys are the files' column names."""
    check_category_name(category)
    given = zip(LAYOUTS, (claims, evidence, ratings, ranks), strict=True)
    tables = {kind: rows_table(f"The list of {kind}", rows) for kind, rows in given if rows is not None}
    return _import(store, category, tables, replace, dry_run)


def check_category_name(name: str) -> None:
    """Names stand in URLs and commands, so they are kept to what needs no quoting in a shell."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError(
            f"{shown(name)} cannot name a category. Use up to 100 letters, digits and the signs _ . -, "
            "starting with a letter or a digit."
        )


def _import(
    store: Store,
    category: str,
    tables: dict[str, Table],
    replace: bool,
    dry_run: bool,
    dates: str | None = None,
) -> Report:
    if not tables:
        raise InputError("There is nothing to import. Give claims, evidence, ratings or ranks.")
    with open_spool() as claims, open_spool() as evidence:
        load = Load(tables, claims, evidence, replace)
        load.read(_properties(store, category).get("computed") or [], dates)
        with category_lock(store, category) as check_lock:
            properties = _properties(store, category)
            if properties.get("unfinished") == "drop":
                require_finished(properties)
            load.check_claims(Writer(store, category))
            if dry_run:
                return load.write(Writer(store, category))
            create_category(store, category)
            interrupted = properties.get("unfinished_files", [])
            if load.is_small() and not load.finishes(interrupted):
                return indivisibly(store, category, load.write)
            return _write_in_batches(store, category, load, interrupted, check_lock)


def _write_in_batches(
    store: Store, category: str, load: Load, interrupted: list[str], check_lock: Callable[[], object]
) -> Report:
    def begin() -> None:
        remember(store, category, unfinished="import", unfinished_files=sorted({*interrupted, *load.names}))
        store.transact(lambda transaction: mark_changed(transaction, category))
        # A read that began before the mark was set has to look again.
        open_commit(store, category)
        close_commit(store, category)

    writer = BatchWriter(store, category, begin, check_lock)
    report = load.write(writer)
    finished = load.finishes(interrupted)
    if finished:
        prune_all(writer, report)
    if writer.changed or finished:
        check_lock()
        others = [name for name in interrupted if name not in finished]
        remember(store, category, unfinished="import" if others else None, unfinished_files=others or None)
    return report


def _properties(store: Store, category: str) -> Row:
    try:
        return read_category(store, category)
    except NotFoundError:
        return {}
