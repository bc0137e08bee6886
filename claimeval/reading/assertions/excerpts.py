"""The part of a page that a judge needs for one claim, and its form as text.

The text has a line for each block, with a mark for its kind. It is stored beside a gathered quote, so that
any judge can read the page later without fetching it again.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from claimeval.reading.assertions.outline import Sentence
from claimeval.reading.assertions.relevance import CORRECTING_SENTENCES, OPENING_SENTENCES, Match
from claimeval.reading.assertions.rulings import Ruling
from claimeval.reading.documents.document import Block, Document, Kind

WHOLE_PAGE_CHARACTERS = 2_000
CLOSEST_CHARACTERS = 2_000
MOST_DOUBTING = 4
"""Sentences that call something untrue are kept however little they share with the claim."""

_TITLE, _QUOTED = "Title: ", "> "
_MARKS: dict[Kind, str] = {"item": "- ", "row": "| ", "caption": "Table: ", "paragraph": ""}
_HEADING = re.compile(r"(#+) (.*)")


def excerpt_sentences(match: Match, rulings: Sequence[Ruling]) -> Sequence[Sentence]:
    """The sentences that bear on the claim, in the page's order, with all that governs them."""
    if match.outline.characters <= WHOLE_PAGE_CHARACTERS:
        return match.outline.sentences
    return sorted(_needed(match, rulings), key=lambda sentence: sentence.number)


def written(sentences: Sequence[Sentence]) -> str:
    blocks = (list(run) for _, run in groupby(sentences, lambda sentence: sentence.block_number))
    return "\n".join(map(_line, blocks))


def read_excerpt(text: str, date: str | None) -> Document:
    lines = [line for line in text.split("\n") if line.strip()]
    title = lines.pop(0).removeprefix(_TITLE) if lines and lines[0].startswith(_TITLE) else ""
    return Document(tuple(map(_block, lines)), title, date)


def _needed(match: Match, rulings: Sequence[Ruling]) -> set[Sentence]:
    outline = match.outline
    closest = match.covering(match.ranked, CLOSEST_CHARACTERS)
    needed = {*outline.sentences[:OPENING_SENTENCES], *closest, *outline.corrections[:CORRECTING_SENTENCES]}
    needed.update(filter(None, [outline.scale_note]), match.turns, match.sequel)
    needed.update(s for s in outline.sentences if outline.notice and s.block is outline.notice.block)
    for sentence in closest[:2]:
        needed.update(outline.sentences[max(0, sentence.number - 1) : sentence.number + 2])
    for ruling in rulings[:2]:
        needed.update(
            [ruling.statement, *outline.sentences[ruling.verdict.number - 1 : ruling.verdict.number + 2]]
        )
    needed.update(match.doubting[:MOST_DOUBTING])
    # So that a name or a number of the claim is missing from the excerpt only if the page lacks it.
    for stem in match.claim.weights.keys() & outline.stems.difference(
        *(sentence.stems for sentence in needed)
    ):
        needed.add(next(sentence for sentence in outline.sentences if stem in sentence.stems))
    return needed.union(*(sentence.governors for sentence in needed))


def _line(run: Sequence[Sentence]) -> str:
    block = run[0].block
    return _mark(block) + ("; " if block.kind == "row" else " ").join(sentence.quote for sentence in run)


def _mark(block: Block) -> str:
    if block.kind == "heading":
        return f"{'#' * block.level} " if block.level else _TITLE
    return _QUOTED if block.kind == "paragraph" and block.level else _MARKS[block.kind]


def _block(line: str) -> Block:
    if heading := _HEADING.fullmatch(line):
        return Block(heading[2], "heading", len(heading[1]))
    if line.startswith(_QUOTED):
        return Block(line.removeprefix(_QUOTED), level=1)
    kind, mark = next((kind, mark) for kind, mark in _MARKS.items() if line.startswith(mark))
    return Block(line.removeprefix(mark), kind)
