"""The public data sets, imported as a user would import them, and their published folds."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from claimeval.corpus import CLAIM, Corpus, Mask, Words
from claimeval.errors import NotFoundError
from claimeval.pipeline.importing import import_files
from claimeval.store.categories import read_category, remember
from claimeval.store.snapshot import read_corpus
from claimeval.store.store import Store

DATA = Path(__file__).parents[2] / "shared" / "data"
WITH_STANCES = ("emergent", "llm-answers", "products", "weather")
TEXT_ONLY = ("snopes", "averitec", "ranked-politifact")
SETS = (*WITH_STANCES, *TEXT_ONLY)
FOLDS = ("0", "1", "2", "3", "4")
REGIMES = ("four-folds", "one-fold", "ten-labels", "no-labels")


@dataclass(frozen=True)
class Dataset:
    name: str
    corpus: Corpus
    """With every label."""
    fold: Words
    """Each claim's fold. That called `dev` is never scored."""

    def splits(self, regime: str = "four-folds") -> list[tuple[Mask, Mask]]:
        """For each fold: the claims whose labels a model sees, and the labelled claims that are scored.

        Every regime scores each fold once. `one-fold` shows the next fold's labels, and `ten-labels`
        ten drawn at random from the other four.
        """
        labelled, splits = ~np.isnan(self.corpus.label), []
        for number, fold in enumerate(FOLDS):
            known = labelled & (self.fold != fold)
            if regime == "one-fold":
                known &= self.fold == FOLDS[(number + 1) % len(FOLDS)]
            elif regime != "four-folds":
                known = self._drawn(known, 10 if regime == "ten-labels" else 0, seed=number)
            splits.append((known, labelled & (self.fold == fold)))
        return splits

    def _drawn(self, among: Mask, count: int, seed: int) -> Mask:
        # In the order of the ids, since that of the rows differs between databases.
        rows = np.argsort(self.corpus.keys(CLAIM))
        drawn = np.zeros(len(among), dtype=bool)
        drawn[np.random.default_rng(seed).choice(rows[among[rows]], count, replace=False)] = True
        return drawn


def load(store: Store, name: str, data: Path = DATA) -> Dataset:
    """Read the category `benchmark-NAME`, which is imported first unless it holds these files already."""
    category = f"benchmark-{name}"
    files = {"claims": data / name / "claims.csv", "evidence": data / name / "evidence.csv"}
    if name == "ranked-politifact":
        files["ranks"] = data / "domains" / "ranks.csv"
    sizes = [path.stat().st_size for path in files.values()]
    if _imported_sizes(store, category) != sizes:
        import_files(store, category, **files)
        remember(store, category, benchmark_sizes=sizes)
    corpus = read_corpus(store, category)
    with files["claims"].open(encoding="utf-8", newline="") as file:
        folds = {row["id"]: row["fold"] for row in csv.DictReader(file)}
    return Dataset(name, corpus, np.array([folds[key] for key in corpus.keys(CLAIM)]))


def _imported_sizes(store: Store, category: str) -> list[int] | None:
    try:
        return read_category(store, category).get("benchmark_sizes")
    except NotFoundError:
        return None
