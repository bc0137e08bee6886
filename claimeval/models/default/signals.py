"""What a claim's own words, its speaker and its unjudged passages say of it, learned from the labels."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from claimeval import progress
from claimeval.corpus import CLAIM, Corpus, Floats, Ints, Mask
from claimeval.models.default.features import BUCKETS, Counts, count_features, unjudged_passages
from claimeval.reading.hashing import Hashes, combine, mix
from claimeval.rules import Program

LEAST_CLAIMS = 2
PRIOR_CLAIMS = 10
"""Each feature starts as if it had been seen in so many claims, of the classes in their usual shares."""
LEAST_SCALE = 0.1
"""A feature that tells nothing alone may still help beside others."""
_PRECISION = 1e-2
FITTED = "default-signals"
LEAST_LABELS = 50
REFIT_SHARE = 0.02
"""The signals are fitted again when the labels have grown by more than this."""


@dataclass(frozen=True)
class Lexicon:
    """Ridge regression on hashed counts, each scaled by its log-count ratio (Wang and Manning, 2012)."""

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


class Signal(NamedTuple):
    description: str
    penalty: float
    from_evidence: bool = False


SIGNALS = {
    "wording": Signal("How claims with these words were labelled.", 8),
    "length": Signal("How claims of this length were labelled.", 20),
    "speaker": Signal("How this speaker's claims were labelled.", 4),
    "passages": Signal("How claims whose passages have these words were labelled.", 4, True),
    "phrasing": Signal("How claims that are talked about in this way were labelled.", 1, True),
    "sites": Signal("How claims that these sites write about were labelled.", 10, True),
    "results": Signal("How claims with results this many, close and well ranked were labelled.", 20, True),
}


@dataclass(frozen=True)
class Lexicons:
    examples: Hashes
    """A fingerprint of each training claim's features and label, sorted."""
    by_signal: Mapping[str, Lexicon]

    def leans(self, counts: Counts, claims: int) -> dict[str, Floats]:
        """For each claim: a lean toward true and, with three classes, one toward half-true."""
        nothing = sparse.csr_array((claims, BUCKETS), dtype=np.float32)
        return {name: lexicon.leans(counts.get(name, nothing)) for name, lexicon in self.by_signal.items()}

    def to_bytes(self) -> bytes:
        arrays = {f"{name}.{k}": v for name, part in self.by_signal.items() for k, v in vars(part).items()}
        buffer = io.BytesIO()
        np.savez(buffer, examples=self.examples, **arrays)
        return buffer.getvalue()

    @staticmethod
    @lru_cache(maxsize=4)
    def from_bytes(data: bytes) -> "Lexicons":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            names = [name for name in SIGNALS if f"{name}.scales" in arrays]
            parts = {name: Lexicon(*(arrays[f"{name}.{f.name}"] for f in fields(Lexicon))) for name in names}
            return Lexicons(arrays["examples"], parts)


def signals_of(program: Program) -> list[str]:
    """Those that a rule file declares, as `SpeakerSignal` declares `speaker`."""
    return [name for name in SIGNALS if f"{name}signal" in program.predicates]


def learn_signals(
    corpus: Corpus, families: Ints, folds: Ints, names: Collection[str]
) -> tuple[dict[str, Floats], dict[str, bytes]]:
    """Each signal's leans, none of which knows its own claim's label, and whatever must be stored anew."""
    labelled = np.flatnonzero(corpus.labelled)
    data = corpus.reader.fitted(FITTED)
    counts = count_features(corpus, families, names) if len(labelled) >= LEAST_LABELS else {}
    if not counts:
        return {}, {FITTED: b""} if data else {}
    prints = _fingerprints(counts, corpus.label, folds)
    lexicons, fitted = Lexicons.from_bytes(data) if data else None, {}
    if (
        lexicons is None
        or lexicons.by_signal.keys() != counts.keys()
        or not _serves(lexicons, prints[labelled], corpus.label)
    ):
        # In an order that follows their content, so that rounding does not follow the rows'.
        rows = labelled[np.argsort(prints[labelled])]
        lexicons = Lexicons(prints[rows], dict(_fit_each(counts, rows, corpus.label, folds)))
        fitted[FITTED] = lexicons.to_bytes()
    leans = lexicons.leans(counts, corpus.count(CLAIM))
    trained = labelled[np.isin(prints[labelled], lexicons.examples)]
    for name, lexicon in lexicons.by_signal.items():
        leans[name][trained] = lexicon.held_out[np.searchsorted(lexicons.examples, prints[trained])]
    return leans, fitted


def claims_with_evidence_signals(corpus: Corpus, signals: Iterable[str]) -> Mask:
    """The claims on which one of these signals has a say from passages or sites."""
    read = np.zeros(corpus.count(CLAIM), dtype=bool)
    if any(SIGNALS[name].from_evidence for name in signals):
        read[corpus.evidence_claim[unjudged_passages(corpus)]] = True
    return read


def _fit_each(counts: Counts, rows: Ints, labels: Floats, folds: Ints) -> Iterator[tuple[str, Lexicon]]:
    targets = np.column_stack([labels, labels == 0.5])[rows, : _targets(labels)]
    for done, (name, matrix) in enumerate(counts.items()):
        progress.advance("Fitting signals", done, len(counts))
        yield name, Lexicon.fit(matrix[rows], targets, folds[rows], SIGNALS[name].penalty)
    progress.advance("Fitting signals", len(counts), len(counts))


def _targets(labels: Floats) -> int:
    return 2 if (labels == 0.5).any() else 1


def _serves(lexicons: Lexicons, prints: Hashes, labels: Floats) -> bool:
    """Whether a stored fit can be kept: all its labels still stand, and few have been added."""
    grown = len(prints) / len(lexicons.examples) - 1
    same_classes = all(part.weights.shape[1] == _targets(labels) for part in lexicons.by_signal.values())
    return same_classes and 0 <= grown <= REFIT_SHARE and bool(np.isin(lexicons.examples, prints).all())


def _fingerprints(counts: Counts, labels: Floats, folds: Ints) -> Hashes:
    prints = combine(np.nan_to_num(2 * labels).astype(np.uint64) + 1, folds.astype(np.uint64))
    for matrix in counts.values():
        cells = mix(matrix.indices.astype(np.uint64) + ((1000 * matrix.data + 0.37).astype(np.uint64) << 32))
        sums = np.diff(np.append(np.uint64(0), np.cumsum(cells))[matrix.indptr])
        prints = np.where(sums != 0, combine(prints, sums), prints)
    return prints
