"""Times our hashing of words and pairs beside scikit-learn's, on the passages of `snopes`."""

import csv
from timeit import repeat

from sklearn.feature_extraction.text import HashingVectorizer

from benchmarks.datasets import DATA
from claimeval.models.default.features import _counts
from claimeval.reading.hashing import hash_words, with_pairs


def main() -> None:
    with (DATA / "snopes" / "evidence.csv").open(encoding="utf-8", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]

    def ours() -> None:
        words = hash_words(texts)
        _counts(*with_pairs(words.owners, words.hashes), 1, len(texts))

    def theirs() -> None:
        HashingVectorizer(ngram_range=(1, 2), norm=None).transform(texts)

    seconds, their_seconds = (min(repeat(run, number=1, repeat=3)) for run in (ours, theirs))
    print(f"Ours {seconds:.2f} s, scikit-learn {their_seconds:.2f} s: {their_seconds / seconds:.1f} times.")


if __name__ == "__main__":
    main()
