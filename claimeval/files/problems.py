"""Collects what is wrong with a file, so that one error names every kind of fault."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from claimeval.errors import InputError, LimitError

if TYPE_CHECKING:
    from claimeval.files.columns import FileReport

SHOWN_OF_A_KIND = 5
MOST_FAULTS = 100_000

_VALUES = re.compile(r"""'[^']*'|"[^"]*"|\d+""")


class Refusal(InputError):  # noqa: N818
    """Files were refused. `files` says how each was read, so that the user can choose another way."""

    def __init__(self, message: str, files: Sequence["FileReport"] = ()) -> None:
        super().__init__(message)
        self.files = list(files)


class Problems:
    """The faults of one file, each with the rows that have it."""

    def __init__(self, file: str, unit: str = "row") -> None:
        self.file, self._unit = file, unit
        self._rows: dict[str, list[int]] = {}
        self._count = 0

    def __bool__(self) -> bool:
        return bool(self._rows)

    def add(self, cause: str, *rows: int) -> None:
        """Add a fault of these rows, or of the whole file if none is given."""
        self._rows.setdefault(cause, []).extend(rows)
        self._count += 1
        if self._count == MOST_FAULTS:
            raise LimitError(self.refusal())

    def check(self) -> None:
        """Raise if anything was added."""
        if self:
            raise InputError(self.refusal())

    def refusal(self) -> str:
        return "\n".join([f"{self.file} was refused, and nothing was imported.", *self.lines()])

    def lines(self) -> list[str]:
        """List the first few faults of each kind. Causes that differ only in their values are of one kind."""
        kinds: dict[str, list[str]] = {}
        for rows, cause in sorted((sorted(rows), cause) for cause, rows in self._rows.items()):
            line = f"  {self.places(rows)}: {cause}" if rows else f"  {cause}"
            kinds.setdefault(_VALUES.sub("", cause) if rows else cause, []).append(line)
        lines = []
        for same in kinds.values():
            lines += same[:SHOWN_OF_A_KIND]
            if len(same) > SHOWN_OF_A_KIND:
                lines.append(f"  and {len(same) - SHOWN_OF_A_KIND:,} more like these")
        return lines + [f"  Reading stopped after {MOST_FAULTS:,} faults."] * (self._count >= MOST_FAULTS)

    def places(self, rows: list[int]) -> str:
        """Name some rows for a message, as in "rows 2, 7"."""
        return f"{self._unit}{'s' * (len(rows) > 1)} {examples(rows)}"


def shown(value: Any) -> str:
    """Quote a value for a message, and cut it if it is long."""
    return repr(value[:60] + "…" if isinstance(value, str) and len(value) > 60 else value)


def examples(values: Sequence[Any]) -> str:
    """Quote the first few values, and count the others."""
    return ", ".join(map(shown, values[:5])) + (f" and {len(values) - 5:,} more" if len(values) > 5 else "")
