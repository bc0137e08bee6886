"""What every command runs inside: errors become messages, and Ctrl-C works even while Neo4j hangs."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval import progress
from claimeval.errors import ClaimEvalError
from claimeval.service.cli.output import TerminalListener, printable

if TYPE_CHECKING:
    from claimeval.store.store import Store

PROBE_SECONDS = 4
CLEAN_UP_SECONDS = 2
INTERRUPTED = 130
_SHOW_CURSOR = "\x1b[?25h"


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with TerminalListener() as listener, progress.listening(listener):
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise
            except (ClaimEvalError, OSError) as error:
                raise click.ClickException(printable(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="claimeval-graph")
def main() -> None:
    """Decide whether claims are true, and learn which sources to trust."""
    # Collecting garbage while libraries load, and again at exit, costs a fifth of a small evaluation.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Our products are sparse. Idle BLAS threads would only spin on the cores that Neo4j needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def open_store() -> "Store":
    """The database, open until the command ends."""
    context = click.get_current_context()
    context.with_resource(_watching())
    return context.with_resource(claimeval.connect())


@contextmanager
def _watching() -> Iterator[None]:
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
        from claimeval.pipeline.connect import database_problem
        from claimeval.settings import Settings

        with progress.waiting("Waiting for Neo4j, which does not answer. Ctrl-C ends this.", PROBE_SECONDS):
            database_problem(Settings.load())


def _exit_unless(ended: threading.Event) -> None:
    """Exit if the clean-up takes long. It waits for the running statement, which Neo4j rolls back anyway."""
    if not ended.wait(CLEAN_UP_SECONDS):
        print(_SHOW_CURSOR * sys.stderr.isatty(), "Aborted!", sep="\n", file=sys.stderr, flush=True)
        os._exit(INTERRUPTED)
