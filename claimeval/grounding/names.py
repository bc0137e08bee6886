"""Terms as integers: a node is its corpus row, and any other value is its place in a vocabulary."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import DOMAIN, WEBPAGE, Corpus, Ints
from claimeval.errors import InputError
from claimeval.rules.predicates import VALUE

UNKNOWN = -1


class Names:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._vocabulary: dict[Any, int] = {}
        self.present = cache(corpus.present)
        self._row_of_key = cache(lambda kind: {key: row for row, key in enumerate(corpus.keys(kind))})

    def encode(self, kind: str, terms: NDArray[Any]) -> Ints:
        if kind != VALUE:
            return np.asarray(terms, dtype=np.int64)
        if terms.dtype.kind in "iu":
            distinct, places = np.unique(terms, return_inverse=True)
            return self._codes(distinct)[places]
        return self._codes(terms)

    def decode(self, kind: str, codes: Ints) -> NDArray[Any]:
        """The inverse of `encode`: rows stay rows."""
        if kind != VALUE:
            return codes
        values = self._spellings(kind)[codes]
        return values.astype(np.int64) if all(isinstance(value, int) for value in values) else values

    def order(self, kind: str) -> Ints:
        """Each term's place when sorted as text. An unknown one, at the end of this array, sorts first."""
        texts = [*map(str, self._spellings(kind)), ""]
        return np.argsort(sorted(range(len(texts)), key=texts.__getitem__))

    def constant(self, kind: str, text: str) -> int:
        if kind == VALUE:
            return self._vocabulary.setdefault(text, len(self._vocabulary))
        row = self.rows(kind, [text])[0]
        return row if row != UNKNOWN and self.present(kind)[row] else UNKNOWN

    def rows(self, kind: str, keys: Sequence[str]) -> list[int]:
        """The rows of nodes as people name them: `https://www.News.example/` is the domain news.example."""
        row_of = self._row_of_key(kind)
        return [row_of[key] if key in row_of else row_of.get(_stored_key(kind, key), UNKNOWN) for key in keys]

    def _codes(self, terms: NDArray[Any]) -> Ints:
        vocabulary = self._vocabulary
        codes = [vocabulary.setdefault(term, len(vocabulary)) for term in terms.tolist()]
        return np.array(codes, dtype=np.int64)

    def _spellings(self, kind: str) -> NDArray[Any]:
        return np.array(list(self._vocabulary) if kind == VALUE else self._corpus.keys(kind), dtype=object)


def _stored_key(kind: str, key: str) -> str:
    if kind not in (DOMAIN, WEBPAGE):
        return key
    from claimeval.sources import locate

    try:
        location = locate(key)
    except InputError:
        return key
    return location.domain if kind == DOMAIN else location.page
