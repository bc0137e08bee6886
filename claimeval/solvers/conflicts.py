"""Finds out which hard rules contradict each other."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from claimeval.corpus import Ints
from claimeval.solvers.problem import Problem, Terms
from claimeval.solvers.rows import FEASIBLE, as_rows, merge


@dataclass(frozen=True)
class Conflict:
    names: list[str]
    """Rules that cannot all hold, though any fewer of them can."""
    variables: Ints
    """Those of one ground rule that has to break."""


def smallest_conflict(problem: Problem) -> Conflict | None:
    needed = [terms for terms in problem.terms if terms.weight is None]
    variables = _must_break(problem, needed)
    if variables is None:
        return None
    for terms in list(needed):
        others = [other for other in needed if other is not terms]
        if (found := _must_break(problem, others)) is not None:
            needed, variables = others, found
    return Conflict(list(dict.fromkeys(terms.name for terms in needed)), variables)


def _must_break(problem: Problem, hard: Sequence[Terms]) -> Ints | None:
    """Minimise the total violation; the variables of the worst row, if any is left."""
    rows = as_rows(merge(hard), len(problem.lower))
    if not len(rows):
        return None
    used = np.unique(rows.matrix.indices)
    matrix = sparse.vstack([rows.matrix[:, used], -rows.matrix[:, used]], format="csr")
    limits = np.concatenate([rows.high, -rows.low])
    sides = np.flatnonzero(np.isfinite(limits))
    result = linprog(
        np.concatenate([np.zeros(len(used)), np.ones(len(sides))]),
        A_ub=sparse.hstack([matrix[sides], -sparse.eye_array(len(sides))]),
        b_ub=limits[sides],
        bounds=[*zip(problem.lower[used], problem.upper[used], strict=True), *[(0, None)] * len(sides)],
    )
    if not result.success or (violations := result.x[len(used) :]).max() <= FEASIBLE:
        return None
    return np.asarray(used[matrix[[sides[violations.argmax()]]].indices], dtype=np.int64)
