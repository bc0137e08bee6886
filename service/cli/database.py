"""`claimeval db`: the local Neo4j server."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

import claimeval
from claimeval.service.cli.group import main
from claimeval.service.cli.output import print_json, printable

if TYPE_CHECKING:
    from claimeval.pipeline.database import DatabaseStatus

NOT_RUNNING = 3
"""The exit status that `neo4j status` and other service tools give."""

_login_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, with the password.")


@main.group()
def db() -> None:
    """Run, back up and restore the local Neo4j server."""


@db.command()
@_login_option
def start(as_json: bool) -> None:
    """Start the server, and leave it running."""
    _report(claimeval.start_database(), as_json)


@db.command()
def stop() -> None:
    """Stop the server. Its data stays."""
    click.echo(
        "Stopped the local Neo4j." if claimeval.stop_database() else "The local Neo4j was not running."
    )


@db.command()
@_login_option
def status(as_json: bool) -> None:
    """Show how to reach the server. Exits with 3 if it does not answer."""
    _report(claimeval.database_status(), as_json)


@db.command()
def password() -> None:
    """Print the password that Neo4j Browser asks for."""
    status = claimeval.database_status()
    if status.password is None:
        raise click.ClickException(str(status.problem))
    click.echo(status.password)


@db.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE if it exists.")
def backup(file: Path, overwrite: bool) -> None:
    """Write every category, and the accounts, to FILE. The server is down meanwhile."""
    claimeval.backup_database(file, overwrite=overwrite)
    click.echo(printable(f"Wrote {file}."))


@db.command()
@click.argument("file", type=click.Path(path_type=Path))
def restore(file: Path) -> None:
    """Go back to the backup in FILE. The present data is set aside, not deleted."""
    kept = claimeval.restore_database(file)
    click.echo(printable(f"Restored {file}."))
    if kept:
        click.echo(f"The data that it replaced is in {kept}. Delete that folder once you no longer need it.")


def _report(status: "DatabaseStatus", as_json: bool) -> None:
    if as_json:
        print_json(asdict(status))
    elif status.running:
        click.echo(f"Neo4j is running at {status.uri}")
        if status.browser:
            click.echo(f"Browser:  {status.browser}")
        click.echo(f"Username: {status.username}")
        click.echo(
            f"Password: in {status.password_file or 'NEO4J_PASSWORD'}. `claimeval db password` prints it."
        )
    else:
        click.echo(status.problem)
    if not status.running:
        click.get_current_context().exit(NOT_RUNNING)
