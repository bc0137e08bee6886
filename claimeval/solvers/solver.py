"""Chooses a solver and runs it to one optimum, the same from any start."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from claimeval.corpus import Floats, Ints
from claimeval.errors import InputError, SolveError
from claimeval.solvers.newton import Newton
from claimeval.solvers.problem import Entries, Problem, Solution, Terms
from claimeval.solvers.rows import Block, Prepared, prepare

SOLVERS = ("auto", "cvxpy", "newton")
SMALL = 500
"""Up to this many merged terms, `auto` takes cvxpy."""

_SLOPE_PER_WEIGHT = 1e-5
_RELEASED_SLACK = 10
_TIE_BREAK = 1e-4
_MAX_RECENTRINGS = 50


def check_solver(solver: str | None) -> None:
    if solver is not None and solver not in SOLVERS:
        raise InputError(f"There is no solver {solver!r}. Choose from {', '.join(SOLVERS)}.")


def solve(problem: Problem, solver: str | None = None, start: Floats | None = None) -> Solution:
    """Raises `SolveError` rather than return anything but an optimum. NaN in `start` is no opinion."""
    check_solver(solver)
    if not len(problem.lower):
        return Solution(problem.lower, 0.0, "none")
    if solver == "newton" and (solution := _in_one_step(problem)):
        return solution
    prepared, unanchored = prepare(problem)
    solver = _choose(solver, prepared)
    faintest = min((terms.weight for terms in problem.terms if terms.weight), default=1.0)
    if solver == "newton" and not unanchored.any():
        return _releasable(problem, prepared, start, _SLOPE_PER_WEIGHT * faintest)

    loose = np.flatnonzero(unanchored & (prepared.lower < prepared.upper))
    # All tie-breaks together stay weaker than one ground rule.
    tie_break = faintest * min(_TIE_BREAK, 0.1 / max(len(loose), 1))
    tolerance = _SLOPE_PER_WEIGHT * (tie_break if len(loose) else faintest)

    def minimise(task: Prepared, start: Floats | None) -> Floats:
        if solver == "newton":
            return Newton(task).minimise(task.lower, task.upper, start, tolerance)
        from claimeval.solvers import general

        return general.minimise(task)

    if len(loose):
        middle = (problem.lower + problem.upper) / 2
        values = _nearest_optimum(prepared, minimise, loose, tie_break, middle, start)
    else:
        values = minimise(prepared, start)
    return Solution(values, prepared.loss(values), solver)


def _choose(solver: str | None, problem: Prepared) -> str:
    if solver == "newton" and len(problem.linear):
        raise InputError("The Newton solver takes only squared rules. Add ^2, or use --solver cvxpy.")
    if solver is not None and solver != "auto":
        return solver
    small = sum(block.size for block in problem.squared) + len(problem.hard) <= SMALL
    return "cvxpy" if small or len(problem.linear) else "newton"


def _in_one_step(problem: Problem) -> Solution | None:
    """If each term is a square on one variable, such as a claim's support, one Newton step is exact."""
    all_terms = [terms for terms in problem.terms if len(terms.offset)]
    if not all(map(_is_square_on_one_variable, all_terms)):
        return None
    curvature, slope = np.zeros((2, len(problem.lower)))
    for terms in all_terms:
        (entries,), weight = terms.entries, terms.weight or 0
        np.add.at(curvature, entries.variables, weight * entries.coefficients**2)
        np.add.at(slope, entries.variables, weight * entries.coefficients * terms.offset)
    if ((curvature == 0) & (problem.lower < problem.upper)).any():
        return None
    values = np.clip(-slope / np.where(curvature == 0, 1, curvature), problem.lower, problem.upper)
    return Solution(values, sum((t.weight or 0) * t.penalty(values) for t in all_terms), "newton")


def _is_square_on_one_variable(terms: Terms) -> bool:
    return terms.squared and terms.equality and len(terms.entries) == 1 and terms.entries[0].terms is None


def _releasable(problem: Problem, prepared: Prepared, start: Floats | None, tolerance: float) -> Solution:
    """With every variable anchored, the optimum stays unique however the bounds widen."""
    reduced = Newton(prepared)
    values = reduced.minimise(prepared.lower, prepared.upper, start, tolerance)

    def released(variables: Ints) -> Floats:
        # In place, since copies of the bounds would set an evaluation's peak of memory.
        lower, upper = prepared.lower, prepared.upper
        held = lower[variables], upper[variables]
        lower[variables], upper[variables] = problem.lower[variables], problem.upper[variables]
        try:
            return reduced.minimise(lower, upper, values, _RELEASED_SLACK * tolerance)
        finally:
            lower[variables], upper[variables] = held

    return Solution(values, prepared.loss(values), "newton", released)


def _nearest_optimum(
    problem: Prepared,
    minimise: Callable[[Prepared, Floats | None], Floats],
    loose: Ints,
    weight: float,
    centre: Floats,
    values: Floats | None,
) -> Floats:
    """Where rules leave a choice, stay near the middle of the range.

    A faint prior at the middle decides. Moving that prior to the answer, and solving again, removes its bias.
    """
    loss = np.inf
    for _ in range(_MAX_RECENTRINGS):
        prior = Block((Entries(loose, 1.0),), len(loose), centre[loose], centre[loose], weight, weight)
        answer = minimise(replace(problem, squared=[*problem.squared, prior]), values)
        previous, loss = loss, problem.loss(answer)
        if values is not None and previous - loss <= 1e-9 * loss + 1e-5 * weight:
            return values
        centre = values = answer
    raise SolveError("The solver did not settle on an optimum. Add a faint prior to each inferred predicate.")
