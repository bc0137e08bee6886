"""Times the commands that move data, each as a whole process, on a synthetic category."""

import tempfile
import uuid
from pathlib import Path

import click

import claimeval
from benchmarks.synthetic import SHAPES, generate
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


@click.command(help=__doc__)
@click.option("--claims", "sizes", type=int, multiple=True, default=[100, 10_000], show_default=True)
@click.option("--shape", type=click.Choice(list(SHAPES)), default="paper", show_default=True)
@click.option("--categories", default=0, help="Also time `list` with this many more categories.")
@click.option("--warm-up/--no-warm-up", default=True, help="First let the server compile its code.")
def main(sizes, shape, categories, warm_up):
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
