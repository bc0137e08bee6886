"""Projected Newton steps on squared hinges within bounds, by conjugate gradients: no factorisation."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats
from claimeval.errors import SolveError
from claimeval.solvers.rows import Rows

MAX_STEPS = 1000
_MAX_PRODUCTS = 2000
_ROUNDING = 1e-14
_LOSS_NOISE = 1e-10
_SUFFICIENT_DECREASE = 1e-4
_WORTH_SELECTING = 0.7
"""With a larger share of rows taut, copying those costs more than it saves."""


def descend(rows: Rows, lower: Floats, upper: Floats, start: Floats, tolerance: float) -> Floats:
    """Returns only once no variable that is free to move has a slope above `tolerance`."""
    stiffness = _squares(rows.matrix) @ np.maximum(rows.below, rows.above)
    allowed = tolerance + _ROUNDING * stiffness * np.maximum(np.abs(lower), np.abs(upper))
    point = _Point(rows, np.clip(start, lower, upper))
    damping, first = 0.0, None
    for _ in range(MAX_STEPS):
        values, gradient = point.values, point.gradient
        free = ~np.where(gradient > 0, values <= lower, values >= upper) & (lower < upper)
        slopes = gradient * free
        if (np.abs(slopes) <= allowed).all():
            return values
        size = float(np.linalg.norm(slopes))
        first = first or size
        product, diagonal = point.curvature(max(damping, 1e-13) * stiffness + 1e-30)
        precision = min(0.1, np.sqrt(size / first))
        step = _conjugate_gradients(product, free / diagonal, -slopes, precision, allowed / 2)
        point, length = _search(point, step, lower, upper)
        # Where a hinge is slack the curvature says nothing of it, and steps overshoot until damped.
        damping = damping / 10 if length == 1 else min(1.0, max(damping * 4, 1e-3 * (1 - length)))
    raise SolveError("The Newton solver did not converge. Try --solver cvxpy, or weights closer together.")


class _Point:
    """The loss, half the weighted sum of squared excesses, at some values.

    Slack hinges, which can be most of the rows, add neither slope nor curvature, and are left out.
    """

    def __init__(self, rows: Rows, values: Floats) -> None:
        self.rows, self.values = rows, values
        excess = rows.excess(values)
        taut = (rows.low == rows.high) | (excess != 0)
        self._taut = None if taut.sum() >= _WORTH_SELECTING * len(rows) else np.flatnonzero(taut)
        chosen = slice(None) if self._taut is None else self._taut
        excess = excess[chosen]
        self._weights = rows.weights(excess, chosen) * taut[chosen]
        self._pulls = excess * self._weights
        self.loss = float(excess @ self._pulls) / 2

    @cached_property
    def _matrix(self) -> sparse.csr_array:
        return self.rows.matrix if self._taut is None else self.rows.matrix[self._taut]

    @cached_property
    def gradient(self) -> Floats:
        return self._matrix.T @ self._pulls

    def curvature(self, extra: Floats) -> tuple[Callable[[Floats], Floats], Floats]:
        """The Hessian plus a diagonal of `extra`, as its product with a vector and its diagonal."""
        matrix, transposed = self._matrix, self._matrix.T

        def product(vector: Floats) -> Floats:
            levels = matrix @ vector
            levels *= self._weights
            result: Floats = transposed @ levels
            return result + extra * vector

        return product, _squares(matrix) @ self._weights + extra


def _squares(matrix: sparse.csr_array) -> sparse.csc_array:
    """Transposed."""
    return sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape).T


def _conjugate_gradients(
    product: Callable[[Floats], Floats],
    inverse_diagonal: Floats,
    target: Floats,
    precision: float,
    enough: Floats,
) -> Floats:
    """Unlike SciPy's, it stops on each variable's own tolerance, and holds those with a zero inverse."""
    moving = inverse_diagonal > 0
    step, residual = np.zeros_like(target), target.copy()
    direction = inverse_diagonal * residual
    energy = residual @ direction
    goal = precision**2 * energy
    for _ in range(_MAX_PRODUCTS):
        change = product(direction)
        change *= moving
        length = energy / (direction @ change)
        step += length * direction
        residual -= length * change
        scaled = inverse_diagonal * residual
        previous, energy = energy, residual @ scaled
        if energy <= goal or (np.abs(residual) <= enough).all():
            break
        direction *= energy / previous
        direction += scaled
    return step


def _search(start: _Point, step: Floats, lower: Floats, upper: Floats) -> tuple[_Point, float]:
    """Halve the step, bent at the bounds, until the loss falls."""
    length = 1.0
    while True:
        moved = _Point(start.rows, np.clip(start.values + length * step, lower, upper))
        shift, change = moved.values - start.values, moved.loss - start.loss
        if abs(change) <= _LOSS_NOISE * start.loss:
            # Rounding hides so small a change in the loss, but the slopes at both ends still show it.
            change = float((start.gradient + moved.gradient) @ shift) / 2
        if change <= _SUFFICIENT_DECREASE * min(0.0, float(start.gradient @ shift)) or length < 1e-12:
            return moved, length
        length /= 2
