"""Which of a claim's names and numbers a page lacks, and so whether it is about the same thing."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Sentence
from claimeval.reading.assertions.relevance import Match
from claimeval.reading.claims.grammar import parse
from claimeval.reading.judges.nli.digest import RELATIVE_DATE, Digest
from claimeval.reading.judges.nli.names import missing_words, names_in
from claimeval.reading.judges.nli.quantities import Quantity, quantities, unstated
from claimeval.reading.language import ENGLISH, content_stems

SAME_PREDICATE = 0.4
"""A sentence with this much of the claim's words, its names aside, speaks of the same matter."""

_RATIO = re.compile(r"\b(?:doubl|tripl|trebl|quadrupl|halve|twice|half\b|\w+fold\b)")
_REPLACED = re.compile(r"\b(?:not|instead of|rather than) ([^,.;]+)")
_YEAR_AS_NAME = re.compile(r"\bthe (?:1\d{3}|20\d\d) \w")


@dataclass(frozen=True)
class Details:
    match: Match
    digest: Digest
    date: str | None
    is_name: Callable[[str], bool]

    def rules_out(self, side: int) -> bool:
        """Support needs every number of the claim, and a denial must be about the same thing."""
        closest = self.digest.closest
        undated = not self.date and RELATIVE_DATE.search(closest) and not re.search(r"\d{4}", closest)
        if undated and any(found.is_year for found in self._quantities):
            return True
        return bool(self.missing_numbers) if side > 0 else self.is_on_other_subject

    @cached_property
    def missing_numbers(self) -> list[Quantity]:
        """The page's own date counts, since it may say only "on Monday"."""
        claim, outline = self.match.claim, self.match.outline
        if claim.language != outline.language:
            return []
        year_and_day = (part.lstrip("0") for part in (self.date or "").split("-")[::2])
        missing = unstated(claim.text, " ; ".join([self.digest.text, *year_and_day]), claim.language)
        # A figure must stand near the claim's other words, but a year may stand anywhere.
        return [found for found in missing if not (found.is_year and found.text in outline.stems)]

    @property
    def share_of_names_missing(self) -> float:
        return sum(len(missing) / len(name) for name, missing in self._names) / max(1, len(self._names))

    @property
    def lacks_name(self) -> bool:
        return any(name == missing for name, missing in self._names)

    @property
    def lacks_subject(self) -> bool:
        """Whether the page lacks the claim's first name, or most of its names."""
        gone = [name == missing for name, missing in self._names]
        return any(gone[:1]) or 2 * sum(gone) > len(gone)

    @property
    def agrees_on_other_subject(self) -> bool:
        """Whether the closest sentence says the same of another library, or of the subject's brother."""
        lacking = self.match.claim.weights.keys() - self.digest.sentences[0].stems
        in_subject = lacking <= set(content_stems(self._subject, ENGLISH)) - self.match.outline.stems
        differs = self.missing_numbers or cues.NEGATION.search(self.digest.closest)
        owns = self._subject and re.search(rf"{re.escape(self._subject)}['’]s ", self.digest.closest)
        return bool(lacking or owns) and in_subject and not differs

    @property
    def needs_arithmetic(self) -> bool:
        """Whether the claim gives a ratio, such as "doubled", and the page only the figures."""
        figures = sum(found.is_figure for found in quantities(self.digest.closest))
        return (
            figures > 1 and bool(_RATIO.search(self.match.claim.text)) and not _RATIO.search(self.digest.text)
        )

    @property
    def differs_in_one_name(self) -> bool:
        """Whether the page lacks only a name that allows no second one, such as a birthplace."""
        lacking = [name for name, missing in self._names if missing]
        named = names_in(self._subject, ENGLISH, self.is_name)
        alone = len(lacking) == 1 and named and lacking[0] not in named
        return bool(alone and cues.ONE_ANSWER.search(self.match.claim.text))

    @cached_property
    def corrections(self) -> list[Sentence]:
        """Those that are plainly on what the claim says. One that shares only its names may not be."""
        blocks = (list(run) for _, run in groupby(self.match.outline.corrections, lambda s: s.block_number))
        return [sentence for block in blocks if any(map(self._corrects, block)) for sentence in block]

    def _corrects(self, sentence: Sentence) -> bool:
        text = cues.CORRECTION.sub("", sentence.text)
        replaced = content_stems(" ".join(_REPLACED.findall(text)), self._language)
        figures = self._quantities and quantities(text, self._language)
        return bool(self.share_of_predicate(sentence) or self.match.claim.share(replaced) or figures)

    @property
    def is_mentioned(self) -> bool:
        """Whether the page speaks of what the claim says, and not only of its subject."""
        return any(self.share_of_predicate(sentence) >= SAME_PREDICATE for sentence in self.match.ranked)

    @cached_property
    def is_on_other_subject(self) -> bool:
        """Whether the page says the like of another name, or of another year."""
        closest = self.digest.closest
        alike = any(self.share_of_predicate(s) >= SAME_PREDICATE for s in self.digest.sentences[:1])
        if (
            self.lacks_subject
            and alike
            and not all(map(self._words.issuperset, names_in(closest, self._language, self.is_name)))
        ):
            return True
        years = [found.text for found in self.missing_numbers if found.is_year]
        return bool(years) and (
            any(found.is_figure for found in self._quantities)
            or any(map(_YEAR_AS_NAME.search, (self.match.claim.text, closest)))
            or bool(self.date and self.date < max(years))
        )

    def share_of_predicate(self, sentence: Sentence) -> float:
        """How much of the claim's words the sentence has, apart from its names."""
        words = self.match.claim.weights.keys()
        predicate = words - content_stems(" ".join(self._words), self._language) or words
        return len(predicate & sentence.stems) / max(1, len(predicate))

    @property
    def _language(self) -> str:
        return self.match.claim.language

    @cached_property
    def _subject(self) -> str:
        clause = parse(self.match.claim.text) if self.match.english else None
        return clause.subject if clause else ""

    @cached_property
    def _quantities(self) -> list[Quantity]:
        return quantities(self.match.claim.text, self.match.claim.language)

    @cached_property
    def _names(self) -> list[tuple[list[str], list[str]]]:
        """Each name of the claim, with its words that a page in the same language lacks."""
        same = self._language == self.match.outline.language
        names = names_in(self.match.claim.text, self._language, self.is_name) if same else []
        return [(name, missing_words(name, self.match.outline)) for name in names]

    @cached_property
    def _words(self) -> set[str]:
        return {word for name, _ in self._names for word in name}
