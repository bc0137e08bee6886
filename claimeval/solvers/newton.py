"""The solver for large problems: projected Newton steps on squared hinges, within bounds and hard rows."""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats
from claimeval.errors import SolveError
from claimeval.solvers.hessian import Hessian, squares
from claimeval.solvers.problem import InfeasibleError
from claimeval.solvers.rows import FEASIBLE, Prepared, Rows, as_rows
from claimeval.solvers.series import eliminate

MAX_STEPS = 1000
_ROUNDING = 1e-14
_LOSS_NOISE = 1e-10
_SUFFICIENT_DECREASE = 1e-4
_ROUGHEST_STEP = 0.03
_LEAST_DAMPING = 1e-4
_WORTH_SELECTING = 0.4
_FIRST_PENALTY, _LAST_PENALTY = 10.0, 1e11


class Newton:
    """A problem with its series variables taken out, which can then be solved within several bounds."""

    def __init__(self, problem: Prepared) -> None:
        self._problem = problem
        eligible = problem.lower < problem.upper
        eligible[problem.hard.matrix.indices] = False
        blocks, self._eliminations = eliminate(problem.squared, eligible)
        kept = np.ones(len(eligible), dtype=bool)
        for elimination in self._eliminations:
            kept[elimination.variables] = False
        self._kept, numbers = np.flatnonzero(kept), np.empty(len(kept), dtype=np.int64)
        numbers[self._kept] = np.arange(len(self._kept))
        soft = as_rows([block.renumbered(numbers) for block in blocks], len(self._kept))
        self._reduced = _Descent(soft, replace(problem.hard, matrix=problem.hard.matrix[:, self._kept]))

    def minimise(self, lower: Floats, upper: Floats, start: Floats | None, tolerance: float) -> Floats:
        """Returns only once no variable that is free to move has a slope above `tolerance`."""
        kept, values = self._kept, np.empty(len(lower))
        middle = (lower[kept] + upper[kept]) / 2
        first = middle if start is None else np.where(np.isnan(start[kept]), middle, start[kept])
        values[kept] = self._reduced.minimise(lower[kept], upper[kept], first, tolerance)
        for elimination in reversed(self._eliminations):
            elimination.restore(values)
        within = (values - upper).max() <= FEASIBLE and (lower - values).max() <= FEASIBLE
        np.minimum(np.maximum(values, lower, out=values), upper, out=values)
        return values if within else self._whole.minimise(lower, upper, values, tolerance)

    @cached_property
    def _whole(self) -> "_Descent":
        return _Descent(as_rows(self._problem.squared, len(self._problem.lower)), self._problem.hard)


class _Descent:
    def __init__(self, soft: Rows, hard: Rows) -> None:
        self._soft, self._hard = soft, hard
        self._matrix = sparse.vstack([soft.matrix, hard.matrix], format="csr") if len(hard) else soft.matrix
        self._transposed = self._matrix.T

    def minimise(self, lower: Floats, upper: Floats, values: Floats, tolerance: float) -> Floats:
        """The method of multipliers: hard rows become squared ones, shifted until they hold."""
        soft, hard = self._soft, self._hard
        if not len(hard):
            return self._descend(soft, lower, upper, values, tolerance)
        scale = max(soft.below.max(initial=0), soft.above.max(initial=0)) or 1.0
        penalty, shift, last_error = _FIRST_PENALTY, np.zeros(len(hard)), np.inf
        while penalty <= _LAST_PENALTY:
            weights = np.full(len(hard), penalty * scale)
            shifted = Rows(hard.matrix, hard.low - shift, hard.high - shift, weights, weights)
            columns = ((rows.low, rows.high, rows.below, rows.above) for rows in (soft, shifted))
            both = Rows(self._matrix, *map(np.concatenate, zip(*columns, strict=True)))
            values = self._descend(both, lower, upper, values, tolerance)
            excess, _ = shifted.excess(values)
            # Zero only where a row holds, and pushes only if it is at its bound.
            error = np.abs(excess - shift).max()
            if error <= FEASIBLE:
                return values
            growth = 10 if error > last_error / 4 else 1
            penalty, shift, last_error = penalty * growth, excess / growth, error
        raise InfeasibleError

    def _descend(self, rows: Rows, lower: Floats, upper: Floats, start: Floats, tolerance: float) -> Floats:
        curvature = squares(self._matrix) @ np.maximum(rows.below, rows.above)
        allowed = tolerance + _ROUNDING * curvature * np.maximum(np.abs(lower), np.abs(upper))
        point, movable = _Point(rows, self._transposed, np.clip(start, lower, upper)), lower < upper
        damping, first = 0.0, None
        for _ in range(MAX_STEPS):
            values, gradient = point.values, point.gradient
            free = movable & ((gradient > 0) & (values > lower) | (gradient <= 0) & (values < upper))
            slopes = gradient * free
            if (np.abs(slopes) <= allowed).all():
                return values
            size = float(np.linalg.norm(slopes))
            first = first or size
            extra, precision = (
                max(damping, 1e-13) * curvature + 1e-30,
                min(_ROUGHEST_STEP, np.sqrt(size / first)),
            )
            hessian, weights = self._hessian(point.weights)
            step = hessian.solve(weights, extra, free, -slopes, precision, allowed / 2)
            point, length = _search(point, step, lower, upper)
            # Where a hinge is slack the curvature says nothing of it, and steps overshoot until damped.
            damping = (
                damping / 10 if length == 1 else min(1.0, max(damping * 4, _LEAST_DAMPING * (1 - length)))
            )
        raise SolveError(
            "The Newton solver did not converge. Try --solver cvxpy, or weights closer together."
        )

    def _hessian(self, weights: Floats) -> tuple[Hessian, Floats]:
        """Slack hinges have no weight. Where they are most of the rows, they are left out."""
        active = weights > 0
        if np.count_nonzero(active) >= _WORTH_SELECTING * len(active):
            return self._whole_hessian, weights
        rows = np.flatnonzero(active)
        return Hessian(self._matrix[rows]), weights[rows]

    @cached_property
    def _whole_hessian(self) -> Hessian:
        return Hessian(self._matrix)


class _Point:
    """The loss, half the weighted sum of squared excesses, at some values."""

    def __init__(self, rows: Rows, transposed: sparse.csc_array, values: Floats) -> None:
        self.rows, self.transposed, self.values = rows, transposed, values
        excess, self.weights = rows.excess(values)
        self._slopes = excess * self.weights
        self.loss = float(excess @ self._slopes) / 2

    @cached_property
    def gradient(self) -> Floats:
        return self.transposed @ self._slopes


def _search(start: _Point, step: Floats, lower: Floats, upper: Floats) -> tuple[_Point, float]:
    """Halve the step, bent at the bounds, until the loss falls."""
    length = 1.0
    while True:
        values = np.minimum(np.maximum(start.values + length * step, lower), upper)
        moved = _Point(start.rows, start.transposed, values)
        shift, change = values - start.values, moved.loss - start.loss
        if abs(change) <= _LOSS_NOISE * start.loss:
            # Rounding hides so small a change in the loss, but the slopes at both ends still show it.
            change = float((start.gradient + moved.gradient) @ shift) / 2
        if change <= _SUFFICIENT_DECREASE * min(0.0, float(start.gradient @ shift)) or length < 1e-12:
            return moved, length
        length /= 2
