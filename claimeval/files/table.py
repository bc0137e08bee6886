"""The `Table`, which every format is read into, and the tables whose rows are objects: dicts and JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from claimeval.errors import InputError, LimitError
from claimeval.files import limits
from claimeval.files.layouts import repeated
from claimeval.files.lines import TextFile
from claimeval.files.problems import Problems

Cells = Sequence[Any]
Line = tuple[int, tuple[Any, ...], Cells]
"""A row's number as the user sees it, its header and its cells."""

CODE_FENCE = "```"
"""Markdown's mark around text that was copied from a chat or a README."""
_COMMENTS = ("//", "#", CODE_FENCE)
_AROUND_ARRAY = re.compile(rf"\A(?:\s|(?:{'|'.join(_COMMENTS)}).*)++|{CODE_FENCE}\s*\Z")


@dataclass(frozen=True)
class Table:
    """Numbered rows, each with its header."""

    name: str
    lines: Callable[[Problems], Iterator[Line]]
    """Reads the rows from the start at each call, and adds the faults that it meets to its argument."""
    exact: bool = False
    """Whether cells are JSON values, to be kept as they are."""
    unit: str = "row"
    """What messages call a row."""
    header: tuple[Any, ...] = ()
    """The header of every row, if they share one."""
    lenient: bool = False
    """Whether a faulty value is left out with a note. Users cannot mend a feed that others publish."""
    sheet: str | None = None
    sheets: Sequence[str] = ()

    def problems(self) -> Problems:
        return Problems(self.name, self.unit)


class HeaderError(InputError):
    """No table was found in a file. The error holds the headings and sheets that the user can choose from."""

    def __init__(self, message: str, headings: Sequence[str] = (), sheets: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.headings, self.sheets = list(headings), list(sheets)


def as_rows(rows: Any) -> list[Any]:
    """Return the rows of a list, or of a pandas or Polars frame. A frame's null, NaN or NaT becomes None."""
    if hasattr(rows, "iter_rows"):
        return list(rows.fill_nan(None).iter_rows(named=True))
    if hasattr(rows, "iterrows"):
        if repeated(list(map(str, rows.columns))):
            raise InputError("The frame has two columns of one name. Keep one.")
        frame = rows.reset_index([name for name in rows.index.names if name and name not in rows.columns])
        return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))
    return list(rows)


def rows_table(name: str, rows: Iterable[Mapping[str, Any]], unit: str = "row") -> Table:
    """Return the table of a list of dicts, or of a frame."""
    held = as_rows(rows)
    return Table(name, lambda problems: _object_lines(enumerate(held, 1), problems), exact=True, unit=unit)


def json_array_table(file: TextFile) -> Table:
    if file.path.stat().st_size > limits.WHOLE_FILE_BYTES:
        raise LimitError(
            f"{file.name} is a JSON array past the limit of {limits.WHOLE_FILE_BYTES // limits.MEGABYTE} MB. "
            "Write it as JSON Lines."
        )
    problems = Problems(file.name, "line")
    with file.open() as text:
        # Line ends stay, so that a fault has the right line number.
        array = _AROUND_ARRAY.sub(lambda skipped: "\n" * skipped[0].count("\n"), text.read())
    values = [value for _, value in _parsed([(1, array)], problems)]
    problems.check()
    if not isinstance(values[0], list):
        raise InputError(
            f"{file.name} is one JSON object, not an array. Save its rows as an array, or as JSON Lines."
        )
    return rows_table(file.name, values[0], "item")


def json_lines_table(file: TextFile) -> Table:
    def lines(problems: Problems) -> Iterator[Line]:
        texts = ((number, line.rstrip()) for number, line in enumerate(file.lines(), 1) if has_data(line))
        return _object_lines(_parsed(texts, problems), problems)

    return Table(file.name, lines, exact=True, unit="line")


def has_data(line: str) -> bool:
    """Return False for an empty line, a comment and a code fence."""
    return bool(line.strip()) and not line.startswith(_COMMENTS)


def _object_lines(objects: Iterable[tuple[int, Any]], problems: Problems) -> Iterator[Line]:
    for number, value in objects:
        if isinstance(value, Mapping):
            yield number, tuple(value), tuple(value.values())
        else:
            problems.add("is not an object with column names as its keys", number)


def _parsed(texts: Iterable[tuple[int, str]], problems: Problems) -> Iterator[tuple[int, Any]]:
    """Parse JSON texts, each given with the number of its first line. A faulty one goes to `problems`."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeated_keys, strict=False)
    for line, text in texts:
        try:
            yield line, decoder.decode(text)
        except json.JSONDecodeError as error:
            problems.add(f"is not valid JSON: {error.msg} (column {error.colno})", line + error.lineno - 1)
        except RecursionError:
            problems.add("is nested too deeply", line)
        except ValueError as error:
            problems.add(str(error), line)


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError(f"repeats a key: {', '.join(repeated([key for key, _ in pairs]))}")
    return members
