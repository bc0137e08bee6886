"""Solves for a Newton step by conjugate gradients, with no factorisation.

Most variables, such as pages, share no row with each other. Their part of the Hessian is diagonal, so they
are solved for directly. Only the Schur complement on the others, such as claims and sources, is iterated on.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats, Mask

_MAX_PRODUCTS = 2000


class Hessian:
    """Of the weighted squares of a matrix's rows, for any weights."""

    def __init__(self, matrix: sparse.csr_array) -> None:
        direct = _unrelated_columns(matrix)
        self._direct, self._others = np.flatnonzero(direct), np.flatnonzero(~direct)
        # Each row has at most one entry among the direct variables.
        pivots, rest = matrix[:, self._direct], matrix[:, self._others]
        has_pivot, widths = np.diff(pivots.indptr) > 0, np.diff(rest.indptr)
        rows = np.repeat(np.arange(len(widths)), widths)
        crossing = np.flatnonzero(has_pivot[rows])
        self._cross_rows = rows[crossing]
        pivot = pivots.indptr[self._cross_rows]
        self._cross_factors = pivots.data[pivot] * rest.data[crossing]
        places, shape = (pivots.indices[pivot], rest.indices[crossing]), (pivots.shape[1], rest.shape[1])
        self._cross = sparse.coo_array((self._cross_factors, places), shape)
        self._cross_back = self._cross.T

        self._coupled_rows = np.flatnonzero(widths > 1)
        self._coupled = rest[self._coupled_rows]
        self._coupled_back = self._coupled.T
        self._squares, self._coupled_squares = squares(matrix), squares(self._coupled)

    def solve(
        self, weights: Floats, extra: Floats, free: Mask, target: Floats, precision: float, enough: Floats
    ) -> Floats:
        """The step in the `free` variables that the Hessian, plus a diagonal of `extra`, maps to `target`.

        It stops once the residual has shrunk by `precision`, or is within `enough` for every variable.
        """
        direct, others, cross, back = self._direct, self._others, self._cross, self._cross_back
        diagonal, coupling = self._squares @ weights + extra, weights[self._coupled_rows]
        inverse, factors = free[direct] / diagonal[direct], self._cross_factors * weights[self._cross_rows]
        back.data = factors**2
        scale = np.maximum(diagonal[others] - _times(back, inverse), extra[others])
        cross.data = back.data = factors
        alone = diagonal[others] - self._coupled_squares @ coupling

        def product(vector: Floats) -> Floats:
            through_direct = _times(back, inverse * _times(cross, vector))
            return (
                alone * vector + self._coupled_back @ (coupling * (self._coupled @ vector)) - through_direct
            )

        step, wanted = np.zeros(len(target)), target[direct]
        residual = (target[others] - _times(back, inverse * wanted)) * free[others]
        step[others] = _conjugate_gradients(
            product, free[others] / scale, residual, precision, enough[others]
        )
        step[direct] = inverse * (wanted - _times(cross, step[others]))
        return step


def _unrelated_columns(matrix: sparse.csr_array) -> Mask:
    """Columns of which no two share a row: those that have the fewest entries in each of their rows."""
    height, count = matrix.shape
    row, column = np.repeat(np.arange(height), np.diff(matrix.indptr)), matrix.indices
    rank = (np.bincount(column, minlength=count) * count + np.arange(count))[column]
    least = np.full(height, np.iinfo(np.int64).max)
    np.minimum.at(least, row, rank)
    unrelated = np.ones(count, dtype=bool)
    unrelated[column[rank != least[row]]] = False
    return unrelated


def _times(matrix: sparse.coo_array, vector: Floats) -> Floats:
    # With one row, SciPy returns a number.
    return np.atleast_1d(matrix @ vector)


def squares(matrix: sparse.csr_array) -> sparse.csc_array:
    """Its product with the rows' weights is the diagonal of the Hessian."""
    return sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape).T


def _conjugate_gradients(
    product: Callable[[Floats], Floats],
    inverse_diagonal: Floats,
    residual: Floats,
    precision: float,
    enough: Floats,
) -> Floats:
    """Unlike SciPy's, it stops on each variable's own tolerance, and holds those with a zero inverse."""
    moving = inverse_diagonal > 0
    step, direction = np.zeros_like(residual), inverse_diagonal * residual
    energy = residual @ direction
    goal = precision**2 * energy
    for _ in range(_MAX_PRODUCTS):
        if energy <= goal or (np.abs(residual) <= enough).all():
            break
        change = product(direction)
        change *= moving
        length = energy / (direction @ change)
        step += length * direction
        residual -= length * change
        scaled = inverse_diagonal * residual
        previous, energy = energy, residual @ scaled
        direction *= energy / previous
        direction += scaled
    return step
