"""What the threads of one gathering share: its settings, its rate limits, its notes and its cancelling."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from contextvars import copy_context
from typing import TYPE_CHECKING

from pyrate_limiter import InMemoryBucket, Rate, RateItem

from claimeval import progress
from claimeval.gathering.outcomes import Status, WebError
from claimeval.gathering.settings import WebSettings
from claimeval.store import pacing
from claimeval.store.store import Store

if TYPE_CHECKING:
    from claimeval.gathering.search.folder import Folder


class Session:
    def __init__(
        self, settings: WebSettings, store: Store | None = None, folder: "Folder | None" = None
    ) -> None:
        self.settings = settings
        self.store = store
        """If there is a store, the services' rate limits hold across all its users."""
        self.folder = folder
        self.headers = {"User-Agent": settings.user_agent}
        self._cancelled = threading.Event()
        self._interruptions: set[Callable[[], None]] = set()
        self._caller = copy_context()
        self._noted: set[str] = set()

    def note(self, message: str) -> None:
        """Tell the user once, from any thread."""
        if message not in self._noted:
            self._noted.add(message)
            self._caller.copy().run(progress.note, message)

    def cancel(self) -> None:
        """End every wait and every open request."""
        self._cancelled.set()
        for interrupt in self._interruptions.copy():
            interrupt()

    def check(self, after: float = 0) -> None:
        """Wait `after` seconds, and raise as soon as the gathering is cancelled."""
        if self._cancelled.wait(after):
            raise CancelledError

    @contextmanager
    def on_cancel(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Call `interrupt` if the gathering is cancelled during the block."""
        self._interruptions.add(interrupt)
        try:
            self.check()
            yield
        finally:
            self._interruptions.discard(interrupt)


class RateLimit:
    """One host's limits in this process: requests at once, requests in a period, and its pauses."""

    def __init__(self, session: Session, at_once: int, requests: int = 0, seconds: float = 60) -> None:
        self._session = session
        self._slots = threading.Semaphore(at_once)
        self._resume = 0.0
        self.limit(requests, seconds)

    def limit(self, requests: int, seconds: float) -> None:
        self._rate = requests, seconds
        limited = requests and seconds >= 0.001
        self._bucket = InMemoryBucket([Rate(requests, round(1000 * seconds))]) if limited else None

    def pause(self, seconds: float) -> None:
        self._resume = max(self._resume, time.monotonic() + seconds)

    @contextmanager
    def turn(self, patient: bool = False) -> Iterator[None]:
        """Wait until a request may be sent, or raise if the wait is past the setting `longest_wait`.

        With `patient`, that limit holds for each single wait, and otherwise for their sum.
        """
        with self._slots:
            waited = 0.0
            while (wait := self._take_turn()) > 0:
                waited = wait if patient else waited + wait
                if waited > self._session.settings.longest_wait:
                    raise WebError(f"the server asks for a pause of {waited:.0f} s", Status.THROTTLED)
                self._session.check(after=wait)
            yield

    def _take_turn(self) -> float:
        """Count a request and return 0, or else return the seconds to wait."""
        now, bucket = time.monotonic(), self._bucket
        if now < self._resume or bucket is None:
            return self._resume - now
        request = RateItem("request", round(1000 * now))
        bucket.leak(request.timestamp)
        return 0 if bucket.put(request) else max(bucket.waiting(request), 1) / 1000  # type: ignore[type-var,operator]


class SharedRateLimit(RateLimit):
    """Keeps its count in the database, so that it holds across workers.

    Pyrate-limiter has no bucket for Neo4j, which is the only store that all commands and workers share.
    """

    def __init__(self, session: Session, store: Store, host: str, at_once: int, per_minute: int) -> None:
        super().__init__(session, at_once, per_minute)
        self._store, self._host = store, host

    def pause(self, seconds: float) -> None:
        pacing.pause(self._store, self._host, seconds)

    def _take_turn(self) -> float:
        return pacing.take_turn(self._store, self._host, *self._rate)
