"""The commands that run and test models: `evaluate`, `rules`, `compare`, `learn` and `checkthat`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

import claimeval
from claimeval import progress
from claimeval.service.cli.group import main, open_store
from claimeval.service.cli.options import RequestCommand, json_option
from claimeval.service.cli.output import print_json, print_table, printable

if TYPE_CHECKING:
    from claimeval.pipeline.requests import Comparison, Evaluation, Learning
    from claimeval.store.runs import Run
    from claimeval.validation.measures import Accuracy, CategoryResults, Compared, Measures

SHOWN_CHANGES = 20
COMPARED_MEASURES = {
    "score_accuracy": "accuracy by score",
    "auc": "AUC",
    "calibration_error": "calibration error",
    "coverage": "decided",
    "precision": "right when decided",
    "macro_f1": "macro F1",
    "mae": "MAE",
    "seconds": "seconds",
}
CLEF_MEASURES = {
    "claims": "claims",
    "abstentions": "abstentions",
    "mae": "MAE",
    "macro_mae": "macro MAE",
    "accuracy": "accuracy",
    "macro_f1": "macro F1",
    "macro_recall": "macro recall",
}


@main.command(cls=RequestCommand, kind="evaluation")
@click.argument("category")
@click.option(
    "--rules", "file", metavar="FILE", help="A rule file to use as the model. The category keeps a copy."
)
@json_option
def evaluate(category: str, request: "Evaluation", file: str | None, as_json: bool) -> None:
    """Score the claims and sources of CATEGORY."""
    run = cast("Run", request.run(open_store(), category, rules=file))
    (print_json if as_json else print_run)(run)


@main.command()
@click.argument("name", metavar="NAME|FILE")
@click.option("--cypher", is_flag=True, help="Show the queries that ground the rules.")
@click.option(
    "--category", metavar="NAME", help="With --cypher: write this category into the queries, for Browser."
)
def rules(name: str, cypher: bool, category: str | None) -> None:
    """Check and show a rule file: paper, default, with-priors, an example or your own."""
    click.echo(printable(claimeval.show_rules(name, cypher=cypher, category=category)), nl=False)


def print_run(run: "Run") -> None:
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
            ["model", *COMPARED_MEASURES.values()],
            ([name, *map(row["results"][name].get, COMPARED_MEASURES)] for name in models),
        )


def _marked(row: "CategoryResults", name: str) -> str:
    marks = dict.fromkeys(row["near_best"], " ~") | dict.fromkeys(row["best"], " *")
    return _with_interval(row["results"][name]) + marks.get(name, "")


def _with_interval(result: "Accuracy") -> str:
    low, high = result["interval"]
    return f"{result['accuracy']:.3f} ({low:.3f}-{high:.3f})"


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


def _print_measures(parts: Mapping[str, "Measures"]) -> None:
    rows = ([name, *map(measures.get, CLEF_MEASURES)] for name, measures in parts.items())
    print_table(["", *CLEF_MEASURES.values()], rows)
