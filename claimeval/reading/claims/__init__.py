"""Finds the statements of a text that are worth checking, and words each so that it stands alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise, zip_longest
from typing import NamedTuple

from claimeval.reading.claims.grammar import AUXILIARIES, bare, verb_at
from claimeval.reading.claims.layout import BLANK, Citation, Layout, Paragraph
from claimeval.reading.claims.standalone import Antecedents, without_connective
from claimeval.reading.claims.worth import is_personal, worth_checking
from claimeval.reading.documents.document import SENTENCE_END
from claimeval.reading.language import ENGLISH, sentence_spans, word_count

LONGEST_HEADING = 12
NEIGHBOURS = 3
"""A sentence is in prose if it has no speaker, and most within this many of it are impersonal."""

# A line that puts its list under a condition, a denial or a date.
_GOVERNS_LIST = re.compile(
    r"(?i)^(?:if|unless|(?:in|by|since|before|after|during|until) [^,]*\d{4})\b"
    r"|^(?!.*\b(?:fact|truth|debunk|correct|refut|disprov)).*"
    r"\b(?:not true|untrue|(?:is|are) false|myths|misconceptions|rumou?rs)\b"
)


@dataclass(frozen=True)
class Sentence:
    """A sentence, by its offsets in the text, with the claims that it makes."""

    start: int
    end: int
    claims: list[str]
    citations: list[Citation]
    speaker: str | None
    place: str | None


class _Span(NamedTuple):
    start: int
    end: int
    citations: list[Citation]


def claim_sentences(layout: Layout, language: str) -> list[Sentence]:
    """The sentences that hold a claim, in order."""
    spans = [list(_spans(layout, paragraph, language)) for paragraph in layout.paragraphs]
    every_span = list(chain.from_iterable(spans))
    personal = [is_personal(layout.words(span.start, span.end)) for span in every_span]
    numbers = {span.start: at for at, span in enumerate(every_span)}
    sentences, asked = [], []
    for sentence, text, is_row in _statements(layout, spans, language):
        at = numbers[sentence.start]
        around = personal[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
        in_prose = is_row or (not sentence.speaker and len(around) > 1 and sum(around) <= len(around) / 2)
        # A speaker's name in place of "I" must not make speech look like a plain statement.
        as_written = personal[at] or text.endswith("?")
        asked += [(text if as_written else claim, in_prose) for claim in sentence.claims]
        sentences.append(sentence)
    kept = iter(worth_checking(asked, language))
    sentences = [replace(each, claims=[claim for claim in each.claims if next(kept)]) for each in sentences]
    return [sentence for sentence in sentences if sentence.claims]


def _statements(
    layout: Layout, spans: list[list[_Span]], language: str
) -> Iterator[tuple[Sentence, str, bool]]:
    """Each sentence with all its statements, its words before they were split, and whether it is a row."""
    speaker, lead_in, antecedents = None, "", Antecedents()
    for paragraph, own, following in zip_longest(layout.paragraphs, spans, layout.paragraphs[1:]):
        if _is_heading(layout, paragraph, following):
            antecedents, lead_in = Antecedents(layout.words(paragraph.start, paragraph.end), speaker), ""
            continue
        if paragraph.speaker != speaker:
            speaker, antecedents = paragraph.speaker, Antecedents(speaker=paragraph.speaker)
        is_item, is_row = paragraph.kind == "item", paragraph.kind == "row"
        lead_in = lead_in if is_item else ""
        for start, end, citations in own:
            text = paragraph.reading or layout.words(start, end)
            is_governed = is_item and start == own[0].start and bool(_GOVERNS_LIST.match(lead_in))
            if text.endswith(":") and following and following.kind == "item" and not is_item:
                lead_in = text
                if not re.search(r"\d", text) or _GOVERNS_LIST.match(text):
                    continue
            elif is_governed or (lead_in and len(own) == 1 and _is_fragment(text)):
                text = f"{lead_in} {text.rstrip('.;,')}."
            claims = [text]
            if language == ENGLISH and not is_row and not is_governed:
                text = without_connective(text)
                claims = antecedents.statements(text)
            yield Sentence(start, end, claims, citations, speaker, paragraph.place), text, is_row


def _spans(layout: Layout, paragraph: Paragraph, language: str) -> Iterator[_Span]:
    """A paragraph's sentences, each with the citations that stand in it or just after it."""
    if paragraph.kind == "row":
        yield _Span(paragraph.start, paragraph.end, layout.cited(paragraph.start, paragraph.end))
        return
    text = re.sub(rf"[\s{BLANK}]", " ", layout.blanked[paragraph.start : paragraph.end])
    spans = [
        (paragraph.start + start, paragraph.start + end) for start, end in sentence_spans(text, language)
    ]
    for (start, end), (reach, _) in pairwise([*spans, (paragraph.end + 1, 0)]):
        # A link that opens a sentence has its bracket before the first word.
        start -= layout.text[start - 1 : start] == "["
        yield _Span(start, end, layout.cited(start, reach - 1))


def _is_heading(layout: Layout, paragraph: Paragraph, following: Paragraph | None) -> bool:
    """In plain text, a heading is a short line with no full stop, above finished prose."""
    if paragraph.kind in ("heading", "caption"):
        return True
    text = layout.words(paragraph.start, paragraph.end)
    if paragraph.kind != "paragraph" or paragraph.speaker or paragraph.place or following is None:
        return False
    if SENTENCE_END.search(text) or text.endswith(":") or word_count(text) > LONGEST_HEADING:
        return False
    below = layout.words(following.start, following.end)
    above_prose = following.kind != "paragraph" or SENTENCE_END.search(below) or ". " in below
    return bool(above_prose) and AUXILIARIES.isdisjoint(map(bare, filter(str.islower, text.split())))


def _is_fragment(item: str) -> bool:
    """Whether an item is no sentence, and so means something only with the line that introduces its list."""
    label, _, description = item.partition(": ")
    return verb_at(label.split()) is None and not description[:1].isupper() and word_count(label) <= 8
