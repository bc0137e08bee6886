"""One page as read for one claim: the texts for the entailment model, and the signs that need no model."""

import math
import re
from collections.abc import Sequence
from itertools import takewhile

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role, Sentence, outline_of
from claimeval.reading.assertions.relevance import Claim, Match
from claimeval.reading.documents.document import Document
from claimeval.reading.judges.nli.details import Details
from claimeval.reading.judges.nli.digest import digest_of
from claimeval.reading.judges.nli.models import Answer, Models, Question
from claimeval.reading.judges.nli.quantities import quantities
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
COSINE_SCALE = 3
"""Gives a cosine about the spread of the other signs."""
MUCH_OF_CLAIM = 0.25
HEARSAY_COSINE, HEARSAY_LEAD = 0.6, 0.05
"""How like hearsay an opening must be, and how much more than it is like a plain attribution."""

Signs = dict[str, float]
_ORDERED = re.compile(r" (by|minus|than) (?!.* (?:by|minus|than) )")


class Reading:
    def __init__(self, claim: Claim, document: Document, models: Models) -> None:
        self.match = match = Match(claim, outline_of(document))
        self.claim, self.english, self._models = claim, match.english, models
        self.digest = digest_of(match, document.date)
        self.details = Details(match, self.digest, document.date, models.is_name)
        self.closeness = max(match.closeness.values(), default=0)
        self.is_long = len(self.claim.weights) > SHORT_CLAIM_WORDS
        self.kind = "passage" if match.outline.characters <= PASSAGE_CHARACTERS else "page"

    @property
    def is_worth_reading(self) -> bool:
        return bool(self.digest.sentences) and max(self.match.cosines.values()) >= LEAST_COSINE

    def ask(self, statement: str, text: str, larger: bool = True) -> Answer:
        """Ask the model for this page's language whether the text entails the statement."""
        return self._models.answer_all([Question(statement, text, self.english, larger)])[0]

    def questions(self) -> dict[str, Question]:
        """By name, the short texts that the entailment model reads before the digest."""
        texts = {"closest": (self.claim.text, self.digest.closest)}
        if self.kind == "page":
            texts["opening"] = self.claim.text, _joined(self.match.outline.sentences[:2])[:OPENING_CHARACTERS]
            if doubts := self.match.doubting[:3]:
                texts["doubts"] = "The story is false.", _joined(doubts)[:DOUBT_CHARACTERS]
        return {name: Question(*pair, self.english) for name, pair in texts.items()}

    def signs(self) -> Signs:
        match, claim = self.match, self.claim
        closest, opening = match.ranked[:CLOSEST], match.outline.sentences[:2]
        doubted = math.log1p(
            sum(max(0, match.cosines[s]) for s in match.doubting for cue in cues.DOUBTS if cue.search(s.text))
        )
        return {
            "cosine": max(match.cosines.values()),
            "coverage": claim.share(content_stems(self.digest.text, claim.language)),
            "coverage_of_closest": claim.share(content_stems(self.digest.closest, claim.language)),
            "missing_names": self.details.share_of_names_missing,
            "missing_number": bool(self.details.missing_numbers),
            "reported": sum(sentence.role != Role.ASSERTED for sentence in closest) / CLOSEST,
            "hedged": sum(bool(cues.HEDGE.search(sentence.text)) for sentence in closest) / CLOSEST,
            "hedged_opening": any(cue.search(s.text) for s in opening for cue in (cues.HEDGE, cues.REPORTED)),
            "claim_denies": claim.denies,
            "no_effect": self._says_no_effect() * (-1 if claim.denies else 1),
            "doubted": 0 if claim.denies else doubted,
            "doubted_by_both": doubted if claim.denies else 0,
        }

    def quotes(self, denying: bool) -> tuple[str, ...]:
        """For a denial, the closest sentence that calls something untrue; else those that cover the claim."""
        sentences = self.digest.sentences
        denials = [
            s for s in sentences if denying and (cues.UNTRUE.search(s.text) or cues.DENIAL.search(s.text))
        ]
        best, *others = sorted(denials or sentences, key=lambda sentence: sentence.block.kind == "heading")
        adding = [sentence for sentence in others[:2] if self.claim.share(sentence.stems - best.stems) > 0]
        return tuple(sentence.quote for sentence in [best, *adding[:1]])

    @property
    def turns(self) -> str:
        return _joined([s for s in self.match.turns if s.role == Role.ASSERTED])[:DOUBT_CHARACTERS]

    @property
    def says_no(self) -> bool:
        """A lone passage must have a word of denial. "Fact check" and "in fact" only show doubt."""
        return self.kind == "page" or any(cue.search(self.digest.text) for cue in cues.DENYING)

    @property
    def can_imply_denial(self) -> bool:
        """Whether a contradiction can be believed where the page does not call the claim untrue."""
        details = self.details
        asserted = self.match.role(self.digest.sentences[0]) == Role.ASSERTED
        # The names of a long claim make a page close to it, whatever the page says of them.
        mentioned = not self.is_long or details.is_mentioned
        return asserted and mentioned and not (details.agrees_on_other_subject or details.needs_arithmetic)

    @property
    def admits_error(self) -> bool:
        return any(cues.ERROR.search(sentence.text) for sentence in self.match.outline.corrections)

    @property
    def is_foretold(self) -> bool:
        """Whether the closest sentence is about what may happen, and the claim is not."""
        return bool(cues.MODAL.search(self.digest.closest)) and not cues.MODAL.search(self.claim.text)

    @property
    def is_support_doubtful(self) -> bool:
        return (
            self._is_only_reported()
            or self._is_called_hearsay()
            or self._is_foreign_hearsay()
            or self._is_swapped()
            or self._was_corrected()
        )

    def _says_no_effect(self) -> float:
        texts = [sentence.text for sentence in self.match.ranked] if self.kind == "passage" else []
        return COSINE_SCALE * self.match.likeness(texts, cues.NO_EFFECT_EXAMPLES)

    def _is_only_reported(self) -> bool:
        """Whether much of the claim stands only in sentences that report it."""
        match, sentences = self.match, self.digest.sentences
        own = frozenset().union(*(match.words_of(s) for s in sentences if match.role(s) == Role.ASSERTED))
        borrowed = self.claim.share(frozenset().union(*map(match.words_of, sentences)) - own)
        return borrowed > MUCH_OF_CLAIM and not self.claim.denies

    def _is_called_hearsay(self) -> bool:
        after = self.digest.sentences[0].number + 1
        return any(cues.WAS_HEARSAY.match(s.text) for s in self.match.outline.sentences[after : after + 1])

    def _is_foreign_hearsay(self) -> bool:
        """The cues have few words of other languages, so there the words before the claim's go by meaning."""
        match, language = self.match, self.match.outline.language
        if language == ENGLISH or language != self.claim.language:
            return False
        words = self.digest.sentences[0].text.split()
        opening = list(takewhile(lambda word: not self.claim.share(content_stems(word, language)), words))
        texts = [" ".join(opening)] if len(opening) > 1 else []
        least = max(HEARSAY_COSINE, match.likeness(texts, cues.ATTRIBUTION_EXAMPLES) + HEARSAY_LEAD)
        return match.likeness(texts, cues.HEARSAY_EXAMPLES) > least

    def _is_swapped(self) -> bool:
        """Whether the two sides of "divided by", "than" and the like have changed places."""
        claimed, stated = (
            _ORDERED.split(text, maxsplit=1) for text in (self.claim.text, self.digest.closest)
        )
        if len(claimed) < 3 or claimed[1:2] != stated[1:2]:
            return False
        left, right, other_left, other_right = (
            set(content_stems(side, self.claim.language)) for side in (*claimed[::2], *stated[::2])
        )
        return bool(left & other_right and right & other_left) and not right & other_right - left

    def _was_corrected(self) -> bool:
        """Whether the page admits an error on much of the claim, elsewhere than where it states it."""
        corrections = self.details.corrections
        if not (corrections and self.admits_error) or self.digest.sentences[0] in corrections:
            return False
        figures = {found.value for found in quantities(self.claim.text) if found.is_figure}
        repeats = any(found.value in figures for found in quantities(_joined(corrections)))
        return repeats or self.claim.share(frozenset().union(*(s.stems for s in corrections))) > MUCH_OF_CLAIM


def _joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sorted(sentences, key=lambda sentence: sentence.number))
