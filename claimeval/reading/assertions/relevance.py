"""Finds the sentences of a page that bear on a claim, by their words and by their meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from claimeval.errors import UnavailableError
from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Outline, Role, Sentence
from claimeval.reading.language import ENGLISH, content_stems, content_words, language_of, stems, tidy
from claimeval.reading.settings import TextSettings

EMBEDDED_SENTENCES = 24
"""Of a longer page, only the sentences with most of the claim's words, and their neighbours, are embedded."""
OPENING_SENTENCES = 3
CORRECTING_SENTENCES = 6
TURNING_SENTENCES = 5

_unavailable: set[str] = set()


@dataclass(frozen=True)
class Claim:
    text: str
    language: str

    @classmethod
    def of(cls, text: str, language: str | None = None) -> "Claim":
        return cls(tidy(text), language or language_of(text))

    @cached_property
    def weights(self) -> dict[str, int]:
        """Its stems. Those of names and numbers tell more, and count double."""
        marked = " ".join(word for word in self.text.split()[1:] if not word.islower())
        double = set(content_stems(marked, self.language))
        return {stem: 1 + (stem in double) for stem in content_stems(self.text, self.language)}

    @cached_property
    def denies(self) -> bool:
        return any(cue.search(self.text) for cue in (cues.CALLS_UNTRUE, cues.DENIAL, cues.NEGATION))

    def share(self, found: Iterable[str]) -> float:
        """How much of the claim these stems cover."""
        covered = sum(self.weights[stem] for stem in self.weights.keys() & found)
        return covered / max(1, sum(self.weights.values()))


class Match:
    """How a page bears on a claim."""

    def __init__(self, claim: Claim, outline: Outline) -> None:
        self.claim, self.outline = claim, outline
        sentences = outline.sentences
        shares = [claim.share(s.stems | s.question.stems if s.question else s.stems) for s in sentences]
        around = [2 * share + max(shares[max(0, row - 1) : row + 2]) for row, share in enumerate(shares)]
        rows = sorted(range(len(sentences)), key=lambda row: -around[row])[:EMBEDDED_SENTENCES]
        rows += [
            s.number for s in (*sentences[:OPENING_SENTENCES], *outline.corrections[:CORRECTING_SENTENCES])
        ]
        candidates = [sentences[row] for row in sorted(set(rows))]
        self.cosines = dict(zip(candidates, self._cosines(candidates), strict=True))
        self.closeness = {sentence: self._closeness(sentence) for sentence in candidates}
        self._others = others = self._on_other_subjects(candidates)
        self.ranked = sorted(
            (sentence for sentence in candidates if sentence not in others),
            key=lambda sentence: -self.closeness[sentence],
        )

    @cached_property
    def doubting(self) -> list[Sentence]:
        """The sentences that call something untrue, deny it or doubt it, the closest first."""
        doubts = (cues.UNTRUE, cues.DENIAL, cues.SCEPTICAL)
        return [sentence for sentence in self.ranked if any(cue.search(sentence.text) for cue in doubts)]

    @cached_property
    def turns(self) -> list[Sentence]:
        """The sentences that may take the closest one back: just after it, in a correction or at the end."""
        sentences, found = self.outline.sentences, []
        body = [sentence for sentence in self.ranked if sentence.block.kind != "heading"][:1] or self.ranked[
            :1
        ]
        after = [later for first in body for later in sentences[first.number + 1 : first.number + 5]]
        signs = (cues.TURN, cues.NEGATION, cues.UNTRUE, cues.DENIAL, cues.ERROR)
        closing = (s for s in (*after[2:], *sentences[-6:]) if any(cue.search(s.text) for cue in signs))
        for sentence in (*self.outline.corrections[:CORRECTING_SENTENCES], *closing, *after[:2]):
            found += [
                s for s in sentences[sentence.number : sentence.number + 2] if s.block is sentence.block
            ]
        others = (
            s
            for s in found
            if s not in body and s not in self._others and not cues.OTHER_STORY.search(s.text)
        )
        return list(dict.fromkeys(others))[:TURNING_SENTENCES]

    def words_of(self, sentence: Sentence) -> frozenset[str]:
        """Its stems, with those of the heading and the lead-in that it is read with."""
        return sentence.stems.union(*(governor.stems for governor in sentence.governors[-2:]))

    def role(self, sentence: Sentence) -> Role:
        """A claim that someone alleges a thing is asserted by a sentence that reports the allegation."""
        reported = sentence.role == Role.REPORTED
        return Role.ASSERTED if reported and cues.REPORTED.search(self.claim.text) else sentence.role

    def covering(self, candidates: Sequence[Sentence], characters: int) -> list[Sentence]:
        """The closest sentences, up to a length. One that adds words of the claim goes before others."""
        chosen: list[Sentence] = []
        waiting, missing = list(candidates), set(self.claim.weights)
        while waiting and (characters > 0 or not chosen):
            best = max(waiting, key=lambda s: self.closeness[s] + self.claim.share(missing & s.stems))
            waiting.remove(best)
            if len(best.text) <= characters or not chosen:
                chosen.append(best)
                missing -= best.stems
                characters -= len(best.text)
        return chosen

    def own_closeness(self, sentence: Sentence) -> float:
        """The mean of the share of the claim that it covers and the cosine of their embeddings."""
        return (self.claim.share(sentence.stems) + self.cosines.get(sentence, 0)) / 2

    def _closeness(self, sentence: Sentence) -> float:
        inherited = self.claim.share(self.words_of(sentence)) - self.claim.share(sentence.stems)
        asked = self.own_closeness(sentence.question) if sentence.question else 0
        return max(self.own_closeness(sentence) + inherited / 4, asked)

    def _on_other_subjects(self, candidates: Sequence[Sentence]) -> set[Sentence]:
        """Where a row or a section has a name from the claim, its siblings are about something else."""
        parts = {
            s: s if s.block.kind == "row" else s.headings[-1]
            for s in candidates
            if s.block.kind == "row" or len(s.headings) > 1
        }
        names = self._names(self.claim.text) & self.claim.weights.keys()
        others = set()
        for sentence, part in parts.items():
            siblings = {
                p for p in parts.values() if p.governors == part.governors and p.block.kind == part.block.kind
            }
            own = names & (self.words_of(sentence) | part.stems)
            named = [p for p in siblings if own < names & (p.stems | self.words_of(p))]
            # A heading of one word is a name if its sibling's is.
            is_name = self._names(part.text.partition(" ")[2]) - names or any(p.stems <= names for p in named)
            if named and (part is sentence or is_name):
                others.add(sentence)
        return others

    def _names(self, text: str) -> set[str]:
        language = self.claim.language
        return set(
            stems(content_words(" ".join(w for w in text.split() if w[0].isupper()), language), language)
        )

    def _cosines(self, sentences: Sequence[Sentence]) -> list[float]:
        """Without the embedding model, shared words stand in for meaning."""
        from claimeval.reading.embeddings import embed

        settings = TextSettings.load()
        english = self.claim.language == self.outline.language == ENGLISH
        model = settings.embedding_model if english else settings.multilingual_embedding_model
        if model not in _unavailable:
            try:
                vectors = embed([self.claim.text, *(sentence.text for sentence in sentences)], model)
                return list((vectors[1:] @ vectors[0]).tolist())
            except UnavailableError:
                _unavailable.add(model)
        return [self.claim.share(sentence.stems) for sentence in sentences]
