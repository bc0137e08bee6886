"""The ids of claims and passages that come without one. Spacing and the form of accents do not count."""

import unicodedata
from hashlib import blake2b
from zlib import crc32


def claim_id(text: str) -> str:
    # The leading letter keeps a spreadsheet from reading the id as a number.
    return "c" + _digest(plain(text))


def evidence_id(claim: str, page: str, text: str | None = None, engine: str | None = None) -> str:
    # A claim's passages share a prefix, so they sit together in the index and in exports.
    prefix = crc32(claim.encode()) & 0xFFFFFF
    return f"e{prefix:06x}" + _digest(f"{claim}\n{page}\n{plain(text or '')}\n{engine or ''}")


def plain(text: str) -> str:
    """Text on one line, with single spaces and composed accents."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=8).hexdigest()
