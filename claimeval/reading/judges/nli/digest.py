"""What a page itself asserts on a claim, written out as a short text for an entailment model."""

import calendar
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from claimeval.files.dates import first_day
from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role, Sentence
from claimeval.reading.assertions.relevance import Match
from claimeval.reading.judges.nli.quantities import SCALES, quantities, rounded_as

DIGEST_CHARACTERS = 800
CONTEXT_CHARACTERS = 900
CONTEXT_SENTENCES = 8
LEAST_CLOSENESS = 0.2

_SITE_NAME = re.compile(r" [|·•] .*")
_IN_SCALE = re.compile(rf"(?:\bin |\()(?:\S+ )?({'|'.join(SCALES)})s?\b", re.IGNORECASE)
_SIGNED_SCALES = {"000": "thousand", "k": "thousand", "m": "million", "mn": "million", "bn": "billion"}
_SCALE_SIGN = re.compile(r"\(([$£€]|(?=['’]?000))\s?['’]?(000|k|mn?|bn)s?\b", re.IGNORECASE)
"""Such as "('000 tonnes)" and "(£m)". Without a currency, "(m)" means metres."""
_FIGURE = re.compile(
    rf"(?<![\w.,])(?!(?:19|20)\d\d\b)\d+(?:[.,]\d+)*\b(?![.,]?\d| ?(?:%|per ?cent|{'|'.join(SCALES)}))"
)
_MONTHS = [name.lower() for name in calendar.month_name[1:]]
RELATIVE_DATE = re.compile(
    rf"\b(?:(last|this|next) (year|month|{'|'.join(_MONTHS)})"
    r"|(yesterday|today|tomorrow)|(\w+) years ago)\b(?!['’]s)",
    re.IGNORECASE,
)
_STEPS = {"last": -1, "this": 0, "next": 1, "yesterday": -1, "today": 0, "tomorrow": 1}
_FORMS = {"year": "in {:%Y}", "month": "in {:%B %Y}", "day": "on {0.day} {0:%B %Y}"}


class Digest(NamedTuple):
    sentences: list[Sentence]
    """The best first."""
    text: str
    closest: str
    """The best sentence alone, written out in the same way."""
    near: str
    """The same with those of the sentences that stand beside it or doubt it."""

    @property
    def statement(self) -> Sentence | None:
        """The best sentence that is no heading."""
        return next((sentence for sentence in self.sentences if sentence.block.kind != "heading"), None)


def digest_of(match: Match, date: str | None) -> Digest:
    sentences = _asserted(match)
    near = [s for s in sentences if abs(s.number - sentences[0].number) <= 1 or s in match.doubting]
    return Digest(sentences, *(_written_out(match, part, date) for part in (sentences, sentences[:1], near)))


def in_context(match: Match, statement: Sentence, date: str | None = None) -> str:
    """The statement with the page's opening and the sentences around it, whether or not they are asserted."""
    sentences, at = match.outline.sentences, statement.number
    around = sentences[max(0, at - CONTEXT_SENTENCES) : at + CONTEXT_SENTENCES + 1]
    # Of two that are as near, the later one is likelier to comment on it.
    near = sorted(around, key=lambda sentence: (abs(sentence.number - at), -sentence.number))
    wanted = _distinct((*near[:3], sentences[0], *statement.governors, *sentences[1:2], *near[3:]))
    return _written_out(match, _within(wanted, CONTEXT_CHARACTERS), date)


def _asserted(match: Match) -> list[Sentence]:
    """The sentences to read, the best first. A rumour stays only where the sentence denies something."""
    usable = _distinct(sentence for sentence in match.ranked if _is_own(match, sentence))
    close = [sentence for sentence in usable if match.closeness[sentence] >= LEAST_CLOSENESS] or usable[:1]
    covering = match.covering(close, DIGEST_CHARACTERS)
    # A page that exposes a story says so at its start or in a few words, and retells the story at length.
    doubts = [sentence for sentence in match.doubting if match.cosines[sentence] > LEAST_CLOSENESS][:2]
    opening = match.outline.sentences[:2] if doubts else ()
    # The text around the closest sentence names its subject, or takes it back.
    beside = [
        s for s in usable if abs(s.number - match.ranked[0].number) <= 2 and s.block.kind == "paragraph"
    ]
    wanted = dict.fromkeys((*covering[:2], *opening, *doubts, *covering, *beside))
    return _within([sentence for sentence in wanted if sentence in usable], DIGEST_CHARACTERS)


