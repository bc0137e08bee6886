"""Stance without labels: a pretrained entailment model reads each passage, and then the claim."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Ints
from claimeval.errors import InputError
from claimeval.reading.language import ENGLISH, content_words, language_of, tidy, tokens
from claimeval.reading.networks.cache import Pair, remembered
from claimeval.reading.networks.checkpoints import Checkpoint
from claimeval.reading.settings import TextSettings

MOST_TOKENS = 512
CLAIM_CHARACTERS = 600
WINDOW_CHARACTERS = 1_000
MOST_WINDOWS = 3
CHUNK_CHARACTERS = 10_000
STEM_LETTERS = 4
HEADLINE_CLAIM_LENGTHS = 2
"""A passage up to this many times as long as its claim may be a shorter telling of it."""
HEADLINE_NEUTRAL_FROM = 0.9

ENTAILS, NEUTRAL, CONTRADICTS = range(3)
_HALF = WINDOW_CHARACTERS // 2
# Up to half a window, ending with a sentence if it can, or else with a word.
_PIECE = re.compile(rf".{{1,{_HALF}}}(?:(?<=[.!?؟]) |(?<=[。！？])|$)|.{{1,{_HALF}}} |.{{1,{_HALF}}}")


def entailment_sides(pairs: Sequence[Pair]) -> Ints:
    """1, -1 or 0 for each claim and passage. Pairs that are not all English go to the multilingual model."""
    settings, language = TextSettings.load(), cache(language_of)
    tidied = [(tidy(claim[:CLAIM_CHARACTERS]), tidy(passage)) for claim, passage in pairs]
    rows_by_model = defaultdict(list)
    for row, (claim, passage) in enumerate(tidied):
        languages = {language(claim), language(passage)}
        if len(languages) == 1 and _unrelated(claim, passage, language(claim)):
            continue
        model = settings.nli_model if languages == {ENGLISH} else settings.multilingual_nli_model
        rows_by_model[model].append(row)
    sides = np.zeros(len(pairs), dtype=np.int64)
    for model, rows in rows_by_model.items():
        sides[rows] = _sides([tidied[row] for row in rows], model)
    return sides


def sides_of(chances: NDArray[np.float32], neutral_from: float = 0.5) -> Ints:
    leaning = np.where(chances[:, ENTAILS] > chances[:, CONTRADICTS], 1, -1)
    return np.where(chances[:, NEUTRAL] < neutral_from, leaning, 0)


def entailment_chances(pairs: Sequence[Pair], model: str) -> NDArray[np.float32]:
    """For each claim and passage, the chances of entailment, neither and contradiction."""
    checkpoint = Checkpoint.named(model)

    def compute(new: list[Pair]) -> NDArray[np.float32]:
        from claimeval.reading.networks.runtime import load_network

        columns = label_columns(checkpoint)
        network = load_network(checkpoint, MOST_TOKENS, TextSettings.load())
        return network.run([(passage, claim) for claim, passage in new])[:, columns]

    logits = remembered(
        checkpoint.cache / "entailment.sqlite", pairs, compute, "Judging stance", CHUNK_CHARACTERS
    )
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def label_columns(checkpoint: Checkpoint) -> list[int]:
    """Where the model puts entailment, neutral and contradiction among its outputs."""
    labels = checkpoint.config().get("id2label", {})
    columns = {str(name).lower()[:6]: int(column) for column, name in labels.items()}
    try:
        return [columns[start] for start in ("entail", "neutra", "contra")]
    except KeyError:
        raise InputError(
            f"The model {checkpoint.name} needs the labels entailment, neutral and contradiction to judge "
            f"stance. It has: {', '.join(map(str, list(labels.values())[:10])) or 'none'}."
        ) from None


def windows(claim: str, passage: str) -> list[str]:
    """A short passage whole; of a long one, the few overlapping stretches with most of the claim's words."""
    if len(passage) <= WINDOW_CHARACTERS:
        return [passage]
    stretches = [(first + second).strip() for first, second in pairwise(_PIECE.findall(passage))]
    wanted = set(content_words(claim))
    shared = {stretch: len(wanted.intersection(tokens(stretch))) for stretch in stretches}
    best = sorted(shared, key=lambda stretch: -shared[stretch])[:MOST_WINDOWS]
    return [stretch for stretch in best if shared[stretch]] or best


def _unrelated(claim: str, passage: str, language: str) -> bool:
    """Entailment models learn from pairs on one subject, and often call any other a contradiction."""
    stems = {word[:STEM_LETTERS] for word in content_words(claim, language)}
    return bool(stems) and stems.isdisjoint(word[:STEM_LETTERS] for word in content_words(passage, language))


def _sides(pairs: Sequence[Pair], model: str) -> Ints:
    """A headline leaves details out, and so entails no claim. It supports one if the claim entails it."""
    sides = sides_of(_clearest_chances(pairs, model))
    headlines = [
        row
        for row, (claim, passage) in enumerate(pairs)
        if sides[row] == 0 and len(passage) <= HEADLINE_CLAIM_LENGTHS * len(claim)
    ]
    if headlines:
        backwards = entailment_chances([(pairs[row][1], pairs[row][0]) for row in headlines], model)
        sides[headlines] = sides_of(backwards, HEADLINE_NEUTRAL_FROM) == 1
    return sides


def _clearest_chances(pairs: Sequence[Pair], model: str) -> NDArray[np.float32]:
    """For each pair, the chances of the window that is least neutral."""
    parts = [[(claim, window) for window in windows(claim, passage)] for claim, passage in pairs]
    chances = entailment_chances([pair for part in parts for pair in part], model)
    by_pair = np.split(chances, np.cumsum([len(part) for part in parts])[:-1])
    return np.array([part[part[:, NEUTRAL].argmin()] for part in by_pair])
