"""Makes English sentences stand alone: names what their pronouns mean, and splits those with several facts.

Both are done only where one reading is plain. A pronoun that is left makes its claim `insufficient`, but a
wrong name could make it `false`.
"""

import re

from claimeval.reading.claims.grammar import (
    AUXILIARIES,
    BE,
    DETERMINERS,
    PAST_ONLY,
    PREPOSITIONS,
    PRONOUNS,
    Clause,
    bare,
    is_adverb,
    is_past,
    is_third_person,
    parse,
    verb_at,
)
from claimeval.reading.language import word_set

LONGEST_SPLIT = 600

_CONNECTIVE = re.compile(
    r"(?i)(?:(?:however|therefore|thus|moreover|furthermore|additionally|in addition|also|in fact|indeed"
    r"|overall|in summary|in conclusion|in short|finally|firstly|secondly|for example|for instance|of course"
    r"|sure|yes|no|certainly|actually|interestingly|notably|well|by the way|nevertheless|on the other hand"
    r"|to summari[sz]e|(?:and|but|so)(?=,)), +|(?:and|but) +|(?:fact|answer|note|summary|claim): +"
    r"|(?:please note|note|keep in mind|it(?: i|['’])s (?:important|worth|interesting) (?:to note"
    r"|noting)) that +)+"
)
_GREETING = re.compile(
    r"(?i)(?:hello|hi|hey|dear|thanks(?! to)|thank you|sorry|here(?: is|['’]s) (?:the|an?|my)"
    r"|(?:good|great) (?:question|point|morning|afternoon|evening)(?=,))\b(?: \w+){0,4}[,:] +"
)
_NAME = r"[A-ZÀ-Þ][\w'’.-]*(?: (?:(?:van|von|der|de|da|di|del|bin|al|la|le) )*[A-ZÀ-Þ][\w'’.-]*)*"
_NOT_A_PERSON = re.compile(
    r"\b(?:Mount|Lake|River|Bridge|Tower|City|University|College|Street|Park|Island|Museum|Company|Inc|Ltd"
    r"|Corp|Group|Bank|Court|Prize|Award|Party|States|Kingdom|Airport|Station|School|Hospital|Council"
    r"|Institute|January|February|March|July|September|October|November|December|\w+day)s?\b"
)
_GENERAL_HEADING = re.compile(
    r"(?i)\b(?:summary|introduction|overview|history|background|facts|answer|conclusions?|results?|life"
    r"|career|notes?|details|report|findings|points|design|construction|legacy|about)\b"
)
_PERSON = (
    r"(?:mayor|minister|president|ceo|king|queen|author|director|senator|governor|judge|engineer|founder"
    r"|architect|doctor|professor|chairman|chairwoman|coach|singer|actor|actress|man|woman|chancellor|lawyer"
    r"|son|daughter|child|wife|husband|father|mother|brother|sister|friend|boy|girl|assistant|colleague"
    r"|student|officer|nurse|successor|heir)"
)
_ROLE = re.compile(rf"(?i)\b{_PERSON}\b")
_WITH_A_PERSON = word_set("married met and with by told succeeded replaced beat defeated hired was is")
_OTHER_PERSON = re.compile(rf"(?i)\b(?:an?|the|his|her) (?:\w+ )?{_PERSON}\b(?!['’])")
_AUTHORING = word_set("designed wrote invented painted discovered composed directed")
"""Their subject is a person, so "it" is their object."""
_MAKING = word_set(
    "built released opened launched founded published created developed introduced unveiled announced bought "
    "acquired produced established"
)
"""Their subject may be a firm, so "it" is their object only in a description: "It is ..."."""
_DESCRIBED = "it is"
"""The key under which `Antecedents` keeps what "it" means in a description."""
_AFTER_OBJECT = PREPOSITIONS - {"of"} | word_set("last that which yesterday this")
_PLURALS = word_set("people children men women police")
_QUANTIFIERS = word_set(
    "some many most few no none not nobody nothing neither either only half several all any each every one "
    "two three four five six seven eight nine ten more fewer less nearly almost"
)
_VAGUE = (
    PRONOUNS | _QUANTIFIERS | word_set("i we you this that these those his her its their our my your here")
)
_POSSESSORS = {"his": "he", "her": "she", "its": "it", "their": "they", "my": "i"}
_EMPTY_IT = re.compile(
    r"(?i)it(?:['’]s| is| was| has) (?:been .*\bsince|[^,]{1,40} who|\w+ to have taken|not until)\b"
    r"|it(?:['’]s| (?:is|was|has been|can be|may be|would be|will be))(?: not| \w+ly| also| too| very| so)* "
    r"(?:\w+ (?:that|whether|if|how|why)\b|(?:\w+(?:ble|ant|ent|ult|ary|al|ful|ous)|hard|easy|safe|best"
    r"|better|late|early|time|common|rare) (?:to|for)\b|(?:unclear|raining|snowing|worth \w+ing)\b)"
    r"|it (?:seems|appears|turns out|turned out|depends|rained|takes \w+ \w+ to|took \w+ \w+ to)\b"
)
# After one of these, what follows "and" may belong to an inner clause, or fall under a doubt or a denial.
_GOVERNING = re.compile(
    r"(?i)n['’]t\b|[\"“”]|\b(?:not|never|no|nor|neither|either|or|both|between|if|unless|whether|that|which"
    r"|who|whose|whom|when|where|while|because|although|though|until|only|may|might|could|would|should|says?"
    r"|said|claim\w*|alleg\w+|report\w*|believe\w*|den(?:y|ies|ied)|th(?:ink|inks|ought)|told|according"
    r"|suggest\w*|show\w*|found|argue\w*|wrote that|state[sd]|rumou?r\w*|myth|false\w*|supposedly|perhaps"
    r"|probably|possibly)\b"
)
_CONDITION = re.compile(r"(?i)\b(?:if|unless|respectively|according to|says?|said|provided that)\b")
_INTRANSITIVE = word_set(
    "died served lived worked retired studied remained graduated arrived resigned lasted"
)
_PAST_AS_INFINITIVE = word_set("beat cost cut hit hurt lay put quit set shut split spread")
# An open quotation, a dash, or a list of predicates.
_UNSPLITTABLE = re.compile(r"^[^\"”]*[\"“][^\"”]*$|--|—|, [a-z]+ed ")
_JOIN = re.compile(r"; (?:and |but )?|,? (?:and|but) ")
_RELATIVE = re.compile(r", (?:which|who) ([^,]{5,200}),(?= [a-z])")


