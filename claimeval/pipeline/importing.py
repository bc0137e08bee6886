"""Brings users' files and rows into a category. All input is checked before any is written."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from claimeval.errors import InputError, NotFoundError
from claimeval.files.dates import ORDERS
from claimeval.files.identity import claim_id, evidence_id
from claimeval.files.layouts import KINDS as LAYOUTS
from claimeval.files.layouts import spelling
from claimeval.files.opening import open_table
from claimeval.files.problems import shown
from claimeval.files.records import read_fields
from claimeval.files.spool import open_spool
from claimeval.files.table import rows_table
from claimeval.pipeline.load import Load, Opener, Options, note_surprises
from claimeval.pipeline.receipts import fingerprint, valid_receipt
from claimeval.store.categories import (
    check_new_category,
    create_category,
    mark_changed,
    read_category,
    remember,
    require_finished,
)
from claimeval.store.locking import category_lock, close_commit, open_commit
from claimeval.store.removal import prune_all
from claimeval.store.report import Report
from claimeval.store.store import Row, Store
from claimeval.store.writer import BatchWriter, Writer, in_isolated_transaction

File = str | Path | None
Rows = Iterable[Mapping[str, Any]] | Any
"""Dicts, or a pandas or Polars frame."""


def import_files(
    store: Store,
    category: str,
    claims: File = None,
    evidence: File = None,
    ratings: File = None,
    ranks: File = None,
    *,
    assertions: File = None,
    replace: bool = False,
    dry_run: bool = False,
    encoding: str | None = None,
    dates: str | None = None,
    columns: Mapping[str, str] | None = None,
    scale: Mapping[str, str | None] | None = None,
    sheets: Mapping[str, str] | None = None,
    invert_ratings: bool = False,
    reword: bool = False,
    restore_dropped: bool = False,
) -> Report:
    """Add what is new and update what differs. `replace` also removes what a given file no longer has.

    Args:
        dates: day-first or month-first, for a file whose dates do not show which they are.
        columns: The heading to take for a field, as in {"claims.label": "Rating"}. An empty one takes none.
        scale: The label that a rating means, as in {"Mostly True": "half-true"}.
        sheets: The sheet to read from a workbook, as in {"claims": "March"}.
        invert_ratings: Whether a higher rating means a less credible source.
        reword: Accept a wholly new text under the id of a claim that has a label or given stances.
        restore_dropped: Import rows that the user has dropped, which otherwise stay dropped.
    """
    if dates not in (None, *ORDERS):
        raise InputError(f"dates must be {' or '.join(ORDERS)}, not {shown(dates)}.")
    paths, sheets = _given(claims, evidence, ratings, ranks, assertions), sheets or {}
    if unknown := sorted(sheets.keys() - paths.keys()):
        raise InputError(f"A sheet was chosen for {shown(unknown[0])}, but the files are {', '.join(paths)}.")
    openers = {
        kind: partial(open_table, path, encoding=encoding, sheet=sheets.get(kind))
        for kind, path in paths.items()
    }
    options = Options(
        replace, dates, _by_kind(columns, paths), scale or {}, invert_ratings, reword, restore_dropped
    )
    reading = list(paths), encoding, dates, options.columns, sheets
    stamp = partial(fingerprint, paths.values() if evidence else (), reading)
    return _import(store, category, openers, options, dry_run, stamp)


def import_rows(
    store: Store,
    category: str,
    claims: Rows = None,
    evidence: Rows = None,
    ratings: Rows = None,
    ranks: Rows = None,
    *,
    assertions: Rows = None,
    replace: bool = False,
    dry_run: bool = False,
    columns: Mapping[str, str] | None = None,
    scale: Mapping[str, str | None] | None = None,
    invert_ratings: bool = False,
    reword: bool = False,
    restore_dropped: bool = True,
) -> Report:
    """As `import_files`, for dicts or frames with the files' columns. Dropped rows come back, with a note."""
    lists = _given(claims, evidence, ratings, ranks, assertions)
    options = Options(
        replace, None, _by_kind(columns, lists), scale or {}, invert_ratings, reword, restore_dropped
    )
    return _import(
        store, category, {kind: _opener(kind, rows) for kind, rows in lists.items()}, options, dry_run
    )


def add_claim(store: Store, category: str, claim: Row) -> str:
    """Add one claim by hand, so that the history has it. Returns its id."""
    known = read_fields({name: claim.get(name) for name in ("id", "text")})
    return _add(store, category, "claims", claim, known["id"] or claim_id(known["text"] or ""))


