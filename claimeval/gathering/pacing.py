"""How threads share a host, share an answer, and stop."""

import threading
import time
from collections import OrderedDict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Generic, TypeVar

from claimeval.gathering.outcomes import Status, WebError

T = TypeVar("T")


class Halt:
    """Once set, ends every wait and every open request of one gathering."""

    def __init__(self) -> None:
        self._event = threading.Event()
        self._interruptions: set[Callable[[], None]] = set()

    def set(self) -> None:
        self._event.set()
        for interrupt in self._interruptions.copy():
            interrupt()

    def check(self, after: float = 0) -> None:
        """Wait `after` seconds, and raise as soon as the gathering is halted."""
        if self._event.wait(after):
            raise CancelledError

    @contextmanager
    def calling(self, interrupt: Callable[[], None]) -> Iterator[None]:
        self._interruptions.add(interrupt)
        try:
            self.check()
            yield
        finally:
            self._interruptions.discard(interrupt)


class Pace:
    """The limits of one host: requests at once, requests in a period, and the pauses that it asked for."""

    def __init__(self, at_once: int, longest_wait: float, halt: Halt) -> None:
        self._slots = threading.Semaphore(at_once)
        self._longest_wait = longest_wait
        self._halt = halt
        self._lock = threading.Lock()
        self._resume = 0.0
        self._period = 0.0
        self._starts: deque[float] = deque(maxlen=1)

    def limit(self, requests: int, seconds: float) -> None:
        with self._lock:
            self._starts, self._period = deque(self._starts, maxlen=requests), seconds

    def pause(self, seconds: float) -> None:
        with self._lock:
            self._resume = max(self._resume, time.monotonic() + seconds)

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._slots:
            waited = 0.0
            while (wait := self._start_or_wait()) > 0:
                waited += wait
                if waited > self._longest_wait:
                    raise WebError(f"the server asks for a pause of {waited:.0f} s", Status.THROTTLED)
                self._halt.check(after=wait)
            yield

    def _start_or_wait(self) -> float:
        with self._lock:
            now = time.monotonic()
            full = len(self._starts) == self._starts.maxlen
            wait = max(self._resume, self._starts[0] + self._period if full else 0) - now
            if wait <= 0:
                self._starts.append(now)
            return wait


class Shared(Generic[T]):
    """Recent answers, failures included. Threads that want the same one wait for the first to get it."""

    def __init__(self, find: Callable[[str], T], size: int, seconds: float) -> None:
        self._find = find
        self._size = size
        self._seconds = seconds
        self._lock = threading.Lock()
        self._answers: OrderedDict[str, tuple[float, Future[T]]] = OrderedDict()

    def __call__(self, key: str) -> T:
        with self._lock:
            expiry, answer = self._answers.pop(key, (0.0, Future()))
            first = expiry <= time.monotonic()
            if first:
                expiry, answer = time.monotonic() + self._seconds, Future()
            self._answers[key] = expiry, answer
            if len(self._answers) > self._size:
                self._answers.popitem(last=False)
        if first:
            try:
                answer.set_result(self._find(key))
            except BaseException as error:
                answer.set_exception(error)
        return answer.result()
