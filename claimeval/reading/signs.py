"""What can be said of a page and a claim without an entailment model: the texts to read, and the signs to weigh."""

import math
import re
from collections.abc import Callable
from functools import cached_property

from claimeval.reading import cues
from claimeval.reading.digest import asserted, written_out
from claimeval.reading.documents.document import Document
from claimeval.reading.language import ENGLISH, content_stems
from claimeval.reading.names import missing_words, names_in
from claimeval.reading.outline import Role, Sentence, outline_of
from claimeval.reading.quantities import Quantity, quantities, unstated
from claimeval.reading.relevance import Claim, Match

SIGNS = (
    "cosine",
    "coverage",
    "coverage_of_closest",
    "length",
    "missing_names",
    "missing_number",
    "reported",
    "hedged",
    "called_untrue",
    "called_untrue_by_both",
)
CLOSEST = 4
"""Reports and hedges are counted among so many sentences."""
MOST_BORROWED = 0.25
"""Support is doubtful if more of the claim than this stands only in sentences that report it."""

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

    def text_of(self, sentences: list[Sentence]) -> str:
        return written_out(self.match, sentences, self.date)

    def quotes(self, denying: bool) -> tuple[str, ...]:
        """For a denial, the closest sentence that calls something untrue; else those that cover the claim."""
        doubting = [sentence for sentence in self.sentences if _doubts(sentence.text)] if denying else []
        body = sorted(doubting or self.sentences, key=lambda sentence: sentence.block.kind == "heading")
        adding = [sentence for sentence in body[1:3] if self.claim.share(sentence.stems - body[0].stems) > 0]
        return tuple(sentence.quote for sentence in body[:1] + adding[:1])

    def signs(self) -> list[float]:
        """In the order of `SIGNS`."""
        match, claim = self.match, self.claim
        closest = match.ranked[:CLOSEST]
        untrue = math.log1p(sum(bool(_doubts(s.text)) for s in match.ranked[: 4 * CLOSEST]))
        lacking = [len(missing) / len(name) for name, missing in self._names]
        return [
            max(match.cosines.values(), default=0),
            claim.share(content_stems(self.digest, claim.language)),
            claim.share(content_stems(self.closest, claim.language)),
            math.log(min(1000, max(100, len(self.digest))) / 300),
            sum(lacking) / max(1, len(lacking)),
            bool(self.missing_numbers),
            sum(sentence.role != Role.ASSERTED for sentence in closest) / CLOSEST,
            sum(bool(cues.HEDGE.search(sentence.text)) for sentence in closest) / CLOSEST,
            0 if _doubts(claim.text) else untrue,
            untrue if _doubts(claim.text) else 0,
        ]

    @cached_property
    def missing_numbers(self) -> list[Quantity]:
        """The claim's quantities that the page does not give. Its own date counts, as in "on Monday"."""
        if self.claim.language != self.match.outline.language:
            return []
        text = f"{self.digest} ; {self._day_in_words()}"
        # A figure must stand near the claim's other words, but a year may stand anywhere.
        missing = unstated(self.claim.text, text, self.claim.language)
        return [found for found in missing if not (found.is_year and found.text in self.match.outline.stems)]

    def lacks_part(self) -> bool:
        """Whether a name is missing altogether, or much of the claim stands only in reports of it."""
        own = [self.match.words_of(s) for s in self.sentences if self.match.role(s) == Role.ASSERTED]
        every = [self.match.words_of(sentence) for sentence in self.sentences]
        borrowed = self.claim.share(frozenset().union(*every)) - self.claim.share(frozenset().union(*own))
        denies = _doubts(self.claim.text) or cues.NEGATION.search(self.claim.text)
        return any(name == missing for name, missing in self._names) or (
            borrowed > MOST_BORROWED and not denies
        )

    def is_on_other_subject(self) -> bool:
        """Whether the page lacks the claim's first name, most of its names, or the year that it is about."""
        gone = [name == missing for name, missing in self._names]
        if gone and (gone[0] or 2 * sum(gone) > len(gone)):
            return True
        years = [found for found in self.missing_numbers if found.is_year]
        figures = [found for found in quantities(self.claim.text, self.claim.language) if found.is_figure]
        return bool(years) and (
            bool(figures) or any(year.text in _BEFORE_YEAR.findall(self.claim.text) for year in years)
        )

    def may_be_on_other_subject(self) -> bool:
        return any(missing for _, missing in self._names)

    @cached_property
    def _names(self) -> list[tuple[list[str], list[str]]]:
        """Each name of the claim, and those of its words that the page lacks. Capitals mark names only in English."""
        names = names_in(self.claim.text, self._is_name) if self.english else []
        return [(name, missing_words(name, self.match.outline)) for name in names]

    def _day_in_words(self) -> str:
        return " ; ".join(part.lstrip("0") for part in (self.date or "").split("-")[::2])


def _doubts(text: str) -> re.Match[str] | None:
    return cues.UNTRUE.search(text) or cues.DENIAL.search(text)
