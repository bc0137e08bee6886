"""Finds the sentences of a page that bear on a claim, by their words and by their meaning."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from time import monotonic

import numpy as np

from claimeval import progress
from claimeval.errors import UnavailableError
from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Outline, Role, Sentence
from claimeval.reading.language import ENGLISH, content_stems, language_of, tidy
from claimeval.reading.settings import TextSettings

EMBEDDED_SENTENCES = 24
"""Of a longer page, only the sentences with most of the claim's words, and their neighbours, are embedded."""
OPENING_SENTENCES = 3
CORRECTING_SENTENCES = 6
TURNING_SENTENCES = 5
SEQUEL_SENTENCES = 3
RETRY_SECONDS = 300
"""An embedding model that failed to load is left alone for so long, since a failing download is slow."""

_retry_at: dict[str, float] = {}


@dataclass(frozen=True)
class Claim:
    text: str
    language: str

    @classmethod
    def of(cls, text: str, language: str | None = None) -> "Claim":
        return cls(tidy(text), language or language_of(text))

    @cached_property
    def marked(self) -> set[str]:
        """The stems of its names and numbers."""
        words = " ".join(word for word in self.text.split()[1:] if not word.islower())
        return set(content_stems(words, self.language))

    @cached_property
    def weights(self) -> dict[str, int]:
        """Its stems. Those of names and numbers tell more, and count double."""
        return {stem: 1 + (stem in self.marked) for stem in content_stems(self.text, self.language)}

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
        self.english = claim.language == outline.language == ENGLISH
        sentences = outline.sentences
        shares = [claim.share(s.stems | s.question.stems if s.question else s.stems) for s in sentences]
        around = [2 * share + max(shares[max(0, row - 1) : row + 2]) for row, share in enumerate(shares)]
        rows = sorted(range(len(sentences)), key=lambda row: -around[row])[:EMBEDDED_SENTENCES]
        rows += [
            s.number for s in (*sentences[:OPENING_SENTENCES], *outline.corrections[:CORRECTING_SENTENCES])
        ]
        candidates = [sentences[row] for row in sorted(set(rows))]
        # Without the embedding model, shared words stand in for meaning.
        cosines = self._cosines([sentence.text for sentence in candidates], (claim.text,))
        self.cosines = dict(
            zip(candidates, cosines or [claim.share(s.stems) for s in candidates], strict=True)
        )
        self.closeness = {sentence: self._closeness(sentence) for sentence in candidates}
        others = self._on_other_subjects(candidates)
        self.ranked = sorted(
            (sentence for sentence in candidates if sentence not in others),
            key=lambda sentence: -self.closeness[sentence],
        )

    @cached_property
    def doubting(self) -> list[Sentence]:
        """The sentences that call something untrue, deny it or doubt it, the closest first."""
        return [sentence for sentence in self.ranked if any(cue.search(sentence.text) for cue in cues.DOUBTS)]

    @cached_property
    def statement(self) -> Sentence | None:
        """The closest sentence that is no heading."""
        return next((sentence for sentence in self.ranked if sentence.block.kind != "heading"), None)

    @cached_property
    def sequel(self) -> list[Sentence]:
        """What the page goes on to say of its statement, until it turns to something else."""

        def goes_on(sentence: Sentence) -> bool:
            own = sentence.block.kind == "paragraph" and sentence.role == Role.ASSERTED
            return own and not any(cue.search(sentence.text) for cue in (cues.OTHER_STORY, cues.OWN_STORY))

        following = self.outline.sentences[self.statement.number + 1 :] if self.statement else ()
        return list(takewhile(goes_on, following[:SEQUEL_SENTENCES]))

    @cached_property
    def turns(self) -> list[Sentence]:
        """The sentences that may take the closest one back: just after it, in a correction or at the end."""
        sentences, corrections = self.outline.sentences, self.outline.corrections[:CORRECTING_SENTENCES]
        if not (closest := self.statement):
            return corrections
        after = sentences[closest.number + 1 : closest.number + 5]
        signs = (cues.TURN, cues.ERROR, *cues.DENYING)
        marked = [s for s in (*after[2:], *sentences[-6:]) if any(cue.search(s.text) for cue in signs)]
        # Another section, row or item speaks of something else.
        own = [
            s for s in (*marked, *after[:2]) if s.block.kind == "paragraph" and s.headings == closest.headings
        ]
        found = [
            s for first in own for s in sentences[first.number : first.number + 2] if s.block is first.block
        ]
        others = (
            s for s in (*corrections, *found) if s is not closest and not cues.OTHER_STORY.search(s.text)
        )
        return list(dict.fromkeys(others))[:TURNING_SENTENCES]

    @cached_property
    def is_about_work(self) -> bool:
        """Whether the claim is about a film, a book or the like: it says so, or has the page's title."""
        opening = self.outline.sentences[: OPENING_SENTENCES + 1]
        title = opening[0].text.split(" (")[0] if opening[0].block.kind == "heading" else ""
        words = set(content_stems(title, self.claim.language))
        of_work = any(cues.ABOUT_STORY.search(s.text) or cues.PLOT_HEADING.fullmatch(s.text) for s in opening)
        named = of_work and words and words <= self.claim.weights.keys()
        return bool(named or cues.ABOUT_STORY.search(self.claim.text))

    def words_of(self, sentence: Sentence) -> frozenset[str]:
        """Its stems, with those of the heading and the lead-in that it is read with."""
        return sentence.stems.union(*(governor.stems for governor in sentence.governors[-2:]))

    def role(self, sentence: Sentence) -> Role:
        """Its role for this claim, which may itself be about an allegation or about a story's plot."""
        if self._is_in_story(sentence):
            return Role.RAISED
        if sentence.role != Role.REPORTED:
            return sentence.role
        asserted = cues.REPORTED.search(self.claim.text) or self._reports_only_aside(sentence)
        return Role.ASSERTED if asserted else Role.REPORTED

    def likeness(self, texts: Sequence[str], examples: cues.Examples) -> float:
        """The highest cosine of one of the texts with the examples."""
        return max((texts and self._cosines(texts, examples)) or [0])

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

    def _is_in_story(self, sentence: Sentence) -> bool:
        """Whether it tells what happens in a plot or an exercise, which the claim does not mention."""
        opening = cues.STORY_OPENING.match(sentence.text)
        in_plot = any(cues.PLOT_HEADING.fullmatch(heading.text) for heading in sentence.headings)
        if not (opening or in_plot) or cues.ABOUT_STORY.search(self.claim.text):
            return False
        work = opening[0] if opening else sentence.headings[0].text
        return self._names(work.split()).isdisjoint(self.claim.weights)

    def _reports_only_aside(self, sentence: Sentence) -> bool:
        """Whether the rumour is in an aside, and the rest has all the sentence's words of the claim."""
        rest = cues.ASIDE.sub(" ", sentence.text)
        if rest == sentence.text or cues.REPORTED.search(rest):
            return False
        return self.claim.share(content_stems(rest, sentence.language)) >= self.claim.share(sentence.stems)

    def _on_other_subjects(self, candidates: Sequence[Sentence]) -> set[Sentence]:
        """Where a row or a section has a name from the claim, its siblings are about something else."""
        parts = {sentence: part for sentence in candidates if (part := _part_of(sentence))}
        names, others = self._names(self.claim.text.split()), set()
        for sentence, part in parts.items():
            own = names & self.words_of(part)
            named = [
                sibling
                for sibling in parts.values()
                if (sibling.governors, sibling.block.kind) == (part.governors, part.block.kind)
                and own < names & self.words_of(sibling)
                and names & sibling.stems - sentence.stems
            ]
            # Every heading starts with a capital, so its first word is a name only if its sibling's is.
            first_is_name = any(self._names(sibling.text.split()[:1]) & names - own for sibling in named)
            has_name = first_is_name or self._names(part.text.split()[1:]) - names
            if named and (part.block.kind == "row" or has_name):
                others.add(sentence)
        return others

    def _names(self, words: Sequence[str]) -> set[str]:
        return set(content_stems(" ".join(word for word in words if word[0].isupper()), self.claim.language))

    def _cosines(self, texts: Sequence[str], examples: cues.Examples) -> list[float] | None:
        """Each text's cosine with the mean of the examples. None if the embedding model cannot be had."""
        from claimeval.reading.embeddings import embed

        settings = TextSettings.load()
        model = settings.embedding_model if self.english else settings.multilingual_embedding_model
        if monotonic() < _retry_at.get(model, 0):
            return None
        try:
            vectors = embed([*examples, *texts], model)
        except UnavailableError as error:
            progress.note(f"Passages are found by their words alone. {error}")
            _retry_at[model] = monotonic() + RETRY_SECONDS
            return None
        mean = vectors[: len(examples)].mean(axis=0)
        return list((vectors[len(examples) :] @ mean / (np.linalg.norm(mean) or 1)).tolist())


def _part_of(sentence: Sentence) -> Sentence | None:
    """The row that it is, or the heading of its section. The page's headline starts no section."""
    if sentence.block.kind == "row":
        return sentence
    heading = sentence if sentence.block.kind == "heading" else next(reversed(sentence.headings), None)
    return heading if heading and heading.block.level > 1 else None
