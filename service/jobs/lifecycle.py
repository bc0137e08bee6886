"""Submits, reads, cancels and retries jobs. A job is a record in the database that any worker can run."""

import uuid
from collections.abc import Sequence

from claimeval.errors import BusyError, NotFoundError, StateError
from claimeval.files.problems import shown
from claimeval.pipeline.paging import PAGE_SIZE, Page, check_window, page_of
from claimeval.pipeline.request_base import Request
from claimeval.pipeline.requests import REQUESTS
from claimeval.store import jobs as records
from claimeval.store.jobs import Job, JobSummary, NewJob
from claimeval.store.store import Store

SUBJECT_CHARACTERS = 200


def submit_job(
    store: Store, request: Request, categories: Sequence[str], most_waiting: int, author: str | None = None
) -> Job:
    """Record a job, once all that can be checked quickly has been."""
    request.validate_for(store, categories)
    job_id, subject = uuid.uuid4().hex, request.subject() or ""
    job: NewJob = {
        "id": job_id,
        "kind": request.kind,
        "category": next(iter(categories), None),
        "categories": list(categories),
        "subject": subject[:SUBJECT_CHARACTERS] + "…" * (len(subject) > SUBJECT_CHARACTERS) or None,
        "author": author,
    }
    if not records.create_job(store, job, request.options(), most_waiting):
        raise BusyError(
            f"The queue is full: {most_waiting} jobs are waiting. Try again later, or cancel some."
        )
    return get_job(store, job_id)


def get_job(store: Store, job_id: str, options: bool = True) -> Job:
    """The job's record. `options=False` leaves out its options, which may hold megabytes of text."""
    job = records.read_job(store, job_id, options)
    if job is None:
        raise NotFoundError(f"There is no job {shown(job_id)}.")
    job["kept"] = _kept(job)
    return job


def page_jobs(
    store: Store,
    *,
    category: str | None = None,
    status: str | None = None,
    kind: str | None = None,
    limit: int = PAGE_SIZE,
    offset: int = 0,
) -> Page[JobSummary]:
    """A page of the jobs, newest first, without their options, notes and results."""
    check_window(limit, offset)
    jobs, total = records.read_jobs(store, offset, limit, category=category, status=status, kind=kind)
    return page_of([job | {"kept": _kept(job)} for job in jobs], total, limit, offset)


def cancel_job(store: Store, job_id: str) -> Job:
    """A waiting job is cancelled at once, and a running one is `cancelling` until its workers stop."""
    records.request_cancel(store, job_id)
    return get_job(store, job_id)


def retry_job(store: Store, job_id: str) -> Job:
    """Let a failed or cancelled job wait again. The pieces that it had finished are not repeated."""
    requeued, job = records.requeue_job(store, job_id), get_job(store, job_id)
    if not requeued:
        raise StateError(f"The job is {job['status']}. Only a failed or cancelled job can run again.")
    return job


def _kept(job: JobSummary) -> str | None:
    return REQUESTS[job["kind"]].kept if job["status"] in ("failed", "cancelled") else None
