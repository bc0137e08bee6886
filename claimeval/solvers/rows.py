"""A problem as the solvers take it: ground terms as rows, each of which belongs within an interval."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats, Ints, Mask
from claimeval.solvers.problem import Entries, InfeasibleError, Numbers, Problem, Terms, compact, linear_part

FEASIBLE = 1e-7
"""How far a hard row may be from its interval."""
_ANCHOR_PASSES = 4


class Hinges(ABC):
    """Each row's level belongs within [low, high].

    Straying below or above costs that side's weight times the distance, or its square. A side with no
    weight has an infinite bound.
    """

    low: Numbers
    high: Numbers
    below: Numbers
    above: Numbers

    @abstractmethod
    def levels(self, values: Floats) -> Floats: ...

    def excess(self, values: Floats) -> tuple[Floats, Floats]:
        """How far each row is above its interval, negative if below, and its weight there, 0 if within."""
        levels = self.levels(values)
        weights: Any = (levels >= self.high) * self.above
        weights += (levels < self.low) * self.below
        levels -= np.minimum(np.maximum(levels, self.low), self.high)
        return levels, weights

    def loss(self, values: Floats, squared: bool) -> float:
        excess, weights = self.excess(values)
        return float(weights @ (np.square if squared else np.abs)(excess, out=excess))


@dataclass(frozen=True)
class Block(Hinges):
    """Rows that come from one rule, or from several with the same entries."""

    entries: tuple[Entries, ...]
    size: int
    low: Numbers
    high: Numbers
    below: Numbers
    above: Numbers

    @property
    def has_sums(self) -> bool:
        return any(entries.terms is not None for entries in self.entries)

    @property
    def is_tie(self) -> bool:
        """Whether each row holds its level to one number, and has one variable from each of the entries."""
        plain = not self.has_sums and all(np.all(entries.coefficients) for entries in self.entries)
        return plain and bool(np.all(self.low == self.high))

    def levels(self, values: Floats) -> Floats:
        return linear_part(self.entries, values, self.size)

    def take(self, chosen: Mask) -> "Block":
        """For a block with no sums."""
        if chosen.all():
            return self
        rows = np.flatnonzero(chosen)
        entries = tuple(Entries(e.variables[rows], at(e.coefficients, rows)) for e in self.entries)
        return Block(
            entries, len(rows), *(at(c, rows) for c in (self.low, self.high, self.below, self.above))
        )

    def renumbered(self, numbers: Ints) -> "Block":
        return replace(self, entries=tuple(replace(e, variables=numbers[e.variables]) for e in self.entries))


@dataclass(frozen=True)
class Rows(Hinges):
    matrix: sparse.csr_array
    low: Floats
    high: Floats
    below: Floats
    above: Floats

    def __len__(self) -> int:
        return len(self.low)

    def levels(self, values: Floats) -> Floats:
        return self.matrix @ values

    def take(self, rows: Ints | Mask) -> "Rows":
        return Rows(self.matrix[rows], self.low[rows], self.high[rows], self.below[rows], self.above[rows])


def at(numbers: Numbers, rows: Ints | Mask | slice) -> Numbers:
    return numbers[rows] if isinstance(numbers, np.ndarray) else numbers


def merge(all_terms: Sequence[Terms]) -> list[Block]:
    """Contrapositives add their weights; a hinge and its mirror image become one two-sided row."""
    blocks: list[Block] = []
    for block in (_block(terms) for terms in all_terms if len(terms.offset)):
        for position, other in enumerate(blocks):
            if (joined := _joined(other, block)) is not None:
                blocks[position] = joined
                break
        else:
            blocks.append(block)
    return blocks


def as_rows(blocks: Sequence[Block], variables: int) -> Rows:
    def column(name: str) -> Floats:
        return np.concatenate([np.empty(0), *(np.broadcast_to(getattr(b, name), b.size) for b in blocks)])

    matrices = [_matrix(block, variables) for block in blocks] or [sparse.csr_array((0, variables))]
    matrix = sparse.vstack(matrices, format="csr") if len(matrices) > 1 else matrices[0]
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    return Rows(matrix, *map(column, ("low", "high", "below", "above")))


def _block(terms: Terms) -> Block:
    """With the entries in a set order and the first coefficient positive, so that twins look alike."""
    weight = 1.0 if terms.weight is None else terms.weight
    used = (replace(e, coefficients=compact(e.coefficients)) for e in terms.entries if len(e.variables))
    entries = tuple(sorted(used, key=lambda e: e.variables[0]))
    size, offset, other_side = len(terms.offset), compact(terms.offset), weight if terms.equality else 0.0
    if entries and np.ravel(entries[0].coefficients)[0] < 0:
        entries = tuple(replace(e, coefficients=-e.coefficients) for e in entries)
        return Block(entries, size, offset, offset if terms.equality else np.inf, weight, other_side)
    return Block(entries, size, -offset if terms.equality else -np.inf, -offset, other_side, weight)


def _joined(a: Block, b: Block) -> Block | None:
    if a.size != b.size or len(a.entries) != len(b.entries):
        return None
    if not all(map(_same_entries, a.entries, b.entries)):
        return None
    if (a.below and b.below and np.any(a.low != b.low)) or (a.above and b.above and np.any(a.high != b.high)):
        return None
    low, high = a.low if a.below else b.low, a.high if a.above else b.high
    return (
        None
        if np.any(low > high)
        else Block(a.entries, a.size, low, high, a.below + b.below, a.above + b.above)
    )


def _same_entries(a: Entries, b: Entries) -> bool:
    pairs = [(a.coefficients, b.coefficients), (a.variables, b.variables), (a.terms, b.terms)]
    return all(x is y or np.array_equal(x, y) for x, y in pairs)  # type: ignore[arg-type]


def _matrix(block: Block, variables: int) -> sparse.csr_array:
    entries, shape = block.entries, (block.size, variables)
    if not entries:
        return sparse.csr_array(shape)
    coefficients = [np.broadcast_to(np.asarray(e.coefficients, float), len(e.variables)) for e in entries]
    if not block.has_sums:
        columns = np.stack([e.variables for e in entries], axis=1, dtype=np.int32, casting="same_kind")
        starts = np.arange(0, columns.size + 1, len(entries), dtype=np.int32)
        return sparse.csr_array((np.stack(coefficients, axis=1).ravel(), columns.ravel(), starts), shape)
    rows = np.concatenate([np.arange(block.size) if e.terms is None else e.terms for e in entries])
    columns = np.concatenate([e.variables for e in entries])
    return sparse.csr_array(
        (np.concatenate(coefficients), (rows.astype(np.int32), columns.astype(np.int32))), shape
    )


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
