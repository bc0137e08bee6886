"""A program that reads a PDF on standard input, and prints each page's spans of text as a line of JSON.

It runs apart from its caller, who can then stop it: PDFium cannot be interrupted or shared among threads.
"""

import json
import math
import re
import sys
from collections.abc import Iterator
from ctypes import c_double
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

RAISED = "\x01"
"""Stands before and after raised digits."""
WIDEST_GAP = 1.0
"""In font sizes. A wider gap separates columns or cells."""
WIDEST_SPACE = 3.0
"""The same for a gap that is written as a space, which justified text stretches."""

_MARKER = re.compile(r"(?:\W|\d\d?[.)]) *")
_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufefc"
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d]+(?:[ .,:/-][A-Za-z\d]+)*")


class Character(NamedTuple):
    """A character or a span. Its place is measured along its line, so a rotated page reads like any other."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


def characters(page: Any) -> Iterator[tuple[Character, bool]]:
    """Each character in the order of drawing, and False if it is a space that PDFium has added."""
    text, matrix, x, y = page.get_textpage(), pdfium.FS_MATRIX(), c_double(), c_double()
    for index in range(text.count_chars()):
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        scale = math.hypot(matrix.a, matrix.b) or 1
        cos, sin = matrix.a / scale, matrix.b / scale
        left, bottom, right, top = text.get_charbox(index, loose=True)
        start, end = sorted((left * cos + bottom * sin, right * cos + top * sin))
        size = abs(pdfium.FPDFText_GetFontSize(text, index)) * scale
        # PDFium gives a hyphen at the end of a line as a control character.
        character = re.sub("[\x02\ufffe\xad]", "-", chr(pdfium.FPDFText_GetUnicode(text, index)))
        place = start, end, y.value * cos - x.value * sin, size
        yield Character(character, *place), not pdfium.FPDFText_IsGenerated(text, index)


def spans(page: Any) -> Iterator[Character]:
    """Join the characters into spans, each of which ends at a wide gap or at the end of its line."""
    run: list[Character] = []
    left = right = widest = 0.0
    for character, written in characters(page):
        if character.text.isspace():
            run += [character._replace(text=" ", size=0)] if run else []
            widest = WIDEST_SPACE if written else widest
            continue
        if run:
            first, gap = run[0], max(character.left - right, left - character.right)
            on_line = abs(character.baseline - first.baseline) < 0.6 * max(first.size, character.size)
            if not (on_line and (gap < widest * first.size or _MARKER.fullmatch(_text(run[:6])))):
                yield _span(run, left, right)
                run = []
        left, right = (min(left, character.left), max(right, character.right)) if run else character[1:3]
        run.append(character)
        widest = WIDEST_GAP
    if run:
        yield _span(run, left, right)


def _text(run: list[Character]) -> str:
    return "".join(character.text for character in run)


def _span(run: list[Character], left: float, right: float) -> Character:
    usual, text = max(run, key=lambda character: character.size), _text(run)
    if len(re.findall(f"[{_RIGHT_TO_LEFT}]", text)) > len(text) / 3:
        text = _right_to_left(run)
    else:
        text = "".join(
            f"{RAISED}{each.text}{RAISED}" if _is_raised(each, usual) else each.text for each in run
        )
        text = re.sub(f" (?={RAISED})|{RAISED * 2}", "", text)
    return Character(text, left, right, usual.baseline, usual.size)


def _right_to_left(run: list[Character]) -> str:
    """PDFium turns some of these words around and misplaces their spaces, so only the places count."""
    letters = sorted((each for each in run if each.text != " "), key=lambda each: -each.left - each.right)
    spaced = (
        " " * (last.left - each.right > 0.2 * each.size) + each.text for last, each in pairwise(letters)
    )
    return _LEFT_TO_RIGHT.sub(lambda found: found[0][::-1], letters[0].text + "".join(spaced))


def _is_raised(character: Character, usual: Character) -> bool:
    is_small = character.text in "0123456789-−–,*†" and character.size < 0.85 * usual.size
    return is_small and character.baseline > usual.baseline + 0.15 * usual.size


if __name__ == "__main__":
    for page in pypdfium2.PdfDocument(sys.stdin.buffer.read()):
        print(json.dumps(list(spans(page))))
