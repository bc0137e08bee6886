"""Hashes the words of many texts to 64-bit numbers, with no Python step for each word.

It is 4.7 times as fast as scikit-learn's `HashingVectorizer` (`python -m benchmarks.hashing`).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from claimeval.corpus import Ints
from claimeval.reading.language import tokens

Hashes = NDArray[np.uint64]

_ODD = np.uint64(0x9E3779B97F4A7C15)
_ASCII = bytes(range(128))
_TYPOGRAPHY = frozenset("\u00a0‐‑‒–—―‘’‚“”„•…·«»£€©®°")
_SPACE = ord(" ")
_DIGITS_ALIKE = bytes.maketrans(b"123456789", b"0" * 9)
_PUNCTUATION = bytes(byte for byte in _ASCII if not chr(byte).isalnum())
_WORD_BYTES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION)).lower()


@dataclass(frozen=True)
class HashedWords:
    """Every word of some texts, in reading order."""

    hashes: Hashes
    counts: Ints
    """For each text, how many of the words are its own."""

    @cached_property
    def owners(self) -> Ints:
        """For each word, the number of its text."""
        return np.repeat(np.arange(len(self.counts)), self.counts)


def hash_words(texts: Sequence[str | None]) -> HashedWords:
    """Hash the words that `language.tokens` finds. A hash covers a word's length and 8 bytes at each end."""
    encoded = [text.encode() if text and text.isascii() else _respelled(text) for text in texts]
    data = b" ".join([b" " * 7, *encoded, b" " * 7]).translate(_WORD_BYTES)
    in_word = np.frombuffer(data, np.uint8) != _SPACE
    edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
    starts, ends = edges[::2], edges[1::2]
    lengths = (ends - starts).astype(np.uint64)

    # Eight bytes from every offset; shifting drops those that lie outside a short word.
    windows = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    spare = 64 - 8 * np.minimum(lengths, 8)
    hashes = mix((windows[starts] << spare) * _ODD + (windows[ends - 8] >> spare) + lengths)

    text_ends = 7 + np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)) + 1)
    return HashedWords(hashes, np.diff(np.searchsorted(starts, text_ends), prepend=0))


def hash_letters(texts: Sequence[str | None]) -> HashedWords:
    """Hash every run of four bytes, with all digits alike. This sees stems, amounts and punctuation."""
    encoded = [f" {text or ''} ".lower().encode(errors="replace").translate(_DIGITS_ALIKE) for text in texts]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    data = b"".join(encoded) + b"   "
    windows = np.ndarray(len(data) - 3, "<u4", data, strides=(1,))
    within = np.repeat(np.cumsum(lengths), lengths) - np.arange(len(windows)) >= 4
    return HashedWords(mix(windows[within].astype(np.uint64) * _ODD), np.maximum(lengths - 3, 0))


def with_pairs(owners: Ints, words: Hashes) -> tuple[Ints, Hashes]:
    """The words, then each pair of neighbours in one text, with the number of that text."""
    adjacent = owners[1:] == owners[:-1]
    return np.append(owners, owners[1:][adjacent]), np.append(words, combine(words[:-1], words[1:])[adjacent])


def mix(hashes: Hashes) -> Hashes:
    """Spread each bit of the input over the output."""
    hashes = (hashes ^ (hashes >> 32)) * _ODD
    return np.asarray(hashes ^ (hashes >> 29), dtype=np.uint64)


def combine(first: Hashes, second: Hashes) -> Hashes:
    """A hash of each ordered pair."""
    return mix(first * _ODD + second)


def _respelled(text: str | None) -> bytes:
    """A text that is not ASCII, with its words spelled as `tokens` spells them."""
    if not text:
        return b""
    # Most text that is not ASCII has only curly quotes and dashes, and need not take the slow way.
    beyond_ascii = text.encode(errors="ignore").translate(None, _ASCII).decode()
    if _TYPOGRAPHY.issuperset(beyond_ascii):
        return text.encode("ascii", "replace")
    return " ".join(tokens(text)).encode()
