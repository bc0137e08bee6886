"""The inferred atoms, and the number that each has among the solver's variables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from claimeval.corpus import Ints
from claimeval.inference.facts import Facts, Observations
from claimeval.inference.joins import distinct_rows, first_of_each
from claimeval.rules.checks import Predicates
from claimeval.rules.predicates import Kinds

Family = tuple[str, Kinds]
"""A predicate's key and the kinds of its terms."""


@dataclass(frozen=True)
class Mention:
    """Atoms of one family, as a rule uses them."""

    family: Family
    terms: tuple[Ints, ...]
    size: int


class Unknowns:
    """A predicate on one kind of node has an atom for each node, and one with a source has those it lists.

    Any other has the atoms that rules mention, until a rule ranges over them; that closes the set.
    """

    def __init__(self, predicates: Predicates, observations: Observations) -> None:
        self._predicates = predicates
        self._observations = observations
        self._mentions: dict[Family, list[Mention]] = defaultdict(list)
        self._closed: dict[Family, Facts] = {}
        self.layout: dict[Family, tuple[int, Facts]] = {}
        """After `number`: each family's first variable, and its atoms in order."""
        self.count = 0

    def is_open(self, family: Family) -> bool:
        predicate = self._predicates[family[0]]
        return not predicate.dense and predicate.origin is None and family not in self._closed

    def atoms(self, family: Family) -> Facts:
        key, kinds = family
        predicate = self._predicates[key]
        if predicate.dense:
            return self._observations.of(self._predicates[kinds[0].lower()], kinds)
        if predicate.origin is not None:
            return self._observations.of(predicate, kinds)
        if family not in self._closed:
            terms, size = _joined(self._mentions[family], len(kinds))
            self._closed[family] = Facts(terms, np.ones(size)).take(first_of_each(terms, size))
        return self._closed[family]

    def mention(self, family: Family, terms: tuple[Ints, ...], size: int) -> Mention:
        self._mentions[family].append(mention := Mention(family, terms, size))
        return mention

    def number(self) -> dict[int, Ints]:
        """The variables of every mention, by its `id`."""
        variables: dict[int, Ints] = {}
        for family, mentions in self._mentions.items():
            if self._predicates[family[0]].dense:
                size = self._observations.corpus.count(family[1][0])
                atoms = Facts((np.arange(size),), np.ones(size))
                # Rules with one pattern share their columns, and so their variables.
                shifted = {
                    key: rows + self.count
                    for key, rows in {id(m.terms[0]): m.terms[0] for m in mentions}.items()
                }
                variables |= {id(m): shifted[id(m.terms[0])] for m in mentions}
            else:
                terms, size = _joined(mentions, len(family[1]))
                first, numbers = distinct_rows(terms, size)
                atoms = Facts(terms, np.ones(size)).take(first)
                parts = np.split(numbers + self.count, np.cumsum([m.size for m in mentions], dtype=int))
                variables |= {id(m): part for m, part in zip(mentions, parts, strict=False)}
            self.layout[family] = (self.count, atoms)
            self.count += len(atoms.values)
        return variables


def _joined(mentions: Sequence[Mention], arity: int) -> tuple[tuple[Ints, ...], int]:
    empty = np.empty(0, dtype=np.int64)
    terms = tuple(
        np.concatenate([empty, *(m.terms[position] for m in mentions)]) for position in range(arity)
    )
    return terms, sum(m.size for m in mentions)
