"""The record of each job, as a `Job` node. The queue holds only ids, and can be lost."""

import json
from datetime import UTC, datetime
from typing import Any

from claimeval.store.statements import statement
from claimeval.store.store import Row, Store, Transaction

SUMMARY = (
    *("id", "kind", "category", "categories", "status", "cancelling", "attempts"),
    *("created_at", "started_at", "finished_at", "progress", "error"),
)
DETAILS = ("worker", "options", "notes", "result")
# Neo4j holds no nested values.
_AS_JSON = ("options", "progress", "notes", "result", "error")


def create_job(store: Store, job: Row, most_waiting: int) -> Row | None:
    """None if the queue is full."""

    def work(transaction: Transaction) -> Row | None:
        transaction.run(statement("jobs/take_turn"))
        if transaction.run(statement("jobs/count_waiting"))[0]["waiting"] >= most_waiting:
            return None
        return _first(transaction.run(statement("jobs/create"), job=_stored(job)))

    return store.transact(work)


def read_job(store: Store, job_id: str) -> Row | None:
    return _first(store.read(statement("jobs/read"), id=job_id))


def read_jobs(store: Store, offset: int, limit: int, **filters: str | None) -> tuple[list[Row], int]:
    """Summaries, newest first, and how many jobs pass the filters."""
    (row,) = store.read(statement("jobs/list"), timeout=None, offset=offset, limit=limit, **filters)
    return [_presented(job, SUMMARY) for job in row["jobs"]], row["total"]


def request_cancel(store: Store, job_id: str) -> Row | None:
    return _first(store.write(statement("jobs/cancel"), id=job_id))


def begin_job(store: Store, job_id: str, worker: str) -> Row | None:
    """Take a waiting job. None if it no longer waits, so an id may be queued twice."""
    return _first(store.write(statement("jobs/begin"), id=job_id, worker=worker))


def update_job(store: Store, job: Row, **properties: Any) -> Row | None:
    """Show that this attempt lives. Gives `cancelling`, or None if the job is no longer this attempt's."""
    query = statement("jobs/update")
    rows = store.write(query, id=job["id"], attempt=job["attempts"], properties=_stored(properties))
    return rows[0] if rows else None


def recover_jobs(store: Store, silence_seconds: float, most_losses: int, error: Row) -> None:
    """Jobs whose worker fell silent wait again, or fail with `error` once it has happened too often."""
    silence = round(1000 * silence_seconds)
    store.write(statement("jobs/recover"), silence=silence, losses=most_losses, error=json.dumps(error))


def overdue_jobs(store: Store, silence_seconds: float) -> list[str]:
    """Waiting jobs that no worker has touched for that long, oldest first."""
    return list(store.read(statement("jobs/waiting"), silence=round(1000 * silence_seconds))[0]["ids"])


def expire_jobs(store: Store, kept: int) -> None:
    store.write(statement("jobs/expire"), kept=kept)


def remove_jobs(store: Store, category: str) -> None:
    store.write(statement("jobs/remove"), category=category)


def _stored(properties: Row) -> Row:
    return {
        name: json.dumps(value) if name in _AS_JSON and value is not None else value
        for name, value in properties.items()
    }


def _first(rows: list[Row]) -> Row | None:
    return _presented(rows[0]["job"], (*SUMMARY, *DETAILS)) if rows else None


def _presented(stored: Row, names: tuple[str, ...]) -> Row:
    job = {name: stored.get(name) for name in names}
    for name, value in job.items():
        if value is not None and name in _AS_JSON:
            job[name] = json.loads(value)
        elif value is not None and name.endswith("_at"):
            job[name] = datetime.fromtimestamp(value / 1000, UTC).isoformat(timespec="milliseconds")
    return job
