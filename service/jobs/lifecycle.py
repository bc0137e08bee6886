"""Long work as a record in the database, which any worker can carry out."""

import uuid
from collections.abc import Sequence

from claimeval.errors import ClaimEvalError, NotFoundError
from claimeval.files.problems import shown
from claimeval.pipeline.browsing import PAGE_SIZE, check_window, page_of
from claimeval.pipeline.requests import Request
from claimeval.store import jobs as records
from claimeval.store.store import Row, Store

STATUSES = ("queued", "running", "succeeded", "failed", "cancelled")


class BusyError(ClaimEvalError):
    """Too much work is waiting. The same request may succeed later."""


def submit_job(store: Store, request: Request, categories: Sequence[str], most_waiting: int) -> Row:
    """Record a job, once all that can be checked quickly has been."""
    request.validate_for(store, categories)
    fields = {"id": uuid.uuid4().hex, "kind": request.kind, "options": request.options(), "notes": []}
    place = {"category": categories[0], "categories": list(categories)}
    job = records.create_job(store, fields | place, most_waiting)
    if job is None:
        raise BusyError(
            f"The queue is full: {most_waiting} jobs are waiting. Try again later, or cancel some."
        )
    return job


def get_job(store: Store, job_id: str) -> Row:
    return _found(records.read_job(store, job_id), job_id)


def page_jobs(
    store: Store,
    *,
    category: str | None = None,
    status: str | None = None,
    kind: str | None = None,
    limit: int = PAGE_SIZE,
    offset: int = 0,
) -> Row:
    """Newest first, without their options, notes and results."""
    check_window(limit, offset)
    jobs, total = records.read_jobs(store, offset, limit, category=category, status=status, kind=kind)
    return page_of(jobs, total, limit, offset)


def cancel_job(store: Store, job_id: str) -> Row:
    """A waiting job is cancelled at once, and a running one is `cancelling` until its worker stops it."""
    return _found(records.request_cancel(store, job_id), job_id)


def _found(job: Row | None, job_id: str) -> Row:
    if job is None:
        raise NotFoundError(f"There is no job {shown(job_id)}.")
    return job
