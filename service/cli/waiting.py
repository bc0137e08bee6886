"""Keeps a command answerable while Neo4j hangs, or while another holds the category's lock."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context

import claimeval
from claimeval import progress

PROBE_SECONDS = 4
CLEAN_UP_SECONDS = 2
INTERRUPTED = 130
_SHOW_CURSOR = "\x1b[?25h"


@contextmanager
def watching() -> Iterator[None]:
    """Say when Neo4j does not answer, and let Ctrl-C end the command even then. Enter before connecting."""
    ended = threading.Event()

    def interrupt(*_: object) -> None:
        threading.Thread(target=_exit_unless, args=[ended], daemon=True).start()
        raise KeyboardInterrupt

    with ExitStack() as stack:
        stack.callback(ended.set)
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        threading.Thread(target=copy_context().run, args=[_probe, ended], daemon=True).start()
        yield


def _probe(ended: threading.Event) -> None:
    while not ended.wait(PROBE_SECONDS):
        with progress.waiting("Waiting for Neo4j, which does not answer. Ctrl-C ends this.", PROBE_SECONDS):
            claimeval.database_status()


def _exit_unless(ended: threading.Event) -> None:
    """The driver's clean-up waits for the statement under way. Neo4j rolls that back without it."""
    if not ended.wait(CLEAN_UP_SECONDS):
        print(_SHOW_CURSOR * sys.stderr.isatty(), "Aborted!", sep="\n", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)
