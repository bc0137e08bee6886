"""Takes out variables that only pass a pull along, such as a passage between its page and its claim.

Such a variable has one two-sided square, its spring, and at most one other row. The two act as springs
in series: like one row between their far ends, with weight ab / (a + b). This is exact as long as the
variable stays within its bounds, which the caller checks afterwards.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from claimeval.corpus import Floats, Ints, Mask
from claimeval.solvers.rows import Rows, merge_parallel


@dataclass(frozen=True)
class Series:
    rows: Rows
    """The smaller problem."""
    kept: Ints
    """Its variables, as numbered in the whole one."""
    _substitution: sparse.csr_array
    _rest: Floats
    _links: Rows
    _link_variables: Ints
    _give: Floats

    def expand(self, values: Floats) -> Floats:
        """Every variable's value, from those of the kept ones."""
        whole: Floats = self._substitution @ values + self._rest
        excess = self._links.excess(values)
        whole[self._link_variables] -= self._give * excess * self._links.weights(excess)
        return whole


def eliminate(rows: Rows, eligible: Mask) -> Series:
    matrix, count = rows.matrix, rows.matrix.shape[1]
    degrees = np.bincount(matrix.indices, minlength=count)
    entries = np.flatnonzero((eligible & (degrees <= 2))[matrix.indices])
    row = np.repeat(np.arange(len(rows)), np.diff(matrix.indptr))[entries]
    variable, coefficient = matrix.indices[entries], matrix.data[entries]

    # Each variable's spring, as a position among `entries`. Rows may lose only one variable each, and a
    # spring's other variables must stay.
    spring_of = np.full(count, -1, dtype=np.int32)
    springs = np.flatnonzero(((rows.low == rows.high) & (rows.below == rows.above))[row])
    spring_of[variable[springs]] = springs
    candidates = spring_of[variable] >= 0
    row_before, variable_before = row[candidates], variable[candidates]
    spring_of[variable_before[1:][row_before[1:] == row_before[:-1]]] = -1

    gone = spring_of >= 0
    kept = np.flatnonzero(~gone)
    spring = spring_of[gone]
    spring_row, pivot = row[spring], coefficient[spring]
    rest = np.zeros(count)
    rest[gone] = rows.low[spring_row] / pivot
    substitution = _substitution(matrix, gone, kept, spring_row, pivot)

    own_spring = spring_of[variable]
    link = np.flatnonzero((own_spring >= 0) & (own_spring != np.arange(len(entries))))
    link_spring = own_spring[link]
    give = coefficient[link] / (rows.above[row[link_spring]] * coefficient[link_spring] ** 2)
    compliance = np.zeros(len(rows))
    compliance[row[link]] = give * coefficient[link]

    untouched = np.ones(len(rows), dtype=bool)
    untouched[spring_row] = untouched[row[link]] = False
    links, others = (
        _substituted(rows, r, substitution, rest, compliance) for r in (row[link], np.flatnonzero(untouched))
    )
    return Series(merge_parallel(links) + others, kept, substitution, rest, links, variable[link], give)


def _substitution(
    matrix: sparse.csr_array, gone: Mask, kept: Ints, spring_row: Ints, pivot: Floats
) -> sparse.csr_array:
    """Maps the kept variables to all, with each spring at rest."""
    springs = matrix[spring_row][:, kept]
    springs.data /= -np.repeat(pivot, np.diff(springs.indptr))
    order = np.empty(len(gone), dtype=np.int32)
    order[kept] = np.arange(len(kept))
    order[gone] = np.arange(len(kept), len(gone))
    return sparse.vstack([sparse.eye_array(len(kept), format="csr"), springs], format="csr")[order]


def _substituted(
    rows: Rows, chosen: Ints, substitution: sparse.csr_array, rest: Floats, compliance: Floats
) -> Rows:
    part, softening = rows.take(chosen), compliance[chosen]
    shift = part.matrix @ rest
    below, above = (weights / (1 + weights * softening) for weights in (part.below, part.above))
    return Rows(part.matrix @ substitution, part.low - shift, part.high - shift, below, above)