def add_evidence(store: Store, category: str, passage: Row) -> str:
    """As `add_claim`, for a passage."""
    known = read_fields({name: passage.get(name) for name in ("id", "claim_id", "url", "text", "engine")})
    key = known["id"] or evidence_id(known["claim_id"] or "", known["url"], known["text"], known["engine"])
    return _add(store, category, "evidence", passage, key)


def _add(store: Store, category: str, kind: str, row: Row, key: str) -> str:
    options = Options(restore_dropped=True, by_hand=True)
    _import(store, category, {kind: _opener(kind, [row | {"id": key}])}, options, dry_run=False)
    return key


def check_category_name(name: str) -> None:
    """Refuse a name that would need quoting in a URL or a shell."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", name):
        raise InputError(
            f"{shown(name)} cannot name a category. Use up to 100 letters, digits and the signs _ . -, "
            "starting with a letter or a digit."
        )


def _given(*inputs: Any) -> dict[str, Any]:
    given = {kind: value for kind, value in zip(LAYOUTS, inputs, strict=True) if value is not None}
    if not given:
        raise InputError("There is nothing to import. Give claims, evidence, assertions, ratings or ranks.")
    if "assertions" in given and given.keys() & {"claims", "evidence"}:
        raise InputError("Assertions make claims and evidence of their own. Import them separately.")
    return given


def _opener(kind: str, rows: Rows) -> Opener:
    table = rows_table(f"The list of {kind}", rows)
    return lambda _: nullcontext(table)


def _by_kind(columns: Mapping[str, str] | None, kinds: Iterable[str]) -> dict[str, dict[str, str]]:
    """Sort the chosen columns by kind of file. `label` alone is enough if only one file has that field."""
    known = [(kind, name) for kind in kinds for name in LAYOUTS[kind].columns]
    chosen: dict[str, dict[str, str]] = {}
    for place, heading in (columns or {}).items():
        matches = [(kind, name) for kind, name in known if place in (name, f"{kind}.{name}")]
        if len(matches) != 1:
            choices = ", ".join(f"{kind}.{name}" for kind, name in matches or known)
            raise InputError(f"A column cannot be chosen for {shown(place)}. Name one of {choices}.")
        ((kind, name),) = matches
        if heading and spelling(heading) in map(spelling, chosen.get(kind, {}).values()):
            raise InputError(f"The column {shown(heading)} was chosen for two fields of the {kind}.")
        chosen.setdefault(kind, {})[name] = heading or ""
    return chosen


def _import(
    store: Store,
    category: str,
    openers: Mapping[str, Opener],
    options: Options,
    dry_run: bool,
    stamp: Callable[[], str | None] = lambda: None,
) -> Report:
    """Read, check and write the input. `stamp` returns the fingerprint of large files; see `receipts`."""
    check_category_name(category)
    if not (properties := _properties(store, category)):
        check_new_category(store, category)
    stamped = stamp()
    receipt = (
        valid_receipt(store, category, stamped) if stamped and not properties.get("unfinished") else None
    )
    with open_spool() as claims, open_spool() as evidence:
        load = Load(claims, evidence, options, summed=bool(stamped))
        unread = {kind: opener for kind, opener in openers.items() if not (receipt and kind == "evidence")}
        load.read(unread, properties.get("computed") or [])
        if load.is_faulty():  # it will be refused, so it need not wait for the lock
            load.check(Writer(store, category))
        with category_lock(store, category) as check_lock:
            report = _write(store, category, load, dry_run, check_lock)
            if stamped and not (receipt or dry_run) and stamp() == stamped and (new := load.receipt(stamped)):
                new.save(store, category)
    if receipt:
        report.files.insert(list(openers).index("evidence"), receipt.file)
        report.evidence.unchanged = receipt.count
    note_surprises(report)
    return report


def _write(
    store: Store, category: str, load: Load, dry_run: bool, check_lock: Callable[[], object]
) -> Report:
    properties = _properties(store, category)
    if properties.get("unfinished") == "drop":
        require_finished(properties)
    load.check(Writer(store, category))
    if dry_run:
        return load.write(Writer(store, category))
    if not properties:
        create_category(store, category)
    interrupted = properties.get("unfinished_files", [])
    if load.is_small() and not load.finishes(interrupted):
        return in_isolated_transaction(store, category, load.write)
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
