"""Chooses the passages of a claim's pages that speak of the claim."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest
from typing import NamedTuple

from claimeval.reading.assertions.excerpts import excerpt_sentences, written
from claimeval.reading.assertions.outline import Outline, Sentence, outline_of
from claimeval.reading.assertions.relevance import Claim, Match
from claimeval.reading.assertions.rulings import rulings
from claimeval.reading.checkable import is_phrase
from claimeval.reading.documents.document import Document
from claimeval.reading.language import stems, tokens

DRAWN_PARAGRAPHS = 60
PARAGRAPH_CHARACTERS = 1200

PASSAGE_CHARACTERS = 400
PASSAGES_PER_PAGE = 3
PASSAGES_PER_CLAIM = 30
LEAST_PAGE_SHARE = 0.3
"""A page with less of the claim's words than this is on another subject."""
LEAST_CLOSENESS = 0.4
NEARLY_AS_CLOSE = 0.8
"""A page's further passages are at least this close, as a share of its best."""


class Selected(NamedTuple):
    page: int
    block: int | None
    """None for the page's title or its ClaimReview."""
    text: str
    context: str | None
    """The excerpt of the page that a judge reads with it."""


def select(
    claim: str, documents: Sequence[Document], language: str, *, templated: bool = False, seed: int = 0
) -> list[Selected]:
    """Passages from a claim's pages. There are none from pages on another subject.

    A claim that is only a phrase gets the paper's way: a draw of the paragraphs that hold it, if any do.
    """
    outlines = [outline_of(document) for document in documents]
    if is_phrase(claim, templated) and (holding := _holding_phrase(claim, outlines, language, seed)):
        return holding
    wanted = Claim.of(claim, language)
    matches = {
        page: Match(wanted, outline)
        for page, outline in enumerate(outlines)
        if wanted.share(outline.stems) >= LEAST_PAGE_SHARE
    }
    by_page = [_passages(page, match) for page, match in matches.items()]
    # Every page's best passage comes before any page's second.
    return [passage for turn in zip_longest(*by_page) for passage in turn if passage][:PASSAGES_PER_CLAIM]


def _passages(page: int, match: Match) -> list[Selected]:
    """The page's verdict on the claim and its corrections, if it has any, and its closest sentences."""
    best = max(match.closeness.values(), default=0)
    if best < LEAST_CLOSENESS:
        return []
    outline, ruled = match.outline, rulings(match)
    context = written(excerpt_sentences(match, ruled))
    close = [s for s in match.ranked if match.closeness[s] >= NEARLY_AS_CLOSE * best]
    # A title mostly repeats the text, which makes the better quote.
    close = [sentence for sentence in close if sentence.block.kind != "heading"] or close[:1]
    verdicts = [ruling.verdict for ruling in ruled[:1]]
    runs: list[Sequence[Sentence]] = []
    for sentence in [*verdicts, *close[:1], *outline.corrections[:1], *close[1:]]:
        if len(runs) < PASSAGES_PER_PAGE and not any(sentence in run for run in runs):
            runs.append(_around(outline, sentence, {taken for run in runs for taken in run}))
    blocks = {_text(run): run[0].block_number for run in runs}
    return [Selected(page, block if block >= 0 else None, text, context) for text, block in blocks.items()]


def _around(outline: Outline, sentence: Sentence, taken: set[Sentence]) -> Sequence[Sentence]:
    """The sentence, with as much of the rest of its block as a passage holds."""
    first = last = sentence.number
    for step in (1, -1, 1, -1):
        run = outline.sentences[max(0, first + min(step, 0)) : last + max(step, 0) + 1]
        fits = (
            run[0].block_number == run[-1].block_number and run[-1].end - run[0].start <= PASSAGE_CHARACTERS
        )
        if fits and taken.isdisjoint(run):
            first, last = run[0].number, run[-1].number
    return outline.sentences[first : last + 1]


def _text(run: Sequence[Sentence]) -> str:
    return run[0].block.text[run[0].start : run[-1].end]


def _holding_phrase(claim: str, outlines: Sequence[Outline], language: str, seed: int) -> list[Selected]:
    def spelled(text: str) -> str:
        return f" {' '.join(stems(tokens(text), language))} "

    phrase = spelled(claim)
    holding = {
        (page, _text(run)): Selected(page, run[0].block_number, _text(run), None)
        for page, outline in enumerate(outlines)
        for run in _paragraphs(outline)
        if phrase.strip() and phrase in spelled(_text(run))
    }
    # Drawing by hash keeps the draw when pages change places, or one of them is missing.
    drawn = sorted(
        holding.values(), key=lambda passage: hashlib.sha256(f"{seed} {passage.text}".encode()).digest()
    )
    return drawn[:DRAWN_PARAGRAPHS]


def _paragraphs(outline: Outline) -> Iterator[list[Sentence]]:
    """The body's blocks. A long one is cut between sentences."""
    body = (sentence for sentence in outline.sentences if sentence.block_number >= 0)
    for _, run in groupby(
        body, lambda sentence: (sentence.block_number, sentence.end // PARAGRAPH_CHARACTERS)
    ):
        yield list(run)
