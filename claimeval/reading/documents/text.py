"""Reads plain text and Markdown."""

import re

from claimeval.reading.documents.document import Block, Document

# Lines may be wrapped, so one ends a block only before a blank line or a marker, or with its sentence.
_BREAK = re.compile(r"\n\n|\n(?=(?:[-*•]|#+|\d+[.)]) )|(?<=[^\W\d]{4}[.!?؟])\n")
_HEADING_LINE = re.compile(r"^(#+ .*)$", re.MULTILINE)
_MARKER = re.compile(r"(?:(#+)|[-*•]|\d+[.)]) ")


def read_text(text: str) -> Document:
    lines = _HEADING_LINE.sub("\\1\n", "\n".join(line.strip() for line in text.splitlines()))
    return Document(tuple(_block(" ".join(part.split())) for part in _BREAK.split(lines) if part.strip()))


def _block(text: str) -> Block:
    marker = _MARKER.match(text)
    if not marker:
        return Block(text)
    return Block(text[marker.end() :], "heading" if marker[1] else "item", len(marker[1] or "-"))
