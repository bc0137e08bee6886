"""The commands `explain`, `next`, `disputed` and `threshold`."""

from collections.abc import Mapping, Sequence
from typing import Any

import click

import claimeval
from claimeval.service.cli.explanation import print_explanation
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import arithmetic_option, json_option
from claimeval.service.cli.output import print_json, print_table


@main.command()
@click.argument("category")
@click.argument("claim_id")
@arithmetic_option
@json_option
def explain(category: str, claim_id: str, arithmetic: bool, as_json: bool) -> None:
    """Show why a claim has its verdict."""
    explanation = claimeval.explain(open_store(), category, claim_id)
    if as_json:
        print_json(explanation)
    else:
        print_explanation(explanation, arithmetic)


@main.command("next")
@click.argument("category")
@click.option("--limit", default=10, show_default=True, help="How many claims to list.")
@json_option
def next_to_label(category: str, limit: int, as_json: bool) -> None:
    """List the claims to label next: close calls and spot checks, in turn."""
    rows = claimeval.next_to_label(open_store(), category, limit)
    columns = ["id", "verdict", "score", "kind", "text"]
    _print_rows(rows, columns, as_json, "No unlabelled claim has evidence.")


@main.command()
@click.argument("category")
@click.option("--limit", default=20, show_default=True, help="How many labels to list.")
@click.option("--offset", default=0, help="How many to skip.")
@json_option
def disputed(category: str, limit: int, offset: int, as_json: bool) -> None:
    """List your labels that the evidence disputes. It takes ten labels to tell."""
    rows = claimeval.disputed_labels(open_store(), category, limit, offset)
    _print_rows(rows, ["id", "label", "held_out", "text"], as_json, "No label is disputed.")


@main.command()
@click.argument("category")
@click.argument("value", type=float, required=False)
@click.option("--reset", is_flag=True, help="Go back to the default.")
def threshold(category: str, value: float | None, reset: bool) -> None:
    """Show or set how sure the default model must be to give a verdict, from 0.5 to 1."""
    if reset and value is not None:
        raise click.UsageError("Give a value or --reset, not both.")
    store = open_store()
    if reset or value is not None:
        claimeval.set_threshold(store, category, value)
    current = claimeval.read_threshold(store, category)
    click.echo(f"Threshold: {current['threshold'] or 'the default'}.")
    if current["applied"] is not None:
        click.echo(f"The last evaluation used {current['applied']:.3g}.")


def print_label_effects(category: str, claim_id: str) -> None:
    from claimeval.pipeline.review import label_effects

    effects = label_effects(open_store(), category, claim_id)
    if effects["changes"]:
        among = "" if effects["complete"] else ", and perhaps others"
        click.echo(f"The next evaluation is likely to change these verdicts{among}:")
        _print_rows(effects["changes"], ["before", "after", "id", "text"], False, "")


def _print_rows(rows: Sequence[Mapping[str, Any]], columns: list[str], as_json: bool, if_empty: str) -> None:
    if as_json:
        print_json(rows)
    elif rows:
        print_table(columns, ([row[column] for column in columns] for row in rows))
    else:
        click.echo(if_empty, err=True)
