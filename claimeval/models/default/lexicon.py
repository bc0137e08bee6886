"""Ridge regression on hashed counts, each scaled by how well it tells the classes apart.

The scaling is naive Bayes' log-count ratio, after Wang and Manning (2012).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from claimeval.corpus import Floats, Ints

BUCKETS = 2**20
LEAST_CLAIMS = 2
PRIOR_CLAIMS = 10
"""Each feature starts as if it had been seen in so many claims, of the classes in their usual shares."""
LEAST_SCALE = 0.1
"""A feature that tells nothing alone may still help beside others."""
_PRECISION = 1e-2


@dataclass(frozen=True)
class Lexicon:
    buckets: NDArray[np.int32]
    scales: NDArray[np.float16]
    weights: NDArray[np.float16]
    """These two have a row for each bucket and a column for each target."""
    held_out: NDArray[np.float32]
    """For each training claim, the leans given by a fit that left out its fold."""

    @classmethod
    def fit(cls, counts: sparse.csr_array, targets: Floats, folds: Ints, penalty: float) -> Self:
        buckets = np.flatnonzero(np.bincount(counts.indices, minlength=BUCKETS) >= LEAST_CLAIMS)
        logs, held_out = counts[:, buckets].log1p(), np.zeros(targets.shape, dtype=np.float32)
        for fold in np.unique(folds):
            hidden = folds == fold
            held_out[hidden] = _leans(logs[hidden], *_fit(logs[~hidden], targets[~hidden], penalty))
        return cls(buckets.astype(np.int32), *_fit(logs, targets, penalty), held_out)

    def leans(self, counts: sparse.csr_array) -> Floats:
        return _leans(counts[:, self.buckets].log1p(), self.scales, self.weights)


def _fit(
    logs: sparse.csr_array, targets: Floats, penalty: float
) -> tuple[NDArray[np.float16], NDArray[np.float16]]:
    from sklearn.linear_model import ridge_regression

    scales, weights = np.zeros((2, logs.shape[1], targets.shape[1]), dtype=np.float16)
    present = logs.sign().T
    for column, target in enumerate(targets.T):
        if logs.nnz and np.ptp(target):
            inside, outside = (present @ side + PRIOR_CLAIMS * side.mean() for side in (target, 1 - target))
            scales[:, column] = LEAST_SCALE + np.abs(
                np.log(inside / inside.sum() / (outside / outside.sum()))
            )
            features, centred = (
                _unit_rows(logs, scales[:, column]),
                (target - target.mean()).astype(np.float32),
            )
            weights[:, column] = ridge_regression(
                features, centred, penalty, solver="sparse_cg", tol=_PRECISION
            )
    return scales, weights


def _leans(logs: sparse.csr_array, scales: NDArray[np.float16], weights: NDArray[np.float16]) -> Floats:
    columns = zip(scales.T, weights.T.astype(np.float32), strict=True)
    return np.column_stack([_unit_rows(logs, scale) @ weight for scale, weight in columns]).astype(float)


def _unit_rows(logs: sparse.csr_array, scales: NDArray[np.float16]) -> sparse.csr_array:
    features = logs.copy()
    features.data *= scales.astype(np.float32)[features.indices]
    lengths = np.sqrt(features.power(2).sum(axis=1))
    features.data /= np.repeat(np.maximum(lengths, 1e-9), np.diff(features.indptr))
    return features
