"""One page as read for one claim: the texts for the entailment model, and the signs that need no model."""

import math
from collections.abc import Sequence

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role, Sentence, outline_of
from claimeval.reading.assertions.relevance import Claim, Match
from claimeval.reading.documents.document import Document
from claimeval.reading.judges.nli.details import Details
from claimeval.reading.judges.nli.digest import digest_of, in_context
from claimeval.reading.judges.nli.models import Answer, Models, Question
from claimeval.reading.language import content_stems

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

Signs = dict[str, float]


class Reading:
    def __init__(self, claim: Claim, document: Document, models: Models) -> None:
        self.match = match = Match(claim, outline_of(document))
        self.claim, self.english, self.date = claim, match.english, document.date
        self._models = models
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

    def is_framed(self, statement: str) -> bool:
        """Whether the page has this, which its best sentence states, only in a plot, a drill or the like."""
        sentence = self.digest.statement
        if not (sentence and self.english) or sentence.block.kind == "row" or self.match.is_about_work:
            return False
        has_context = len(self.match.outline.sentences) > 1
        return has_context and self._models.is_framed(statement, in_context(self.match, sentence, self.date))

    def questions(self) -> dict[str, Question]:
        """By name, the short texts that the entailment model reads before the digest."""
        texts = {"closest": (self.claim.text, self.digest.closest)}
        if self.kind == "page":
            texts["opening"] = self.claim.text, joined(self.match.outline.sentences[:2])[:OPENING_CHARACTERS]
            if doubts := self.match.doubting[:3]:
                texts["doubts"] = "The story is false.", joined(doubts)[:DOUBT_CHARACTERS]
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

    def _says_no_effect(self) -> float:
        texts = [sentence.text for sentence in self.match.ranked] if self.kind == "passage" else []
        return COSINE_SCALE * self.match.likeness(texts, cues.NO_EFFECT_EXAMPLES)


def joined(sentences: Sequence[Sentence]) -> str:
    return " ".join(sentence.text for sentence in sorted(sentences, key=lambda sentence: sentence.number))
