"""The commands `serve` and `worker`."""

import click

from claimeval.service.cli.group import main


@main.command()
@click.option("--port", type=int, help="8000 by default; 0 takes any free port.")
@click.option("--host", help="127.0.0.1 by default. Any address off this machine needs CLAIMEVAL_TOKEN.")
def serve(host: str | None, port: int | None) -> None:
    """Serve the page and the API, and run their jobs."""
    from claimeval.service import server

    server.serve(host, port)


@main.command()
@click.option("--slots", type=click.IntRange(1), default=1, show_default=True, help="Jobs to run at once.")
def worker(slots: int) -> None:
    """Run the service's jobs. On another machine, set NEO4J_URI and CLAIMEVAL_REDIS_URL."""
    from claimeval.service import server

    server.work(slots)
