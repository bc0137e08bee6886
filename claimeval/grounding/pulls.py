"""The slope of each ground rule's loss in each claim's score, which explanations show as its pull."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Floats, Ints
from claimeval.grounding.ground import Grounding
from claimeval.solvers.problem import Entries, Terms

_TIGHT = 1e-6


@dataclass(frozen=True)
class Pulls:
    """The ground terms of one rule that pull on a claim."""

    rule: int
    term: Ints
    """Which of the rule's ground terms each pull comes from."""
    claim: Ints
    passage: Ints
    """The passage whose credibility is in the same term, or -1."""
    pull: Floats
    """Minus the slope of the loss in the claim's score: positive toward true. NaN for a hard rule."""


def pulls(grounding: Grounding, values: Floats) -> Iterator[Pulls]:
    """A hard rule is listed wherever it holds with nothing to spare."""
    for position, terms in zip(grounding.rules, grounding.problem.terms, strict=True):
        if position is None:
            continue
        slopes, passages = _slopes(terms, values), np.full(len(terms.offset), -1)
        for entries in terms.entries:
            rows = _rows(grounding, entries, ("credible", (EVIDENCE,)))
            passages[_owners(entries)[rows >= 0]] = rows[rows >= 0]
        for entries in terms.entries:
            claims, owners = _rows(grounding, entries, ("correct", (CLAIM,))), _owners(entries)
            pull = -slopes[owners] * entries.coefficients
            acting = (claims >= 0) & ~(np.abs(pull) < _TIGHT)
            if acting.any():
                yield Pulls(position, owners[acting], claims[acting], passages[owners[acting]], pull[acting])


def _slopes(terms: Terms, values: Floats) -> Floats:
    residuals = terms.residuals(values)
    if terms.weight is None:
        return np.where(residuals > -_TIGHT, np.nan, 0.0)
    excess = residuals if terms.equality else np.maximum(residuals, 0)
    if terms.squared:
        return 2 * terms.weight * excess
    # At its kink, a linear rule pulls as a hard one does.
    return np.where(np.abs(residuals) < _TIGHT, np.nan, terms.weight * np.sign(excess))


def _owners(entries: Entries) -> Ints:
    return np.arange(len(entries.variables)) if entries.terms is None else entries.terms


def _rows(grounding: Grounding, entries: Entries, family: tuple[str, tuple[str]]) -> Ints:
    """The node of each entry that is of this family; -1 for the others."""
    if family not in grounding.layout:
        return np.full(len(entries.variables), -1)
    first, atoms = grounding.layout[family]
    rows = entries.variables - first
    return np.where((rows >= 0) & (rows < len(atoms.values)), rows, -1)
