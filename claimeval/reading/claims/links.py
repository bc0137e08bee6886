"""Finds the links of a web page or a Word file. A `Document` drops them, but a text cites by them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from claimeval.reading.documents import plain_text
from claimeval.reading.documents.document import Document, one_line

if TYPE_CHECKING:
    from lxml.html import HtmlElement

CONTEXT_CHARACTERS = 60
MOST_LINKS = 2_000


@dataclass(frozen=True)
class LinkedDocument(Document):
    links: tuple[tuple[int, str], ...] = ()
    """For each link, the offset in `text` of its last character, and its address."""


def with_links(document: Document, body: bytes, suffix: str) -> Document:
    """Add its links to a document that was read from `body`, a file with this ending."""
    if suffix not in (".html", ".htm", ".xhtml", ".docx"):
        return document
    return LinkedDocument(**vars(document), links=tuple(_links(document.text, body, suffix)))


def _links(text: str, body: bytes, suffix: str) -> Iterator[tuple[int, str]]:
    """A link is looked for only in its own element's text, since a menu's link may have the same words."""
    from claimeval.reading.documents import article, hidden, markup, office

    is_web_page = suffix != ".docx"
    page = markup.parse(plain_text(body) if is_web_page else office.word_as_html(body))
    hidden.remove_unsaid(page, is_web_page)
    lines = markup.lines_of(page)
    starts: dict[HtmlElement, int] = {}
    ends: dict[HtmlElement, int] = {}
    end = 0
    for line in article.article_of(lines) if is_web_page else lines:
        if (start := text.find(line.block.text, end)) >= 0:
            starts.setdefault(line.element, start)
            ends[line.element] = end = start + len(line.block.text)
    elements = {line.element for line in lines}
    cited = (anchor for anchor in page.iter("a") if re.match(r"\s*https?://", anchor.get("href", "")))
    for anchor in islice(cited, MOST_LINKS):
        element = next(filter(elements.__contains__, anchor.iterancestors()), None)
        if element in starts and (words := _words(anchor, element)):
            start = text.find(words, starts[element], ends[element])
            if start >= 0:
                yield start + len(words) - 1, anchor.get("href").strip()


def _words(anchor: "HtmlElement", element: "HtmlElement") -> str:
    """The link's words, after some of those before it. A footnote's number is left out, as in the text."""
    paragraph = next(anchor.iterancestors("td", "th"), element) if element.tag == "table" else element
    own = anchor.text_content()
    before = paragraph.text_content().partition(own + (anchor.tail or ""))[0] if own.strip() else ""
    return one_line(before[-CONTEXT_CHARACTERS:] + (own if re.search(r"[^\W\d]", own) else ""))
