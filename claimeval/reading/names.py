"""Finds the names in a claim that a page lacks, which marks a page about another person, place or thing."""

import re
from collections.abc import Callable

import regex

from claimeval.reading.language import ENGLISH, stems, stop_words, tokens
from claimeval.reading.outline import Outline

PREFIX_LETTERS = 5
"""Names agree if they start alike, as Israel and Israeli do."""
TITLE_CASE_SHARE = 0.75

_WORD = regex.compile(r"(?:\p{Lu}\.){2,}|\p{L}[\p{L}\p{M}]*")
_SENTENCE_START = re.compile(r"(?:^|[.!?:] )\W*$")
_CALENDAR = re.compile(r"\w{3,6}day|\w+(?:uary|mber|ober)|March|April|May|June|July|August")
_ALIASES = [
    {"us", "usa", "america", "american", "americans", "states", "washington"},
    {"uk", "britain", "british", "kingdom", "england", "english"},
    {"china", "chinese", "beijing"},
    {"france", "french"},
    {"spain", "spanish"},
    {"netherlands", "dutch", "holland"},
    {"coronavirus", "covid", "sars", "cov", "ncov"},
]


def names_in(claim: str, is_name: Callable[[str], bool]) -> list[list[str]]:
    """Each name as its words. `is_name` decides where a capital does not: at a start, or in a title."""
    words = [word for word in _WORD.finditer(claim) if word[0].lower() not in stop_words(ENGLISH)]
    titled = len(words) > 3 and sum(word[0][0].isupper() for word in words) >= TITLE_CASE_SHARE * len(words)
    names: list[list[str]] = []
    end = None
    for word in words:
        text, unsure = word[0], titled or _SENTENCE_START.search(claim[: word.start()])
        if (
            len(text) < 2
            or not text[0].isupper()
            or _CALENDAR.fullmatch(text)
            or (unsure and not is_name(text))
        ):
            continue
        if end is None or word.start() > end + 1:
            names.append([])
        names[-1] += tokens(text.replace(".", ""))
        end = word.end()
    return names


def missing_words(name: list[str], outline: Outline) -> list[str]:
    """The words of a name that the page has in no form. An abbreviation stands for its words, either way."""
    page = " ".join(sentence.text for sentence in outline.sentences)
    capitals = _WORD.findall(page)
    initials = "".join(
        word[0].lower() if word[0].isupper() else " " for word in capitals if word not in ("of", "and", "for")
    )
    known = {word.replace(".", "").lower() for word in capitals} | outline.stems
    if len(name) > 1 and "".join(word[0] for word in name) in {
        word.replace(".", "").lower() for word in capitals if word.isupper()
    }:
        return []
    starts = {word[:PREFIX_LETTERS] for word in known}

    def has(word: str) -> bool:
        forms = next((group for group in _ALIASES if word in group), {word, *stems([word], outline.language)})
        return word in initials or any(form[:PREFIX_LETTERS] in starts for form in forms)

    return [word for word in name if not has(word)]
