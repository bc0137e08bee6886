"""Reads plain text and Markdown."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import pairwise

from claimeval.reading.documents.dates import dateline
from claimeval.reading.documents.document import Block, Document, one_line
from claimeval.reading.language import ENGLISH, stop_words

_MARKDOWN = re.compile(r"^#{1,6} \S|^(?:={3,}|-{3,})$|^\|? ?:?-{2,}:? ?\||~~\S|\]\(http", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---[ \t]*\n((?:[\w -].*\n){1,50}?)---[ \t]*\n")
_FOOTNOTE_MARK = re.compile(r"\[\^\w+\](?!:)")
# Markdown would take the stars of 2*3*4 for emphasis, and the year of a timeline for a list's number.
_LITERAL = re.compile(r"(?<=\d)\*(?=\d)|(?<=^\d{4})\.(?= )", re.MULTILINE)
_MARKER = re.compile(r"(?:[-*•–▪◦]|\d\d?[.)]) ")
_FINISHED = re.compile(r"(?:[^\W\d]{4}[.!?؟]|[。！？])$")
_LABELLED = re.compile(r"[A-Z][\w ]{0,25}: ")


def read_text(text: str) -> Document:
    """Read plain text, as Markdown if it has Markdown's headings, tables, links or struck words."""
    text = "\n".join(text.splitlines())
    if _MARKDOWN.search(text):
        return read_markdown(text)
    lines = list(map(one_line, text.split("\n")))
    parts = (part.strip().split("\n") for part in "\n".join(lines).split("\n\n"))
    return Document(tuple(block for part in parts for block in wrapped_blocks(part)), date=dateline(lines))


def read_markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    from claimeval.reading.documents.markup import blocks_of

    text = "\n".join(_FOOTNOTE_MARK.sub("", text).splitlines()) + "\n"
    front = _FRONT_MATTER.match(text)
    fields = dict(re.findall(r"(?m)^(\w+): *[\"']?(.*?)[\"']?[ \t]*$", front[1])) if front else {}
    body = text[front.end() :] if front and fields else text
    blocks = blocks_of(MarkdownIt().enable(["table", "strikethrough"]).render(_LITERAL.sub(r"\\\g<0>", body)))
    opening = [fields.get("date", "")[:10], fields.get("date", ""), *(block.text for block in blocks)]
    return Document(blocks, one_line(fields.get("title", "")), dateline(opening))


def wrapped_blocks(lines: list[str], join: Callable[[str, str], str] | None = None) -> Iterator[Block]:
    """Group lines that have no blank line between them into paragraphs and list items.

    `join` puts a wrapped line after the text above it. The default is a space.
    """
    width = max(map(len, lines))
    items = {at for at, line in enumerate(lines) if _MARKER.match(line)}
    # One line that starts with "12." is the end of a wrapped sentence, and no list.
    if len(items) == 1 and re.match(r"[2-9]|1\d", lines[min(items)]):
        items &= {0}
    breaks = {at for at, pair in enumerate(pairwise(lines), start=1) if _breaks(*pair, width)}
    for start, end in pairwise(sorted({0, *items, *breaks, len(lines)})):
        text = reduce(join, lines[start:end]) if join else " ".join(lines[start:end])
        if marker := _MARKER.match(text):
            yield Block(text[marker.end() :], "item", 1)
        elif text:
            yield Block(text)


def _breaks(line: str, following: str, width: int) -> bool:
    """Whether the writer ended the line on purpose, and it was not just wrapped at `width`."""
    if _FINISHED.search(line[-5:]) or _LABELLED.match(following):
        return True
    had_room = len(line) + len(following.partition(" ")[0]) < 0.6 * width
    open_ended = line.endswith((",", ".", "-")) or line.rpartition(" ")[2].lower() in stop_words(ENGLISH)
    return had_room and following[:1].isupper() and not open_ended
