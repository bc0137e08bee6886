"""Finds the names in a claim that a page lacks, which marks a page about another person, place or thing."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

import regex

from claimeval.reading.assertions.outline import Outline
from claimeval.reading.language import CALENDAR, ENGLISH, stop_words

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


def names_in(claim: str, language: str, is_name: Callable[[str], bool]) -> list[list[str]]:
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


def missing_words(name: list[str], outline: Outline) -> list[str]:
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
