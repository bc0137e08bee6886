"""One page as read for one claim: the texts for the entailment model, and the signs that need no model."""

import math
import re
from collections.abc import Callable, Sequence
from functools import cached_property

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role, Sentence, outline_of
from claimeval.reading.assertions.relevance import Claim, Match
from claimeval.reading.documents.document import Document
from claimeval.reading.judges.nli.digest import RELATIVE_DATE, asserted, written_out
from claimeval.reading.judges.nli.names import missing_words, names_in
from claimeval.reading.judges.nli.quantities import Quantity, quantities, unstated
from claimeval.reading.language import ENGLISH, content_stems

PASSAGE_CHARACTERS = 700
"""A text up to this long is a lone passage. It has no opening to read, and its signs weigh differently."""
SHORT_CLAIM_WORDS = 8
LEAST_COSINE = 0.2
"""Entailment models learn from pairs on one subject, and often call any other a contradiction."""
OPENING_CHARACTERS = 400
DOUBT_CHARACTERS = 500
CLOSEST = 4
"""Reports and hedges are counted among so many sentences."""
MOST_BORROWED = 0.25
"""Support is doubtful if more of the claim than this stands only in sentences that report it."""

CORRECTION_COSINE, UPDATE_COSINE = 0.4, 0.65
"""How close to the claim a correction must be, and an update that admits no error."""
SAME_FRAME = 0.4
"""A sentence with another name and this much of the claim's other words says the like of another subject."""

_ORDERED = re.compile(r" (divided by|minus|than) ")
_BEFORE_YEAR = re.compile(r"\bthe (1\d{3}|20\d\d) \w")


