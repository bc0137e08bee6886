"""What a view needs: the store, the queue of jobs, and a turn at slow work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import current_app, g

from claimeval import progress
from claimeval.pipeline.request_base import Request
from claimeval.service.accounts import Accounts
from claimeval.service.database import Database
from claimeval.service.jobs.lifecycle import BusyError, retry_job, submit_job
from claimeval.service.jobs.queue import JobQueue
from claimeval.service.settings import ServiceSettings
from claimeval.settings import Settings
from claimeval.store.jobs import Job
from claimeval.store.store import Store


class Service:
    """What the requests of one process share."""

    def __init__(self, settings: Settings, options: ServiceSettings) -> None:
        self.options = options
        self.accounts = Accounts(settings.home, options.token)
        self.database = Database(settings)
        self.queue = JobQueue(settings, options)
        self.piece_queue = JobQueue(settings, options, pieces=True)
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
    """For work that may wait for a category's lock, so that it never takes the threads that reads need."""
    turns = current_service().slow_requests
    if not turns.acquire(blocking=False):
        raise BusyError(
            "Too many imports, exports, edits and other slow requests are under way. Try again shortly."
        )
    try:
        yield
    finally:
        turns.release()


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
