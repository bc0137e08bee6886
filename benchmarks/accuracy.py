"""Accuracy of every model on the public data sets, on their published folds.

The sets are imported into Neo4j and read back as any category is. Sets with stances are run with four
folds labelled, one fold, ten labels and none; the others with four folds, and stances from the SVM.
Figures are means over the five folds; calibration error, coverage and precision are of all folds pooled.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks import datasets
from benchmarks.datasets import Dataset
from claimeval.corpus import CLAIM
from claimeval.models.catalog import BASELINES, MODELS, RULE_MODELS
from claimeval.models.model import Model
from claimeval.pipeline.compare import load_entrants
from claimeval.service.cli.output import print_table
from claimeval.validation.cross_validation import Trial, cross_validate
from tests.validation.figures import group_accuracy, tuned_macro_f1

RANKED = "ranked-politifact"


@click.command(help=__doc__)
@click.option("--set", "sets", multiple=True, type=click.Choice(datasets.SETS), default=datasets.SETS)
@click.option("--regime", "regimes", multiple=True, type=click.Choice(datasets.REGIMES))
@click.option("--model", "models", multiple=True, type=click.Choice(MODELS))
@click.option("--rules", multiple=True, metavar="FILE")
@click.option("--learn", is_flag=True, help="Add the models that have rules, with learned weights.")
@click.option("--data", type=click.Path(path_type=Path, exists=True), default=datasets.DATA)
def main(sets: tuple, regimes: tuple, models: tuple, rules: tuple, learn: bool, data: Path) -> None:
    with claimeval.connect() as store:
        for name in sets:
            usual = (*RULE_MODELS, *["checkthat"] * (name == RANKED), *BASELINES)
            entrants = load_entrants(models or (() if rules else usual), rules, learn, None)
            dataset = datasets.load(store, name, data)
            all_regimes = datasets.REGIMES if name in datasets.WITH_STANCES else datasets.REGIMES[:1]
            for regime in regimes or all_regimes:
                report(dataset, regime, entrants)


def report(dataset: Dataset, regime: str, entrants: Mapping[str, Model]) -> None:
    splits = dataset.splits(regime)
    stance = None if dataset.name in datasets.WITH_STANCES else "svm"
    trials = cross_validate(entrants, dataset.corpus, splits, stance)
    groups = [np.array(dataset.corpus.column(CLAIM, "group"))[scored] for _, scored in splits]
    rows = {name: dict(figures(trial, groups)) for name, trial in trials.items()}
    click.echo(f"\n{dataset.name}, {regime}: {sum(scored.sum() for _, scored in splits):,} claims scored")
    headers = next(iter(rows.values()))
    print_table(["model", *headers], ([name, *row.values()] for name, row in rows.items()))


def figures(trial: Trial, groups: list[np.ndarray]) -> Iterator[tuple[str, float | None]]:
    folds, pooled = trial.folds, trial.answers
    if all(group is not None for fold in groups for group in fold):
        yield "top of group is true", np.mean(list(map(group_accuracy, folds, groups)))
    accuracies = [fold.accuracy for fold in folds]
    yield "accuracy", np.mean(accuracies)
    yield "standard error", np.std(accuracies, ddof=1) / np.sqrt(len(folds))
    yield "by score", np.mean([fold.score_accuracy for fold in folds])
    yield "AUC", np.mean([fold.auc for fold in folds])
    yield "tuned macro F1", tuned_macro_f1(folds)
    yield "ECE", pooled.calibration_error
    yield "coverage", pooled.coverage
    yield "precision", pooled.precision
    sure = np.maximum(pooled.belief, 1 - pooled.belief) >= 0.99
    yield "given 99%", int(sure.sum())
    yield "of those, wrong", int((sure & ~pooled.right).sum())
    yield "verdict macro F1", np.mean([fold.measures["macro_f1"] for fold in folds])
    yield "verdict MAE", np.mean([fold.measures["mae"] for fold in folds])
    yield "seconds", trial.seconds


if __name__ == "__main__":
    main()
