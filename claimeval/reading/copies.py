"""Finds copies, such as wire stories, mirrors and passages that share a quotation, in linear time.

Two passages are copies if most of their words are the same, or if they share a long run of words. MinHash
bands propose the first kind, and a bit set of each passage's words confirms them.
Passages that are linked by a chain of copies form a family.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from claimeval.corpus import Floats, Ints
from claimeval.reading.hashing import HashedWords, Hashes, combine, hash_words, mix

LEAST_WORDS = 5
"""Fewer shared words than this may be a stock phrase, which two writers can use independently."""
LEAST_OVERLAP = 0.75
"""Shared words, as a share of the two passages' mean number of different words."""
RUN_WORDS = 10

BANDS = 8
SET_BITS = 1024
TEXTS_AT_ONCE = 2_000
_MULTIPLIERS = (mix(np.arange(1, 2 * BANDS + 1, dtype=np.uint64)) | 1).astype(np.uint32)


def copy_families(
    texts_at: Callable[[Ints], Sequence[str | None]],
    scope: Ints,
    quoted: Callable[[int], str | None] = lambda _: None,
) -> Ints:
    """A number for each text, the same for copies. Only texts of one `scope` are compared.

    `texts_at` gives the texts at some positions, so that they need not all be in memory at once.
    `quoted` gives the text, if any, that a scope's passages may each quote without copying one another.
    Within a scope, the order of the numbers depends on the words, and not on the order of the texts.
    """
    families = np.arange(len(scope))
    order = np.argsort(scope, kind="stable")
    starts = np.searchsorted(scope[order], scope[order[::TEXTS_AT_ONCE]])

    def number(span: tuple[int, int]) -> None:
        rows = order[span[0] : span[1]]
        if any(texts := texts_at(rows)):
            families[rows] = span[0] + _families(hash_words(texts), scope[rows], quoted)
        else:
            families[rows] = np.arange(*span)

    spans = list(pairwise(np.unique([*starts, len(scope)]).tolist()))
    with ThreadPoolExecutor(2) as pool:
        # Starting a thread takes as long as one claim's passages do.
        list((pool.map if len(spans) > 1 else map)(number, spans))
    return families


def _families(words: HashedWords, scope: Ints, quoted: Callable[[int], str | None]) -> Ints:
    count = len(scope)
    bands, sets, prints = _sketch(words)
    sizes, scopes = _size(sets), mix(scope.astype(np.uint64) + 1)
    # Sorting by content makes the proposed pairs independent of the order of the rows.
    order = np.argsort(prints)
    rows = order[sizes[order] > LEAST_WORDS - 0.5]
    proposed = [rows[_neighbours(combine(scopes[rows], bands[rows, band]))] for band in range(BANDS)]
    # Close copies meet in most bands, and need checking only once.
    first, second = np.divmod(
        np.unique(np.concatenate([left * count + right for left, right in proposed])), count
    )
    shared = sizes[first] + sizes[second] - _size(sets[first] | sets[second])
    alike = shared >= np.maximum(LEAST_OVERLAP * (sizes[first] + sizes[second]) / 2, LEAST_WORDS - 0.5)
    pairs = np.concatenate([[first[alike], second[alike]], _sharing_a_run(words, scope, quoted)], axis=1)
    pairs = pairs[:, scope[pairs[0]] == scope[pairs[1]]]
    family = np.arange(count)
    if pairs.size:
        links = coo_array((np.ones(pairs.shape[1], bool), pairs), (count, count))
        _, family = connected_components(links, directed=False)
    first_place = np.full(count, count)
    np.minimum.at(first_place, family[order], np.arange(count))
    return np.asarray(first_place[family])


def _sharing_a_run(words: HashedWords, scope: Ints, quoted: Callable[[int], str | None]) -> NDArray[np.intp]:
    """Pairs of texts that share a run of words.

    Only a text's most widely shared run counts, so that a text which quotes many others joins one family.
    """
    owners, runs = _runs(words, scope)
    repeated = np.unique(_neighbours(runs))
    if not len(repeated):
        return np.empty((2, 0), np.intp)
    owners, runs = owners[repeated], runs[repeated]
    scopes = np.unique(scope[owners])
    kept = ~np.isin(runs, _runs(hash_words([quoted(number) for number in scopes.tolist()]), scopes)[1])
    distinct = np.unique(combine(owners[kept].astype(np.uint64), runs[kept]), return_index=True)[1]
    owners, runs = owners[kept][distinct], runs[kept][distinct]
    _, run, carriers = np.unique(runs, return_inverse=True, return_counts=True)
    order = np.lexsort((runs, -carriers[run]))
    chosen = order[np.unique(owners[order], return_index=True)[1]]
    return owners[chosen][_neighbours(runs[chosen])]


def _runs(words: HashedWords, scope: Ints) -> tuple[Ints, Hashes]:
    """For each run of `RUN_WORDS` words: the number of its text, and a hash of its words and its scope."""
    owners, sums = words.owners, np.append(np.uint64(0), np.cumsum(words.hashes))
    whole = np.flatnonzero(owners[RUN_WORDS - 1 :] == owners[: max(len(owners) - RUN_WORDS + 1, 0)])
    salts = mix(scope.astype(np.uint64) + 1)[owners[whole]]
    return owners[whole], sums[whole + RUN_WORDS] - sums[whole] + salts


def _sketch(words: HashedWords) -> tuple[Hashes, Hashes, Hashes]:
    """For each text: its bands of two least hashes, its words as a bit set, and a fingerprint."""
    count, worded = len(words.counts), words.counts > 0
    starts = (np.cumsum(words.counts) - words.counts)[worded]
    short = (words.hashes >> 32).astype(np.uint32)
    least = np.zeros((count, 2 * BANDS), np.uint32)
    for column, multiplier in enumerate(_MULTIPLIERS):
        least[worded, column] = np.minimum.reduceat(short * multiplier, starts)
    bits = np.zeros(count * SET_BITS, bool)
    bits[words.owners * SET_BITS + (short >> 8) % SET_BITS] = True
    prints = np.zeros(count, np.uint64)
    prints[worded] = np.add.reduceat(words.hashes, starts)
    return least.view(np.uint64), np.packbits(bits).view(np.uint64).reshape(count, -1), prints


def _neighbours(keys: Hashes) -> NDArray[np.intp]:
    """Pairs of positions with equal keys: each with the next, so that a large family costs no more."""
    # The position goes in the low bits: sorting values is several times faster than a stable argsort.
    shift = len(keys).bit_length()
    ordered = np.sort(keys >> shift << shift | np.arange(len(keys), dtype=np.uint64))
    positions = (ordered & ((1 << shift) - 1)).astype(np.intp)
    same = np.flatnonzero(ordered[1:] >> shift == ordered[:-1] >> shift)
    return np.stack([positions[same], positions[same + 1]])


def _size(sets: Hashes) -> Floats:
    """How many different words it takes, on average, to set so many bits."""
    filled = np.bitwise_count(sets).sum(axis=1, dtype=np.uint16)
    return np.asarray(-SET_BITS * np.log(1 - np.minimum(filled, SET_BITS - 1) / SET_BITS))
