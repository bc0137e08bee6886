"""Labels what `next` suggests, or claims drawn at random, and scores `default` on a fold that gets none.

Each trial has a category of its own name, and so its own spot checks. Figures are means over the trials.
"""

import csv
import random
from collections import defaultdict
from itertools import product

import click
import numpy as np

import claimeval
from benchmarks import datasets
from claimeval.corpus import CLAIM, LABEL_NAMES
from claimeval.models.catalog import load_model
from claimeval.pipeline.review import MAX_LIMIT
from claimeval.service.cli.output import print_table
from claimeval.store.snapshot import read_corpus
from claimeval.validation.measures import Answers

STEP = 10
SCORED_AT = (20, 80)


def suggested(store, category, waiting):
    claimeval.evaluate(store, category, model="default")
    rows = claimeval.next_to_label(store, category, MAX_LIMIT)
    return [row["id"] for row in rows if row["id"] in waiting][:STEP]


def drawn(store, category, waiting):
    return random.Random(f"{category} {len(waiting)}").sample(sorted(waiting), STEP)


def trial(store, category, dataset, choose, known, scored):
    """Yields the number of labels, and figures: three for the scored fold, then accuracy on all claims."""
    ids, labels, folder = dataset.corpus.keys(CLAIM), dataset.corpus.label, datasets.DATA / dataset.name
    waiting = {ids[row]: LABEL_NAMES[labels[row]] for row in np.flatnonzero(known)}
    row_of = {claim: row for row, claim in enumerate(ids)}
    with (folder / "claims.csv").open(encoding="utf-8", newline="") as file:
        claimeval.import_rows(store, category, claims=[row | {"label": ""} for row in csv.DictReader(file)])
    try:
        claimeval.import_files(store, category, evidence=folder / "evidence.csv")
        for count in range(STEP, max(SCORED_AT) + 1, STEP):
            for claim in choose(store, category, waiting):
                claimeval.label_claim(store, category, claim, waiting.pop(claim))
            if count in SCORED_AT:
                corpus = read_corpus(store, category)
                scores, rows = load_model("default").fit(corpus), [row_of[c] for c in corpus.keys(CLAIM)]
                fold, whole = (Answers.of(scores, labels[rows], m[rows]) for m in (scored, known | scored))
                brier = np.mean((fold.belief - fold.true) ** 2)
                yield count, [fold.accuracy, brier, fold.precision, whole.accuracy]
    finally:
        claimeval.drop_category(store, category)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(datasets.WITH_STANCES))
@click.option("--draws", default=3, help="Trials for each fold.")
def main(names, draws):
    results = defaultdict(list)
    with claimeval.connect() as store:
        for name in names or datasets.WITH_STANCES[:3]:
            dataset = datasets.load(store, name)
            for number, (split, _) in enumerate(product(dataset.splits(), range(draws))):
                for choose in (suggested, drawn):
                    for count, figures in trial(store, f"labelling-{number}", dataset, choose, *split):
                        results[name, count, choose.__name__].append(np.array(figures, dtype=float))
    rows = ([*case, *np.nanmean(figures, axis=0)] for case, figures in sorted(results.items()))
    print_table(["set", "labels", "claims", "accuracy", "Brier", "precision", "accuracy on all"], rows)


if __name__ == "__main__":
    main()
