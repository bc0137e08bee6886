"""Runs `claimeval` in a fork of a process that has the library loaded, so that a trial costs no start-up."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from contextlib import contextmanager
from functools import partial
from itertools import count
from multiprocessing import forkserver
from pathlib import Path

from tests.service.running import PATIENCE_SECONDS, eventually


class Forked:
    def __init__(self, arguments, environment, log, trap):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.faults.preloaded"])
        self._log = log
        self._process = context.Process(target=_run, args=(arguments, os.environ | environment, log, trap))
        self._process.start()

    @property
    def log(self):
        return self._log.read_text()

    @property
    def status(self):
        return self._process.exitcode

    def wait(self):
        self._process.join(PATIENCE_SECONDS)
        assert self.status is not None, f"It never ended: {self.log}"
        return self.status

    def said(self, words):
        eventually(lambda: words in self.log or self.status is not None)

    @property
    def pid(self):
        return self._process.pid

    def kill(self):
        self._process.kill()


@contextmanager
def forked(arguments, environment, trap=None):
    """A `trap` of (folder, number, delay) kills it that long after it opens that many files there."""
    with tempfile.NamedTemporaryFile() as log:
        command = Forked(list(map(str, arguments)), environment, Path(log.name), trap)
        try:
            yield command
        finally:
            command.kill()
            command.wait()


def _run(arguments, environment, log, trap):
    from claimeval.service.cli import main

    os.environ.clear()
    os.environ.update(environment)
    with log.open("a") as file:
        for descriptor in (1, 2):
            os.dup2(file.fileno(), descriptor)
    # A worker forks its tasks from the server that forked it, and so need not start one.
    forkserver._forkserver.ensure_running = lambda: None
    if trap:
        _set_trap(*trap)
    main(arguments)


def _set_trap(folder, number, delay):
    opened, die = count(1), partial(os.kill, os.getpid(), signal.SIGKILL)

    def watch(event, arguments):
        if event == "open" and str(arguments[0]).startswith(str(folder)) and next(opened) == number:
            threading.Timer(delay, die).start() if delay else die()

    sys.addaudithook(watch)
