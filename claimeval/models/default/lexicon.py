"""Ridge regression on hashed TF-IDF features, fitted once without each fold."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from claimeval.corpus import Floats, Ints
from claimeval.models.folds import FOLDS

BUCKETS = 2**20
LEAST_CLAIMS = 2
_MAX_STEPS = 100
_PRECISION = 1e-2


@dataclass(frozen=True)
class Lexicon:
    buckets: NDArray[np.int32]
    rarity: NDArray[np.float16]
    weights: NDArray[np.float16]
    """The mean of the folds' weights: a row for each bucket, a column for each target."""
    held_out: NDArray[np.float32]
    """For each training claim, the leans given by the fit that left out its fold."""

    @classmethod
    def fit(cls, counts: sparse.csr_array, targets: Floats, folds: Ints, penalty: float) -> Self:
        claims = np.bincount(counts.indices, minlength=BUCKETS)
        buckets = np.flatnonzero(claims >= LEAST_CLAIMS).astype(np.int32)
        rarity = (1 + np.log(len(folds) / claims[buckets])).astype(np.float16)
        features = _unit_rows(counts, buckets, rarity)
        seen = np.repeat(folds[:, None] != np.arange(FOLDS), targets.shape[1], axis=1)
        weights = _ridge(features, np.tile(targets, FOLDS), seen, penalty)
        by_fold = (features @ weights).reshape(len(folds), FOLDS, targets.shape[1])
        mean = weights.reshape(len(buckets), FOLDS, targets.shape[1]).mean(axis=1)
        return cls(buckets, rarity, mean.astype(np.float16), by_fold[np.arange(len(folds)), folds])

    def leans(self, counts: sparse.csr_array) -> Floats:
        leans = _unit_rows(counts, self.buckets, self.rarity) @ self.weights.astype(np.float32)
        return np.asarray(leans, dtype=float)


def _unit_rows(counts: sparse.csr_array, buckets: NDArray[Any], rarity: NDArray[Any]) -> sparse.csr_array:
    features = counts[:, buckets]
    features.data = np.log1p(features.data) * rarity.astype(np.float32)[features.indices]
    lengths = np.sqrt(features.power(2).sum(axis=1))
    features.data /= np.repeat(lengths, np.diff(features.indptr))
    return features


def _ridge(
    features: sparse.csr_array, targets: Floats, seen: NDArray[np.bool_], penalty: float
) -> NDArray[Any]:
    """Conjugate gradients on the dual, for every column at once. Each sees only its own rows.

    Five fits of scikit-learn's `Ridge` take over 1.5 times as long: see `benchmarks.signals`.
    """
    means = (targets * seen).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    residual = ((targets - means) * seen).astype(np.float32)
    dual, direction = np.zeros_like(residual), residual.copy()
    energy = (residual**2).sum(axis=0)
    goal, tiny = _PRECISION**2 * energy, np.float32(1e-20)
    for _ in range(_MAX_STEPS):
        if (energy <= goal).all():
            break
        change = (features @ (features.T @ direction)) * seen + penalty * direction
        length = energy / ((direction * change).sum(axis=0) + tiny)
        dual += length * direction
        residual -= length * change
        previous, energy = energy, (residual**2).sum(axis=0)
        direction = residual + energy / (previous + tiny) * direction
    return np.asarray(features.T @ dual)
