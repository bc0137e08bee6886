"""Joins and duplicates over columns of integers, -1 and up."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Ints, Mask

_DIRECT = 8
"""Keys index an array directly while it is at most this many times as long as they are."""


def take(column: NDArray[Any], rows: Ints | Mask) -> NDArray[Any]:
    """`column[rows]`, except that a column that is one broadcast number goes on taking no memory."""
    if column.strides != (0,) or not len(column):
        return column[rows]
    return np.broadcast_to(column[0], int(np.count_nonzero(rows)) if rows.dtype == bool else len(rows))


def matching_rows(
    left: Sequence[Ints], left_size: int, right: Sequence[Ints], right_size: int, allow: Callable[[int], None]
) -> tuple[Ints, Ints]:
    """Every pair of rows that agree in all columns. `allow` sees their number before they are built."""
    stacked = [np.concatenate(pair) for pair in zip(left, right, strict=True)]
    keys, span = _keys(stacked, left_size + right_size)
    wanted, offered = keys[:left_size], keys[left_size:]
    counts = np.bincount(offered, minlength=span)
    matches = counts[wanted]
    allow(int(matches.sum()))
    if counts.max(initial=0) <= 1:
        row_of = np.empty(span, dtype=np.int64)
        row_of[offered] = np.arange(right_size)
        left_rows = np.flatnonzero(matches)
        return left_rows, row_of[wanted[left_rows]]
    left_rows = np.repeat(np.arange(left_size), matches)
    shift = (np.cumsum(counts) - counts)[wanted] - (np.cumsum(matches) - matches)
    return left_rows, np.argsort(offered, kind="stable")[shift[left_rows] + np.arange(len(left_rows))]


def distinct_rows(columns: Sequence[Ints], size: int) -> tuple[Ints, Ints]:
    """The first row of each set of equal rows and, for every row, the number of its set."""
    keys, span = _keys(columns, size)
    first = np.full(span, -1)
    first[keys[::-1]] = np.arange(size)[::-1]
    used = first >= 0
    return first[used], (np.cumsum(used) - 1)[keys]


def first_of_each(columns: Sequence[Ints], size: int) -> Ints:
    return distinct_rows(columns, size)[0]


def _keys(columns: Sequence[Ints], size: int) -> tuple[Ints, int]:
    """One small integer for each row, equal where the rows are, and a bound on them."""
    keys, span = np.zeros(size, dtype=np.int64), 1
    for column in columns:
        radix = int(column.max(initial=0)) + 2
        keys, span = keys * radix + column + 1, span * radix
        if span > _DIRECT * size + 1024:
            distinct, keys = np.unique(keys, return_inverse=True)
            span = len(distinct)
    return keys, span
