"""Which of a claim's names and numbers a page lacks, and so whether it is about the same thing."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

import regex

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Outline, Sentence
from claimeval.reading.assertions.relevance import Match
from claimeval.reading.claims.grammar import parse
from claimeval.reading.judges.nli.digest import RELATIVE_DATE, Digest
from claimeval.reading.judges.nli.quantities import Quantity, quantities, unstated
from claimeval.reading.language import CALENDAR, ENGLISH, content_stems, stop_words

SAME_PREDICATE = 0.4
"""A sentence with this much of the claim's words, its names aside, speaks of the same matter."""
TITLE_CASE_SHARE = 0.75

_WORD = regex.compile(r"(?:\p{Lu}\.){2,}|\p{L}[\p{L}\p{M}]*")
_SENTENCE_START = re.compile(r"(?:^|[.!?:] )\W*$")
# Israel and Israelis, or Italy and Italian, are one name.
_ENDING = re.compile(r"(?<=\w{3})(?:i?ans?|inian|in[ae]|is?|ese|ish|ic|ies|ia|[aeoys])$")
_ALIASES = [
    {"us", "usa", "america", "american", "americans", "states", "washington"},
    {"uk", "britain", "british", "kingdom", "england", "english"},
    {"china", "chinese", "beijing"},
    {"france", "french"},
    {"spain", "spanish"},
    {"netherlands", "dutch", "holland"},
    {"coronavirus", "covid", "sars", "cov", "ncov"},
]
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
        # "West Brindle" is another town, though the page also mentions "East Brindle".
        in_name = any(lacking < set(content_stems(" ".join(name), ENGLISH)) for name in self._subject_names)
        unmentioned = lacking <= set(content_stems(self._subject, ENGLISH)) - self.match.outline.stems
        differs = self.missing_numbers or cues.NEGATION.search(self.digest.closest)
        owns = self._subject and re.search(rf"{re.escape(self._subject)}['’]s ", self.digest.closest)
        return bool(lacking or owns) and (in_name or unmentioned) and not differs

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
        alone = len(lacking) == 1 and self._subject_names and lacking[0] not in self._subject_names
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
            and not all(map(self._words.issuperset, _names_in(closest, self._language, self.is_name)))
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
    def _subject_names(self) -> list[list[str]]:
        return _names_in(self._subject, ENGLISH, self.is_name)

    @cached_property
    def _quantities(self) -> list[Quantity]:
        return quantities(self.match.claim.text, self.match.claim.language)

    @cached_property
    def _names(self) -> list[tuple[list[str], list[str]]]:
        """Each name of the claim, with its words that a page in the same language lacks."""
        same = self._language == self.match.outline.language
        names = _names_in(self.match.claim.text, self._language, self.is_name) if same else []
        return [(name, _missing_words(name, self.match.outline)) for name in names]

    @cached_property
    def _words(self) -> set[str]:
        return {word for name, _ in self._names for word in name}


def _names_in(claim: str, language: str, is_name: Callable[[str], bool]) -> list[list[str]]:
    """Each name as its words. `is_name` decides where a capital does not: at a start, or in a title."""
    english = language == ENGLISH
    words = [word for word in _WORD.finditer(claim) if word[0].lower() not in stop_words(language)]
    titled = (
        english
        and len(words) > 3
        and sum(word[0][0].isupper() for word in words) >= TITLE_CASE_SHARE * len(words)
    )
    names: list[list[str]] = []
    end = None
    for word in words:
        text = word[0]
        unsure = titled or (len(text) > 3 and text.isupper()) or _SENTENCE_START.search(claim[: word.start()])
        if len(text) < 2 or not text[0].isupper() or re.fullmatch(CALENDAR, text):
            continue
        # A first word before a comma, such as "Yes" or "Meanwhile", is common with a capital and yet no name.
        opener = not word.start() and claim[word.end() :].startswith(",")
        if opener or (unsure and not (english and is_name(text.capitalize()))):
            continue
        if end is None or word.start() > end + 1:
            names.append([])
        names[-1].append(_plain(text))
        end = word.end()
    return names


def _missing_words(name: list[str], outline: Outline) -> list[str]:
    """The words of a name that the page has in no form. An abbreviation stands for its words, either way."""
    known, initials, abbreviations = _spellings(outline)
    if len(name) > 1 and "".join(word[0] for word in name) in abbreviations:
        return []

    def has(word: str) -> bool:
        forms = next((group for group in _ALIASES if word in group), {word, _ENDING.sub("", word)})
        inflected = outline.language != ENGLISH and any(
            other.startswith(word[:-2] or word) for other in known
        )
        return word in initials or inflected or not known.isdisjoint(forms)

    return [word for word in name if not has(word)]


@lru_cache(maxsize=64)
def _spellings(outline: Outline) -> tuple[set[str], str, set[str]]:
    """The page's words with and without their endings, the initials of its names, and its abbreviations."""
    words = [word for sentence in outline.sentences for word in _WORD.findall(sentence.text)]
    plain = set(map(_plain, set(words)))
    initials = (word[0].lower() if word[0].isupper() else " " for word in words if word not in ("of", "and"))
    abbreviations = {_plain(word) for word in words if word.isupper()}
    return plain | {_ENDING.sub("", word) for word in plain}, "".join(initials), abbreviations


def _plain(word: str) -> str:
    """In lower case, without full stops or accents."""
    return regex.sub(r"[.\p{M}]", "", unicodedata.normalize("NFD", word.lower()))
