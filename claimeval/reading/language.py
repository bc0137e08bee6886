"""Spelling, words, stop words, sentences and the language of a text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import regex
import Stemmer
import stopwordsiso

ENGLISH = "en"
CALENDAR = (
    r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|\w+(?:uary|mber|ober)|March|April|May|June|July|August"
)
"""A pattern of the English days and months, which have a capital and yet name nobody."""
OPENING_CHARACTERS = 500
SAMPLED_TEXTS = 200
LEAST_CONFIDENCE = 0.5
LEAST_ODDS_AGAINST_ENGLISH = 20

# Arabic vowel signs, Quranic marks and the tatweel; then characters that only steer layout.
_SILENT = regex.compile(r"[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed\p{Cf}\p{Cs}]+")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "0123456789" * 2)
_SPELLINGS = str.maketrans("أإآٱىیةک", "ااااييهك")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
# In a script without spaces, each character counts as a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_WORD = regex.compile(
    rf"[{_UNSPACED}&&[\p{{L}}\p{{N}}]]\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]+", regex.V1
)
# NFKC would join these to the number before them, and make 106 of 10⁶.
_EXPONENT = re.compile(r"(?<=[0-9])(?=[⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹])")
_FRACTION = re.compile(r"(?<=[0-9])(?=[¼-¾⅐-⅞])")
_FOREIGN_LETTER = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)
_ARABIC_ARTICLE = re.compile(r"^(?:[وف]?[بك]?ال|[وف]?لل)(?=\w{2})")
# sentencex takes these English words for abbreviations.
_MISSED_END = re.compile(r"(?<= )(?:May|may|no|me|ill|con|OK)\.( +)(?=[\"“]?[A-Z])")

_ONLY_ENGLISH = frozenset(["the", "and", "that", "with", "this", "from", "have", "been", "were", "says"])
# The library's English list has 1,300 words, "world" and "million" among them.
_ENGLISH_STOP_WORDS = """
    a about after again all also am an and any are as at be because been before being between both but by can
    could d did do does doing during each for from had has have having he her here hers him his how i if in
    into is it its itself just ll m me my no nor not of off on once only or other our out own re s same she
    should so some such t than that the their them then there these they this those through to too until up
    ve very was we were what when where which while who whom why will with would you your
"""


def word_set(words: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(words.split())


def tidy(text: str) -> str:
    """The text as a pretrained model should read it: NFKC, single spaces, no Arabic vowel signs."""
    if not text.isascii():
        text = _FRACTION.sub(" ", _EXPONENT.sub("^", text))
        text = _SILENT.sub("", unicodedata.normalize("NFKC", text)).translate(_DIGITS)
    return " ".join(text.split())


def normalise(text: str) -> str:
    """One spelling for matching: `tidy`, in lower case, with Arabic's interchangeable letters merged."""
    text = tidy(text).casefold()
    return text if text.isascii() else text.translate(_SPELLINGS)


def tokens(text: str) -> list[str]:
    """The normalised words and numbers of a text. Arabic words lose their attached article."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [
        word if word.isascii() else _ARABIC_ARTICLE.sub("", word) for word in _WORD.findall(normalise(text))
    ]


def word_count(text: str) -> int:
    """About how many words a text has, also in a script without spaces."""
    return len(text.split()) + (0 if text.isascii() else len(regex.findall(_UNSPACED, text)) // 3)


def stems(words: list[str], language: str) -> list[str]:
    """The stem of each word. A language with no stemmer of its own gets the English one."""
    # Threads may not share a stemmer, and making one is cheap.
    return list(Stemmer.Stemmer(language if _has_stemmer(language) else ENGLISH, 0).stemWords(words))


def content_stems(text: str, language: str) -> list[str]:
    """The stems of the words that are not stop words, each once."""
    return list(dict.fromkeys(stems(content_words(text, language), language)))


@cache
def _has_stemmer(language: str) -> bool:
    try:
        return bool(Stemmer.Stemmer(language))
    except KeyError:
        return False


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's function words, as `tokens` spells them."""
    listed = _ENGLISH_STOP_WORDS.split() if language == ENGLISH else stopwordsiso.stopwords(language)
    return frozenset(words[0] for words in map(tokens, listed) if len(words) == 1)


def content_words(text: str, language: str | None = None) -> list[str]:
    """The tokens that are not stop words. Give the language if it is known: finding it costs more."""
    dropped = stop_words(language or language_of(text))
    return [word for word in tokens(text) if word not in dropped]


def without_stop_words(text: str, language: str | None = None) -> str:
    """The text less its stop words, the rest spelled as written, for a model to read."""
    dropped = stop_words(language or language_of(text))
    return " ".join(word for word in tidy(text).split() if not dropped.issuperset(tokens(word)))


def sentence_spans(text: str, language: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, without the space around it."""
    import sentencex

    spans = []
    for found in sentencex.get_sentence_boundaries(language, text.encode(errors="replace").decode()):
        if sentence := found["text"].strip():
            start = found["start_index"] + found["text"].index(sentence)
            gaps = _MISSED_END.finditer(sentence) if language == ENGLISH else ()
            edges = [0, *(edge for gap in gaps for edge in gap.span(1)), len(sentence)]
            spans += [(start + a, start + b) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    return spans


def sentences(text: str, language: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, language)]


def language_of(text: str) -> str:
    """An ISO 639-1 code. Text in Latin letters that is too short to tell counts as English."""
    opening = tidy(text[:OPENING_CHARACTERS])
    words = tokens(opening)
    latin = 2 * len(_FOREIGN_LETTER.findall(opening)) <= sum(map(len, words))
    if latin and (len(words) < 3 or not _ONLY_ENGLISH.isdisjoint(words)):
        return ENGLISH
    chances = dict(_identifier().rank(opening))
    best = str(max(chances, key=chances.__getitem__))
    sure = chances[best] >= max(LEAST_CONFIDENCE, LEAST_ODDS_AGAINST_ENGLISH * chances[ENGLISH])
    return best if sure or not latin else ENGLISH


def language_shares(texts: Sequence[str]) -> dict[str, float]:
    """Each language's share of the texts, the commonest first, from a sample that ignores their order."""
    ordered = sorted(texts)
    sample = ordered[:: len(ordered) // SAMPLED_TEXTS + 1]
    return {code: count / len(sample) for code, count in Counter(map(language_of, sample)).most_common()}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Leaving out dialects and rare languages keeps their neighbours' chances whole.
    identifier.set_languages(sorted(stopwordsiso.langs() & set(identifier.labels)))
    return identifier
