"""What commands print: results on stdout, notes and progress on stderr."""

import json
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Self

import click

from claimeval.progress import Listener

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

CELL_CHARACTERS = 50
LOG_INTERVAL_SECONDS = 5
QUIET_SECONDS = 0.5
"""A command that ends sooner draws no bar."""
_CONTROLS = {code: " " for code in [*range(32), *range(127, 160)] if code != ord("\n")}


def printable(text: str) -> str:
    """Text from users or the web, without the control characters that a terminal would obey."""
    return text.translate(_CONTROLS)


def print_json(value: Any) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Aligned columns, a line for each row. Put long text last: that column is not padded."""
    lines = [list(headers), *([_cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        click.echo("  ".join(map(str.ljust, line, widths)).rstrip())


def shortened(value: Any) -> Any:
    """Long text, cut to fit a table."""
    is_long = isinstance(value, str) and len(value) > CELL_CHARACTERS
    return value[: CELL_CHARACTERS - 1] + "…" if is_long else value


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else " ".join(printable(str(value)).split())


class TerminalListener(Listener):
    """Draws bars on a terminal, and writes a line now and then to a log."""

    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._started = self._logged = time.monotonic()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._clear()

    def note(self, message: str) -> None:
        print(printable(message), file=sys.stderr)

    def advance(self, task: str, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._draw(task, done, total)
        elif time.monotonic() - self._logged > LOG_INTERVAL_SECONDS:
            self._logged = time.monotonic()
            self.note(f"{task}: {done:,} of {total:,}")

    def _draw(self, task: str, done: int, total: int) -> None:
        if done >= total:
            self._clear()
            return
        if time.monotonic() - self._started < QUIET_SECONDS:
            return
        if self._bars is None:
            from rich.console import Console
            from rich.progress import Progress

            self._bars = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bars.start()
        if task not in self._tasks:
            for earlier in self._tasks.values():
                self._bars.remove_task(earlier)
            self._tasks.clear()
            self._tasks[task] = self._bars.add_task(task)
        self._bars.update(self._tasks[task], completed=done, total=total)

    def _clear(self) -> None:
        if self._bars is not None:
            self._bars.stop()
        self._bars, self._tasks = None, {}
