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
        weights = [_ridge(features[folds != fold], targets[folds != fold], penalty) for fold in range(FOLDS)]
        held_out = np.array([features @ fitted for fitted in weights])[folds, np.arange(len(folds))]
        return cls(buckets, rarity, np.mean(weights, axis=0).astype(np.float16), held_out.astype(np.float32))

    def leans(self, counts: sparse.csr_array) -> Floats:
        leans = _unit_rows(counts, self.buckets, self.rarity) @ self.weights.astype(np.float32)
        return np.asarray(leans, dtype=float)


def _unit_rows(counts: sparse.csr_array, buckets: NDArray[Any], rarity: NDArray[Any]) -> sparse.csr_array:
    features = counts[:, buckets]
    features.data = np.log1p(features.data) * rarity.astype(np.float32)[features.indices]
    lengths = np.sqrt(features.power(2).sum(axis=1))
    features.data /= np.repeat(lengths, np.diff(features.indptr))
    return features


def _ridge(features: sparse.csr_array, targets: Floats, penalty: float) -> NDArray[Any]:
    """The weights of each feature for each target, less its mean."""
    from sklearn.linear_model import ridge_regression

    if not features.nnz:
        return np.zeros((features.shape[1], targets.shape[1]))
    centred = (targets - targets.mean(axis=0)).astype(np.float32)
    weights = ridge_regression(features, centred, penalty, solver="sparse_cg", tol=_PRECISION)
    return np.asarray(weights.reshape(targets.shape[1], -1).T)
