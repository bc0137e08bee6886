"""Derives the ids of claims and passages, and tells a reworded text from a different one."""

import re
import unicodedata
from difflib import get_close_matches
from functools import lru_cache
from hashlib import blake2b
from zlib import crc32

LEAST_SHARED = 0.6
"""The share of the shorter text that a rewording keeps."""

_SMALL_WORDS = re.compile(
    r"\b(?:an?|and|are|as|at|be|been|by|did|do|does|for|from|had|has|have|in|is|its?|of|on|or|that|the|their"
    r"|this|to|was|were|will|with)\b"
)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor|none|nobody)\b|n['’]t\b", re.IGNORECASE)


def claim_id(text: str) -> str:
    # The leading letter keeps a spreadsheet from reading the id as a number.
    return "c" + _digest(plain(text))


def evidence_id(claim: str, page: str, text: str | None = None, engine: str | None = None) -> str:
    return _prefix(claim) + _digest(f"{claim}\n{page}\n{plain(text) if text else ''}\n{engine or ''}")


@lru_cache(maxsize=1 << 16)
def _prefix(claim: str) -> str:
    """Return the start of the ids of a claim's passages, which keeps them together in an index."""
    return f"e{crc32(claim.encode()) & 0xFFFFFF:06x}"


def plain(text: str) -> str:
    """Return text on one line, with single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def content_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", _SMALL_WORDS.sub("", text.casefold())))


def is_rewording(old: str, new: str) -> bool:
    """Return whether the longer text has most of the shorter one's words, by their runs of three letters."""
    first, second = (
        {word[at : at + 3] for word in content_words(text) for at in range(max(len(word) - 2, 1))}
        for text in (plain(old), plain(new))
    )
    return len(first & second) >= LEAST_SHARED * min(len(first), len(second))


def replaces_words(old: str, new: str) -> bool:
    """Return whether a word or number became another. New spellings and added words do not count."""
    first, second = (content_words(plain(text)) for text in (old, new))
    return all(
        any(
            not word.isalpha() or not get_close_matches(word, others - words, cutoff=0.75)
            for word in words - others
        )
        for words, others in ((first, second), (second, first))
    )


def is_negation(old: str, new: str) -> bool:
    """Return whether only one of two English texts is negated."""
    return len(_NEGATION.findall(old)) % 2 != len(_NEGATION.findall(new)) % 2


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()
