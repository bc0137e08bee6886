"""How alike a claim and a snippet are, in the two ways of the CheckThat! paper."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from claimeval.reading.embeddings import embed, embedding_model
from claimeval.reading.language import language_of, tokens, without_stop_words
from claimeval.reading.networks.cache import Pair, remembered
from claimeval.reading.networks.checkpoints import Checkpoint

CHUNK_CHARACTERS = 10_000_000
"""Bounds the vectors held at once. Embedding saves its own progress far more often."""


def similarities(pairs: Sequence[Pair]) -> NDArray[np.float32]:
    """For each claim and snippet: their embeddings' cosine without stop words, and their tokens' Jaccard.

    Both are 0 where either text is empty.
    """
    alike = np.zeros((len(pairs), 2), dtype=np.float32)
    rows = [row for row, pair in enumerate(pairs) if all(pair)]
    if readable := [pairs[row] for row in rows]:
        model = embedding_model([text for pair in readable for text in pair])
        path = Checkpoint.named(model).cache / "similarities.sqlite"
        compare = partial(_compare, model=model)
        alike[rows] = remembered(path, readable, compare, "Comparing snippets", CHUNK_CHARACTERS)
    return alike


def _compare(pairs: Sequence[Pair], model: str) -> NDArray[np.float32]:
    languages = {claim: language_of(claim) for claim in {claim for claim, _ in pairs}}
    vectors = embed([without_stop_words(text, languages[pair[0]]) for pair in pairs for text in pair], model)
    cosines = np.einsum("pd,pd->p", vectors[::2], vectors[1::2])
    return np.column_stack([cosines, [_jaccard(*pair) for pair in pairs]]).astype(np.float32)


def _jaccard(first: str, second: str) -> float:
    ours, theirs = set(tokens(first)), set(tokens(second))
    return len(ours & theirs) / max(1, len(ours | theirs))
