"""Finds near-copies, such as wire stories and mirrors, in time linear in the number of words.

Two passages are near-copies if most of their words are the same. MinHash bands propose pairs, a bit set of
each passage's words confirms them, and a chain of copies is one family.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from claimeval.corpus import Floats, Ints
from claimeval.reading.hashing import Hashes, combine, hash_words, mix

LEAST_WORDS = 5
"""Fewer shared words than this are a stock phrase, which strangers can hit on alike."""
LEAST_OVERLAP = 0.75
"""Shared words, as a share of the two passages' mean number of different words."""

BANDS = 8
SET_BITS = 1024
TEXTS_AT_ONCE = 2_000
PAIRS_AT_ONCE = 20_000
_MULTIPLIERS = (mix(np.arange(1, 2 * BANDS + 1, dtype=np.uint64)) | 1).astype(np.uint32)


def copy_families(texts: Sequence[str | None], scope: Ints) -> Ints:
    """A number for each text, the same for near-copies. Only texts of one `scope` are compared.

    The numbers of families with several members are in an order that follows their words alone.
    """
    if not any(texts):
        return np.arange(len(texts))
    chunks = [texts[start : start + TEXTS_AT_ONCE] for start in range(0, len(texts), TEXTS_AT_ONCE)]
    with ThreadPoolExecutor(2) as pool:
        bands, sets, prints = map(np.concatenate, zip(*pool.map(_sketch, chunks), strict=True))
    sizes = _size(sets)
    # Sorting by content makes the proposed pairs independent of the order of the rows.
    order = np.argsort(prints)
    rows = order[sizes[order] > LEAST_WORDS - 0.5]
    scopes = mix(scope[rows].astype(np.uint64))
    proposed = [rows[_neighbours(combine(scopes, bands[rows, band]))] for band in range(BANDS)]
    # Close copies meet in most bands, and need checking only once.
    pairs = np.sort(np.concatenate([left * len(texts) + right for left, right in proposed]))
    first, second = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], len(texts))
    shared = _shared_words(sets, sizes, first, second)
    needed = np.maximum(LEAST_OVERLAP * (sizes[first] + sizes[second]) / 2, LEAST_WORDS - 0.5)
    alike = (scope[first] == scope[second]) & (shared >= needed)
    links = coo_array((np.ones(alike.sum(), bool), (first[alike], second[alike])), shape=(len(texts),) * 2)
    count, families = connected_components(links, directed=False)
    place = np.empty(len(texts), dtype=np.int64)
    place[order] = np.arange(len(texts))
    first_place = np.full(count, len(texts))
    np.minimum.at(first_place, families, place)
    return np.asarray(first_place[families])


def _sketch(texts: Sequence[str | None]) -> tuple[Hashes, Hashes, Hashes]:
    """For each text: its bands of two least hashes, its words as a bit set, and a fingerprint."""
    words = hash_words(texts)
    worded = words.counts > 0
    starts = (np.cumsum(words.counts) - words.counts)[worded]
    short = (words.hashes >> 32).astype(np.uint32)
    least = np.zeros((len(texts), 2 * BANDS), np.uint32)
    for column, multiplier in enumerate(_MULTIPLIERS):
        least[worded, column] = np.minimum.reduceat(short * multiplier, starts)
    bits = np.zeros(len(texts) * SET_BITS, bool)
    bits[words.owners * SET_BITS + (short >> 8) % SET_BITS] = True
    prints = np.zeros(len(texts), np.uint64)
    prints[worded] = np.add.reduceat(words.hashes, starts)
    return least.view(np.uint64), np.packbits(bits).view(np.uint64).reshape(len(texts), -1), prints


def _neighbours(keys: Hashes) -> NDArray[np.intp]:
    """Pairs of positions with equal keys: each with the next, so that a large family costs no more."""
    # The position goes in the low bits: sorting values is several times faster than a stable argsort.
    shift = len(keys).bit_length()
    ordered = np.sort(keys >> shift << shift | np.arange(len(keys), dtype=np.uint64))
    positions = (ordered & ((1 << shift) - 1)).astype(np.intp)
    same = np.flatnonzero(ordered[1:] >> shift == ordered[:-1] >> shift)
    return np.stack([positions[same], positions[same + 1]])


def _shared_words(sets: Hashes, sizes: Floats, first: Ints, second: Ints) -> Floats:
    union = np.empty(len(first))
    for start in range(0, len(first), PAIRS_AT_ONCE):
        part = slice(start, start + PAIRS_AT_ONCE)
        union[part] = _size(sets[first[part]] | sets[second[part]])
    return sizes[first] + sizes[second] - union


def _size(sets: Hashes) -> Floats:
    """How many different words it takes, on average, to set so many bits."""
    filled = np.bitwise_count(sets).sum(axis=1, dtype=np.uint16)
    return np.asarray(-SET_BITS * np.log(1 - np.minimum(filled, SET_BITS - 1) / SET_BITS))
