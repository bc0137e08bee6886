"""Finds claims by their words: those with every word of a query, or those most like a text.

The first search has an index in memory, and so costs no round trip to the database. Neo4j's full-text index
serves only the second, since none of its analysers merges both accents and Arabic spellings.
"""

import re
import threading
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import NamedTuple

import regex
from cachetools import LRUCache

from claimeval.store.browse import View
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store

KEPT_CATEGORIES = 8
MOST_QUERY_WORDS = 100
FEW_CANDIDATES = 200

_QUERY_WORD = regex.compile(r"\w{1,40}(?:[.,']\w{1,40}){0,5}")
_SILENT = regex.compile(r"[\p{Mn}\p{Cf}\u0640’‘ʼʻ`']+")
_SEPARATORS = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_ASCII_SEPARATORS = re.compile(r"[^a-z0-9]+")
_THOUSANDS = re.compile(r"(?<=\d)[,٬](?=\d{3}(?!\d))")
# Letters and digits that Unicode does not decompose.
_SPELLINGS = str.maketrans("ٱىیةکøłđðı٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "اييهكolddi" + "0123456789" * 2) | str.maketrans(
    {"æ": "ae", "œ": "oe"}
)


def search_words(text: str) -> list[str]:
    """A text's words without case, accents or apostrophes, and with one form of each Arabic letter."""
    text = _THOUSANDS.sub("", text)
    if text.isascii():
        return _ASCII_SEPARATORS.sub(" ", text.lower().replace("'", "").replace("`", "")).split()
    plain = _SILENT.sub("", unicodedata.normalize("NFKD", text.replace("´", "")).casefold())
    return _SEPARATORS.sub(" ", plain.translate(_SPELLINGS)).split()


class WordIndex:
    """An inverted index of texts. A word of a query also matches as a part of a longer word."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts: list[str] = []
        holders = defaultdict(list)
        for row, text in enumerate(texts):
            words = search_words(text)
            self._texts.append(f" {' '.join(words)} ")
            for word in set(words):
                holders[word].append(row)
        self._holders = list(holders.values())
        self._vocabulary = " ".join(holders)
        self._ends = list(accumulate(len(word) + 1 for word in holders))

    def find(self, query: str) -> list[int]:
        """The positions of the texts that match; those with more of the words whole come first."""
        words = sorted(set(search_words(query)), key=len)
        if not words:
            return []
        texts = self._texts
        rows = sorted(set(self._candidates(words[::-1])))
        for word in words:
            rows = [row for row in rows if word in texts[row]]
        whole = [f" {word} " for word in words]
        return sorted(rows, key=lambda row: -sum(map(texts[row].__contains__, whole)))

    def _candidates(self, words: Sequence[str]) -> list[int]:
        """The texts that hold the rarest word. A few hundred are few enough."""
        fewest = list(chain.from_iterable(self._holders_of(words[0])))
        for word in words[1:]:
            if len(fewest) > FEW_CANDIDATES:
                holders = list(islice(chain.from_iterable(self._holders_of(word)), len(fewest)))
                fewest = min(fewest, holders, key=len)
        return fewest

    def _holders_of(self, part: str) -> Iterator[list[int]]:
        at = self._vocabulary.find(part)
        while at >= 0:
            word = bisect_right(self._ends, at)
            yield self._holders[word]
            at = self._vocabulary.find(part, self._ends[word])


_indexes: LRUCache[tuple[str, str], tuple[Row, WordIndex, dict[str, int]]] = LRUCache(KEPT_CATEGORIES)
_building = threading.Lock()


def matching_claims(view: View, query: str) -> list[int]:
    """Node ids of the claim whose id is `query`, then of those whose text holds all its words."""
    (claims,) = view.scan(statement("search/texts")).rows
    key = view.store.uri, view.category
    with _building:
        known = _indexes.get(key)
        # Most changes to a category, such as a label or an evaluation, leave its texts as they were.
        if known and (known[0] is claims or known[0] == claims):
            _, index, nodes = known
        else:
            index, nodes = WordIndex(claims["texts"]), dict(zip(claims["ids"], claims["nodes"], strict=True))
        _indexes[key] = claims, index, nodes
    found = [claims["nodes"][row] for row in index.find(query)]
    return list(dict.fromkeys([nodes[query], *found])) if query in nodes else found


def word_scores(store: Store, category: str, text: str, limit: int) -> dict[int, float]:
    """By node id, the BM25 scores of the claims that best match any of the text's words.

    This reads Neo4j's own index, so a new process need not read the category first.
    """
    # Lower-case letters and digits mean nothing in Lucene's query syntax.
    words = list(dict.fromkeys(_QUERY_WORD.findall(text.lower().replace("’", "'"))))[:MOST_QUERY_WORDS]
    if not words:
        return {}
    (row,) = store.read(statement("search/by_words"), category=category, words=" ".join(words), limit=limit)
    return dict(row["scores"])


class Wordings(NamedTuple):
    """The node ids of claims, and each one's text with its title."""

    nodes: list[int]
    texts: list[str]


def first_wordings(store: Store, category: str, limit: int) -> Wordings:
    return Wordings(**store.read(statement("search/wordings"), category=category, limit=limit)[0])


def all_wordings(view: View) -> Wordings:
    """Callers share the lists until the category changes."""
    return Wordings(**view.scan(statement("search/wordings"), limit=2**31 - 1).rows[0])
