"""The command group: errors become messages, and progress goes to stderr."""

from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval import progress
from claimeval.errors import ClaimEvalError
from claimeval.service.cli.output import TerminalListener, printable

if TYPE_CHECKING:
    from claimeval.graph.store import Store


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


def open_store() -> "Store":
    """The database, open until the command ends."""
    return click.get_current_context().with_resource(claimeval.connect())
