"""A page or a file as a reader sees it: its visible text, in order, with its structure."""

import re
from dataclasses import dataclass
from typing import Literal

from claimeval.errors import InputError

Kind = Literal["paragraph", "heading", "item", "caption", "row"]

TITLE_PARTS = re.compile(r" [-|–—·•] ")
"""The separator between a page's own title and the name of its site."""
SENTENCE_END = re.compile(r"[.!?؟。！？…][\"”’')\]]*$")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
# Soft hyphens and byte order marks stand inside words.
_SOFT = dict.fromkeys([0xAD, 0xFEFF])


@dataclass(frozen=True)
class Block:
    """A paragraph, a heading, a list item, a table's caption or one of its rows."""

    text: str
    """One line. A row names each cell by its header, as in "Town: Oxney; Population: 9,050"."""
    kind: Kind = "paragraph"
    level: int = 0
    """How deep a heading or a list item is nested, from 1. A paragraph has 1 if it is a block quotation."""
    place: str | None = None
    """Where a person would find it, such as "page 3", "00:01:22" or "Sheet 1, row 4"."""
    speaker: str | None = None


@dataclass(frozen=True)
class Review:
    """A schema.org ClaimReview that a page gives as its own."""

    claim: str
    rating: str
    """In the publisher's words, such as "Mostly False"."""


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]
    title: str = ""
    date: str | None = None
    """The day of publication, as YYYY-MM-DD."""
    reviews: tuple[Review, ...] = ()

    @property
    def text(self) -> str:
        """The blocks, with a blank line between them."""
        return "\n\n".join(block.text for block in self.blocks)


class UnreadableError(InputError):
    """A page or a file gives no text to read. The message is a clause, such as "the page holds no text"."""


class WallError(UnreadableError):
    """The site sent something in place of the page, such as a request for consent or "not found"."""


class SearchPageError(WallError):
    """The page is a site's search, whose snippet only repeats what was searched for."""


def one_line(text: str) -> str:
    """The text without control characters or runs of spaces."""
    return " ".join((text if text.isprintable() else _UNPRINTABLE.sub(" ", text.translate(_SOFT))).split())
