"""Times our feature hashing and ridge regression beside scikit-learn's, on `snopes`."""

import csv
from collections import defaultdict
from timeit import repeat

import numpy as np
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize

from benchmarks.datasets import DATA
from claimeval.models.default import features, lexicon
from claimeval.models.folds import FOLDS
from claimeval.reading.hashing import hash_words, with_pairs
from claimeval.service.cli.output import print_table


def main() -> None:
    passages = defaultdict(list)
    with (DATA / "snopes" / "evidence.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            passages[row["claim_id"]].append(row["text"])
    with (DATA / "snopes" / "claims.csv").open(encoding="utf-8", newline="") as file:
        labels = {row["id"]: row["label"] == "true" for row in csv.DictReader(file)}
    texts, targets = (
        [" ".join(own) for own in passages.values()],
        np.array([labels[key] for key in passages], float),
    )
    folds = np.arange(len(texts)) % FOLDS

    def our_hashing():
        words = hash_words(texts)
        return features._counts(*with_pairs(words.owners, words.hashes), 1, len(texts))

    counts = our_hashing()
    matrix = normalize(
        counts[:, np.bincount(counts.indices, minlength=counts.shape[1]) >= lexicon.LEAST_CLAIMS].log1p()
    )

    def their_ridge():
        return [
            Ridge(solver="sparse_cg", tol=1e-2).fit(matrix[folds != k], targets[folds != k])
            for k in range(FOLDS)
        ]

    def our_ridge():
        return lexicon._ridge(
            matrix, np.tile(targets[:, None], FOLDS), folds[:, None] != np.arange(FOLDS), 1.0
        )

    pairs = {
        "hashing": (our_hashing, lambda: HashingVectorizer(ngram_range=(1, 2), norm=None).transform(texts)),
        "ridge regression": (our_ridge, their_ridge),
    }
    seconds = {name: [min(repeat(run, number=1, repeat=3)) for run in pair] for name, pair in pairs.items()}
    print_table(
        ["", "ours", "scikit-learn", "ratio"], ([name, a, b, b / a] for name, (a, b) in seconds.items())
    )


if __name__ == "__main__":
    main()
