"""The paper's evidence classifier: a linear SVM on a passage's words and pairs of words.

The paper scores the passages that it trained on, which makes every source look right on labelled claims.
Here there is one SVM for each fold of the claims, and a passage is scored by one that never saw its claim.
"""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from claimeval import progress
from claimeval.corpus import Floats, Ints
from claimeval.reading.documents.document import Document
from claimeval.reading.hashing import Hashes, combine, hash_words, with_pairs
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.networks.cache import Pair, digest

FOLDS = 5
BUCKETS = 2**18
MOST_EXAMPLES = 100_000
CHUNK_PASSAGES = 5_000
TOTAL_PENALTY = 600
"""The SVM's C times the number of examples, so that regularisation does not fade as they grow."""
QUICK_FIT_EXAMPLES = 10_000
REFIT_SHARE = 0.05
CONVINCING_STANDARD_ERRORS = 3


@dataclass(frozen=True)
class Examples:
    """Passages whose side is known, sorted by hash so that the order of the rows does not matter."""

    passages: Sequence[str]
    sides: Ints
    claims: Hashes
    """For each passage, its claim's text, hashed."""
    keys: Hashes
    """For each passage, a hash of claim, passage and side. Of too many, the lowest are kept."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], sides: Ints) -> Self:
        keys, rows = np.unique(combine(_hashes(pairs), (sides > 0).astype(np.uint64)), return_index=True)
        keys, rows = keys[:MOST_EXAMPLES], rows[:MOST_EXAMPLES]
        return cls([pairs[row][1] for row in rows], sides[rows], _hashes(pairs[row][0] for row in rows), keys)

    @property
    def suffice(self) -> bool:
        """Whether both sides remain when any one claim is left out."""
        return all(len(np.unique(self.claims[self.sides == side])) >= 2 for side in (-1, 1))


@dataclass(frozen=True)
class Classifier:
    weights: NDArray[np.float16]
    """A row for each fold, fitted without it; the intercept comes last."""
    claims: Hashes
    """The claims that it learned from, sorted, and the fold of each."""
    folds: Ints
    examples: Hashes
    """The keys of the examples that it learned from."""
    convincing: bool
    """Whether it tells the sides of held-out claims apart, beyond chance."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        from sklearn.svm import LinearSVC

        claims, claim_of = np.unique(examples.claims, return_inverse=True)
        folds = _stratified_folds(claim_of, examples.sides)
        matrix = sparse.vstack(list(_vectors(examples.passages)), format="csr")
        weights = np.zeros((FOLDS, BUCKETS + 1), dtype=np.float16)
        margins = np.zeros(len(claim_of))
        for fold in range(FOLDS):
            progress.advance("Fitting the stance classifier", fold, FOLDS)
            seen = folds[claim_of] != fold
            penalty = min(1, TOTAL_PENALTY / seen.sum())
            svm = LinearSVC(C=penalty, class_weight="balanced", dual=True, tol=0.01, random_state=0)
            svm.fit(matrix[seen], examples.sides[seen])
            weights[fold] = np.append(svm.coef_, svm.intercept_)
            margins[~seen] = matrix[~seen] @ svm.coef_[0] + svm.intercept_
        progress.advance("Fitting the stance classifier", FOLDS, FOLDS)
        return cls(weights, claims, folds, examples.keys, _convincing(margins, examples.sides, claim_of))

    def serves(self, examples: Examples) -> bool:
        """Whether it needs no refit: its examples are the same or, if they are many, have barely changed."""
        changed = np.setxor1d(self.examples, examples.keys, assume_unique=True)
        tolerated = REFIT_SHARE * len(self.examples) if len(self.examples) > QUICK_FIT_EXAMPLES else 0
        return len(changed) <= tolerated

    @property
    def version(self) -> str:
        return digest(self.examples.tobytes().hex()).hex()

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        """A judgement for each claim and document. It always takes a side, unless there is no text."""
        texts = [(claim, " ".join(block.text for block in page.blocks).strip()) for claim, page in pairs]
        sides = zip(self.sides(texts).tolist(), texts, strict=True)
        return [Judgement(side > 0, side < 0) if text else Judgement() for side, (_, text) in sides]

    def sides(self, pairs: Sequence[Pair]) -> Ints:
        """1 or -1 for each pair. A claim that no fold has seen gets the mean of them all."""
        claims = _hashes(claim for claim, _ in pairs)
        places = np.searchsorted(self.claims, claims).clip(max=len(self.claims) - 1)
        weights = np.ascontiguousarray(self.weights.T, dtype=np.float32)
        margins = np.vstack([part @ weights[:-1] + weights[-1] for part in _vectors([p for _, p in pairs])])
        held_out = margins[np.arange(len(pairs)), self.folds[places]]
        margin = np.where(self.claims[places] == claims, held_out, margins.mean(axis=1))
        return np.where(margin > 0, 1, -1)

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **vars(self))
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            fields = dict(arrays)
        return cls(convincing=bool(fields.pop("convincing")), **fields)


def _hashes(items: Iterable[str] | Iterable[Pair]) -> Hashes:
    return np.frombuffer(b"".join(digest(item)[:8] for item in items), dtype="<u8")


def _vectors(passages: Sequence[str]) -> Iterable[sparse.csr_matrix]:
    """Unit rows that say which unigrams and bigrams each passage has, a chunk at a time."""
    for start in range(0, len(passages), CHUNK_PASSAGES):
        words = hash_words(passages[start : start + CHUNK_PASSAGES])
        owners, grams = with_pairs(words.owners, words.hashes)
        cells = owners * BUCKETS + (grams % BUCKETS).astype(np.int64)
        cells.sort()
        rows, columns = np.divmod(cells[np.diff(cells, prepend=-1) != 0], BUCKETS)
        sizes = np.bincount(rows, minlength=len(words.counts))
        values = 1 / np.sqrt(sizes[rows], dtype=np.float32)
        yield sparse.csr_matrix((values, columns, np.append(0, sizes.cumsum())), shape=(len(sizes), BUCKETS))


def _stratified_folds(claim_of: Ints, sides: Ints) -> Ints:
    """Each claim's fold. Claims are dealt out by their sides, so that each side is in two folds or more."""
    supported, refuted = (np.bincount(claim_of, sides == side) > 0 for side in (1, -1))
    order = np.argsort(supported.astype(int) - refuted, kind="stable")
    return np.argsort(order) % FOLDS


def _convincing(margins: Floats, sides: Ints, claim_of: Ints) -> bool:
    """Welch's test on the claims' mean margins; a claim's passages are too alike to count one by one."""
    means = []
    for side in (1, -1):
        _, groups = np.unique(claim_of[sides == side], return_inverse=True)
        means.append(np.bincount(groups, margins[sides == side]) / np.bincount(groups))
    error = np.sqrt(sum(group.var(ddof=1) / len(group) for group in means))
    return bool(means[0].mean() - means[1].mean() > CONVINCING_STANDARD_ERRORS * error)
