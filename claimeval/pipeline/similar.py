"""Has this been checked before? Finds a category's claims that are close to a text in words and meaning.

Two indexes only name candidates: Neo4j's for words, and a file of embeddings in the cache. Each candidate is
read from the database and scored afresh, so an index that lags can miss a match but never gives a wrong one.
"""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from typing_extensions import TypedDict

from claimeval.errors import InputError, LimitError, QueryError, UnavailableError
from claimeval.reading.embeddings import embed, embedding_model
from claimeval.reading.language import ENGLISH, content_stems
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.settings import TextSettings
from claimeval.reading.vector_index import VectorIndex
from claimeval.store.browse import View, read_state
from claimeval.store.rows import Claim, Label, Verdict
from claimeval.store.search import Wordings, all_wordings, first_wordings, search_words, word_scores
from claimeval.store.store import Store

MAX_CHARACTERS = 5_000
MAX_LIMIT = 100
CANDIDATES = 25
"""How many claims each index names."""
SMALL_CATEGORY = 100
"""In a category of up to this many claims, every claim is a candidate."""
EMBEDDED_WITHOUT_WAITING = 300
RERANKED = 8
RERANKED_TOKENS = 160
# Chosen on half of the posts in `benchmarks/similar.py`. The cosine has weight 1.
WORDS_WEIGHT = 0.25
RERANKER_WEIGHT = 0.04
RERANKED_MARGIN = 0.2
"""A candidate that is further behind the leader is not worth the reranker's time."""
CLOSE_SIMILARITY = 0.6

_LINK = re.compile(r"https?://\S+|pic\.twitter\.com/\S+")
_TAG = re.compile(r"[#@](\w+)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|_")
_indexed: LRUCache[tuple[str, str, str], Wordings] = LRUCache(8)


class Match(TypedDict):
    """An earlier claim. It may say the opposite of the text, so its ruling is never the text's."""

    id: str
    text: str
    similarity: float
    """From 0 to 1: the cosine of the two embeddings, or with no model the share of words in common."""
    close: bool
    label: Label
    verdict: Verdict
    title: str | None
    speaker: str | None
    date: str | None
    ruling: str | None
    """A fact-checker's own words, such as "Mostly False"."""
    reviewer: str | None
    review_url: str | None
    review_date: str | None


def similar_claims(
    store: Store, category: str, text: str, limit: int = 5, *, wait: bool = True
) -> list[Match]:
    """The category's claims that are most like `text`, the closest first.

    Claims that are new since the last call are embedded first. With `wait=False` only a few hundred are, and
    no model is downloaded; the other claims are then found by their words alone.
    """
    if not text.strip():
        raise InputError("The text is empty.")
    if len(text) > MAX_CHARACTERS:
        raise LimitError(
            f"The text may have up to {MAX_CHARACTERS:,} characters. Look for one claim at a time."
        )
    if not 1 <= limit <= MAX_LIMIT:
        raise InputError(f"The limit must be from 1 to {MAX_LIMIT}, not {limit}.")
    search = _Search(store, category, text, download=wait)
    search.update_index(None if wait else EMBEDDED_WITHOUT_WAITING)
    return search.matches(limit, rerank=True)


def close_matches(
    store: Store, category: str, text: str, *, without: str | None = None, limit: int = 3
) -> list[Match]:
    """The matches that are close enough to show beside a claim, other than the claim with the id `without`.

    It never reads the whole category and never downloads a model, so its cost is small at any size.
    """
    search = _Search(store, category, text[:MAX_CHARACTERS], download=False)
    matches = search.matches(CANDIDATES, rerank=False)
    return [match for match in matches if match["close"] and match["id"] != without][:limit]


