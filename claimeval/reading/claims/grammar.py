"""Just enough English grammar to find a sentence's subject and verb. Where it is unsure, it finds none."""

import re
from dataclasses import dataclass

from claimeval.reading.language import word_set

BE = word_set("is are was were am")
AUXILIARIES = BE | word_set(
    "has have had does do did can cannot could will would may might must shall should isn't aren't wasn't "
    "weren't hasn't haven't hadn't doesn't don't didn't can't couldn't won't wouldn't"
)
PAST_ONLY = word_set(
    "became began bore broke came chose drank drew drove ate fell flew forgot froze gave went grew hid knew "
    "ran rang rode rose sang sank saw shook spoke stole swam swore threw took tore wore withdrew woke wrote"
)
"""Past tenses that are never participles."""
PAST = PAST_ONLY | word_set(
    "beat bought brought built caught cost cut dealt fed felt fled fought found got heard held hit hung hurt "
    "kept laid lay led left lent lost made meant met paid put quit said sat sent set shot shut slept sold "
    "sought spent split spread stood struck taught thought told understood won"
)
PRESENT = word_set(
    "accept affect allow appear attract become begin belong boil border carry cause claim come connect "
    "consist contain cost cover create cross cure depend describe earn eat employ end feature flow fly "
    "freeze generate give go grow handle help hold host improve include increase involve join keep kill lay "
    "lead lie link live lower make manage mean measure melt move need occur offer open operate orbit own "
    "pass pay play prevent produce protect provide raise rank reach receive reduce refer remain represent "
    "require rise run say seat sell serve show sit span speak specialize stand state stretch suggest support "
    "take teach travel treat use weigh work write"
)
DETERMINERS = word_set("a an the this that these those his her its their our my your each every some any no")
PREPOSITIONS = word_set(
    "about above according across after against along among around as at before behind between by despite "
    "during for from in inside into like near of off on over per since through throughout to under unlike "
    "until upon with within without"
)
PRONOUNS = word_set("he she it they")
_ADVERBS = word_set("also later then first now still once never always often soon already not just only")
_CLAUSE_WORDS = word_set(
    "if when while because although though whether who which that what where how why there"
)
_JOINING = word_set("and but or to as after before until")
_OPENING = re.compile(r"(\w+) (?:[^,]|, ?(?=\d)){1,80}?, (?!\d)|\w+ly, |(?:Today|Later|Now|Then),? ")
_OPENING_YEAR = re.compile(r"(?:In|By|Since) \d{4} (?=[A-Z]|he |she |it |they |the )")
_ASIDE = re.compile(r"([^,(]{1,80}?)(?:, (?:an?|the|who|which) [^,]{1,120},| \([^()]{1,120}\))(?= [a-z])")
LONGEST_SUBJECT = 10


@dataclass(frozen=True)
class Clause:
    opening: str
    """What stands before the subject, as in "In 1932, "."""
    subject: str
    verb: str
    rest: list[str]
    """The words after the verb."""
    predicate: str
    """All that follows the subject."""


def bare(word: str) -> str:
    """The word in lower case, without the punctuation around it."""
    return word.strip('.,;:!?"“”()').replace("’", "'").lower()


def is_adverb(word: str) -> bool:
    return word in _ADVERBS or (word.islower() and word.endswith("ly") and word != "family")


def is_past(word: str) -> bool:
    return word in PAST or (len(word) > 3 and word.endswith("ed") and not word.endswith(("eed", "hundred")))


def is_third_person(word: str) -> bool:
    return word.endswith("s") and not PRESENT.isdisjoint((word[:-1], word[:-2], f"{word[:-3]}y"))


def verb_at(words: list[str]) -> int | None:
    """The index of the first word that is clearly a verb and has a subject before it."""
    for at in range(1, len(words)):
        word, before = bare(words[at]), bare(words[at - 1])
        if not words[at][0].islower():
            continue
        if word in AUXILIARIES:
            return at
        if before in DETERMINERS | PREPOSITIONS and not (at == 1 and before in ("this", "that", "these")):
            continue
        following = bare(words[at + 1]) if at + 1 < len(words) else ""
        plural = word in PRESENT and (before.endswith("s") or before in ("they", "we", "people"))
        if is_past(word) or ((plural or is_third_person(word)) and following not in {*AUXILIARIES, "of"}):
            return at
    # "Cats purr." has a verb that no list holds.
    pair = len(words) == 2 and words[0].endswith("s") and words[1].islower() and words[1].endswith(".")
    return 1 if pair else None


def parse(sentence: str) -> Clause | None:
    """The main clause of a sentence that opens with its subject, or with one phrase and a comma."""
    opening = _opening(sentence)
    main = sentence[len(opening) :]
    # A description between commas or brackets is no part of the subject.
    aside = _ASIDE.match(main)
    if aside and verb_at(aside[1].split()) is None:
        words = [*aside[1].split(), *main[aside.end() :].split()]
    else:
        words = main.split()
    if (at := verb_at(words)) is None:
        return None
    end = at
    while end > 1 and is_adverb(words[end - 1]):
        end -= 1
    subject = " ".join(words[:end])
    verb, rest = bare(words[at]), words[at + 1 :]
    if not main.startswith(subject) or not _is_subject(subject):
        return None
    if verb not in AUXILIARIES and _has_second_verb(rest):
        return None
    return Clause(opening, subject, verb, rest, main[len(subject) :])


def _opening(sentence: str) -> str:
    phrase = _OPENING.match(sentence)
    if not phrase or (phrase[1] and phrase[1].lower() not in PREPOSITIONS | {"last", "that", "when"}):
        phrase = _OPENING_YEAR.match(sentence)
    return phrase[0] if phrase else ""


def _is_subject(phrase: str) -> bool:
    words = list(map(bare, phrase.split()))
    # Punctuation, a pronoun or an object inside the phrase shows that the real verb was missed.
    return not (
        len(words) > LONGEST_SUBJECT
        or words[0] in PREPOSITIONS | AUXILIARIES
        or _CLAUSE_WORDS.intersection(words)
        or PRONOUNS.intersection(words[1:])
        or re.search(r"[,:;](?: |$)|\b[a-z]+[^s\W]s (?:\d|an? |the )", phrase)
    )


def _has_second_verb(words: list[str]) -> bool:
    """Whether the clause has another verb, so that the first may be none: "The best bottled water is"."""
    for word in words:
        if bare(word) in AUXILIARIES:
            return True
        if word[-1] in ",;:" or bare(word) in _CLAUSE_WORDS | _JOINING:
            break
    return False
