"""The commands under `checkthat`."""

from collections.abc import Mapping
from typing import Any

import click

import claimeval
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, print_table

MEASURES = {
    "mae": "MAE",
    "macro_mae": "macro MAE",
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "macro_recall": "macro recall",
}


@main.group()
def checkthat() -> None:
    """Analyse the model checkthat; write and score CLEF-2018 results."""


@checkthat.command()
@click.argument("category")
@click.option("--plot", metavar="FILE", help="Draw the features' information gain, as .png, .svg or .pdf.")
@json_option
def analyse(category: str, plot: str | None, as_json: bool) -> None:
    """Cross-validate checkthat on the labels of CATEGORY, and rank its features. Stores nothing."""
    analysis = claimeval.analyse_checkthat(open_store(), category, plot=plot)
    if as_json:
        print_json(analysis)
        return
    folds = {f"fold {number}": measures for number, measures in enumerate(analysis["folds"], 1)}
    _print_measures(folds | {"all": analysis["measures"]})
    click.echo()
    gains = analysis["information_gain"]
    print_table(["gain in bits", "feature"], ([f"{gain:.4f}", name] for name, gain in gains.items()))


@checkthat.command()
@click.argument("category")
@click.argument("debate", required=False)
def export(category: str, debate: str | None) -> None:
    """Print a debate's verdicts in the official format. DEBATE is its file's name, less the suffix."""
    click.echo(claimeval.clef_results(open_store(), category, debate), nl=False)


@checkthat.command()
@click.argument("files", metavar="GOLD RESULTS [GOLD RESULTS]...", nargs=-1, type=click.Path(dir_okay=False))
@json_option
def score(files: tuple[str, ...], as_json: bool) -> None:
    """Give the five official measures of RESULTS files, each against its labelled debate GOLD."""
    if not files or len(files) % 2:
        raise click.UsageError("Give a labelled debate and then its results, for each debate.")
    measures = claimeval.score_clef(zip(files[::2], files[1::2], strict=True))
    if as_json:
        print_json(measures)
    else:
        _print_measures({"all": measures})


def _print_measures(parts: Mapping[str, Mapping[str, Any]]) -> None:
    columns = ["claims", "abstentions", *MEASURES]
    rows = ([name, *(measures[column] for column in columns)] for name, measures in parts.items())
    print_table(["", *(MEASURES.get(column, column) for column in columns)], rows)
