"""A problem in the form that the solvers work on."""

from dataclasses import dataclass

import numpy as np

from claimeval.corpus import Floats, Mask
from claimeval.solvers.problem import InfeasibleError, Problem
from claimeval.solvers.rows import Block, Rows, as_rows, merge

FEASIBLE = 1e-7
"""How far a hard row may be from its interval."""
_ANCHOR_PASSES = 4


@dataclass(frozen=True)
class Prepared:
    lower: Floats
    upper: Floats
    squared: list[Block]
    linear: Rows
    hard: Rows
    """Those with several variables; the others have become bounds."""

    def loss(self, values: Floats) -> float:
        return sum(block.loss(values, squared=True) for block in self.squared) + self.linear.loss(
            values, squared=False
        )


def prepare(problem: Problem) -> tuple[Prepared, Mask]:
    """Also returns the variables whose optimum, unless they are held, may not be unique."""
    count = len(problem.lower)
    squared = merge([terms for terms in problem.terms if terms.weight and terms.squared])
    linear = merge([terms for terms in problem.terms if terms.weight and not terms.squared])
    hard = as_rows(merge([terms for terms in problem.terms if terms.weight is None]), count)
    widths = np.diff(hard.matrix.indptr)
    constant = hard.take(widths == 0)
    lower, upper = _tightened(problem, hard.take(widths == 1))
    if (lower - upper).max() > FEASIBLE or (np.abs(constant.excess(lower)[0]) > FEASIBLE).any():
        raise InfeasibleError
    np.minimum(lower, upper, out=lower)
    prepared = Prepared(lower, upper, squared, as_rows(linear, count), hard.take(widths > 1))
    return prepared, ~_anchored(squared, count) & (problem.lower < problem.upper)


def _tightened(problem: Problem, single: Rows) -> tuple[Floats, Floats]:
    lower, upper = problem.lower.copy(), problem.upper.copy()
    ends = np.stack([single.low, single.high]) / single.matrix.data
    np.maximum.at(lower, single.matrix.indices, ends.min(axis=0))
    np.minimum.at(upper, single.matrix.indices, ends.max(axis=0))
    return lower, upper


def _anchored(squared: list[Block], count: int) -> Mask:
    """The variables that a two-sided square ties to a number, directly or through a few others."""
    anchored = np.zeros(count, dtype=bool)
    ties = [
        [entries.variables for entries in block.entries]
        for block in sorted(squared, key=lambda block: (len(block.entries), block.size))
        if len(block.entries) in (1, 2) and block.is_tie
    ]
    for tie in ties * _ANCHOR_PASSES:
        if anchored.all():
            break
        reached = slice(None) if len(tie) == 1 else anchored[tie[0]] | anchored[tie[1]]
        for variables in tie:
            anchored[variables[reached]] = True
    return anchored
