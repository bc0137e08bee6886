"""Stance without labels: a pretrained entailment model reads each passage, and then the claim."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Ints
from claimeval.errors import InputError
from claimeval.text.checkpoints import Checkpoint
from claimeval.text.embeddings import embed
from claimeval.text.language import ENGLISH, content_words, language_of, tidy, tokens
from claimeval.text.memory import Pair, remembered
from claimeval.text.settings import TextSettings

MOST_TOKENS = 512
CLAIM_CHARACTERS = 600
WINDOW_CHARACTERS = 1_000
MOST_WINDOWS = 3
CHUNK_CHARACTERS = 10_000

ENTAILS, NEUTRAL, CONTRADICTS = range(3)
_HALF = WINDOW_CHARACTERS // 2
_PIECE = re.compile(rf".{{1,{_HALF}}}(?:(?<=[.!?؟]) |(?<=[。！？])|$)|.{{1,{_HALF}}} |.{{1,{_HALF}}}")


def entailment_sides(pairs: Sequence[Pair]) -> Ints:
    """1, -1 or 0 for each claim and passage. Pairs that are not all English go to the multilingual models."""
    settings = TextSettings.load()
    languages = {text: language_of(text) for text in {text for pair in pairs for text in pair}}
    english = np.array([all(languages[text] == ENGLISH for text in pair) for pair in pairs], dtype=bool)
    sides = np.zeros(len(pairs), dtype=np.int64)
    for chosen, model, embedder in (
        (english, settings.nli_model, settings.embedding_model),
        (~english, settings.multilingual_nli_model, settings.multilingual_embedding_model),
    ):
        if chosen.any():
            sides[chosen] = _sides([pairs[row] for row in np.flatnonzero(chosen)], model, embedder)
    return sides


def entailment_chances(pairs: Sequence[Pair], model: str) -> NDArray[np.float32]:
    """For each claim and passage, the chances of entailment, neither and contradiction."""
    checkpoint = Checkpoint.named(model)

    def compute(new: list[Pair]) -> NDArray[np.float32]:
        from claimeval.text.networks import load_network

        columns = _label_columns(checkpoint)
        network = load_network(checkpoint, MOST_TOKENS, TextSettings.load())
        return network.run([(passage, claim) for claim, passage in new])[:, columns]

    logits = remembered(
        checkpoint.cache / "entailment.sqlite", pairs, compute, "Judging stance", CHUNK_CHARACTERS
    )
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def windows(claim: str, passage: str) -> list[str]:
    """A short passage whole; of a long one, the few overlapping stretches with most of the claim's words."""
    if len(passage) <= WINDOW_CHARACTERS:
        return [passage]
    pieces = _PIECE.findall(passage)
    stretches = [(first + second).strip() for first, second in pairwise(pieces)]
    wanted = set(content_words(claim))
    return sorted(stretches, key=lambda stretch: -len(wanted.intersection(tokens(stretch))))[:MOST_WINDOWS]


def _sides(pairs: Sequence[Pair], model: str, embedder: str) -> Ints:
    tidied = [(tidy(claim[:CLAIM_CHARACTERS]), tidy(passage)) for claim, passage in pairs]
    parts = [[(claim, window) for window in windows(claim, passage)] for claim, passage in tidied]
    flat = [pair for part in parts for pair in part]
    chances = entailment_chances(flat, model)
    sides = np.where(chances[:, ENTAILS] > chances[:, CONTRADICTS], 1, -1) * (chances[:, NEUTRAL] < 0.9)
    return sides[np.cumsum([0, *map(len, parts)])[:-1]]


def _label_columns(checkpoint: Checkpoint) -> list[int]:
    labels = checkpoint.config().get("id2label", {})
    columns = {str(name).lower()[:6]: int(column) for column, name in labels.items()}
    try:
        return [columns[start] for start in ("entail", "neutra", "contra")]
    except KeyError:
        raise InputError(
            f"The model {checkpoint.name} needs the labels entailment, neutral and contradiction to judge "
            f"stance. It has: {', '.join(map(str, list(labels.values())[:10])) or 'none'}."
        ) from None
