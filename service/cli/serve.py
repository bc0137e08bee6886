"""The commands `serve` and `worker`."""

import sys

import click

from claimeval.service.cli.group import main

CAN_SERVE = sys.platform != "win32"
"""gunicorn and the jobs' processes need `fork`."""


@main.command()
@click.option("--port", type=int, help="8000 by default; 0 takes any free port.")
@click.option("--host", help="127.0.0.1 by default. Any other needs an account or CLAIMEVAL_TOKEN.")
def serve(host: str | None, port: int | None) -> None:
    """Serve the page and the API, and run their jobs."""
    _require_fork()
    from claimeval.service import server

    server.serve(host, port)


@main.command()
@click.option("--slots", type=click.IntRange(1), default=1, show_default=True, help="Jobs to run at once.")
def worker(slots: int) -> None:
    """Run the service's jobs. On another machine, set NEO4J_URI and CLAIMEVAL_REDIS_URL."""
    _require_fork()
    from claimeval.service import server

    server.work(slots)


def _require_fork() -> None:
    if not CAN_SERVE:
        raise click.ClickException("The service and its workers do not run on Windows. Use WSL or Docker.")
