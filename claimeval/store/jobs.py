"""The record of each job, as a `Job` node, and of its pieces. The queue holds only ids, and can be lost.

A big job is split into pieces, which workers share. A task is what one worker takes: a job or a piece.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, Unpack, cast

from typing_extensions import TypedDict

from claimeval.errors import Problem
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store, Transaction

KEPT_NOTES = 100
# Neo4j holds no nested values.
_AS_JSON = ("options", "progress", "notes", "result", "error", "items")

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Progress(TypedDict):
    task: str
    done: int
    total: int


class NewJob(TypedDict):
    id: str
    kind: str
    category: str | None
    categories: list[str]
    subject: str | None
    """The claim of a check or the text of a verification, cut short."""
    author: str | None
    """Who asked for it, if they have a name."""


class JobSummary(NewJob):
    status: Status
    cancelling: bool
    attempts: int
    created_at: str
    started_at: str | None
    finished_at: str | None
    progress: Progress | None
    error: Problem | None
    """Why it failed."""
    kept: str | None
    """What stays of a job that failed or was cancelled."""


class Job(JobSummary):
    worker: str | None
    options: dict[str, Any]
    notes: list[str]
    result: dict[str, Any] | None
    """What the matching command prints with `--json`."""


class TaskState(TypedDict, total=False):
    """What a worker writes to the record of its task."""

    status: Status
    progress: Progress | None
    notes: list[str]
    result: dict[str, Any]
    error: Problem
    done: int
    """How many of a piece's items are finished."""
    shared: bool
    """The job now waits for its pieces. It stays `running`, but has no worker."""


@dataclass(frozen=True)
class Task:
    """What a worker has taken: one attempt at a job, or at a piece of one."""

    id: str
    attempt: int
    job: str
    kind: str
    categories: list[str]
    options: dict[str, Any]
    author: str | None
    items: list[Any] | None
    """A piece's share of the work."""
    is_split: bool
    """Whether it is a job that has pieces already."""


@dataclass(frozen=True)
class Piece:
    id: str
    status: Status
    result: dict[str, Any]


def is_piece(task_id: str) -> bool:
    """A job's id is hexadecimal. A piece's id is its job's, a hyphen and a number."""
    return "-" in task_id


def create_job(store: Store, job: NewJob, options: Mapping[str, Any], most_waiting: int) -> bool:
    """Record a waiting job. Returns false, and records nothing, if `most_waiting` jobs wait already."""

    def work(transaction: Transaction) -> bool:
        transaction.run(statement("jobs/take_turn"))
        if transaction.run(statement("jobs/count_waiting"))[0]["waiting"] >= most_waiting:
            return False
        transaction.run(statement("jobs/create"), job=_encoded({**job, "options": options}))
        return True

    return store.transact(work)


def read_job(store: Store, job_id: str, options: bool) -> Job | None:
    rows = store.read(statement("jobs/read"), id=job_id, options=options)
    if not rows:
        return None
    stored = rows[0]["job"]
    lists = map(json.loads, filter(None, [stored.get("notes"), *stored["piece_notes"]]))
    notes = list(dict.fromkeys(note for notes in lists for note in notes))
    return cast(Job, _presented(stored, Job) | {"notes": notes[:KEPT_NOTES]})


def read_jobs(store: Store, offset: int, limit: int, **filters: str | None) -> tuple[list[JobSummary], int]:
    """Summaries, newest first, and how many jobs pass the filters."""
    (row,) = store.read(statement("jobs/list"), timeout=None, offset=offset, limit=limit, **filters)
    return [cast(JobSummary, _presented(job, JobSummary)) for job in row["jobs"]], row["total"]


def request_cancel(store: Store, job_id: str) -> None:
    store.write(statement("jobs/cancel"), id=job_id)
    settle_jobs(store, job_id)


def requeue_job(store: Store, job_id: str) -> bool:
    """Let a failed or cancelled job wait again. False if it is neither."""
    return bool(store.write(statement("jobs/retry"), id=job_id))


def begin_task(store: Store, task_id: str, worker: str) -> Task | None:
    """Take a waiting job or piece. None if it no longer waits, so an id may be queued twice."""
    rows = store.write(statement("jobs/begin"), id=task_id, worker=worker)
    return Task(**_decoded(rows[0])) if rows else None


def update_task(store: Store, task: Task, **state: Unpack[TaskState]) -> bool | None:
    """Record a heartbeat. Returns whether to cancel the task, or None if this attempt no longer has it."""
    query = statement("jobs/update")
    rows = store.write(query, id=task.id, attempt=task.attempt, properties=_encoded(dict(state)))
    return rows[0]["cancelling"] if rows else None


def split_job(store: Store, task: Task, name: str, pieces: Sequence[Sequence[Any]]) -> None:
    """Record a piece for each list of items. `name` is what the job's progress then calls its task."""
    encoded, total = [json.dumps(items) for items in pieces], sum(map(len, pieces))
    query = statement("jobs/split")
    store.write(query, id=task.id, attempt=task.attempt, task=name, total=total, pieces=encoded)


def read_pieces(store: Store, job_id: str) -> list[Piece]:
    return [Piece(**_decoded(row)) for row in store.read(statement("jobs/pieces"), id=job_id)]


def settle_jobs(store: Store, job_id: str | None = None) -> list[str]:
    """Update the jobs whose pieces have all ended. Returns those that now wait for their last step."""
    return [row["id"] for row in store.write(statement("jobs/settle"), id=job_id)]


def recover_tasks(store: Store, silence_seconds: float, most_losses: int, error: Problem) -> list[str]:
    """Let the tasks whose worker fell silent wait again, and return their ids.

    A task that has lost `most_losses` workers fails with `error` instead.
    """
    query, silence = statement("jobs/recover"), round(1000 * silence_seconds)
    rows = store.write(query, silence=silence, losses=most_losses, error=json.dumps(error))
    return [row["id"] for row in rows if row["queued"]]


def overdue_tasks(store: Store, silence_seconds: float, pieces: bool) -> list[str]:
    """Waiting jobs, or else pieces, that no worker has touched for that long, oldest first."""
    (row,) = store.read(statement("jobs/waiting"), silence=round(1000 * silence_seconds), pieces=pieces)
    return list(row["ids"])


def expire_jobs(store: Store, kept: int) -> None:
    store.write(statement("jobs/expire"), kept=kept)


def remove_jobs(store: Store, category: str) -> None:
    store.write(statement("jobs/remove"), category=category)


def _encoded(properties: Row) -> Row:
    return properties | {n: json.dumps(properties[n]) for n in _AS_JSON if properties.get(n) is not None}


def _decoded(properties: Row) -> Row:
    return properties | {n: json.loads(properties[n]) for n in _AS_JSON if properties.get(n) is not None}


def _presented(stored: Row, fields: type[JobSummary]) -> Row:
    job = _decoded({name: stored.get(name) for name in fields.__annotations__})
    for name in job:
        if job[name] is not None and name.endswith("_at"):
            job[name] = datetime.fromtimestamp(job[name] / 1000, UTC).isoformat(timespec="milliseconds")
    if stored.get("total") and not job["progress"] and job["status"] != "succeeded":
        job["progress"] = {name: stored[name] for name in ("task", "done", "total")}
    return job
