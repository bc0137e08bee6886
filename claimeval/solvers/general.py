"""The general solver and the reference: cvxpy with Clarabel."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace

import cvxpy as cp
import numpy as np

from claimeval.corpus import Floats, Mask
from claimeval.errors import SolveError
from claimeval.solvers.problem import InfeasibleError
from claimeval.solvers.rows import Prepared, Rows, as_rows

Levels = Callable[[Rows, Mask], cp.Expression]

# A value's error goes as the square root of the gap over the faintest weight, so Clarabel's usual gap of
# 1e-8 is too wide. Here it is the fallback, which Clarabel reports as "inaccurate".
_SETTINGS = {
    "tol_gap_abs": 1e-13,
    "tol_gap_rel": 1e-13,
    "tol_feas": 1e-10,
    "reduced_tol_gap_abs": 1e-8,
    "reduced_tol_gap_rel": 1e-8,
    "reduced_tol_feas": 1e-8,
}


def minimise(problem: Prepared) -> Floats:
    # An interior-point method needs room, so fixed variables become constants. One is left to cvxpy
    # even if all are fixed.
    free = problem.lower < problem.upper
    free[0] |= not free.any()
    values = np.where(free, 0.0, problem.lower)
    x = cp.Variable(int(free.sum()))

    def levels(rows: Rows, chosen: Mask) -> cp.Expression:
        matrix = rows.matrix[chosen]
        return matrix[:, free] @ x + matrix @ values

    costs = [cp.Constant(0), *_squared_costs(as_rows(problem.squared, len(free)), levels)]
    costs += [weights @ cp.pos(excess) for weights, excess in _sides(problem.linear, levels)]
    equal = problem.hard.low == problem.hard.high
    constraints = [x >= problem.lower[free], x <= problem.upper[free]]
    constraints += [excess <= 0 for _, excess in _sides(problem.hard.take(~equal), levels)]
    if equal.any():
        constraints.append(levels(problem.hard, equal) == problem.hard.low[equal])
    _run(cp.Problem(cp.Minimize(cp.sum(costs)), constraints))
    values[free] = x.value
    return np.clip(values, problem.lower, problem.upper)


def _squared_costs(rows: Rows, levels: Levels) -> Iterator[cp.Expression]:
    """What both sides of a row share is a plain square, which needs no inequality."""
    shared = np.minimum(rows.below, rows.above) * (rows.low == rows.high)
    if (two_sided := shared > 0).any():
        yield shared[two_sided] @ cp.square(levels(rows, two_sided) - rows.low[two_sided])
    rest = replace(rows, below=rows.below - shared, above=rows.above - shared)
    yield from (weights @ cp.square(cp.pos(excess)) for weights, excess in _sides(rest, levels))


def _sides(rows: Rows, levels: Levels) -> Iterator[tuple[Floats, cp.Expression]]:
    for sign, weights, bounds in ((1, rows.above, rows.high), (-1, rows.below, rows.low)):
        if (used := weights > 0).any():
            yield weights[used], sign * (levels(rows, used) - bounds[used])


def _run(problem: cp.Problem) -> None:
    try:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            problem.solve(solver=cp.CLARABEL, **_SETTINGS)
    except cp.SolverError as error:
        raise SolveError(
            "Clarabel could not reach the optimum. Bring the weights closer together."
        ) from error
    if problem.status in (cp.INFEASIBLE, cp.INFEASIBLE_INACCURATE):
        raise InfeasibleError
    if problem.status not in (cp.OPTIMAL, cp.OPTIMAL_INACCURATE):
        raise SolveError(f"Clarabel stopped short of the optimum: {problem.status}.")
