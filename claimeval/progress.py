"""How long work reports to whoever started it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

PATIENCE_SECONDS = 2


class Listener:
    """Subclass this to receive notes and progress. Raising from `advance` cancels the work."""

    def note(self, message: str) -> None:
        """Something that the user should know, which is not a result."""

    def advance(self, task: str, done: int, total: int) -> None:
        """`done` of the task's `total` steps are finished."""

    def finishing(self) -> None:
        """The work begins to store its results, and should no longer be cancelled."""


_SILENT = Listener()
_listener: ContextVar[Listener] = ContextVar("listener", default=_SILENT)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's notes and progress to `listener`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class _NotesOnly(Listener):
    def __init__(self, receive: Callable[[str], None]) -> None:
        self._receive = receive

    def note(self, message: str) -> None:
        self._receive(message)


def notes_only(receive: Callable[[str], None] | None = None) -> AbstractContextManager[None]:
    """Drop the block's progress, and send its notes to `receive` or else to the present listener."""
    return listening(_NotesOnly(receive or _listener.get().note))


def note(message: str) -> None:
    _listener.get().note(message)


def advance(task: str, done: int, total: int) -> None:
    _listener.get().advance(task, done, total)


def finishing() -> None:
    """Call this before storing results that belong together. From then on, a job is left to finish."""
    _listener.get().finishing()


@contextmanager
def waiting(message: str, seconds: float = PATIENCE_SECONDS) -> Iterator[None]:
    """Note the message if the block takes that long."""
    timer = threading.Timer(seconds, _listener.get().note, [message])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
