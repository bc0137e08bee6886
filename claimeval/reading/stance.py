"""Gives passages a stance: each page is judged as a whole, and its deciding passages take its side."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pkgutil import resolve_name

from claimeval.errors import InputError
from claimeval.files.dates import first_day
from claimeval.reading.assertions import cues
from claimeval.reading.assertions.excerpts import read_excerpt
from claimeval.reading.checkable import uncheckable
from claimeval.reading.documents.document import Document
from claimeval.reading.documents.text import read_text
from claimeval.reading.judges import JUDGES
from claimeval.reading.judges.function import Function, FunctionJudge
from claimeval.reading.judges.judge import Judge, Judgement, Passage, Prediction

__all__ = ["Passage", "Prediction", "load_judge", "predict"]

LEAST_CONFIDENCE = 0.05
OUTDATED_DAYS = 365
OUTDATING_CHANCE = 0.75
QUOTED_FROM = 500
"""Of a passage with more characters than this, the deciding words are kept as its quote."""

_PRESENT = re.compile(r"\b(?:is|are|has|have|does|do|can|cannot|still|now|currently|[a-z]+[^s\W]s)\b")
_PAST = re.compile(
    r"\b(?:was|were|had|did|won|lost|sold|bought|took|gave|said|went|1\d{3}|20\d\d)\b"
    r"|^(?:\S+ ){1,4}(?<!is )(?<!are )[a-z]+ed\b"
)


def load_judge(judge: str | Function | Judge) -> Judge:
    if not isinstance(judge, str):
        return FunctionJudge(judge) if callable(judge) else judge
    if judge not in JUDGES:
        raise InputError(
            f"There is no judge {judge!r} that needs no labels. Choose from {', '.join(JUDGES)}."
        )
    return resolve_name(f"claimeval.reading.judges.{JUDGES[judge]}")()


def predict(passages: Sequence[Passage], judge: str | Function | Judge = "nli") -> list[Prediction]:
    """A prediction for each passage. Give all of a claim's passages together, since their dates matter."""
    refused = cache(uncheckable)
    pages: dict[tuple[str, Document], list[int]] = defaultdict(list)
    for row, passage in enumerate(passages):
        if (passage.text or passage.title).strip() and not refused(passage.claim):
            pages[passage.claim, document_of(passage)].append(row)
    chosen = load_judge(judge)
    judgements = dict(zip(pages, chosen.judge(list(pages)) if pages else [], strict=True))
    predictions = [Prediction()] * len(passages)
    for page, judgement in _current(judgements).items():
        rows = pages[page]
        quoted = [row for row in rows if any(_overlap(passages[row].text, q) for q in judgement.quotes)]
        # If no stored passage holds the deciding words, the page's first shows them.
        for row in quoted or (rows[:1] if judgement.quotes and passages[rows[0]].context else rows):
            predictions[row] = _prediction(judgement, passages[row].text, row in quoted)
    return predictions


def document_of(passage: Passage) -> Document:
    if passage.context:
        return read_excerpt(passage.context, passage.date)
    document = read_text(passage.text)
    title = " ".join(passage.title.split()) or document.title
    return replace(document, title=title, date=passage.date or document.date)


def _overlap(text: str, quote: str) -> bool:
    text = " ".join(text.split())
    return quote in text or (text in quote and 2 * len(text) > len(quote))


def _prediction(judgement: Judgement, text: str, holds_quote: bool) -> Prediction:
    if not judgement.side:
        return Prediction()
    confidence = round(max(2 * judgement.chance - 1, LEAST_CONFIDENCE), 3)
    shows_it = holds_quote and len(text) <= QUOTED_FROM
    return Prediction(judgement.side, confidence, None if shows_it else " … ".join(judgement.quotes) or None)


def _current(judgements: dict[tuple[str, Document], Judgement]) -> dict[tuple[str, Document], Judgement]:
    """Without the pages that a much newer one contradicts, on a claim about the present."""
    newest: dict[tuple[str, int], datetime.date] = {}
    for (claim, document), judgement in judgements.items():
        if document.date and judgement.chance >= OUTDATING_CHANCE:
            day = first_day(document.date)
            newest[claim, judgement.side] = max(day, newest.get((claim, judgement.side), day))

    def outdated(claim: str, document: Document, judgement: Judgement) -> bool:
        opposed = newest.get((claim, -judgement.side))
        if not (opposed and document.date) or not _PRESENT.search(claim) or _PAST.search(claim):
            return False
        # A hoax that comes round again does not outdate its debunking.
        debunks = judgement.side < 0 and any(map(cues.UNTRUE.search, judgement.quotes))
        return (opposed - first_day(document.date)).days > OUTDATED_DAYS and not debunks

    return {page: judgement for page, judgement in judgements.items() if not outdated(*page, judgement)}
