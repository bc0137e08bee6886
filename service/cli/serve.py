"""The commands that run the service: `serve`, `worker` and `demo`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

import claimeval
from claimeval.service.cli.group import main
from claimeval.service.cli.output import print_table

if TYPE_CHECKING:
    from claimeval.store.store import Store

CAN_SERVE = sys.platform != "win32"
"""gunicorn and the jobs' processes need `fork`."""
DEMO = "island-foods"
DEMO_NOTES = """\
Everything here is fictional. Two things to see:
- One site backs "Cloudfowl is healthy" and one denies it. The first agrees with the labels, so it decides.
- One site denies "Lantern fish is safe to eat" eight times. It is not credible, so two others outweigh it.
"""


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


@main.command()
@click.option("--port", type=int, help="8000 by default, or a free port if that is taken.")
@click.option("--serve/--no-serve", default=True, help="Whether to go on and serve the page and the API.")
def demo(port: int | None, serve: bool) -> None:
    """Evaluate a small fictional example, show the results and serve them."""
    # The server forks, so this connection must be closed before it starts.
    with claimeval.connect() as store:
        example = Path(claimeval.__file__).parent / "examples" / "demo"
        claimeval.import_files(store, DEMO, example / "claims.csv", example / "evidence.csv")
        claimeval.evaluate(store, DEMO)
        _print_results(store)
    if serve and CAN_SERVE:
        from claimeval.service import server

        server.serve(port=port, ready=_print_addresses)


def _print_results(store: "Store") -> None:
    claims = sorted(claimeval.export_rows(store, DEMO, "claims"), key=lambda c: c.get("label") is None)
    print_table(
        ["verdict", "score", "from", "claim"],
        ([c["verdict"], c["score"], "label" if c.get("label") else "evidence", c["text"]] for c in claims),
    )
    click.echo()
    domains = list(claimeval.export_rows(store, DEMO, "domains"))
    domains.sort(key=lambda domain: domain["credibility"] or 0, reverse=True)
    print_table(["credibility", "source"], ([d["credibility"], d["name"]] for d in domains))
    click.echo(f"\n{DEMO_NOTES}Ask why with: claimeval explain {DEMO} lantern-fish")


def _print_addresses(address: str) -> None:
    database = claimeval.database_status()
    click.echo(f"\nPage:           {address}/\nAPI:            {address}/api/docs")
    if database.browser:
        click.echo(f"Neo4j Browser:  {database.browser}")
        click.echo(f"Its password:   in {database.password_file or 'NEO4J_PASSWORD'}")
    click.echo("Ctrl-C stops the page and the API, and `claimeval db stop` the database.")
