"""Finds the links of a web page or a Word file. A `Document` drops them, but a text cites by them."""

import re
from dataclasses import dataclass
from io import BytesIO
from itertools import islice

from claimeval.reading.documents import plain_text
from claimeval.reading.documents.document import Document, one_line

CONTEXT_CHARACTERS = 60
MOST_LINKS = 2_000


@dataclass(frozen=True)
class LinkedDocument(Document):
    links: tuple[tuple[str, str], ...] = ()
    """For each link: the words that end with its own, and its address."""


def with_links(document: Document, body: bytes, suffix: str) -> Document:
    """`document` was read from `body`, a file with this ending."""
    if suffix not in (".html", ".htm", ".xhtml", ".docx"):
        return document
    import mammoth

    from claimeval.reading.documents.markup import parse

    html = (
        mammoth.convert_to_html(BytesIO(body), convert_image=lambda _: []).value
        if suffix == ".docx"
        else plain_text(body)
    )
    links = []
    for anchor in islice(parse(html).iter("a"), MOST_LINKS):
        paragraph = next(anchor.iterancestors("p", "li", "td", "div"), None)
        if paragraph is not None and re.match("https?://", address := anchor.get("href", "").strip()):
            before = paragraph.xpath("string()").partition(
                anchor.text_content() + (anchor.tail or "") or "\0"
            )[0]
            # A footnote's number is not in the document's text, so the words before it stand in.
            own = anchor.text_content() if re.search(r"[^\W\d]", anchor.text_content()) else ""
            if words := one_line(before[-CONTEXT_CHARACTERS:] + own):
                links.append((words, address))
    return LinkedDocument(**vars(document), links=tuple(links))
