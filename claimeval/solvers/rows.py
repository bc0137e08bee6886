"""Ground terms as rows, each of which belongs within an interval: by rule, or as one sparse matrix."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats, Ints, Mask
from claimeval.solvers.problem import Entries, Numbers, Terms, compact, linear_part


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