def without_connective(sentence: str) -> str:
    """The sentence without an opening that states nothing, such as "However," or "Hello,"."""
    if (greeting := _GREETING.match(sentence)) and parse(rest := _capitalised(sentence[greeting.end() :])):
        sentence = rest
    opening = _CONNECTIVE.match(sentence)
    return _capitalised(sentence[opening.end() :]) if opening else sentence


class Antecedents:
    """What each pronoun would mean at this point of a text. Give it the sentences in order."""

    def __init__(self, heading: str = "", speaker: str | None = None) -> None:
        self._meant: dict[str, str] = {}
        self._full_names: dict[str, str] = {}
        self._speaker = speaker
        if re.fullmatch(rf"(?:The )?{_NAME}", heading) and not _GENERAL_HEADING.search(heading):
            self._meant = dict.fromkeys(_pronouns_for(heading), heading)

    def statements(self, sentence: str) -> list[str]:
        """The sentence's facts, each with its subject named."""
        found = []
        for part in _split(sentence) if len(sentence) <= LONGEST_SPLIT else [sentence]:
            resolved, pronoun = self._resolved(part)
            self._remember(resolved, pronoun)
            found.append(resolved)
        return found

    def _resolved(self, sentence: str) -> tuple[str, str | None]:
        """The sentence with a name in place of its opening pronoun, and that pronoun."""
        clause = parse(sentence)
        opening = clause.opening if clause else ""
        main = sentence[len(opening) :]
        first = re.match(r"(\w+)(['’]s(?= (?:been|got)\b)|['’](?:s|re|m|ve))?(?= )", main)
        if not first or _EMPTY_IT.match(main):
            return sentence, None
        word, rest = first[1].lower(), main[first.end() :]
        pronoun = _POSSESSORS.get(word, word)
        name = self._speaker if pronoun == "i" else self._meant.get(pronoun)
        if word == "it" and clause and clause.verb in BE:
            name = name or self._meant.get(_DESCRIBED)
        if name and word in _POSSESSORS:
            name += "'" if name.endswith("s") and pronoun == "they" else "'s"
        elif name:
            rest = _agreeing(word, first[2], rest)
        elif clause and (name := self._full_names.get(clause.subject.lower())):
            rest = clause.predicate
        if not name or not rest:
            return sentence, None
        if pronoun in ("he", "she", "they") and (thing := self._meant.get("it", name)) != name:
            rest = re.sub(
                r"(?<=\w )it(?=\.| in \d| for \W?\d| to [A-Z])", lambda _: _mid_sentence(thing), rest
            )
        return f"{opening}{_mid_sentence(name) if opening else _capitalised(name)}{rest}", pronoun

    def _remember(self, sentence: str, pronoun: str | None) -> None:
        clause = parse(sentence)
        kept = {pronoun: self._meant[pronoun]} if pronoun in self._meant else {}
        self._meant = (_next_antecedents(sentence, clause) if clause else {}) | kept
        if kept:
            # A name that was "he" is not "she" or "it" as well.
            self._meant = {
                word: name for word, name in self._meant.items() if name not in kept.values()
            } | kept
        if clause and (thing := re.fullmatch(rf"(?:[Tt]he )?{_NAME} ([A-Z][a-z]+)", clause.subject)):
            noun = f"the {thing[1].lower()}"
            # Once two bridges are named, "the bridge" is neither.
            same = self._full_names.get(noun, clause.subject).lower() == clause.subject.lower()
            self._full_names[noun] = clause.subject if same else ""