def _within(sentences: Sequence[Sentence], room: int) -> list[Sentence]:
    """The first sentence, and each of the others that still fits into so many characters."""
    chosen: list[Sentence] = []
    for sentence in sentences:
        if not chosen or len(sentence.text) <= room:
            chosen.append(sentence)
            room -= len(sentence.text)
    return chosen


def _written_out(match: Match, sentences: Sequence[Sentence], date: str | None) -> str:
    """The sentences in the page's order, each after its lead-in and the headings that name its subject."""
    said: set[str] = set()
    parts = []
    for sentence in sorted(sentences, key=lambda sentence: sentence.number):
        for governor in sentence.governors[-2:]:
            adds = match.claim.share(governor.stems - sentence.stems - said) > 0
            listed = sentence.block.kind in ("item", "row") and governor is sentence.governors[-1]
            leads = listed or governor.text.endswith(":") or governor.block.kind == "caption"
            if governor is sentence.question and governor.text not in parts:
                parts.append(governor.text)
            elif governor not in sentences and match.role(governor) == Role.ASSERTED and (adds or leads):
                parts.append(f"{_text(governor, match).rstrip(':.')}:")
                said |= governor.stems
        text = _text(sentence, match)
        parts.append(text if re.search(r"[^\w%)]$", text) else f"{text}.")
        said |= sentence.stems
    text = rounded_as(match.claim.text, " ".join(parts), match.claim.language)
    names_date = any(quantity.is_year for quantity in quantities(match.claim.text))
    return _dated(text, date) if date and names_date else text


def _is_own(match: Match, sentence: Sentence) -> bool:
    role = match.role(sentence)
    words = (word for cue in cues.DENYING for word in cue.findall(sentence.text))
    denies = any(match.claim.denies or word not in match.claim.text for word in words)
    return role == Role.ASSERTED or (role == Role.REPORTED and denies)


def _distinct(sentences: Iterable[Sentence]) -> list[Sentence]:
    """Without a title that repeats the heading, or a sentence that the page has twice."""
    kept: list[Sentence] = []
    for sentence in sentences:
        headings = [other for other in kept if other.block.kind == sentence.block.kind == "heading"]
        repeated = any(sentence.stems <= other.stems or other.stems <= sentence.stems for other in headings)
        if not repeated and all(sentence.text != other.text for other in kept):
            kept.append(sentence)
    return kept


def _text(sentence: Sentence, match: Match) -> str:
    """A title loses its site's name, and a table's figures get the scale of its caption or their column."""
    if sentence.block.kind == "heading":
        return _SITE_NAME.sub("", sentence.text)
    if sentence.block.kind != "row":
        return sentence.text
    caption = " ".join(
        _scale_in_words(governor.text)
        for governor in (*sentence.governors[-1:], match.outline.scale_note)
        if governor
    )
    cells = []
    for cell in _scale_in_words(sentence.text).split("; "):
        scale = _IN_SCALE.search(cell) or _IN_SCALE.search(caption)
        cells.append(_FIGURE.sub(rf"\g<0> {scale[1].lower()}", cell) if scale else cell)
    return "; ".join(cells)


def _scale_in_words(text: str) -> str:
    return _SCALE_SIGN.sub(lambda sign: f"(in {_SIGNED_SCALES[sign[2].lower()]}s {sign[1]}", text)


def _dated(text: str, date: str) -> str:
    """With "last year" and the like as dates."""
    published = first_day(date)

    def spelled(found: re.Match[str]) -> str:
        unit = "year" if found[4] else (found[2] or "day").lower()
        ago = [
            -int(quantity.value) for quantity in quantities(found[4] or "") if quantity.value < published.year
        ]
        steps = ago if found[4] else [_STEPS[(found[1] or found[3]).lower()]]
        if unit in _MONTHS:
            # "Last May" is the latest May before the page's month, and "next May" the first one after it.
            month = _MONTHS.index(unit) + 1
            crosses = steps[0] * (month - published.month) <= 0
            return f"in {unit.title()} {published.year + steps[0] * crosses}"
        if not steps or (unit != "year" and len(date) < len("2000-01-01")):
            return found[0]
        return _FORMS[unit].format(published + relativedelta(**{f"{unit}s": steps[0]}))

    return RELATIVE_DATE.sub(spelled, text)
