"""Reads plain text and Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import islice, pairwise

from claimeval.reading.documents.dates import DATELINE_LINES, dateline
from claimeval.reading.documents.document import Block, Document, one_line
from claimeval.reading.language import ENGLISH, language_of, stop_words

_MARKDOWN = re.compile(r"^#{1,6} \S|^(?:={3,}|-{3,})$|^\|? ?:?-{2,}:? ?\||~~\S|\]\(http", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w -].*\n){1,50}?)---\n")
_FOOTNOTE_MARK = re.compile(r"\[\^\w+\](?!:)")
_MARKER = re.compile(r"(?:[-*•–▪◦]|\d\d?[.)]) ")
_FINISHED = re.compile(r"(?:[^\W\d]{4}[.!?؟]|[。！？])$")
_LABELLED = re.compile(r"[A-Z][\w ]{0,25}: ")


def read_text(text: str) -> Document:
    """Plain text, or Markdown if it has its headings, tables, links or struck words."""
    text = "\n".join(text.splitlines())
    if _MARKDOWN.search(text):
        return read_markdown(text)
    lines = list(map(one_line, text.split("\n")))
    parts = (part.strip().split("\n") for part in "\n".join(lines).split("\n\n"))
    return Document(tuple(block for part in parts for block in wrapped_blocks(part)), date=date_of(lines))


def read_markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    from claimeval.reading.documents.markup import blocks_of

    text = "\n".join(_FOOTNOTE_MARK.sub("", text).splitlines()) + "\n"
    front = _FRONT_MATTER.match(text)
    fields = dict(re.findall(r"(?m)^(\w+): *[\"']?(.*?)[\"']?$", front[1])) if front else {}
    body = text[front.end() :] if front and fields else text
    blocks = blocks_of(MarkdownIt().enable(["table", "strikethrough"]).render(body))
    opening = [fields.get("date", "")[:10], fields.get("date", ""), *(block.text for block in blocks)]
    return Document(blocks, one_line(fields.get("title", "")), date_of(opening))


def date_of(lines: Iterable[str]) -> str | None:
    """The date in a dateline among a text's first lines."""
    opening = list(islice(filter(None, lines), DATELINE_LINES))
    if not re.search(r"[12]\d{3}", " ".join(opening)):
        return None
    return dateline(opening, language_of(max(opening, key=len)))


def wrapped_blocks(lines: list[str], join: Callable[[str, str], str] | None = None) -> Iterator[Block]:
    """The blocks of lines that have no blank line between them."""
    width = max(map(len, lines))
    starts = [0, *(at for at, pair in enumerate(pairwise(lines), start=1) if _breaks(*pair, width))]
    for start, end in pairwise([*starts, len(lines)]):
        text = reduce(join, lines[start:end]) if join else " ".join(lines[start:end])
        if marker := _MARKER.match(text):
            yield Block(text[marker.end() :], "item", 1)
        elif text:
            yield Block(text)


def _breaks(line: str, following: str, width: int) -> bool:
    """Whether the writer ended the line on purpose, or it was only wrapped."""
    if _MARKER.match(following) or _FINISHED.search(line[-5:]) or _LABELLED.match(following):
        return True
    had_room = len(line) + len(following.partition(" ")[0]) < 0.6 * width
    open_ended = line.endswith((",", ".", "-")) or line.rpartition(" ")[2].lower() in stop_words(ENGLISH)
    return had_room and following[:1].isupper() and not open_ended
