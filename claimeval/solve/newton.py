"""Projected Newton steps on squared hinges within bounds, by conjugate gradients: no factorisation."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats
from claimeval.errors import SolveError
from claimeval.solve.rows import Rows

MAX_STEPS = 1000
_MAX_PRODUCTS = 2000
_ROUNDING = 1e-14
_LOSS_NOISE = 1e-10
_SUFFICIENT_DECREASE = 1e-4


def descend(rows: Rows, lower: Floats, upper: Floats, start: Floats, tolerance: float) -> Floats:
    """Returns only once no variable that is free to move has a slope above `tolerance`."""
    loss = _Loss(rows)
    allowed = tolerance + _ROUNDING * loss.stiffness * np.maximum(np.abs(lower), np.abs(upper))
    values = np.clip(start, lower, upper)
    excess, pulls = loss.at(values)
    damping, first = 0.0, None
    for _ in range(MAX_STEPS):
        gradient = loss.transposed @ pulls
        free = ~np.where(gradient > 0, values <= lower, values >= upper) & (lower < upper)
        slopes = gradient * free
        if (np.abs(slopes) <= allowed).all():
            return values
        size = float(np.linalg.norm(slopes))
        first = first or size
        product, diagonal = loss.curvature(excess, damping)
        precision = min(0.1, np.sqrt(size / first))
        step = _conjugate_gradients(product, free / diagonal, -slopes, precision, allowed / 2)
        values, excess, pulls, length = _search(
            loss, values, step, gradient, float(excess @ pulls) / 2, lower, upper
        )
        # Where a hinge is slack the curvature says nothing of it, and steps overshoot until damped.
        damping = damping / 10 if length == 1 else min(1.0, max(damping * 4, 1e-3 * (1 - length)))
    raise SolveError("The Newton solver did not converge. Try --solver cvxpy, or weights closer together.")


class _Loss:
    """Half the weighted sum of squared excesses."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._squares = sparse.csr_array(
            (rows.matrix.data**2, rows.matrix.indices, rows.matrix.indptr), rows.matrix.shape
        ).T
        self._tight = rows.low == rows.high
        self.transposed = rows.matrix.T
        self.stiffness: Floats = self._squares @ np.maximum(rows.below, rows.above)

    def at(self, values: Floats) -> tuple[Floats, Floats]:
        excess = self._rows.excess(values)
        return excess, excess * self._rows.weights(excess)

    def curvature(self, excess: Floats, damping: float) -> tuple[Callable[[Floats], Floats], Floats]:
        """The Hessian, as its product with a vector and its diagonal."""
        weights = self._rows.weights(excess) * (self._tight | (excess != 0))
        extra = max(damping, 1e-13) * self.stiffness + 1e-30

        def product(vector: Floats) -> Floats:
            levels = self._rows.matrix @ vector
            levels *= weights
            result: Floats = self.transposed @ levels
            return result + extra * vector

        return product, self._squares @ weights + extra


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


def _search(
    loss: _Loss, values: Floats, step: Floats, gradient: Floats, before: float, lower: Floats, upper: Floats
) -> tuple[Floats, Floats, Floats, float]:
    """Halve the step, bent at the bounds, until the loss falls."""
    length = 1.0
    while True:
        moved = np.clip(values + length * step, lower, upper)
        excess, pulls = loss.at(moved)
        shift, change = moved - values, excess @ pulls / 2 - before
        if abs(change) <= _LOSS_NOISE * before:
            # Rounding hides so small a change in the loss, but the slopes at both ends still show it.
            change = (gradient + loss.transposed @ pulls) @ shift / 2
        if change <= _SUFFICIENT_DECREASE * min(0.0, float(gradient @ shift)) or length < 1e-12:
            return moved, excess, pulls, length
        length /= 2