class Reading:
    """One page, as read for one claim."""

    def __init__(self, claim: str, document: Document, is_name: Callable[[str], bool]) -> None:
        self.match = match = Match(Claim.of(claim), outline_of(document))
        self.claim, self.date, self._is_name = match.claim, document.date, is_name
        self.english = match.claim.language == match.outline.language == ENGLISH
        self.sentences = asserted(match)
        self.digest = self.text_of(self.sentences)
        self.closest = self.text_of(self.sentences[:1])
        self.closeness = max(match.closeness.values(), default=0)
        self.is_long = len(self.claim.weights) > SHORT_CLAIM_WORDS
        length = sum(len(sentence.quote) for sentence in match.outline.sentences)
        self.kind = "passage" if length <= PASSAGE_CHARACTERS else "page"

    def text_of(self, sentences: list[Sentence]) -> str:
        return written_out(self.match, sentences, self.date)

    def quotes(self, denying: bool) -> tuple[str, ...]:
        """For a denial, the closest sentence that calls something untrue; else those that cover the claim."""
        denials = [sentence for sentence in self.sentences if _doubts(sentence.text)] if denying else []
        body = sorted(denials or self.sentences, key=lambda sentence: sentence.block.kind == "heading")
        adding = [sentence for sentence in body[1:3] if self.claim.share(sentence.stems - body[0].stems) > 0]
        return tuple(sentence.quote for sentence in body[:1] + adding[:1])

    def is_worth_reading(self) -> bool:
        return bool(self.sentences) and max(self.match.cosines.values()) >= LEAST_COSINE

    def first_pairs(self) -> dict[str, tuple[str, str]]:
        """By name, the short texts for the entailment model to read, each after its statement."""
        pairs = {"closest": (self.claim.text, self.closest)}
        if self.kind == "page":
            pairs["opening"] = self.claim.text, _joined(self.match.outline.sentences[:2])[:OPENING_CHARACTERS]
            if doubts := self.match.doubting[:3]:
                pairs["doubts"] = "The story is false.", _joined(doubts)[:DOUBT_CHARACTERS]
        return pairs

    def signs(self) -> dict[str, float]:
        match, claim, opening = self.match, self.claim, self.match.outline.sentences[:2]
        closest, lacking = match.ranked[:CLOSEST], [len(missing) / len(name) for name, missing in self._names]

        def mass(*found: re.Pattern[str]) -> float:
            cosines = (match.cosines[s] for s in match.ranked for cue in found if cue.search(s.text))
            return math.log1p(sum(max(0, cosine) for cosine in cosines))

        doubted = mass(cues.UNTRUE, cues.DENIAL, cues.SCEPTICAL)
        return {
            "cosine": max(match.cosines.values()),
            "coverage": claim.share(content_stems(self.digest, claim.language)),
            "coverage_of_closest": claim.share(content_stems(self.closest, claim.language)),
            "missing_names": sum(lacking) / max(1, len(lacking)),
            "missing_number": bool(self.missing_numbers),
            "reported": sum(sentence.role != Role.ASSERTED for sentence in closest) / CLOSEST,
            "hedged": sum(bool(cues.HEDGE.search(sentence.text)) for sentence in closest) / CLOSEST,
            "hedged_opening": any(cue.search(s.text) for s in opening for cue in (cues.HEDGE, cues.REPORTED)),
            "claim_denies": self.claim.denies,
            "doubted": 0 if self.claim.denies else doubted,
            "doubted_by_both": doubted if self.claim.denies else 0,
        }

    def cannot_take(self, side: int) -> bool:
        """Support needs every number of the claim, and a denial must be about the same thing."""
        years = any(found.is_year for found in quantities(self.claim.text, self.claim.language))
        if (
            years
            and not self.date
            and RELATIVE_DATE.search(self.closest)
            and not re.search(r"\d{4}", self.closest)
        ):
            return True  # "Last year", on a page with no date
        return bool(self.missing_numbers) if side > 0 else self.is_on_other_subject()

    @property
    def lacks_subject(self) -> bool:
        """Whether the page lacks the claim's first name, or most of its names."""
        gone = [name == missing for name, missing in self._names]
        return any(gone[:1]) or 2 * sum(gone) > len(gone)

    @property
    def lacks_name(self) -> bool:
        return any(name == missing for name, missing in self._names)

    @property
    def lacks_part_of_name(self) -> bool:
        return any(missing for _, missing in self._names)

    @cached_property
    def missing_numbers(self) -> list[Quantity]:
        """The claim's quantities that the page does not give. Its own date counts, as in "on Monday"."""
        if self.claim.language != self.match.outline.language:
            return []
        text = f"{self.digest} ; {self._day_in_words()}"
        # A figure must stand near the claim's other words, but a year may stand anywhere.
        missing = unstated(self.claim.text, text, self.claim.language)
        return [found for found in missing if not (found.is_year and found.text in self.match.outline.stems)]

    @cached_property
    def corrections(self) -> list[Sentence]:
        """What the page's corrections and updates assert near the claim's subject."""
        match, corrections = self.match, self.match.outline.corrections
        admits = any(
            cue.search(s.text) for s in corrections for cue in (cues.ERROR, cues.UNTRUE, cues.DENIAL)
        )
        least = CORRECTION_COSINE if admits else UPDATE_COSINE
        return [s for s in corrections if s.role == Role.ASSERTED and match.cosines.get(s, 0) >= least][
            :CLOSEST
        ]

    @property
    def turns(self) -> str:
        return _joined([s for s in self.match.turns if s.role == Role.ASSERTED])[:DOUBT_CHARACTERS]

    @property
    def is_foretold(self) -> bool:
        """Whether the closest sentence is about what may happen, and the claim is not."""
        return bool(cues.MODAL.search(self.closest)) and not cues.MODAL.search(self.claim.text)

    def is_support_doubtful(self) -> bool:
        return self._is_only_reported() or self._is_swapped() or self._was_corrected()

    def _was_corrected(self) -> bool:
        """Whether the page admits an error on much of the claim, elsewhere than where it states it."""
        corrections = self.match.outline.corrections
        admits = any(cues.ERROR.search(sentence.text) for sentence in corrections)
        stems = frozenset().union(*(sentence.stems for sentence in corrections))
        figures = {found.value for found in quantities(self.claim.text) if found.is_figure}
        repeats = any(found.value in figures for found in quantities(_joined(corrections)))
        touched = repeats or self.claim.share(stems) > MOST_BORROWED
        return admits and touched and self.sentences[0] not in corrections

    def _is_swapped(self) -> bool:
        """Whether the two sides of "divided by", "than" and the like have changed places."""
        sides = [_ORDERED.split(text, maxsplit=1) for text in (self.claim.text, self.closest)]
        if len(sides[0]) < 3 or len(sides[1]) < 3 or sides[0][1] != sides[1][1]:
            return False
        (left, right), (other_left, other_right) = (
            [set(content_stems(side, self.claim.language)) for side in split[::2]] for split in sides
        )
        return bool(left & other_right and right & other_left) and not right & other_right - left

    def _is_only_reported(self) -> bool:
        """Whether much of the claim stands only in sentences that report it."""
        own = [self.match.words_of(s) for s in self.sentences if self.match.role(s) == Role.ASSERTED]
        every = [self.match.words_of(sentence) for sentence in self.sentences]
        borrowed = self.claim.share(frozenset().union(*every)) - self.claim.share(frozenset().union(*own))
        return borrowed > MOST_BORROWED and not self.claim.denies

    def is_on_other_subject(self) -> bool:
        """Whether the page says the like of another name, or of another year."""
        if self.lacks_subject:
            own = {word for name, _ in self._names for word in name}
            frame = self.claim.weights.keys() - content_stems(" ".join(own), ENGLISH)
            alike = len(frame.intersection(content_stems(self.closest, ENGLISH))) >= SAME_FRAME * len(frame)
            if alike and not all(map(own.issuperset, names_in(self.closest, self._is_name))):
                return True
        years = [found for found in self.missing_numbers if found.is_year]
        figures = [found for found in quantities(self.claim.text, self.claim.language) if found.is_figure]
        named = _BEFORE_YEAR.search(self.claim.text) or _BEFORE_YEAR.search(self.closest)
        too_early = any(self.date and self.date < year.text for year in years)
        return bool(years) and bool(figures or named or too_early)

    @cached_property
    def _names(self) -> list[tuple[list[str], list[str]]]:
        """Each name of the claim, with its words that the page lacks. Names are found only in English."""
        names = names_in(self.claim.text, self._is_name) if self.english else []
        return [(name, missing_words(name, self.match.outline)) for name in names]

    def _day_in_words(self) -> str:
        return " ; ".join(part.lstrip("0") for part in (self.date or "").split("-")[::2])


def _joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sorted(sentences, key=lambda sentence: sentence.number))


def _doubts(text: str) -> re.Match[str] | None:
    return cues.UNTRUE.search(text) or cues.DENIAL.search(text)
