"""Times the commands that move data, each as a whole process, on a synthetic category."""

import marshal
import sqlite3
import tempfile
import time
import timeit
import uuid
from contextlib import closing
from pathlib import Path

import click

import claimeval
from benchmarks.synthetic import SHAPES, generate
from claimeval.files.spool import open_spool
from tests.process import run_claimeval

WARM_UP_CLAIMS = 2_000


def time_commands(folder, claims, shape):
    """Yields each command's name, the rows that it handles, and how it ran."""
    claims_file, evidence_file = generate(folder, claims, SHAPES[shape])
    with evidence_file.open() as file:
        rows = sum(1 for _ in file) - 1
    category = f"benchmark-{uuid.uuid4().hex[:8]}"
    importing = ("import", category, "--claims", claims_file, "--evidence", evidence_file)
    try:
        yield "import", rows, run_claimeval(*importing)
        yield "import again", rows, run_claimeval(*importing, "--replace")
        with evidence_file.open("a") as file:
            file.write("c0,https://late.example/,One more passage,supports,1\n")
        yield "import with one more row", rows, run_claimeval(*importing)
        yield "export claims", claims, run_claimeval("export", category, "claims")
        yield "export evidence", rows, run_claimeval("export", category, "evidence")
        yield "list", None, run_claimeval("list")
        yield "label", None, run_claimeval("label", category, f"c{claims - 1}", "half-true")
        yield "source", None, run_claimeval("source", category, "site-0.example", "trust")
        yield "drop last claim", None, run_claimeval("drop", category, "--claim", f"c{claims - 1}", "--yes")
    finally:
        dropped = run_claimeval("drop", category, "--yes")
    yield "drop", rows, dropped


def time_list(count):
    prefix = f"benchmark-{uuid.uuid4().hex[:8]}"
    claims, evidence = [{"id": "c", "text": "A claim"}], [{"claim_id": "c", "url": "a.example"}]
    with claimeval.connect() as store:
        for number in range(count):
            claimeval.import_rows(store, f"{prefix}-{number}", claims, evidence)
        listed = run_claimeval("list")
        for number in range(count):
            claimeval.drop_category(store, f"{prefix}-{number}")
    return listed


def time_spools(count=100_000):
    """Yields the CPU seconds that each spool takes to hold passages, and give them back by claim."""
    records = [
        {
            "id": f"e{n}",
            "claim_id": f"c{n // 60}",
            "url": f"https://a.example/{n // 6}",
            "text": f"Passage {n}",
        }
        for n in range(count)
    ]

    def ours():
        with open_spool() as spool:
            spool.fill(enumerate(records), None)
            return sum(map(len, spool.batches()))

    def sqlite():
        with closing(sqlite3.connect("")) as database:
            database.execute("PRAGMA journal_mode = OFF")
            database.execute("CREATE TABLE rows (id TEXT PRIMARY KEY, claim TEXT, url TEXT, data BLOB)")
            rows = ((r["id"], r["claim_id"], r["url"], marshal.dumps((n, r))) for n, r in enumerate(records))
            database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", rows)
            found = database.execute("SELECT data FROM rows ORDER BY claim, url, id")
            return sum(1 for (data,) in found if marshal.loads(data))

    for name, spool in {"Ours": ours, "SQLite, a row for each record": sqlite}.items():
        yield name, min(timeit.repeat(spool, timer=time.process_time, number=1, repeat=3))


@click.command(help=__doc__)
@click.option("--claims", "sizes", type=int, multiple=True, default=[100, 10_000], show_default=True)
@click.option("--shape", type=click.Choice(list(SHAPES)), default="paper", show_default=True)
@click.option("--categories", default=0, help="Also time `list` with this many more categories.")
@click.option("--warm-up/--no-warm-up", default=True, help="First let the server compile its code.")
@click.option("--spools", is_flag=True, help="Only compare the spool with a plain SQLite table.")
def main(sizes, shape, categories, warm_up, spools):
    if spools:
        for name, seconds in time_spools():
            click.echo(f"{name}: {seconds:.2f} s")
        return
    with tempfile.TemporaryDirectory() as folder:
        if warm_up:
            list(time_commands(Path(folder), WARM_UP_CLAIMS, shape))
        click.echo("| Claims | Command | Seconds | Rows a second | Peak MB |\n|---|---|---|---|---|")
        for claims in sizes:
            for name, rows, run in time_commands(Path(folder), claims, shape):
                rate = f"{rows / run.seconds:,.0f}" if rows else ""
                click.echo(f"| {claims:,} | {name} | {run.seconds:.1f} | {rate} | {run.peak_megabytes:.0f} |")
    if categories:
        click.echo(f"\nlist, with {categories:,} more categories: {time_list(categories).seconds:.1f} s")


if __name__ == "__main__":
    main()
