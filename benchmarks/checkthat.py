"""The model checkthat on ranked-politifact: `python -m benchmarks.checkthat accuracy | speed`."""

import os
import tempfile
import uuid

import click
import numpy as np

import claimeval
from benchmarks import datasets
from claimeval.models.checkthat import extract_features, score_features
from claimeval.models.verdicts import CLASSES
from claimeval.validation.measures import measure
from tests.process import run_claimeval

NAME = "ranked-politifact"


@click.group(help=__doc__)
def main():
    pass


@main.command()
def accuracy():
    """The five measures, averaged over the published folds. An abstention is a miss."""
    with claimeval.connect() as store:
        dataset, folds = datasets.load(store, NAME), []
        features = extract_features(dataset.corpus)
        for known, scored in dataset.splits():
            verdicts = score_features(dataset.corpus.without_labels(~known), features).verdict
            labels = np.array(CLASSES)[(2 * dataset.corpus.label[scored]).astype(int)]
            folds.append(measure(labels, verdicts[scored]))
    for name in folds[0]:
        values = [fold[name] for fold in folds]
        click.echo(f"{name}: {np.mean(values):.3f} (folds from {min(values):.3f} to {max(values):.3f})")


@main.command()
@click.option("--warm", is_flag=True, help="Use your cache, so that the first run embeds nothing again.")
def speed(warm):
    """Whole commands: the first evaluation, with an empty cache, and then one after a label changes."""
    category, folder = f"benchmark-{uuid.uuid4().hex[:8]}", datasets.DATA / NAME
    with claimeval.connect() as store, tempfile.TemporaryDirectory() as cache:
        ranks = datasets.DATA / "domains" / "ranks.csv"
        claimeval.import_files(store, category, folder / "claims.csv", folder / "evidence.csv", ranks=ranks)
        try:
            if not warm:
                os.environ["CLAIMEVAL_CACHE"] = cache
            first = run_claimeval("evaluate", category, "--model", "checkthat")
            claim = next(claimeval.export_rows(store, category, "claims"))
            claimeval.label_claim(store, category, claim["id"], "none")
            again = run_claimeval("evaluate", category)
        finally:
            claimeval.drop_category(store, category)
    click.echo(f"first: {first.seconds:.1f} s, {first.peak_megabytes:.0f} MB")
    click.echo(
        f"after a label changed: {again.seconds:.1f} s, {again.seconds / first.seconds:.1%} of the first"
    )


if __name__ == "__main__":
    main()
