"""The command group: errors become messages, and progress goes to stderr."""

import atexit
import gc
import os
from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval import progress
from claimeval.errors import ClaimEvalError
from claimeval.service.cli.output import TerminalListener, printable
from claimeval.service.cli.waiting import watching

if TYPE_CHECKING:
    from claimeval.store.store import Store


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
    _suit_a_short_process()


def _suit_a_short_process() -> None:
    # Collecting garbage while libraries load, and again at exit, costs a fifth of a small evaluation.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Our products are sparse. Idle BLAS threads would only spin on the cores that Neo4j needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def open_store() -> "Store":
    """The database, open until the command ends."""
    context = click.get_current_context()
    context.with_resource(watching())
    return context.with_resource(claimeval.connect())