def _next_antecedents(sentence: str, clause: Clause) -> dict[str, str]:
    """What each pronoun in the next sentence would mean."""
    subject, meant = clause.subject, {}
    if bare(subject.split()[0]) not in _VAGUE and not re.search(r"^\d|^Perhaps|\bmost \w+$", subject):
        subject = re.sub(r"^[Aa]n? ", "The ", subject)
        plural = clause.verb in ("are", "were", "have") or (
            _is_plural(subject) and clause.verb not in ("is", "was", "has")
        )
        meant = dict.fromkeys(("they",) if plural else _pronouns_for(subject), subject)
    people = {name for name in _people(" ".join([clause.verb, *clause.rest])) if name not in subject}
    if people or _has_unnamed_person(clause):
        # Only a full name that the sentence is about may stand for a person: "The oldest was Ann Lee."
        full = re.search(rf"\b(?:is|was|by) ({_NAME})", clause.predicate)
        sole = len(people) == 1 and "he" not in meant and bare(subject) not in PRONOUNS
        only = next((name for name in people if sole and full and " " in name and name in full[1]), None)
        meant = {word: name for word, name in meant.items() if word not in ("he", "she")}
        meant |= dict.fromkeys(("he", "she"), only) if only else {}
    _apply_object(meant, subject, clause)
    compares = re.search(r"\b(?:said|says|while|whereas|unlike|than)\b", sentence)
    return {} if compares and "it" in meant else meant


