"""Sentence embeddings from a small pretrained model. No text is embedded twice."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from claimeval.reading.language import ENGLISH, language_shares, tidy
from claimeval.reading.networks.cache import remembered
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.settings import TextSettings

MOST_TOKENS = 256
MOST_CHARACTERS = 2_000
LEAST_ENGLISH_SHARE = 0.95


def embedding_model(texts: Sequence[str]) -> str:
    """The English model, or the multilingual one if more than a twentieth of the texts need it."""
    settings = TextSettings.load()
    english = not texts or language_shares(texts).get(ENGLISH, 0) >= LEAST_ENGLISH_SHARE
    return settings.embedding_model if english else settings.multilingual_embedding_model


def embed(texts: Sequence[str], model: str | None = None) -> NDArray[np.float32]:
    """A unit vector for each text, so that a dot product is a cosine; zeros for an empty text.

    Only vectors of one model can be compared: embed in one call, or give each call the same `model`.
    """
    checkpoint = Checkpoint.named(model or embedding_model(texts))

    def compute(new: list[str]) -> NDArray[np.float32]:
        from claimeval.reading.networks.runtime import load_network

        vectors = load_network(checkpoint, MOST_TOKENS, TextSettings.load()).run(new)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    openings = [tidy(text[:MOST_CHARACTERS]) for text in texts]
    vectors = remembered(checkpoint.cache / "embeddings.sqlite", openings or [""], compute, "Embedding")
    vectors[[row for row, opening in enumerate(openings) if not opening]] = 0
    return vectors[: len(texts)]
