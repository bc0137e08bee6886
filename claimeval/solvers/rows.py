"""Terms as the rows of one sparse matrix, with twins and mirror images merged."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats, Ints, Mask
from claimeval.solvers.problem import Entries, Terms


@dataclass(frozen=True)
class Rows:
    """Each row of `matrix @ values` belongs within [low, high].

    Straying below or above costs that side's weight times the distance, or its square. A side with no
    weight has an infinite bound.
    """

    matrix: sparse.csr_array
    low: Floats
    high: Floats
    below: Floats
    above: Floats

    def __len__(self) -> int:
        return len(self.low)

    def excess(self, values: Floats) -> Floats:
        """How far each row is above its interval; negative if it is below."""
        levels: Floats = self.matrix @ values
        levels -= np.minimum(np.maximum(levels, self.low), self.high)
        return levels

    def weights(self, excess: Floats, among: Ints | slice = slice(None)) -> Floats:
        """`excess` has a value for each of the rows `among`."""
        return np.where(excess > 0, self.above[among], self.below[among])

    def loss(self, values: Floats, squared: bool) -> float:
        excess = self.excess(values)
        return float(self.weights(excess) @ (np.square(excess) if squared else np.abs(excess)))

    def take(self, rows: Ints | Mask) -> Self:
        return type(self)(
            self.matrix[rows], self.low[rows], self.high[rows], self.below[rows], self.above[rows]
        )

    def __add__(self, other: "Rows") -> "Rows":
        return stack([self, other]) if len(other) else self


@dataclass(frozen=True)
class Block:
    """Rows that come from one rule, or from several with the same entries. None stands for an open side."""

    entries: tuple[Entries, ...]
    size: int
    low: Floats | None
    high: Floats | None
    below: float
    above: float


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
    def spread(parts: list[Floats | float]) -> Floats:
        return np.concatenate([np.empty(0), *map(np.broadcast_to, parts, (block.size for block in blocks))])

    matrices = [_matrix(block, variables) for block in blocks] or [sparse.csr_array((0, variables))]
    return Rows(
        sparse.vstack(matrices, format="csr"),
        spread([-np.inf if block.low is None else block.low for block in blocks]),
        spread([np.inf if block.high is None else block.high for block in blocks]),
        spread([block.below for block in blocks]),
        spread([block.above for block in blocks]),
    )


def stack(parts: Sequence[Rows]) -> Rows:
    columns = zip(*((part.low, part.high, part.below, part.above) for part in parts), strict=True)
    return Rows(sparse.vstack([part.matrix for part in parts], format="csr"), *map(np.concatenate, columns))


def merge_parallel(rows: Rows) -> Rows:
    """Rows that differ only in their weights, as those of a page's passages do, become one."""
    # Two random projections tell rows apart: that both should agree by chance is beyond any real size.
    random = np.random.default_rng(0)
    low, high = np.arctan(rows.low), np.arctan(rows.high)
    first, second = (
        rows.matrix @ random.random(rows.matrix.shape[1]) + random.random() * low + random.random() * high
        for _ in range(2)
    )
    order = np.argsort(first)
    starts = np.ones(len(rows), dtype=bool)
    starts[1:] = (np.diff(first[order]) != 0) | (np.diff(second[order]) != 0)
    leader = np.empty(len(rows), dtype=np.int64)
    leader[order] = order[starts][np.cumsum(starts) - 1]
    below, above = (np.bincount(leader, side, len(rows)).astype(float) for side in (rows.below, rows.above))
    return replace(rows, below=below, above=above).take(np.sort(order[starts]))


def _block(terms: Terms) -> Block:
    """With the entries in a set order and the first coefficient positive, so that twins look alike."""
    weight = 1.0 if terms.weight is None else terms.weight
    entries = tuple(sorted((e for e in terms.entries if len(e.variables)), key=lambda e: e.variables[0]))
    size, other_side = len(terms.offset), weight if terms.equality else 0.0
    if entries and np.ravel(entries[0].coefficients)[0] < 0:
        entries = tuple(replace(e, coefficients=-e.coefficients) for e in entries)
        return Block(
            entries, size, terms.offset, terms.offset if terms.equality else None, weight, other_side
        )
    bound = -terms.offset
    return Block(entries, size, bound if terms.equality else None, bound, other_side, weight)


def _joined(a: Block, b: Block) -> Block | None:
    if a.size != b.size or len(a.entries) != len(b.entries):
        return None
    pairs = [(a.low, b.low), (a.high, b.high)]
    if not all(map(_same_entries, a.entries, b.entries)) or not all(
        x is None or y is None or np.array_equal(x, y) for x, y in pairs
    ):
        return None
    low, high = (y if x is None else x for x, y in pairs)
    if low is not None and high is not None and (low > high).any():
        return None
    return Block(a.entries, a.size, low, high, a.below + b.below, a.above + b.above)


def _same_entries(a: Entries, b: Entries) -> bool:
    pairs = [(a.coefficients, b.coefficients), (a.variables, b.variables), (a.terms, b.terms)]
    return all(x is y or np.array_equal(x, y) for x, y in pairs)  # type: ignore[arg-type]


def _matrix(block: Block, variables: int) -> sparse.csr_array:
    entries, shape = block.entries, (block.size, variables)
    if not entries:
        return sparse.csr_array(shape)
    coefficients = [np.broadcast_to(e.coefficients, len(e.variables)) for e in entries]
    if all(e.terms is None for e in entries):
        columns = np.stack([e.variables for e in entries], axis=1, dtype=np.int32, casting="same_kind")
        starts = np.arange(0, columns.size + 1, len(entries), dtype=np.int32)
        matrix = sparse.csr_array((np.stack(coefficients, axis=1).ravel(), columns.ravel(), starts), shape)
        matrix.sum_duplicates()
    else:
        rows = np.concatenate([np.arange(block.size) if e.terms is None else e.terms for e in entries])
        columns = np.concatenate([e.variables for e in entries])
        places = (rows.astype(np.int32), columns.astype(np.int32))
        matrix = sparse.csr_array((np.concatenate(coefficients), places), shape)
    matrix.eliminate_zeros()
    return matrix
