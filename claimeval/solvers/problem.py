"""The problem that every solver takes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from claimeval.corpus import Floats, Ints
from claimeval.errors import SolveError

Numbers = Floats | float
"""One for each row, or one for all."""


def compact(values: Numbers) -> Numbers:
    """One number in place of a column that holds no other, which saves memory and passes over it."""
    if not isinstance(values, np.ndarray) or not values.size:
        return values
    first = values.flat[0]
    return float(first) if not any(values.strides) or (values == first).all() else values


@dataclass(frozen=True)
class Entries:
    """Variables and their coefficients in a rule's terms: one for each term, unless `terms` says which."""

    variables: Ints
    coefficients: Numbers
    terms: Ints | None = None


def linear_part(all_entries: Sequence[Entries], values: Floats, size: int) -> Floats:
    """For each of `size` terms, the sum of its coefficients times its variables' values."""
    total = None
    for entries in all_entries:
        part = values[entries.variables]
        part *= entries.coefficients
        if entries.terms is not None:
            part = np.bincount(entries.terms, part, size).astype(float, copy=False)
        total = part if total is None else np.add(total, part, out=total)
    return np.zeros(size) if total is None else total


@dataclass(frozen=True)
class Terms:
    """One rule's ground terms. Each has a residual: its offset plus its entries' coefficients times values.

    The distance to satisfaction is the residual's positive part, or its size in an equality.
    """

    name: str
    offset: Floats
    entries: tuple[Entries, ...]
    weight: float | None
    """None where the distance must be zero."""
    squared: bool = False
    equality: bool = False

    def residuals(self, values: Floats) -> Floats:
        return self.offset + linear_part(self.entries, values, len(self.offset))

    def penalty(self, values: Floats) -> float:
        """The loss at weight 1."""
        residuals = self.residuals(values)
        distances = np.abs(residuals) if self.equality else np.maximum(residuals, 0)
        return float(distances @ distances if self.squared else distances.sum())


@dataclass(frozen=True)
class Problem:
    """Minimise the weighted terms' loss, within the bounds and the hard terms."""

    lower: Floats
    upper: Floats
    terms: Sequence[Terms]


@dataclass(frozen=True)
class Solution:
    values: Floats
    objective: float
    solver: str
    released: Callable[[Ints], Floats] | None = None
    """Where it is quick: the optimum if the hard terms on some single variables were lifted."""


class InfeasibleError(SolveError):
    """Hard terms contradict each other. `conflicts.smallest_conflict` finds which."""
