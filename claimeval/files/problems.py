"""Collects what is wrong with a file, so that one error names many faults."""

from typing import Any

from claimeval.errors import InputError

SHOWN = 20
ENOUGH = 1_000


class Problems:
    def __init__(self, file: str, unit: str = "row") -> None:
        self.file, self._unit = file, unit
        self._rows: dict[str, list[int]] = {}
        self._count = 0

    def add(self, cause: str, *rows: int) -> None:
        self._rows.setdefault(cause, []).extend(rows)
        self._count += 1
        if self._count >= ENOUGH:
            self.check()

    def check(self) -> None:
        """Raise if anything was added."""
        if not self._rows:
            return
        causes = sorted((sorted(rows), cause) for cause, rows in self._rows.items())
        lines = [f"  {self.places(rows)}: {cause}" for rows, cause in causes[:SHOWN]]
        if self._count >= ENOUGH:
            lines.append(f"  Reading stopped after {ENOUGH:,} faults.")
        elif len(causes) > SHOWN:
            lines.append(f"  {len(causes) - SHOWN:,} more faults are not shown.")
        raise InputError("\n".join([f"{self.file} was refused, and nothing was imported.", *lines]))

    def places(self, rows: list[int]) -> str:
        more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
        return f"{self._unit}{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"


def shown(value: Any) -> str:
    """A value as a message quotes it."""
    return repr(value[:60] + "…" if isinstance(value, str) and len(value) > 60 else value)