def _apply_object(meant: dict[str, str], subject: str, clause: Clause) -> None:
    """Change what "it" and "they" mean, where the verb or its object points away from the subject."""
    # In "The fastest bird is the falcon", the subject only describes what the text goes on about.
    describes = clause.verb in BE and re.match(r"The (?:\w+est|most|first|only) ", subject)
    has_object = bool(clause.rest) and bare(clause.rest[0]) not in PREPOSITIONS
    is_present = clause.verb in ("is", "has") or is_third_person(clause.verb)
    if has_object and (clause.verb in _AUTHORING | _MAKING or describes):
        meant.pop("it", None)
        if made := _object(clause.rest):
            meant["they" if _is_plural(made) else _DESCRIBED if clause.verb in _MAKING else "it"] = made
    elif has_object and (competing := _competing_object(clause)):
        meant.pop("they" if _is_plural(competing) else "it", None)
    elif "he" in meant and " " in subject and not is_present:
        meant.pop("it", None)


def _has_unnamed_person(clause: Clause) -> bool:
    """Whether the predicate brings in someone else. In "Ann is a lawyer", it only describes the subject."""
    others = re.sub(
        r"\b(?:is|was|as|became|become|elected|appointed|named)\b(?:(?! by ).)*", "", clause.predicate
    )
    return bool(_OTHER_PERSON.search(others) or re.search(r"\bhim\b|\bher(?! [a-z])\b", clause.predicate))


def _competing_object(clause: Clause) -> str | None:
    """The object, if a pronoun could mean it as well as the subject. "Has a lift" only describes."""
    phrase = " ".join(_first_phrase(clause.rest))
    if not phrase or clause.verb in AUXILIARIES - {"has", "have", "had"} or clause.verb == "became":
        return None
    named = any(word[0].isupper() for word in phrase.split())
    definite = bare(clause.rest[0]) in DETERMINERS and clause.verb not in AUXILIARIES
    return phrase if named or definite else None


def _pronouns_for(subject: str) -> tuple[str, ...]:
    if _ROLE.search(subject.partition(" of ")[0].split()[-1]) and "'s" not in subject:
        return "he", "she"
    is_name = re.fullmatch(_NAME, subject) and not re.match(r"[Tt]he ", subject)
    return ("he", "she", "it") if is_name and not _NOT_A_PERSON.search(subject) else ("it",)


def _is_plural(phrase: str) -> bool:
    head = re.split(r" (?:of|in|at|from|on) ", phrase)[0].split()[-1]
    common = head.islower() and re.search(r"[^siu']s$", head)
    return bool(common) or head.lower() in _PLURALS or bool(re.fullmatch(rf"{_NAME} and {_NAME}", phrase))


def _people(predicate: str) -> list[str]:
    """The names in a predicate that may be people's."""
    names = []
    for found in re.finditer(rf"(\S+) ({_NAME})", predicate):
        before, name = bare(found[1]), re.sub(r"(?:['’]s|\.)$", "", found[2])
        placed = before in DETERMINERS | PREPOSITIONS - _WITH_A_PERSON or found[1].endswith(",")
        likely = " " in name or before in _WITH_A_PERSON - BE
        titled = re.match(r"(?:Mr|Mrs|Ms|Miss|Dr|Sir)\b", name)
        if (titled or (likely and not placed)) and not _NOT_A_PERSON.search(name):
            names.append(name)
    return names


def _object(words: list[str]) -> str | None:
    """The short noun phrase that the words open with, as a later sentence would name it."""
    phrase = _first_phrase(words)
    if not phrase or len(phrase) > 6 or bare(phrase[0]) in _VAGUE or "and" in phrase:
        return None
    return re.sub(r"^an? ", "the ", " ".join(phrase))


def _first_phrase(words: list[str]) -> list[str]:
    phrase = []
    for word in words[:7]:
        if bare(word) in _AFTER_OBJECT:
            break
        phrase.append(word.rstrip(".,;"))
        if word[-1] in ".,;":
            break
    return phrase


