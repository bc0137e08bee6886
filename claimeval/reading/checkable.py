"""Which texts make a claim that evidence could confirm."""

import re

from claimeval.reading.language import CALENDAR, ENGLISH, content_words, language_of, tidy, tokens, word_count

MAX_CLAIM_CHARACTERS = 2_000
PHRASE_WORDS = 2
PHRASE_WORDS_IN_TEMPLATE = 6
SHORT_WORDS = 4
ENOUGH_DETAIL_WORDS = 7
"""A claim with so many content words describes its subject well enough, even without a name."""

_QUESTION = re.compile(r"[^.!]*[?？؟]['\"”’)]*")
_PERSONAL = re.compile(
    r"(?:i (?:do ?n.?t know|think|feel|hope|wish|love|like|hate|wonder|guess|am not sure)"
    r"|i.m (?:sorry|not sure)"
    r"|thanks|thank you|hello|hi|good (?:morning|afternoon|evening|luck)"
    r"|what an?|please|let.?s|let us|click|sorry)\b",
    re.IGNORECASE,
)
# "It is illegal to ..." has no subject to name.
_PRONOUN = re.compile(
    r"(?:(?:Yesterday|Today|Then|Later|(?:Last|This|Next|On|In) \w+),? )?"
    r"(?:[Ss]?[Hh]e|[Tt]hey|I|[Mm]y|[Hh]is|[Hh]er|[Tt]heir|[Ii]ts|[Ss]ome(?:one|body)"
    r"|[Ii]t(?!(?:.s| is| was| takes| costs)\b.* (?:to|that) )"
    r"|[Tt]h(?:is|at|ese|ose)(?=.s | (?:is|are|was|were|has|have|will|\w+ed)\b))\b"
)
_NAME_OR_NUMBER = re.compile(
    rf"(?<= )(?!(?:{CALENDAR}|I|[Ss]?[Hh]e|They)\b)(?:[\"“]?[A-Z]\S*(?: [A-Z]\S*)*|\d\S*)"
)
# A regular verb ends in s or ed, or follows a plural that ends in s.
_VERB = re.compile(
    r"\b(?:\w+(?:s|ed|ew|ought|aught|oke|ent|ept|elt|old|ame|ook|ose|ove)|are|were|have|had|did|do|can|cannot|could"
    r"|will|would|may|might|must|should|won|lost|made|said|ran|got|gave|left|met|paid|built|fell|found|held|hit"
    r"|cut|put|set|shut|quit|beat|began|wrote|saw|sank|shot|stole|ate|struck|stood|spread|hurt|cost|swam|sang|led"
    r"|hid|bit|burnt|froze|split|people|children|men|women|police|fish|sheep|mice|bacteria|data)\b"
)


def is_phrase(claim: str, templated: bool = False) -> bool:
    """Whether the claim only names a member of its category, as "sweet potato" does among healthy foods."""
    return word_count(claim) <= (PHRASE_WORDS_IN_TEMPLATE if templated else PHRASE_WORDS)


def uncheckable(text: str) -> str | None:
    """Why no evidence can confirm or deny the text, in a sentence for the user; None for a proper claim."""
    text = tidy(text)
    if len(text) > MAX_CLAIM_CHARACTERS:
        return (
            f"The claim has over {MAX_CLAIM_CHARACTERS:,} characters, too many to read as one. Split it up."
        )
    if _QUESTION.fullmatch(text):
        return "The text is a question, and asserts nothing. Write it as a statement."
    language = language_of(text)
    words = content_words(text, language)
    english = language == ENGLISH
    if english and _PRONOUN.match(text) and not _PERSONAL.match(text) and words:
        if len(_NAME_OR_NUMBER.findall(text)) < 2 and len(words) < ENOUGH_DETAIL_WORDS:
            return "The claim names nobody and nothing, so it could be about anyone. Name its subject."
    elif not words or word_count(text) < 2 or (english and (_PERSONAL.match(text) or _lacks_verb(text))):
        return "The text asserts nothing that a source could confirm. Write a statement of fact."
    return None


def _lacks_verb(text: str) -> bool:
    """True only of a short noun phrase such as "the Holm bridge"; other verbs are too varied to list."""
    words = tokens(text)
    return len(words) <= SHORT_WORDS and words[0] in ("the", "a", "an") and not _VERB.search(text.lower())
