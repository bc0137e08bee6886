"""What the views and workers of one process share: the database, the queue and the limit on slow work."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app, g

from claimeval import progress
from claimeval.errors import BusyError, ClaimEvalError, UnavailableError
from claimeval.pipeline.connect import connect, find_login
from claimeval.pipeline.request_base import Request
from claimeval.service.accounts import Accounts
from claimeval.service.jobs.lifecycle import retry_job, submit_job
from claimeval.service.jobs.queue import JobQueue
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings
from claimeval.store.jobs import Job
from claimeval.store.schema import ensure_schema
from claimeval.store.store import Store

PROBE_SECONDS = 1
PATIENCE_SECONDS = 5


class Database:
    """A connection that is made on first use and outlasts restarts. It never starts the local server."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._store: Store | None = None
        self._login: Settings | None = None
        self._suspect = False
        self._lock = threading.Lock()
        self._probe = threading.Thread()
        self._probed_at = -math.inf

    def responsive_store(self) -> Store:
        """As `store`, but it gives up on a server that hangs, for which the driver would wait minutes.

        Requests share one probe a second. A time limit on their own queries would also end long, sound ones.
        """
        if self._store is not None:
            probe, started = self._recent_probe(self._store)
            probe.join(started + PATIENCE_SECONDS - time.monotonic())
            if probe.is_alive():
                raise UnavailableError(f"Neo4j at {self._store.uri} does not answer. It may be overloaded.")
        return self.store()

    def store(self) -> Store:
        if self._store is not None and not self._suspect:
            return self._store
        # Connecting happens outside the lock, so that requests do not queue behind each other's timeouts.
        login, known = self.login(), self._store
        if known is not None and login == self._login:
            ensure_schema(known)
            self._suspect = False
            return known
        return self._adopt(connect(login), login)

    def suspect(self) -> None:
        """Check the connection before its next use. The server may come back on another port, or empty."""
        self._suspect = True

    def login(self) -> Settings:
        """The settings, naming the server that is in use now."""
        return find_login(self._settings)

    def close(self) -> None:
        if self._store is not None:
            self._store.close()

    def _recent_probe(self, store: Store) -> tuple[threading.Thread, float]:
        with self._lock:
            if not self._probe.is_alive() and time.monotonic() > self._probed_at + PROBE_SECONDS:
                self._probe = threading.Thread(target=self._check, args=(store,), daemon=True)
                self._probed_at = time.monotonic()
                self._probe.start()
            return self._probe, self._probed_at

    def _check(self, store: Store) -> None:
        try:
            ensure_schema(store)
        except ClaimEvalError:
            self.suspect()

    def _adopt(self, store: Store, login: Settings) -> Store:
        with self._lock:
            if self._store is not None and login == self._login:
                store.close()
            else:
                self.close()
                self._store, self._login = store, login
            self._suspect = False
            return self._store


class Service:
    """The parts of the service. Views get it from `current_service`."""

    def __init__(self, settings: Settings, options: ServiceSettings) -> None:
        self.options = options
        self.accounts = Accounts(settings.home, options.token)
        self.database = Database(settings)
        self.queue = JobQueue(settings, options)
        self.slow_requests = threading.Semaphore(options.slow_requests)


def current_service() -> Service:
    service: Service = current_app.extensions["claimeval"]
    return service


def current_store() -> Store:
    """Raises `UnavailableError` while the database is down or hangs."""
    return current_service().database.responsive_store()


def start_job(request: Request, *categories: str) -> Job:
    """Record and queue a job."""
    service, store = current_service(), current_store()
    # A service that runs no jobs need not have its workers' keys.
    if service.options.job_slots:
        request.validate_settings(store, categories)
    job = submit_job(store, request, categories, service.options.queued_jobs, g.user.name)
    service.queue.put(job["id"])
    return job


def resume_job(job_id: str) -> Job:
    """Queue a failed or cancelled job again."""
    job = retry_job(current_store(), job_id)
    current_service().queue.put(job_id)
    return job


@contextmanager
def slow_request() -> Iterator[None]:
    """Limit how many requests may wait for a category's lock at once, so that threads are left for reads."""
    turns = current_service().slow_requests
    if not turns.acquire(blocking=False):
        raise BusyError(
            "Too many imports, exports, edits and other slow requests are under way. Try again shortly."
        )
    try:
        yield
    finally:
        turns.release()


@contextmanager
def noting() -> Iterator[list[str]]:
    """Collect the notes of the block, which the command line would print."""
    notes: list[str] = []
    with progress.notes_only(notes.append):
        yield notes
