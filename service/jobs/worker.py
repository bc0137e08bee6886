"""Takes jobs from the queue, watches over them, and queues again those that other workers lost."""

import logging
import os
import socket
import threading
from collections.abc import Callable

from claimeval.errors import ClaimEvalError
from claimeval.service.context import Service
from claimeval.service.jobs.process import JobProcess
from claimeval.service.jobs.queue import QUEUE_ERRORS
from claimeval.service.problems import failure
from claimeval.store import jobs as records
from claimeval.store.store import Row

POLL_SECONDS = 0.1
BEAT_SECONDS = 0.25
RETRY_SECONDS = 1.0
MOST_LOSSES = 3
STORING = "Storing scores"

_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, service: Service) -> None:
        self._database, self._queue, self._options = service.database, service.queue, service.options
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._trouble: str | None = None

    def start(self) -> None:
        chores = [(self._take_job, POLL_SECONDS)] * self._options.job_slots
        chores.append((self._tidy, self._options.job_silence_seconds / 5))
        self._threads = [threading.Thread(target=self._repeat, args=chore, daemon=True) for chore in chores]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        """Running jobs go back to the queue."""
        self._stopping.set()
        for thread in self._threads:
            thread.join(self._options.job_silence_seconds)

    def _repeat(self, chore: Callable[[], None], pause: float) -> None:
        while not self._stopping.is_set():
            try:
                chore()
            except Exception as error:
                self._complain(error)
                self._stopping.wait(RETRY_SECONDS)
            self._stopping.wait(pause)

    def _complain(self, error: Exception) -> None:
        self._database.doubt()
        if str(error) != self._trouble:
            self._trouble = str(error)
            expected = isinstance(error, (ClaimEvalError, *QUEUE_ERRORS))
            _log.warning("Jobs are held up: %s", error, exc_info=not expected)

    def _tidy(self) -> None:
        store, silence = self._database.store(), self._options.job_silence_seconds
        gave_up = failure(f"Its worker was lost {MOST_LOSSES} times, so the job was given up.")
        records.recover_jobs(store, silence, MOST_LOSSES, gave_up)
        records.expire_jobs(store, self._options.kept_jobs)
        if self._queue.is_empty():
            for job_id in records.overdue_jobs(store, silence):
                self._queue.put(job_id)

    def _take_job(self) -> None:
        while not self._stopping.is_set() and (job_id := self._queue.take()):
            job = records.begin_job(self._database.store(), job_id, f"{socket.gethostname()}:{os.getpid()}")
            if job is not None:
                self._carry_out(job)

    def _carry_out(self, job: Row) -> None:
        """If the database goes away meanwhile, the job's record falls silent, and `_tidy` recovers it."""
        process = JobProcess(self._database.login(), job)
        try:
            outcome = self._watch(job, process)
        finally:
            process.stop()
        if outcome is not None:
            records.update_job(self._database.store(), job, **outcome)
            if outcome["status"] == "queued":
                self._queue.put(job["id"])

    def _watch(self, job: Row, process: JobProcess) -> Row | None:
        """What to record once the process has stopped; None if the job was dropped or taken over."""
        while process.running:
            state = records.update_job(self._database.store(), job, **process.report)
            if state is None:
                return None
            process.listen(BEAT_SECONDS)
            if process.running and not _is_storing(process.report["progress"]):
                if state["cancelling"]:
                    return process.report | {"status": "cancelled"}
                if self._stopping.is_set():
                    return {"status": "queued", "progress": None}
        return process.report


def _is_storing(progress: Row | None) -> bool:
    """To stop an evaluation now would leave its scores half written."""
    return progress is not None and progress["task"] == STORING
