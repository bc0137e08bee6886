"""The commands `evaluate` and `rules`."""

from typing import Any

import click

import claimeval
from claimeval.models.catalog import MODELS
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option, solver_option, stance_option
from claimeval.service.cli.output import print_json, print_table, printable

SHOWN_CHANGES = 20


@main.command()
@click.argument("category")
@click.option("--model", metavar="NAME", help=f"One of {', '.join(MODELS)}. The category remembers it.")
@click.option("--rules", metavar="FILE", help="A rule file to use as the model. The category keeps a copy.")
@solver_option
@stance_option
@click.option(
    "--learn/--no-learn",
    default=None,
    help="Fit the rules' weights to the labels. Remembered with the model.",
)
@click.option("--dry-run", is_flag=True, help="List the verdicts that would change, and store nothing.")
@json_option
def evaluate(category: str, as_json: bool, **options: Any) -> None:
    """Score the claims and sources of CATEGORY."""
    run = claimeval.evaluate(open_store(), category, **options)
    (print_json if as_json else print_run)(run)


@main.command()
@click.argument("name", metavar="NAME|FILE")
@click.option("--cypher", is_flag=True, help="Show the queries that ground the rules.")
def rules(name: str, cypher: bool) -> None:
    """Check and show a rule file: paper, default, an example or your own."""
    click.echo(printable(claimeval.show_rules(name, cypher=cypher)), nl=False)


def print_run(run: dict[str, Any]) -> None:
    counts, dry = run["counts"], run["dry_run"]
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts["verdicts"].items())
    model = f"{run['model']} with learned weights" if run["learned"] else run["model"]
    summary = f"{run['category']}, by {model}, in {run['seconds']['total']:.1f} s: {verdicts or 'no claims'}."
    click.echo(printable(summary))
    click.echo(f"Verdicts that {'would change' if dry else 'changed'}: {run['changed']:,}.")
    shown = run["changes"]
    if not dry:
        # A claim's first verdict is no news.
        shown = [change for change in shown if change["before"]][:SHOWN_CHANGES]
    if shown:
        print_table(["before", "after", "claim"], ([c["before"], c["after"], c["id"]] for c in shown))
