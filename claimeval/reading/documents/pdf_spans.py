"""A program that reads a PDF on standard input, and prints each page's spans of text as a line of JSON.

It runs apart from its caller, who can then stop it: PDFium cannot be interrupted or shared among threads.
"""

import json
import re
import sys
from collections.abc import Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

RAISED = "\x01"
"""Stands before and after raised characters."""
WIDEST_SPACE = 1.0
"""In heights of a line. A wider gap separates columns or cells."""

_MARKER = re.compile(r"(?:\W|\d\d?[.)]) ?")


def spans(page: Any) -> Iterator[tuple[str, float, float, float, float]]:
    """Runs of text on one line: the text, its left and right, its bottom and its height."""
    characters = page.get_textpage()
    text, left, right, bottom, height, raised = "", 0.0, 0.0, 0.0, 0.0, False
    for index in range(characters.count_chars()):
        character = chr(pdfium.FPDFText_GetUnicode(characters, index))
        if character.isspace():
            text += " " if text else ""
            continue
        start, low, end, high = characters.get_charbox(index, loose=True)
        gap = max(start - right, left - end)
        on_line = bottom - 0.3 * height < (low + high) / 2 < bottom + 1.1 * height
        if text and not (on_line and (gap < WIDEST_SPACE * height or _MARKER.fullmatch(text))):
            yield text + RAISED * raised, left, right, bottom, height
            text = ""
        if not text:
            left, right, bottom, height, raised = start, end, low, high - low, False
        is_raised = high - low < 0.85 * height and low > bottom + 0.2 * height
        if is_raised != raised:
            text = text.rstrip() + RAISED + " " * (gap > 0.15 * height)
        # PDFium gives a hyphen at the end of a line as a control character.
        text += "-" if character in "\x02\ufffe\xad" else character
        left, right, raised = min(left, start), max(right, end), is_raised
    if text:
        yield text + RAISED * raised, left, right, bottom, height


if __name__ == "__main__":
    for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
        print(json.dumps(list(spans(page))))
