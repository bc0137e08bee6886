"""Runs one job in a process of its own, which can be stopped at once and gives its memory back."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.connection import Connection
from typing import Any

from pydantic_core import to_jsonable_python

from claimeval import progress
from claimeval.errors import ClaimEvalError
from claimeval.pipeline.connect import connect
from claimeval.pipeline.requests import REQUESTS
from claimeval.service.problems import failure, problem_of
from claimeval.settings import Settings
from claimeval.store.store import Row

KEPT_NOTES = 100
NICENESS = 5

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload([__name__, "claimeval.pipeline.evaluate"])
_log = logging.getLogger(__name__)


class JobProcess:
    """The worker's view of the process. `report` has the job's properties as they stand."""

    def __init__(self, login: Settings, job: Row) -> None:
        self.report: Row = {"status": "running", "progress": None, "notes": []}
        self._pipe, theirs = _context.Pipe()
        self._process = _context.Process(target=_run, args=(login, job, theirs), daemon=True)
        with theirs:
            self._process.start()

    @property
    def running(self) -> bool:
        return bool(self.report["status"] == "running")

    def listen(self, seconds: float) -> None:
        """Take in what the process tells, for that long or until it ends."""
        deadline = time.monotonic() + seconds
        try:
            while self.running and (left := deadline - time.monotonic()) > 0 and self._pipe.poll(left):
                self.report |= self._pipe.recv()
        except (EOFError, OSError):
            self._process.join()
            code = self._process.exitcode
            cause = f"The job's process ended with code {code}. It may have run out of memory."
            self.report |= {"status": "failed", "error": failure(cause)}

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class _Reporter(progress.Listener):
    def __init__(self, pipe: Connection) -> None:
        self._pipe = pipe
        self._notes: list[str] = []
        self._lock = threading.Lock()

    def note(self, message: str) -> None:
        if len(self._notes) < KEPT_NOTES:
            self._notes.append(message)
            self.send(notes=self._notes)

    def advance(self, task: str, done: int, total: int) -> None:
        self.send(progress={"task": task, "done": done, "total": total})

    def send(self, **properties: Any) -> None:
        with self._lock:
            self._pipe.send(properties)


def _run(login: Settings, job: Row, pipe: Connection) -> None:
    # Ctrl-C and a service manager signal the whole group. The worker decides what becomes of the job.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    os.nice(NICENESS)
    threading.Thread(target=_end_with_worker, args=(pipe,), daemon=True).start()
    reporter = _Reporter(pipe)
    try:
        with connect(login) as store, progress.listening(reporter):
            result = to_jsonable_python(
                REQUESTS[job["kind"]].of(**job["options"]).run(store, *job["categories"]), inf_nan_mode="null"
            )
        reporter.send(status="succeeded", result=result, progress=None)
    except Exception as error:
        if not isinstance(error, ClaimEvalError):
            _log.exception("Job %s failed.", job["id"])
        reporter.send(status="failed", error=problem_of(error))


def _end_with_worker(pipe: Connection) -> None:
    """The worker never writes, so the pipe turns readable only when the worker is gone."""
    pipe.poll(None)
    os._exit(1)
