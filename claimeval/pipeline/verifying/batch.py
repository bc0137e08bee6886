"""Verifies many texts, each with its own sources. A batch that writes to a file resumes."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.pipeline.verify import verify
from claimeval.pipeline.verifying.report import Verification
from claimeval.pipeline.verifying.sources import Given, GivenSources
from claimeval.reading.documents import plain_text
from claimeval.reading.documents.document import UnreadableError

MAX_TEXTS = 100_000
TASK = "Verifying"
_LINE_OPENING = b'{"fingerprint": "'
_SOURCE_KEYS = ("against", "sources")


class BatchResult(Verification, total=False):
    """A text's verification, or else only its `id` and the `error` that stopped it."""

    id: Any
    error: str
    fingerprint: str
    """Of the text, its sources and the options. A result is used again only while it is the same."""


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
    rows = _read_rows(texts)
    if isinstance(texts, Path) and output and output.exists() and output.samefile(texts):
        raise InputError("The output would overwrite the batch. Name another file.")
    finished = _read_finished(output) if output else {}
    shared = GivenSources(against) if against is not None else None
    settings = sorted((name, str(value)) for name, value in options.items() if name != "store")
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
    # One text's progress must not replace the batch's.
    with progress.notes_only():
        try:
            result = {"id": key, **verify(text, against, **options)}
        except InputError as error:
            result = {"id": key, "error": str(error)}
    return cast(BatchResult, result)


def _read_rows(texts: Any) -> list[tuple[Any, Any, Any]]:
    """Each row's id, text and own sources."""
    from claimeval.files.table import as_rows

    folder = texts.parent if isinstance(texts, Path) else Path()
    rows = []
    for number, row in _read_lines(texts) if isinstance(texts, Path) else enumerate(as_rows(texts), 1):
        if not isinstance(row, Mapping) or "text" not in row:
            raise InputError(f"Row {number} of the batch should be an object with a `text`.")
        own = next((row[name] for name in _SOURCE_KEYS if row.get(name) is not None), None)
        if own is not None:
            listed = list(own) if isinstance(own, Iterable) and not isinstance(own, str | Mapping) else [own]
            own = [
                folder / str(each["path"]) if isinstance(each, Mapping) and "path" in each else each
                for each in listed
            ]
        rows.append((number if row.get("id") is None else row["id"], row["text"] or "", own))
        if len(rows) > MAX_TEXTS:
            raise LimitError(f"A batch may have up to {MAX_TEXTS:,} texts. Split it.")
    if not rows:
        raise InputError("The batch has no texts.")
    return rows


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
    """What changes when one of the sources does."""
    state: list[Any] = [sources]
    for path in (source.expanduser() for source in sources or () if isinstance(source, Path)):
        files = sorted(path.rglob("*")) if path.is_dir() else [path]
        state += [
            (file, file.stat().st_size, file.stat().st_mtime_ns)
            for file in files
            if file.is_file() and file.suffix != ".jsonl"
        ]
    return state


def _read_finished(output: Path) -> dict[str, BatchResult]:
    """The results that need no second try. Only the last line may be cut short, by a kill."""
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
