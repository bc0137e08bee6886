"""Verifies many texts, each with its own sources. A batch that writes to a file resumes."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, cast

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.pipeline.verify import SEARCH_OPTIONS, check_options, verify
from claimeval.pipeline.verifying.report import Verification
from claimeval.pipeline.verifying.sources import Given, GivenSources, check_output
from claimeval.reading.documents import SUFFIXES, plain_text
from claimeval.reading.documents.document import UnreadableError

MAX_TEXTS = 100_000
TASK = "Verifying"
_LINE_OPENING = b'{"fingerprint": "'
_SOURCE_KEYS = ("against", "sources")
_KEYS = ("id", "text", *_SOURCE_KEYS)


class BatchResult(Verification, total=False):
    """A text's verification, or else only its `id` and the `error` that stopped it."""

    id: Any
    error: str
    fingerprint: str
    """A hash of the text, its sources and the options. A result is reused only while this is unchanged."""


class _Text(NamedTuple):
    """A row of the batch. `verify` checks the values."""

    id: Any
    text: Any
    against: list[Any] | None


def verify_batch(
    texts: Path | Iterable[Mapping[str, Any]] | Any,
    against: Sequence[Given] | None = None,
    *,
    output: Path | None = None,
    **options: Any,
) -> list[BatchResult]:
    """A result for each row, in order. `texts` is a JSON Lines file, rows or a data frame.

    A row has a `text`, and may have an `id` and its own sources under `against`; otherwise it has the
    batch's. Each result is appended to `output` as it is finished, and those found there are not worked out
    again. `options` are those of `verify`.
    """
    chosen = {name: value for name, value in options.items() if name != "store"}
    check_options(against is not None, **chosen)
    rows = _read_rows(texts, would_search=against is None and not options.get("search"))
    if output:
        check_output(output, [texts, *(against or ()), *(one for row in rows for one in row.against or ())])
    finished = _read_finished(output) if output else {}
    shared = GivenSources(against) if against is not None else None
    settings = sorted((name, str(value)) for name, value in chosen.items())
    shared_state, results = [settings, _state(against)], []
    with ExitStack() as stack:
        if options.get("category") and not options.get("store"):
            from claimeval.pipeline.connect import connect

            options["store"] = stack.enter_context(connect())
        if output:
            _write_all(output, finished.values())
        log = stack.enter_context(output.open("a", encoding="utf-8")) if output else None
        for done, (key, text, own) in enumerate(rows):
            progress.advance(TASK, done, len(rows))
            fingerprint = sha256(ascii([key, text, _state(own), shared_state]).encode()).hexdigest()[:16]
            if (result := finished.get(fingerprint)) is None:
                checked = verify_one(key, text, shared if own is None else own, options)
                result = cast(BatchResult, {"fingerprint": fingerprint, **checked})
                if log:
                    print(json.dumps(result), file=log, flush=True)
            results.append(result)
    progress.advance(TASK, len(rows), len(rows))
    if output:
        _write_all(output, results)
    return results


def verify_one(key: Any, text: Any, against: Any, options: Mapping[str, Any]) -> BatchResult:
    """Bad input fails only its own text. A database, model or server that fails stops the batch."""
    if against is not None:
        options = {name: value for name, value in options.items() if name not in SEARCH_OPTIONS}
    # One text's progress must not replace the batch's.
    with progress.notes_only():
        try:
            result = {"id": key, **verify(text, against, **options)}
        except InputError as error:
            result = {"id": key, "error": str(error)}
    return cast(BatchResult, result)


def _read_rows(texts: Any, would_search: bool) -> list[_Text]:
    """`would_search` says that a row with no sources goes to a search provider which nobody has named."""
    from claimeval.files.table import as_rows

    folder = texts.parent if isinstance(texts, Path) else Path()
    rows = []
    for number, row in _read_lines(texts) if isinstance(texts, Path) else enumerate(as_rows(texts), 1):
        if not isinstance(row, Mapping) or "text" not in row:
            raise InputError(f"Row {number} of the batch should be an object with a `text`.")
        against = _own_sources(row, folder)
        # Sources under a key that we do not know must not get a private text sent to the web.
        if would_search and against is None and (unknown := [key for key in row if key not in _KEYS]):
            raise InputError(
                f"Row {number} of the batch has no sources, but has `{unknown[0]}`. Put its sources under "
                "`against`. To search for its claims, name a search provider or leave that key out."
            )
        rows.append(_Text(number if row.get("id") is None else row["id"], row["text"] or "", against))
        if len(rows) > MAX_TEXTS:
            raise LimitError(f"A batch may have up to {MAX_TEXTS:,} texts. Split it.")
    if not rows:
        raise InputError("The batch has no texts.")
    return rows


def _own_sources(row: Mapping[str, Any], folder: Path) -> list[Any] | None:
    own = next((row[name] for name in _SOURCE_KEYS if row.get(name) is not None), None)
    if own is None:
        return None
    listed = own if isinstance(own, Iterable) and not isinstance(own, str | Mapping) else [own]
    return [
        folder / str(one["path"]) if isinstance(one, Mapping) and "path" in one else one for one in listed
    ]


def _read_lines(path: Path) -> Iterator[tuple[int, Any]]:
    try:
        lines = re.split(r"\r\n?|\n", plain_text(path))
    except UnreadableError as error:
        raise InputError(f"{path} cannot be read: {error}.") from None
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"Line {number} of {path} is not valid JSON: {error}.") from None


def _state(sources: Sequence[Any] | None) -> list[Any]:
    """The sources, with each file's size and time, so that the value changes whenever a source does."""
    state: list[Any] = [sources]
    for path in (source.expanduser() for source in sources or () if isinstance(source, Path)):
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        state += [
            (file, file.stat().st_size, file.stat().st_mtime_ns)
            for file in files
            if file.is_file() and file.suffix.lower() in SUFFIXES
        ]
    return state


def _read_finished(output: Path) -> dict[str, BatchResult]:
    """The successful results in the file, by fingerprint. A kill may have cut its last line short."""
    *lines, last = output.read_bytes().split(b"\n") if output.exists() else [b""]
    try:
        results = {result["fingerprint"]: result for result in map(json.loads, lines)}
    except (ValueError, LookupError, TypeError):
        results = None
    if results is None or not _LINE_OPENING.startswith(last[: len(_LINE_OPENING)]):
        raise InputError(f"{output} holds something other than a batch's results. Name another file.")
    return {key: result for key, result in results.items() if "error" not in result}


def _write_all(output: Path, results: Iterable[BatchResult]) -> None:
    draft = output.with_name(f".{output.name}.draft")
    draft.write_text("".join(f"{json.dumps(result)}\n" for result in results), encoding="utf-8")
    draft.replace(output)
