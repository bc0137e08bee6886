"""Takes jobs and their pieces from the queues, watches over them, and recovers those that others lost."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from claimeval.errors import ClaimEvalError
from claimeval.service.context import Service
from claimeval.service.jobs.process import TaskProcess
from claimeval.service.jobs.queue import QUEUE_ERRORS
from claimeval.service.problems import failure
from claimeval.store import jobs as records
from claimeval.store.jobs import Task, TaskState

POLL_SECONDS = 0.1
BEAT_SECONDS = 0.25
RETRY_SECONDS = 1.0
RECOVER_SECONDS = 2.0
IDLE_SECONDS = 120
"""A process that has had no task for this long is stopped, which frees its models."""
STOP_SECONDS = 45
MOST_LOSSES = 3

_log = logging.getLogger(__name__)


@dataclass
class _Slot:
    """Runs one task at a time: only pieces, or only jobs."""

    pieces: bool
    process: TaskProcess | None = None
    used_at: float = 0

    def started(self, piece_size: int | None) -> TaskProcess:
        if self.process is None or not self.process.alive:
            self.clear()
            self.process = TaskProcess(piece_size)
        return self.process

    def clear(self) -> None:
        if self.process is not None:
            self.process.stop()
        self.process = None


class Worker:
    """Runs up to `job_slots` jobs, and beside them as many pieces."""

    def __init__(self, service: Service) -> None:
        self._database, self._options, self._queue = service.database, service.options, service.queue
        self._stopping = threading.Event()
        self._slots = [_Slot(pieces) for pieces in (False, True) for _ in range(self._options.job_slots)]
        self._threads: list[threading.Thread] = []
        self._last_error: str | None = None

    def start(self) -> None:
        for slot in self._slots:
            self._start_loop(partial(self._take_tasks, slot), POLL_SECONDS)
        self._start_loop(self._recover, RECOVER_SECONDS)

    def stop(self) -> None:
        """Running tasks go back to their queue. One that is storing its results has time to finish."""
        self._stopping.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in self._threads:
            thread.join(deadline - time.monotonic())
        for slot in self._slots:
            slot.clear()

    def _start_loop(self, step: Callable[[], None], pause: float) -> None:
        self._threads.append(threading.Thread(target=self._repeat, args=(step, pause), daemon=True))
        self._threads[-1].start()

    def _repeat(self, step: Callable[[], None], pause: float) -> None:
        while not self._stopping.is_set():
            try:
                step()
            except Exception as error:
                self._database.suspect()
                self._log_once(error)
                self._stopping.wait(RETRY_SECONDS)
            self._stopping.wait(pause)

    def _log_once(self, error: Exception) -> None:
        if str(error) != self._last_error:
            self._last_error = str(error)
            expected = isinstance(error, (ClaimEvalError, *QUEUE_ERRORS))
            _log.warning("Jobs are held up: %s", error, exc_info=not expected)

    def _recover(self) -> None:
        """Queue the tasks that a lost worker or a lost queue left behind, and delete old records."""
        store, silence = self._database.store(), self._options.job_silence_seconds
        gave_up = failure(f"Its worker was lost {MOST_LOSSES} times, so the job was given up.")
        self._queue.put(*records.recover_tasks(store, silence, MOST_LOSSES, gave_up))
        self._queue.put(*records.settle_jobs(store))
        records.expire_jobs(store, self._options.kept_jobs)
        for pieces in (False, True):
            if self._queue.is_empty(pieces):
                self._queue.put(*records.overdue_tasks(store, silence, pieces))

    def _take_tasks(self, slot: _Slot) -> None:
        while not self._stopping.is_set() and (task_id := self._queue.take(slot.pieces)):
            # Starting may take long, and a task that was begun first would count as lost meanwhile.
            process = slot.started(self._options.piece_size)
            name = f"{socket.gethostname()}:{os.getpid()}"
            if task := records.begin_task(self._database.store(), task_id, name):
                self._record(task, self._carry_out(slot, process, task))
            slot.used_at = time.monotonic()
        if time.monotonic() > slot.used_at + IDLE_SECONDS:
            slot.clear()

    def _carry_out(self, slot: _Slot, process: TaskProcess, task: Task) -> TaskState | None:
        """If the database goes away meanwhile, the task's record falls silent, and `_recover` finds it."""
        try:
            process.begin(self._database.login(), task)
            return self._watch(task, process)
        finally:
            if process.busy or process.state.get("status") == "failed":
                slot.clear()

    def _watch(self, task: Task, process: TaskProcess) -> TaskState | None:
        """What to record of the task at its end; None if it was dropped or taken over."""
        while process.busy:
            cancelling = records.update_task(self._database.store(), task, **process.state)
            if cancelling is None:
                return None
            process.receive(BEAT_SECONDS)
            if process.busy and not process.finishing:
                if cancelling:
                    return process.state | {"status": "cancelled"}
                if self._stopping.is_set():
                    return {"status": "queued", "progress": None, "done": 0}
        return process.state

    def _record(self, task: Task, outcome: TaskState | None) -> None:
        """Store how the task ended, and queue whatever can go on now."""
        store = self._database.store()
        if outcome is None or records.update_task(store, task, **outcome) is None:
            return
        if outcome["status"] == "queued":
            self._queue.put(task.id)
        if "shared" in outcome:
            self._queue.put(*(p.id for p in records.read_pieces(store, task.id) if p.status == "queued"))
        if "shared" in outcome or task.items is not None:
            self._queue.put(*records.settle_jobs(store, task.job))
