"""The matrix-free solver, for squared hinges and hard constraints."""

from dataclasses import replace

import numpy as np

from claimeval.corpus import Floats
from claimeval.solvers.newton import descend
from claimeval.solvers.prepared import FEASIBLE, Prepared
from claimeval.solvers.problem import InfeasibleError
from claimeval.solvers.rows import Rows
from claimeval.solvers.series import eliminate

_FIRST_PENALTY, _LAST_PENALTY = 10.0, 1e11


class Reduced:
    """A problem with its series variables taken out, which can then be solved within several bounds."""

    def __init__(self, problem: Prepared) -> None:
        eligible = problem.lower < problem.upper
        eligible[problem.hard.matrix.indices] = False
        self._problem = problem
        self._series = eliminate(problem.squared, eligible)
        self._hard = replace(problem.hard, matrix=problem.hard.matrix[:, self._series.kept])

    def minimise(self, lower: Floats, upper: Floats, start: Floats, tolerance: float) -> Floats:
        series, kept = self._series, self._series.kept
        values = series.expand(
            _constrained(series.rows, self._hard, lower[kept], upper[kept], start[kept], tolerance)
        )
        clipped = np.clip(values, lower, upper)
        if np.abs(values - clipped).max() <= FEASIBLE:
            return clipped
        return _constrained(self._problem.squared, self._problem.hard, lower, upper, clipped, tolerance)


def _constrained(
    soft: Rows, hard: Rows, lower: Floats, upper: Floats, values: Floats, tolerance: float
) -> Floats:
    """The method of multipliers: hard rows become squared ones, shifted until they hold."""
    if not len(hard):
        return descend(soft, lower, upper, values, tolerance)
    scale = max(soft.below.max(initial=0), soft.above.max(initial=0)) or 1.0
    penalty, shift, last_error = _FIRST_PENALTY, np.zeros(len(hard)), np.inf
    while penalty <= _LAST_PENALTY:
        weights = np.full(len(hard), penalty * scale)
        shifted = Rows(hard.matrix, hard.low - shift, hard.high - shift, weights, weights)
        values = descend(soft + shifted, lower, upper, values, tolerance)
        excess = shifted.excess(values)
        # Zero only where a row holds, and pushes only if it is at its bound.
        error = np.abs(excess - shift).max()
        if error <= FEASIBLE:
            return values
        growth = 10 if error > last_error / 4 else 1
        penalty, shift, last_error = penalty * growth, excess / growth, error
    raise InfeasibleError
