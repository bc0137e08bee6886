"""The inferred atoms, and the number that each has among the solver's variables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from claimeval.corpus import Ints
from claimeval.grounding.facts import Facts, Observations
from claimeval.grounding.joins import distinct_rows, first_of_each
from claimeval.rules.checks import Predicates
from claimeval.rules.predicates import Kinds

Family = tuple[str, Kinds]
"""A predicate's key and the kinds of its terms."""


@dataclass(frozen=True, eq=False)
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

    def number(self) -> dict[Mention, Ints]:
        """The variables of every mention."""
        variables: dict[Mention, Ints] = {}
        for family, mentions in self._mentions.items():
            numbering = self._number_nodes if self._predicates[family[0]].dense else self._number_mentioned
            atoms, numbers = numbering(family, mentions)
            variables.update(zip(mentions, numbers, strict=True))
            self.layout[family] = (self.count, atoms)
            self.count += len(atoms.values)
        return variables

    def _number_nodes(self, family: Family, mentions: Sequence[Mention]) -> tuple[Facts, list[Ints]]:
        size = self._observations.corpus.count(family[1][0])
        columns = [mention.terms[0] for mention in mentions]
        # Rules with one pattern share their columns, and so their variables.
        distinct = {id(column): column for column in columns}
        shifted = {key: column + self.count for key, column in distinct.items()}
        return Facts.by_row(np.ones(size)), [shifted[id(column)] for column in columns]

    def _number_mentioned(self, family: Family, mentions: Sequence[Mention]) -> tuple[Facts, list[Ints]]:
        terms, size = _joined(mentions, len(family[1]))
        first, numbers = distinct_rows(terms, size)
        ends = np.cumsum([mention.size for mention in mentions], dtype=int)
        return Facts(terms, np.ones(size)).take(first), np.split(numbers + self.count, ends)[:-1]


def _joined(mentions: Sequence[Mention], arity: int) -> tuple[tuple[Ints, ...], int]:
    empty = np.empty(0, dtype=np.int64)
    columns = ([mention.terms[position] for mention in mentions] for position in range(arity))
    terms = tuple(np.concatenate([empty, *parts]) for parts in columns)
    return terms, sum(mention.size for mention in mentions)
