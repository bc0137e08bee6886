"""Splits claims into folds by what they say, never by their ids or their order.

Rivals in a group share a fold, and so do claims with one text: a label on one gives the other away.
"""

from zlib import crc32

import numpy as np

from claimeval.corpus import CLAIM, Corpus, Ints
from claimeval.reading.hashing import Hashes, mix

FOLDS = 5


def stable_folds(corpus: Corpus, count: int = FOLDS) -> Ints:
    """A fold for each claim, which no label or other claim changes. Folds are only roughly even."""
    return (_units(corpus, 0) % count).astype(np.int64)


def stratified_folds(corpus: Corpus, count: int = FOLDS, seed: int = 0) -> Ints:
    """A fold for each labelled claim, with each label dealt out evenly; -1 for the others."""
    labelled = np.flatnonzero(corpus.labelled)
    _, unit_of = np.unique(_units(corpus, seed)[labelled], return_inverse=True)
    mean_label = np.bincount(unit_of, corpus.label[labelled]) / np.bincount(unit_of)
    turn = np.argsort(np.argsort(mean_label, kind="stable"))
    folds = np.full(corpus.count(CLAIM), -1)
    folds[labelled] = turn[unit_of] % count
    return folds


def _units(corpus: Corpus, seed: int) -> Hashes:
    pairs = zip(corpus.column(CLAIM, "group"), corpus.column(CLAIM, "text"), corpus.keys(CLAIM), strict=True)
    names = (str(group or text or key).casefold() for group, text, key in pairs)
    return mix(np.array([crc32(name.encode(errors="replace")) + (seed << 32) for name in names], np.uint64))
