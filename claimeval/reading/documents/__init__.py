"""Turns a page or a file into a `Document`."""

import re
from collections.abc import Callable
from concurrent.futures import CancelledError
from importlib import import_module
from pathlib import Path

from claimeval.reading.documents.document import Document, UnreadableError, one_line

MAX_FILE_BYTES = 100_000_000
MAX_TEXT_BYTES = 20_000_000
MOST_NUL_SHARE = 0.05

_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x00")
_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
_EXCEL = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
# Each format's reader, then its file endings and media types. A reader is imported when it is first needed.
_TEXT_FORMATS = {
    "page.read_html": (".html", ".htm", ".xhtml", "text/html", "application/xhtml+xml", ""),
    "text.read_text": (".txt", "text/plain"),
    "text.read_markdown": (".md", ".markdown", "text/markdown"),
    "office.read_csv": (".csv", ".tsv", "text/csv", "text/tab-separated-values"),
    "subtitles.read_subtitles": (".srt", ".vtt", ".ass", ".ssa", ".ttml", "text/vtt", "application/x-subrip"),
}
_BINARY_FORMATS = {
    "pdf.read_pdf": (".pdf", "application/pdf"),
    "office.read_docx": (".docx", _WORD),
    "office.read_xlsx": (".xlsx", _EXCEL),
    "mail.read_mail": (".eml", "message/rfc822"),
}
_READERS = {kind: reader for reader, kinds in (_TEXT_FORMATS | _BINARY_FORMATS).items() for kind in kinds}
SUFFIXES = tuple(sorted(kind for kind in _READERS if kind.startswith(".")))


def read_document(
    source: bytes | Path, content_type: str = "", check: Callable[[], None] = lambda: None
) -> Document:
    """Read a file, or bytes with their media type or file ending. Raises `UnreadableError` with the reason.

    `check` is called often while a PDF is read, and may raise `CancelledError` to stop.
    """
    if isinstance(source, Path):
        return read_document(file_bytes(source), content_type or source.suffix or ".txt", check)
    if not source.strip():
        raise UnreadableError("the page is empty, with no text")
    try:
        document = _read(source, content_type, check)
    except (UnreadableError, CancelledError):
        raise
    except Exception as error:  # Parsers raise all kinds of error on a broken file.
        raise UnreadableError(f"the page cannot be parsed ({type(error).__name__})") from error
    if not document.blocks and not document.reviews:
        raise UnreadableError("the page holds no text; it may be a scan, or need JavaScript")
    return document


def plain_text(source: bytes | Path, content_type: str = "") -> str:
    """The characters of a text file, decoded as a browser would. `content_type` may name the encoding."""
    from w3lib.encoding import html_to_unicode

    body = file_bytes(source) if isinstance(source, Path) else source
    if len(body) > MAX_TEXT_BYTES:
        raise UnreadableError(f"the text is larger than {MAX_TEXT_BYTES:,} bytes")
    text = html_to_unicode(content_type, body)[1]
    if text.count("\0") > MOST_NUL_SHARE * len(text):
        raise UnreadableError("the page is binary, UTF-32, or UTF-16 with no byte order mark")
    return text


def file_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise UnreadableError(f"the file is larger than {MAX_FILE_BYTES:,} bytes")
        return path.read_bytes()
    except OSError as error:
        raise UnreadableError(f"the file cannot be opened ({error.strerror})") from error


def _read(body: bytes, content_type: str, check: Callable[[], None]) -> Document:
    kind = ".pdf" if body.startswith(b"%PDF-") else content_type.partition(";")[0].strip().lower()
    if kind not in _READERS:
        raise UnreadableError(f"the page is {one_line(kind)[:60]}, which is not a format that can be read")
    module, _, function = _READERS[kind].partition(".")
    read: Callable[..., Document] = getattr(import_module(f"{__name__}.{module}"), function)
    if _READERS[kind] in _TEXT_FORMATS:
        return read(_TERMINAL_CODE.sub("", plain_text(body, content_type)))
    return read(body, check) if module == "pdf" else read(body)
