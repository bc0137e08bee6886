"""Runs tasks in a process apart from the worker, which can be stopped at once and gives its memory back."""

import logging
import math
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from itertools import pairwise
from multiprocessing.connection import Connection

from pydantic_core import to_jsonable_python

from claimeval import progress
from claimeval.errors import ClaimEvalError
from claimeval.pipeline.connect import connect
from claimeval.pipeline.request_base import Request, Result
from claimeval.pipeline.requests import REQUESTS
from claimeval.service.problems import failure, problem_of
from claimeval.settings import Settings
from claimeval.store import jobs as records
from claimeval.store.history import authored_by
from claimeval.store.jobs import KEPT_NOTES, Task, TaskState
from claimeval.store.store import Store

NICENESS = 5
_WAITS_FOR_PIECES = TaskState(shared=True, progress=None)
_FINISHING = "finishing"

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, "claimeval.pipeline.evaluate"])
_log = logging.getLogger(__name__)


class TaskProcess:
    """The worker's view of the process. It takes one task after another, so that models stay loaded."""

    def __init__(self, piece_size: int | None) -> None:
        self.state: TaskState = {}
        self.finishing = False
        """Whether the task has begun to store results that belong together."""
        self._pipe, theirs = _context.Pipe()
        self._process = _context.Process(target=_run, args=(theirs, piece_size), daemon=True)
        with theirs:
            self._process.start()

    @property
    def alive(self) -> bool:
        return self._process.is_alive()

    @property
    def busy(self) -> bool:
        return self.state.get("status") == "running" and "shared" not in self.state

    def begin(self, login: Settings, task: Task) -> None:
        self.state, self.finishing = {"status": "running", "progress": None}, False
        self._pipe.send((login, task))

    def receive(self, seconds: float) -> None:
        """Update `state` from the process's messages, for that long or until its task ends."""
        deadline = time.monotonic() + seconds
        try:
            while self.busy and (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
                if (message := self._pipe.recv()) == _FINISHING:
                    # The process waits for this answer, so it is never stopped in the middle of storing.
                    self.finishing = True
                    self._pipe.send(None)
                else:
                    self.state |= message
        except (EOFError, OSError):
            self._process.join()
            code = self._process.exitcode
            cause = f"The job's process ended with code {code}. It may have run out of memory."
            self.state |= {"status": "failed", "error": failure(cause)}

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class _Reporter(progress.Listener):
    """Sends a task's notes, progress and outcome from its process to the worker."""

    def __init__(self, pipe: Connection, task: Task) -> None:
        self._pipe, self._task = pipe, task
        self._notes: list[str] = []
        self._lock = threading.RLock()
        self._ended = False

    def note(self, message: str) -> None:
        if len(self._notes) < KEPT_NOTES and message not in self._notes:
            self._notes.append(message)
            self._send({"notes": self._notes})

    def advance(self, task: str, done: int, total: int) -> None:
        if self._task.items is None:
            self._send({"progress": {"task": task, "done": done, "total": total}})
        elif task == REQUESTS[self._task.kind].piece_task:
            self._send({"done": len(self._task.items) * done // max(total, 1)})

    def finishing(self) -> None:
        with self._lock, _exiting_if_pipe_closes():
            self._send(_FINISHING)
            self._pipe.recv()

    def end(self, outcome: TaskState) -> None:
        """Send the last message. A later one from a stray thread would be taken for the next task's."""
        with self._lock:
            self._send(outcome)
            self._ended = True

    def _send(self, message: TaskState | str) -> None:
        with self._lock, _exiting_if_pipe_closes():
            if not self._ended:
                self._pipe.send(message)


def _run(pipe: Connection, piece_size: int | None) -> None:
    # Ctrl-C and a service manager signal the whole group. The worker decides what becomes of the task.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    os.nice(NICENESS)
    threading.Thread(target=_exit_with_worker, daemon=True).start()
    with _exiting_if_pipe_closes():
        while True:
            login, task = pipe.recv()
            reporter = _Reporter(pipe, task)
            try:
                with connect(login) as store, progress.listening(reporter), authored_by(task.author):
                    outcome = _carry_out(store, task, piece_size)
            except Exception as error:
                if not isinstance(error, ClaimEvalError):
                    _log.exception("Job %s failed.", task.id)
                outcome = {"status": "failed", "error": problem_of(error)}
            reporter.end(outcome)


@contextmanager
def _exiting_if_pipe_closes() -> Iterator[None]:
    """A closed pipe means that the worker is gone. That is no failure of the task, which another takes."""
    try:
        yield
    except (EOFError, ConnectionError):
        os._exit(1)


def _exit_with_worker() -> None:
    worker = multiprocessing.parent_process()
    assert worker is not None
    worker.join()
    os._exit(1)


def _carry_out(store: Store, task: Task, piece_size: int | None) -> TaskState:
    """A job comes here twice if it is split: to be cut into pieces, and to be finished after them."""
    request, categories = REQUESTS[task.kind].of(**task.options), task.categories
    if task.items is not None:
        outcome = _outcome(request, request.run_piece(store, categories, task.items))
        return outcome | {"done": len(task.items) if outcome["status"] == "succeeded" else 0}
    if task.is_split:
        pieces = records.read_pieces(store, task.id)
        if any(piece.status != "succeeded" for piece in pieces):
            return _WAITS_FOR_PIECES
        job = records.read_job(store, task.id, options=False)
        for note in job["notes"] if job else []:
            progress.note(note)
        return _outcome(request, request.join(store, categories, [piece.result for piece in pieces]))
    items = list(request.split(store, categories))
    count = math.ceil(len(items) / (piece_size or request.piece_size))
    if count > 1:
        ends = [len(items) * number // count for number in range(count + 1)]
        records.split_job(store, task, request.piece_task, [items[a:b] for a, b in pairwise(ends)])
        return _WAITS_FOR_PIECES
    if items:
        results = [request.run_piece(store, categories, items)]
        return _outcome(request, request.join(store, categories, results))
    return _outcome(request, request.run(store, *categories))


def _outcome(request: Request, result: Result) -> TaskState:
    outcome: TaskState = {"result": to_jsonable_python(result, inf_nan_mode="null"), "progress": None}
    if cause := request.failure(result):
        return outcome | {"status": "failed", "error": failure(cause, HTTPStatus.BAD_GATEWAY.value)}
    return outcome | {"status": "succeeded"}
