"""Finds the statements of a text that are worth checking, and words each so that it stands alone."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from claimeval.reading.claims.grammar import AUXILIARIES, bare, verb_at
from claimeval.reading.claims.layout import BLANK, Citation, Layout, Paragraph
from claimeval.reading.claims.standalone import Antecedents, without_connective
from claimeval.reading.claims.worth import is_personal, worth_checking
from claimeval.reading.language import ENGLISH, word_count
from claimeval.reading.sentences import sentence_spans

LONGEST_HEADING = 12
NEIGHBOURS = 3
"""A sentence is in prose if it has no speaker, and most within this many of it are impersonal."""

_FINISHED = re.compile(r"[.!?؟。！？…][\"”’')\]]*$")


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    claims: list[str]
    citations: list[Citation]
    speaker: str | None
    place: str | None


class _Candidate(NamedTuple):
    sentence: Sentence
    """With every statement that it makes."""
    judged: list[str]
    """For each statement, the words by which its worth is decided."""
    in_prose: bool


def claim_sentences(layout: Layout, language: str) -> list[Sentence]:
    """The sentences that hold a claim, in order."""
    candidates = list(_candidates(layout, language))
    kept = iter(
        worth_checking([(text, each.in_prose) for each in candidates for text in each.judged], language)
    )
    sentences = [each.sentence for each in candidates]
    sentences = [replace(each, claims=[claim for claim in each.claims if next(kept)]) for each in sentences]
    return [sentence for sentence in sentences if sentence.claims]


def _candidates(layout: Layout, language: str) -> Iterator[_Candidate]:
    spans = [list(_spans(layout, paragraph, language)) for paragraph in layout.paragraphs]
    personal = [is_personal(layout.words(start, end)) for own in spans for start, end, _ in own]
    marks = [citation.at for citation in layout.citations]
    number, speaker, lead_in, antecedents = 0, None, "", Antecedents()
    for paragraph, following, own in zip(
        layout.paragraphs, [*layout.paragraphs[1:], None], spans, strict=False
    ):
        first, number = number, number + len(own)
        if _is_heading(layout, paragraph, following):
            antecedents, lead_in = Antecedents(layout.words(paragraph.start, paragraph.end), speaker), ""
            continue
        if paragraph.speaker != speaker:
            speaker, antecedents = paragraph.speaker, Antecedents(speaker=paragraph.speaker)
        lead_in = lead_in if paragraph.kind == "item" else ""
        for at, (start, end, reach) in enumerate(own, first):
            text = paragraph.reading or layout.words(start, end)
            if text.endswith(":") and following and following.kind == "item" and paragraph.kind != "item":
                lead_in = text
                if not re.search(r"\d", text):
                    continue
            elif lead_in and len(own) == 1:
                text = _with_lead_in(lead_in, text)
            statements = [text]
            if language == ENGLISH and paragraph.kind != "row":
                text = without_connective(text)
                statements = antecedents.statements(text)
            cited = layout.citations[bisect_left(marks, start) : bisect_left(marks, reach)]
            around = personal[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
            in_prose = not speaker and len(around) > 1 and sum(around) <= len(around) / 2
            # A speaker's name in place of "I" must not make talk look like a plain statement.
            judged = [text] * len(statements) if personal[at] or text.endswith("?") else statements
            sentence = Sentence(start, end, statements, cited, speaker, paragraph.place)
            yield _Candidate(sentence, judged, in_prose or paragraph.kind == "row")


def _spans(layout: Layout, paragraph: Paragraph, language: str) -> Iterator[tuple[int, int, int]]:
    """Each sentence's start and end, and how far the citations after it reach."""
    if paragraph.kind == "row":
        yield paragraph.start, paragraph.end, paragraph.end
        return
    text = re.sub(rf"[\s{BLANK}]", " ", layout.blanked[paragraph.start : paragraph.end])
    spans = [
        (paragraph.start + start, paragraph.start + end) for start, end in sentence_spans(text, language)
    ]
    for (start, end), (reach, _) in pairwise([*spans, (paragraph.end + 1, 0)]):
        # A link that opens a sentence has its bracket before the first word.
        yield start - (layout.text[start - 1 : start] == "["), end, reach - 1


def _is_heading(layout: Layout, paragraph: Paragraph, following: Paragraph | None) -> bool:
    """Plain text marks no headings: there, one is a short line with no full stop, above finished prose."""
    if paragraph.kind in ("heading", "caption"):
        return True
    text = layout.words(paragraph.start, paragraph.end)
    if paragraph.kind != "paragraph" or paragraph.speaker or paragraph.place or following is None:
        return False
    if _FINISHED.search(text) or text.endswith(":") or word_count(text) > LONGEST_HEADING:
        return False
    below = layout.words(following.start, following.end)
    above_prose = following.kind != "paragraph" or _FINISHED.search(below) or ". " in below
    return bool(above_prose) and AUXILIARIES.isdisjoint(map(bare, filter(str.islower, text.split())))


def _with_lead_in(lead_in: str, item: str) -> str:
    """An item that is no sentence means something only with the line that introduces its list."""
    label, _, description = item.partition(": ")
    if verb_at(label.split()) is not None or description[:1].isupper() or word_count(label) > 8:
        return item
    return f"{lead_in} {item.rstrip('.;,')}."
