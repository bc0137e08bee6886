"""Collects what the library has to say during a request."""

from collections.abc import Iterator
from contextlib import contextmanager

from claimeval import progress


class _Notes(progress.Listener):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def note(self, message: str) -> None:
        self.messages.append(message)


@contextmanager
def noting() -> Iterator[list[str]]:
    """The notes that the command line would print."""
    notes = _Notes()
    with progress.listening(notes):
        yield notes.messages
