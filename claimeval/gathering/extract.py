"""Turns the bytes of a page or document into paragraphs."""

import hashlib
import io
import logging
import re
from collections.abc import Callable, Iterable
from concurrent.futures import CancelledError
from dataclasses import dataclass
from datetime import UTC, datetime

from w3lib.encoding import html_to_unicode

from claimeval.gathering.dates import read_date
from claimeval.gathering.outcomes import WebError

HTML_TYPES = ("text/html", "application/xhtml+xml", "")
TEXT_TYPES = ("text/plain", "text/markdown")
MAX_PDF_PAGE_BYTES = 2_000_000
MOST_NUL_SHARE = 0.05

_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
# Lines may be wrapped, so one ends a paragraph only before a blank line or a list item, or with its sentence.
_PARAGRAPH_BREAK = re.compile(r"\n\n|\n(?=[-*•#]+ )|(?<=[^\W\d]{4}[.!?؟])\n")

logging.getLogger("pypdf").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Page:
    url: str
    """Where the text came from, after any redirects."""
    title: str
    date: str | None
    paragraphs: list[str]
    hash: str
    fetched_at: str


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def fingerprint(body: bytes) -> str:
    return hashlib.sha256(body).hexdigest()


def one_line(text: str) -> str:
    """Text from the web, without control characters or runs of spaces."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def read_page(url: str, body: bytes, content_type: str, check: Callable[[], None] = lambda: None) -> Page:
    """Read HTML, PDF or plain text. `check` is called often while a PDF is read, and may raise."""
    try:
        title, date, blocks = _parts(body, content_type, check)
        paragraphs = [line for line in map(one_line, blocks) if line]
    except (WebError, CancelledError):
        raise
    except Exception as error:  # Parsers raise all kinds of error on a broken file.
        raise WebError(f"the page cannot be parsed ({type(error).__name__})") from error
    if not paragraphs:
        raise WebError("the page holds no text; it may be a scan, or need JavaScript")
    return Page(url, one_line(title), read_date(date), paragraphs, fingerprint(body), now())


def _parts(body: bytes, content_type: str, check: Callable[[], None]) -> tuple[str, str, Iterable[str]]:
    kind = content_type.partition(";")[0].strip().lower()
    if not body.strip():
        return "", "", []
    if body.startswith(b"%PDF-") or kind == "application/pdf":
        return "", "", _pdf_blocks(body, check)
    if kind in TEXT_TYPES:
        return "", "", _text_blocks(_decoded(body, content_type))
    if kind in HTML_TYPES:
        from claimeval.gathering.article import read_article

        return read_article(_decoded(body, content_type))
    raise WebError(f"the page is {one_line(kind)[:60]}, not HTML, text or PDF")


def _decoded(body: bytes, content_type: str) -> str:
    text = html_to_unicode(content_type, body)[1]
    if text.count("\0") > MOST_NUL_SHARE * len(text):
        raise WebError("the page is binary, UTF-32, or UTF-16 with no byte order mark")
    return _TERMINAL_CODE.sub("", text)


def _text_blocks(text: str) -> list[str]:
    return _PARAGRAPH_BREAK.split("\n".join(line.strip() for line in text.splitlines()))


def _pdf_blocks(body: bytes, check: Callable[[], None]) -> Iterable[str]:
    import pypdf

    for page in pypdf.PdfReader(io.BytesIO(body)).pages:
        check()
        # Parsing a page's drawing cannot be interrupted, and one this large is a map or a chart.
        drawing = page.get_contents()
        if drawing is not None and len(drawing.get_data()) <= MAX_PDF_PAGE_BYTES:
            yield from _text_blocks(page.extract_text(visitor_operand_before=lambda *_: check()))
