"""JSON Lines, and the JSON array that people often have instead."""

import json
from collections.abc import Iterator
from typing import Any

from claimeval.errors import InputError, LimitError
from claimeval.files import limits
from claimeval.files.layouts import repeated
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems
from claimeval.files.table import CODE_FENCE, Table, object_lines

_FAULTY = object()


def is_remark(line: str) -> bool:
    return line.startswith(("//", "#", CODE_FENCE))


def json_lines_table(file: TextFile) -> Table:
    return Table(file.name, lambda found: object_lines(_lines(file, found), found), exact=True, unit="line")


def json_table(file: TextFile) -> Table:
    if file.path.stat().st_size > limits.WHOLE_FILE_BYTES:
        raise LimitError(
            f"{file.name} is a JSON array past the limit of {limits.WHOLE_FILE_BYTES // limits.MEGABYTE} MB. "
            "Write it as JSON Lines."
        )
    problems = Problems(file.name, "line")
    items = _decode(file.path.read_text(file.encoding, "surrogateescape").lstrip("\ufeff"), 1, problems)
    problems.check()
    if not isinstance(items, list):
        raise InputError(
            f"{file.name} is one JSON object, not an array. Save its rows as an array, or as JSON Lines."
        )
    return Table(file.name, lambda found: object_lines(enumerate(items, 1), found), exact=True, unit="item")


def _lines(file: TextFile, problems: Problems) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(), 1):
        if line.isspace() or is_remark(line):
            continue
        if (value := _decode(line.rstrip(), number, problems)) is not _FAULTY:
            yield number, value


def _decode(text: str, line: int, problems: Problems) -> Any:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        problems.add(f"is not valid JSON: {error.msg} (column {error.colno})", line + error.lineno - 1)
    except RecursionError:
        problems.add("is nested too deeply", line)
    except ValueError as error:
        problems.add(str(error), line)
    return _FAULTY


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError(f"repeats a key: {', '.join(repeated([key for key, _ in pairs]))}")
    return members


_DECODER = json.JSONDecoder(object_pairs_hook=_object, strict=False)