def _agreeing(pronoun: str, contraction: str | None, rest: str) -> str:
    """What follows a pronoun, as it would follow a name. Empty if "I" has a verb whose form is not known."""
    if contraction:
        perfect = contraction[1:] == "ve" or rest.startswith((" been ", " got "))
        verbs = (" have", " are") if pronoun == "they" else (" has", " is")
        return verbs[not perfect] + rest
    if pronoun != "i":
        return rest
    verb = bare(next((word for word in rest.split() if not is_adverb(word)), ""))
    if third := {"am": "is", "have": "has", "do": "does"}.get(verb):
        return rest.replace(f" {verb} ", f" {third} ", 1)
    return rest if is_past(verb) or verb in ("was", "had", "did", "didn't", "will") else ""


def _split(sentence: str) -> list[str]:
    """A sentence for each fact, where "and", a semicolon or a relative clause clearly joins several."""
    clause = parse(sentence)
    # A phrase before the subject, such as a year, may hold for the first fact or for all.
    if clause is None or clause.opening or _CONDITION.search(sentence):
        return [sentence]
    if bare(clause.subject.split()[0]) in _QUANTIFIERS or re.match(
        r"(?:[Aa]n? |\S*\d|About|Over)", clause.subject
    ):
        return [sentence]
    if (relative := _RELATIVE.match(clause.predicate)) and verb_at(["it", *relative[1].split()]) in (1, 2):
        main = clause.subject + clause.predicate[relative.end() :]
        return [f"{clause.subject} {relative[1]}.", *_split(main)]
    for join in _JOIN.finditer(sentence, len(clause.subject)):
        first, second = sentence[: join.start()], sentence[join.end() :]
        if (
            _GOVERNING.search(first[len(clause.subject) :])
            or first.count("(") != first.count(")")
            or _UNSPLITTABLE.search(first)
        ):
            break
        head = parse(first)
        if head and len(head.rest) > 1 and (whole := _completed(head, join[0], second)):
            return [f"{first}.", *_split(whole)]
    return [sentence]


def _completed(head: Clause, join: str, second: str) -> str | None:
    """What follows "and" or a semicolon as a sentence of its own, if it is a clause or a predicate."""
    words = second.split()
    verbs = [word for word in words[:3] if not is_adverb(word)]
    if (
        len(words) < 3
        or len(verbs) < 2
        or re.search(r"\b(?:it|them|so|too|there|then|thus|both)\b", " ".join(words[1:]))
    ):
        return None
    verb, following = verbs[0], verbs[1]
    # In "failed to open the school and cut the budget", the second verb may follow "to" as well.
    if verb in _PAST_AS_INFINITIVE and "to" in head.rest:
        return None
    takes_object = following in DETERMINERS | _QUANTIFIERS or following[0].isupper() or following[0].isdigit()
    # "was designed in 1920 and built in 1932" leaves out the second "was".
    helped = head.verb in AUXILIARIES
    finite = verb in PAST_ONLY or (verb in _INTRANSITIVE and head.verb not in ("has", "have", "had"))
    past = is_past(verb) and (takes_object or (not helped and following in PREPOSITIONS - {"by"}))
    present = is_third_person(verb) and (takes_object or following in ("about", "over", "more", "nearly"))
    if (
        verb in AUXILIARIES
        or finite
        or present
        or (past and not (helped and verb in ("named", "called", "elected")))
    ):
        return f"{head.subject} {second}" if head.verb not in ("have", "had", "has") or not past else None
    # After "A, B, and", what looks like a subject may be the last thing in a list.
    parted = join.startswith(";") or (join.startswith(",") and "," not in head.predicate)
    is_clause = words[0] in PRONOUNS or (parted and (words[0] in DETERMINERS or words[0][0].isupper()))
    return _capitalised(second) if is_clause and parse(_capitalised(second)) else None


def _capitalised(text: str) -> str:
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def _mid_sentence(name: str) -> str:
    return re.sub(r"^The ", "the ", name)
