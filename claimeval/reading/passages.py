"""Chooses the passages of a claim's pages that speak of the claim."""

import hashlib
import logging
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bm25s
import numpy as np
import Stemmer

from claimeval.reading.language import ENGLISH, language_of, stop_words, tokens

PHRASE_WORDS = 2
PHRASE_WORDS_IN_TEMPLATE = 6
DRAWN_PARAGRAPHS = 60
PARAGRAPH_CHARACTERS = 1200

PASSAGE_CHARACTERS = 400
PASSAGES_PER_PAGE = 3
PASSAGES_PER_CLAIM = 20
SHARE_OF_CLAIM = 0.5
ENOUGH_IN_PASSAGE = 5

# Not after an initial or a short capitalised word such as "Dr." or "U.S.".
_SENTENCE_END = re.compile(r"""(?<![\s.][A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?؟]["'”’)]*\s|[。！？]""")

# bm25s turns its own debugging on.
logging.getLogger("bm25s").setLevel(logging.WARNING)


class Passage(NamedTuple):
    page: int
    text: str


class Index:
    """BM25 over stemmed words, each text in its own language."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._model = _bm25([_stems(text, language_of(text)) for text in texts])

    def ranked(self, query: str, language: str) -> list[int]:
        """The rows of the texts that share a word with the query, the best first."""
        return _ranked(self._model, _terms(query, language))


def select(
    claim: str, pages: Sequence[Sequence[str]], language: str, *, templated: bool = False, seed: int = 0
) -> list[Passage]:
    """Passages from pages, which are lists of paragraphs. There are none from pages on another subject.

    A claim of a word or two names a member of a category, and so does a longer one that a query template
    completes. It gets the paper's way, unless no page has the phrase.
    """
    short = len(claim.split()) <= (PHRASE_WORDS_IN_TEMPLATE if templated else PHRASE_WORDS)
    holding = _holding_phrase(claim, pages, language, seed) if short else []
    return holding or _most_relevant(claim, pages, language)


def _holding_phrase(claim: str, pages: Sequence[Sequence[str]], language: str, seed: int) -> list[Passage]:
    phrase = f" {' '.join(_stems(claim, language))} "
    holding = [
        passage
        for passage in _passages(pages, PARAGRAPH_CHARACTERS)
        if phrase.strip() and phrase in f" {' '.join(_stems(passage.text, language))} "
    ]
    # Drawing by hash keeps the draw when pages change places, or one of them is missing.
    holding.sort(key=lambda passage: hashlib.sha256(f"{seed} {passage.text}".encode()).digest())
    return holding[:DRAWN_PARAGRAPHS]


def _most_relevant(claim: str, pages: Sequence[Sequence[str]], language: str) -> list[Passage]:
    terms = _terms(claim, language)
    passages = list(_passages(pages, PASSAGE_CHARACTERS))
    stems = [_stems(passage.text, language) for passage in passages]
    on_subject = _on_subject(set(terms), passages, stems)
    if not any(on_subject):
        return []
    taken: Counter[int] = Counter()
    turns = []
    for row in _ranked(_bm25(stems), terms):
        page = passages[row].page
        if on_subject[row] and taken[page] < PASSAGES_PER_PAGE:
            taken[page] += 1
            turns.append((taken[page], passages[row]))
    # Every page's best passage comes before any page's second.
    turns.sort(key=lambda turn: turn[0])
    return [passage for _, passage in turns[:PASSAGES_PER_CLAIM]]


def _on_subject(terms: set[str], passages: list[Passage], stems: list[list[str]]) -> list[bool]:
    """BM25 always has a best passage, so it is the share of the claim's words that decides."""
    shared = [terms.intersection(words) for words in stems]
    in_page: dict[int, set[str]] = {}
    for passage, words in zip(passages, shared, strict=True):
        in_page.setdefault(passage.page, set()).update(words)
    least = max(min(2, len(terms)), min(ENOUGH_IN_PASSAGE, math.ceil(SHARE_OF_CLAIM * len(terms))), 1)
    return [
        len(words) >= least and len(in_page[passage.page]) >= SHARE_OF_CLAIM * len(terms)
        for passage, words in zip(passages, shared, strict=True)
    ]


def _passages(pages: Sequence[Sequence[str]], length: int) -> Iterator[Passage]:
    for page, paragraphs in enumerate(pages):
        for text in dict.fromkeys(piece for paragraph in paragraphs for piece in _pieces(paragraph, length)):
            yield Passage(page, text)


def _pieces(paragraph: str, length: int) -> Iterator[str]:
    """Runs of whole sentences. Only a sentence of over twice the length is itself cut."""
    start = 0
    while len(paragraph) - start > length:
        window = paragraph[start : start + 2 * length]
        ends = [match.end() for match in _SENTENCE_END.finditer(window)]
        if len(window) < 2 * length:
            ends.append(len(window))
        unended = window.rfind(" ") + 1 or len(window)
        end = max((end for end in ends if end <= length), default=ends[0] if ends else unended)
        yield window[:end].strip()
        start += end
    if rest := paragraph[start:].strip():
        yield rest


def _terms(text: str, language: str) -> list[str]:
    dropped = stop_words(language)
    return list(dict.fromkeys(_stemmed([word for word in tokens(text) if word not in dropped], language)))


def _stems(text: str, language: str) -> list[str]:
    return _stemmed(tokens(text), language)


def _stemmed(words: list[str], language: str) -> list[str]:
    # Threads may not share a stemmer, and making one is cheap.
    try:
        stemmer = Stemmer.Stemmer(language, 0)
    except KeyError:
        stemmer = Stemmer.Stemmer(ENGLISH, 0)
    return list(stemmer.stemWords(words))


def _bm25(texts: list[list[str]]) -> bm25s.BM25 | None:
    if not any(texts):
        return None
    model = bm25s.BM25()
    model.index(texts, show_progress=False)
    return model


def _ranked(model: bm25s.BM25 | None, terms: list[str]) -> list[int]:
    if model is None or not terms:
        return []
    scores = model.get_scores(terms)
    return [int(row) for row in np.argsort(-scores, kind="stable") if scores[row] > 0]
