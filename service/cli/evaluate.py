"""The commands `evaluate` and `rules`."""

from typing import TYPE_CHECKING, Any

import click

import claimeval
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, print_table, printable
from claimeval.service.cli.requests import RequestCommand

if TYPE_CHECKING:
    from claimeval.pipeline.requests import Evaluation

SHOWN_CHANGES = 20


@main.command(cls=RequestCommand, kind="evaluation")
@click.argument("category")
@click.option(
    "--rules", "file", metavar="FILE", help="A rule file to use as the model. The category keeps a copy."
)
@json_option
def evaluate(category: str, request: "Evaluation", file: str | None, as_json: bool) -> None:
    """Score the claims and sources of CATEGORY."""
    (print_json if as_json else print_run)(request.run(open_store(), category, rules=file))


@main.command()
@click.argument("name", metavar="NAME|FILE")
@click.option("--cypher", is_flag=True, help="Show the queries that ground the rules.")
@click.option(
    "--category", metavar="NAME", help="With --cypher: write this category into the queries, for Browser."
)
def rules(name: str, cypher: bool, category: str | None) -> None:
    """Check and show a rule file: paper, default, with-priors, an example or your own."""
    click.echo(printable(claimeval.show_rules(name, cypher=cypher, category=category)), nl=False)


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
