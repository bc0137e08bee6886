"""The commands `compare` and `learn`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

import claimeval
from claimeval import progress
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import json_option
from claimeval.service.cli.output import print_json, print_table, printable
from claimeval.service.cli.requests import RequestCommand

if TYPE_CHECKING:
    from claimeval.pipeline.requests import Comparison, Learning
    from claimeval.validation.quality import Accuracy, CategoryResults, Compared

_MEASURES = {
    "score_accuracy": "accuracy by score",
    "auc": "AUC",
    "calibration_error": "calibration error",
    "coverage": "decided",
    "precision": "right when decided",
    "macro_f1": "macro F1",
    "mae": "MAE",
    "seconds": "seconds",
}


@main.command(cls=RequestCommand, kind="comparison")
@click.argument("categories", metavar="CATEGORY...", nargs=-1, required=True)
@click.option("--rules", "files", metavar="FILE", multiple=True, help="A rule file to compare. Repeat it.")
@click.option(
    "--plots",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Draw accuracy against evidence per claim, and calibration, in this folder. Up to 7 times slower.",
)
@json_option
def compare(
    categories: Sequence[str], request: "Comparison", files: Sequence[str], plots: Path | None, as_json: bool
) -> None:
    """Cross-validate models on the labels of each CATEGORY. Nothing is stored.

    With no --model or --rules, it compares default, paper and every baseline.
    """
    result = request.run(open_store(), *categories, rules=files, curve=plots is not None)
    comparison = cast("Compared", result)
    (print_json if as_json else print_comparison)(comparison)
    if plots is None:
        progress.note("For plots of accuracy against evidence and of calibration, add --plots FOLDER.")
    else:
        progress.note(f"Drew {' and '.join(map(str, claimeval.save_plots(comparison, plots)))}.")


@main.command(cls=RequestCommand, kind="learning")
@click.argument("category")
@click.option("--rules", "file", metavar="FILE", help="A rule file to start from.")
@json_option
def learn(category: str, request: "Learning", file: str | None, as_json: bool) -> None:
    """Print the rules with weights learned from the labels of CATEGORY. Nothing is stored."""
    learned = request.run(open_store(), category, rules=file)
    if as_json:
        print_json(learned)
    else:
        click.echo(printable(learned["rules"]), nl=False)


def print_comparison(comparison: "Compared") -> None:
    """Models are rows, since with their intervals they would not fit across a terminal."""
    categories, models = comparison["categories"], comparison["models"]
    columns = {row["category"]: [_marked(row, name) for name in models] for row in categories}
    if len(categories) > 1:
        columns["(average)"] = [_with_interval(comparison["average"][name]) for name in models]
    click.echo(f"Accuracy, with its 95% interval, in {comparison['folds']}-fold cross-validation\n")
    print_table(["model", *columns], zip(models, *columns.values(), strict=True))
    click.echo("\n* the best    ~ not behind it by more than chance")
    for row in categories:
        click.echo(
            f"\n{row['category']}: {row['claims']:,} labels, stance {row['stance']}. "
            f"One answer for all claims has accuracy {row['constant_accuracy']:.3f}.\n"
        )
        print_table(
            ["model", *_MEASURES.values()],
            ([name, *map(row["results"][name].get, _MEASURES)] for name in models),
        )


def _marked(row: "CategoryResults", name: str) -> str:
    marks = dict.fromkeys(row["near_best"], " ~") | dict.fromkeys(row["best"], " *")
    return _with_interval(row["results"][name]) + marks.get(name, "")


def _with_interval(result: "Accuracy") -> str:
    low, high = result["interval"]
    return f"{result['accuracy']:.3f} ({low:.3f}-{high:.3f})"