class _Search:
    """One search for a text. Without `download`, it does without any model that is not in the cache."""

    def __init__(self, store: Store, category: str, text: str, download: bool) -> None:
        self._store, self._category, self._download = store, category, download
        self._text = _as_prose(text)
        self._view = View(store, read_state(store, category))
        self._first = first_wordings(store, category, SMALL_CATEGORY + 1)
        self._settings = TextSettings.load()
        self._model = _model_for(tuple(self._first.texts), self._settings)
        self._index: VectorIndex | None = None
        if self._first.nodes and self._usable(self._model):
            with suppress(*() if download else (UnavailableError, InputError)):
                (self._vector,) = embed([self._text], self._model)
                name = hashlib.sha256(f"{store.uri} {category}".encode()).hexdigest()[:16]
                path = Checkpoint.named(self._model).cache / f"claims-{name}.vectors"
                self._index = VectorIndex(path, self._model, len(self._vector))

    def update_index(self, most: int | None) -> None:
        if self._index is None or len(self._first.nodes) <= SMALL_CATEGORY:
            return
        claims = all_wordings(self._view)
        key = self._store.uri, self._category, self._model
        if _indexed.get(key) != claims and self._index.update(claims.nodes, claims.texts, most):
            _indexed[key] = claims

    def matches(self, limit: int, rerank: bool) -> list[Match]:
        claims, by_words = self._candidates(max(limit, CANDIDATES))
        if not (copies := _by_wording(claims)):
            return []
        groups = list(copies.values())
        texts = [f"{claims[node]['text']} {claims[node].get('title') or ''}".strip() for node, *_ in groups]
        similarity = self._similarity(texts)
        # A claim that the index of words did not name scores a little below the last one that it did.
        unlisted = 0.8 * min(by_words.values()) if len(by_words) >= CANDIDATES else 0
        words = np.array([max(by_words.get(node, unlisted) for node in group) for group in groups])
        order = self._ranked(texts, similarity + WORDS_WEIGHT * words / (words.max() or 1), rerank)
        if (same := tuple(search_words(self._text))) in copies:
            row = groups.index(copies[same])
            similarity[row], order = 1, np.array([row, *order[order != row]])
        return [_match(claims[node], similarity[row]) for row in order for node in groups[row]][:limit]

    def _ranked(self, texts: list[str], scores: NDArray[np.float64], rerank: bool) -> NDArray[np.intp]:
        """The positions of the texts, best first. The reranker may change the order of the first few."""
        order = np.argsort(-scores, kind="stable")
        best = order[:RERANKED][scores[order[:RERANKED]] >= scores.max() - RERANKED_MARGIN]
        if rerank and len(best) > 1 and self._can_rerank():
            reranked = scores[best] + RERANKER_WEIGHT * self._relevance([texts[row] for row in best])
            order[: len(best)] = best[np.argsort(-reranked, kind="stable")]
        return order

    def _candidates(self, count: int) -> tuple[dict[int, Claim], dict[int, float]]:
        by_words: dict[int, float] = {}
        # Just after an upgrade, Neo4j may not have its index yet.
        with suppress(*() if self._download else (QueryError,)):
            by_words = word_scores(self._store, self._category, self._text, count)
        if len(self._first.nodes) <= SMALL_CATEGORY:
            others = self._first.nodes
        else:
            others = self._index.nearest(self._vector, count) if self._index else []
        claims = self._view.claims_at(list({*by_words, *others}))
        return {node: claim for node, claim in claims.items() if claim["text"]}, by_words

    def _similarity(self, texts: list[str]) -> NDArray[np.float64]:
        if self._index:
            return np.clip(embed(texts, self._model) @ self._vector, 0, 1).astype(float)
        ours, theirs = (
            set(content_stems(self._text, ENGLISH)),
            [set(content_stems(t, ENGLISH)) for t in texts],
        )
        return np.array([2 * len(ours & other) / max(1, len(ours) + len(other)) for other in theirs])

    def _can_rerank(self) -> bool:
        # The reranker reads only English.
        english = self._index is not None and self._model == self._settings.embedding_model
        return english and self._usable(self._settings.reranking_model)

    def _relevance(self, texts: list[str]) -> NDArray[np.float32]:
        from claimeval.reading.networks.runtime import load_network

        checkpoint = Checkpoint.named(self._settings.reranking_model)
        network = load_network(checkpoint, RERANKED_TOKENS, self._settings)
        return network.run([(self._text, text) for text in texts])[:, 0]

    def _usable(self, model: str) -> bool:
        if self._download:
            return True
        from huggingface_hub import try_to_load_from_cache

        with suppress(InputError):
            folder = Checkpoint.named(model).folder
            return folder is not None or isinstance(try_to_load_from_cache(model, "tokenizer.json"), str)
        return False


@lru_cache(maxsize=8)
def _model_for(texts: tuple[str, ...], settings: TextSettings) -> str:
    """`settings` is here so that the cache notices a change of model."""
    return embedding_model(texts)


def _by_wording(claims: dict[int, Claim]) -> dict[tuple[str, ...], list[int]]:
    """Group the claims that differ only in spelling. In each group, labelled ones and old ones come first."""
    copies: dict[tuple[str, ...], list[int]] = {}
    for node in sorted(claims, key=lambda node: (claims[node]["label"] is None, node)):
        copies.setdefault(tuple(search_words(claims[node]["text"] or "")), []).append(node)
    return copies


def _as_prose(text: str) -> str:
    """A post without its links, and with its hashtags and handles as words."""
    prose = _TAG.sub(lambda tag: f" {_WORD_BREAK.sub(' ', tag[1])}", _LINK.sub(" ", text))
    return " ".join(prose.split() or text.split())


def _match(claim: Claim, similarity: float) -> Match:
    computed = {"similarity": round(float(similarity), 3), "close": bool(similarity >= CLOSE_SIMILARITY)}
    return Match(**{name: claim.get(name) for name in Match.__annotations__} | computed)  # type: ignore[typeddict-item]
