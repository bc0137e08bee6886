"""Takes out variables that only pass a value along, such as a passage between its page and its claim.

Such a variable stands in one square that ties it to another variable, and in at most one other row. With
weights a and b, the two equal one row between their far ends with weight ab / (a + b). This is exact as
long as the variable stays within its bounds, which the caller checks afterwards.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Floats, Ints, Mask
from claimeval.solvers.problem import Entries, Numbers
from claimeval.solvers.rows import Block, at

_MAX_PASSES = 4
_WORTH_A_PASS = 0.05
"""The least share of the rows that a pass must take out."""


@dataclass(frozen=True)
class _Link:
    """The rows that replace those in which `variables` stood, and how far a row's slope moves each."""

    block: Block
    variables: Ints
    response: Numbers


@dataclass(frozen=True)
class Elimination:
    """With nothing else acting on it, each of `variables` equals `rest + slope * values[partners]`."""

    variables: Ints
    partners: Ints
    rest: Numbers
    slope: Numbers
    links: Sequence[_Link] = ()

    def restore(self, values: Floats) -> None:
        """Fill in the variables that were taken out."""
        values[self.variables] = self.rest + self.slope * values[self.partners]
        for link in self.links:
            excess, weights = link.block.excess(values)
            excess *= weights
            excess *= link.response
            np.subtract.at(values, link.variables, excess)


def eliminate(blocks: Sequence[Block], eligible: Mask) -> tuple[list[Block], list[Elimination]]:
    """The smaller problem, and the steps that led to it, to be undone from the last."""
    blocks = list(blocks)
    steps: list[Elimination] = []
    while len(steps) < _MAX_PASSES and (found := _next_tie(blocks, eligible)):
        position, end, chosen = found
        blocks, step = _eliminated(blocks, position, end, chosen, len(eligible))
        steps.append(step)
    return blocks, steps


def _next_tie(blocks: Sequence[Block], eligible: Mask) -> tuple[int, int, Mask] | None:
    """A block of ties, which of its two entries can be taken out, and in which rows."""
    least = max(1.0, _WORTH_A_PASS * sum(block.size for block in blocks))
    ties = [
        position
        for position, block in enumerate(blocks)
        if len(block.entries) == 2
        and block.size >= least
        and block.is_tie
        and np.all(block.below == block.above)
    ]
    if not ties:
        return None
    few = eligible & (_degrees(blocks, len(eligible)) <= 2)
    for position in sorted(ties, key=lambda position: -blocks[position].size):
        ends = [few[entries.variables] for entries in blocks[position].entries]
        end = int(np.count_nonzero(ends[1]) > np.count_nonzero(ends[0]))
        if np.count_nonzero(ends[end]) < least:
            continue
        once = _degrees([blocks[position]], len(eligible)) == 1
        chosen = ends[end] & once[blocks[position].entries[end].variables]
        if np.count_nonzero(chosen) >= least:
            return position, end, chosen
    return None


def _degrees(blocks: Sequence[Block], count: int) -> NDArray[np.int32]:
    degrees = np.zeros(count, dtype=np.int32)
    for entries in (entries for block in blocks for entries in block.entries):
        np.add.at(degrees, entries.variables, np.int32(1))
    return degrees


def _eliminated(
    blocks: Sequence[Block], position: int, end: int, chosen: Mask, count: int
) -> tuple[list[Block], Elimination]:
    ties = blocks[position]
    own, partner = ties.entries[end], ties.entries[1 - end]
    rest, slope = ties.low / own.coefficients, -partner.coefficients / own.coefficients
    curvature = ties.above * own.coefficients**2
    tie_of = np.full(count, -1, dtype=np.int32)
    tie_of[own.variables] = np.where(chosen, np.arange(ties.size, dtype=np.int32), -1)
    left, links = [], []
    for block in (block for other, block in enumerate(blocks) if other != position):
        hit = [place for place, entries in enumerate(block.entries) if tie_of[entries.variables].max() >= 0]
        # A row may lose only one variable, and a sum none.
        for place in hit if block.has_sums else hit[1:]:
            tie_of[block.entries[place].variables] = -1
        if block.has_sums or not hit:
            left.append(block)
            continue
        linked = tie_of[block.entries[hit[0]].variables] >= 0
        rows = block.take(linked)
        gone = rows.entries[hit[0]]
        tie = tie_of[gone.variables].astype(np.int64)
        instead = Entries(partner.variables[tie], gone.coefficients * at(slope, tie))
        shift, response = gone.coefficients * at(rest, tie), gone.coefficients / at(curvature, tie)
        link = Block(
            (*rows.entries[: hit[0]], instead, *rows.entries[hit[0] + 1 :]),
            rows.size,
            rows.low - shift,
            rows.high - shift,
            *(weight / (1 + weight * response * gone.coefficients) for weight in (rows.below, rows.above)),
        )
        links.append(_Link(link, gone.variables, response))
        left += [block.take(~linked), _without_repeats(link, count)]
    out = tie_of[own.variables] >= 0
    taken: Mask | slice = slice(None) if out.all() else out
    step = Elimination(
        own.variables[taken], partner.variables[taken], at(rest, taken), at(slope, taken), links
    )
    return [block for block in (*left, ties.take(~out)) if block.size], step


def _without_repeats(block: Block, count: int) -> Block:
    """Equal rows, as those of a page's passages on one claim are, become one with their summed weight."""
    numbers = (block.low, block.high, block.below, block.above, *(e.coefficients for e in block.entries))
    if len(block.entries) != 2 or any(map(np.ndim, numbers)):
        return block
    first, second = block.entries
    pairs, repeats = np.unique(
        first.variables.astype(np.int64) * count + second.variables, return_counts=True
    )
    if len(pairs) == block.size:
        return block
    entries = tuple(
        replace(e, variables=v) for e, v in zip(block.entries, np.divmod(pairs, count), strict=True)
    )
    times = repeats.astype(np.float64)
    return Block(entries, len(pairs), block.low, block.high, block.below * times, block.above * times)
