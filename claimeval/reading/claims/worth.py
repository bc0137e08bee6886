"""Decides whether a sentence is worth checking.

Rules leave out questions, greetings, advice and opinions. Any other statement in impersonal prose is kept,
however short. Talk, with its "I", "we" and "you", is kept by a score of how much checkable detail it holds.
"""

import re

from claimeval.reading.claims.grammar import PREPOSITIONS, bare, is_past, verb_at, word_set
from claimeval.reading.language import ENGLISH, content_words, tokens

_QUESTION = re.compile(r"[?؟？][\"”’')\]]*$")
_COURTESY = re.compile(
    r"(?i)(?:hello|hi|hey|dear|good (?:morning|afternoon|evening|night|luck|question)|great question|welcome"
    r"|(?:many )?thanks(?! to\b)|thank you|please|sorry|excuse me|(?:best|kind|warm) (?:regards|wishes)"
    r"|regards|sincerely|cheers|congratulations|god bless|have a (?:nice|good|great)|hope (?:this|that|you)"
    r"|feel free|let(?:['’]s| me| us)|here(?: is|['’]s| are)|below (?:is|are)|as an? (?:ai|language model)"
    r"|what an?|i(?: am|['’]m) (?:sorry|happy|glad|not sure|unable|afraid)|i (?:apologi[sz]e|hope|cannot"
    r"|can['’]t|wish)|i (?:do not|don['’]t) (?:know|have (?:access|enough|any information))|it(?: i"
    r"|['’])s (?:difficult|hard|important) to)(?![\w-])(?! (?-i:[A-Z])\w+ (?:is|was|has)\b)"
)
_ORDERS = word_set(
    "add ask avoid be call check choose click compare consider consult contact determine do don't enjoy "
    "ensure evaluate find follow get give go imagine keep listen look make read remember see select start "
    "stay stop subscribe take tell think try use visit watch"
)
_EVALUATIVE = (
    r"(?:beautiful|ugly|lovely|wonderful|amazing|awesome|fantastic|terrible|horrible|awful|delicious|boring"
    r"|great|gorgeous|stunning|brilliant|excellent|overrated|underrated|disgusting|nice|fun|incredible"
    r"|fascinating|best|worst|finest|greatest|nicest|prettiest|ugliest|stupid|ridiculous|impressive|charming"
    r"|magnificent|breathtaking|exciting|interesting|tasty|sad|shame|disgrace|masterpiece|favou?rite"
    r"|worth (?:a|the) \w+)"
)
_OPINION = re.compile(
    r"(?i)\b(?:in (?:my|our) (?:\w+ )?(?:opinion|view)|personally|if you ask me"
    r"|(?:i|we) (?:really |just |do |don['’]t |would )?(?:think|believe|feel|love|hate|like|prefer|recommend"
    r"|guess))\b|(?:\b(?:is|are|was|were|looks?|tastes?|sounds?)|['’]s) "
    r"(?:(?:an?|the|one of|most|so|very|such|my|just|\w+ly) )*"
    rf"{_EVALUATIVE}(?![\w-])(?! (?-i:[A-Z]))(?!.*\b(?:that|which|who|by|with|because|and)\b)"
    r"|^(?:\S+ ){1,4}(?:should|ought to)\b"
)
_PERSONAL = re.compile(r"\b(?:I|[Mm]e|[Mm]y|[Ww]e|us|[Oo]ur|[Yy]ou|[Yy]our)\b")
_POINTING = word_set("he she it they this that these those there and but so because now well")
_FRAGMENT_OPENINGS = PREPOSITIONS | word_set("a an not no very just all or yes")
_NUMBER = (
    r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|half|dozen|hundred|thousand|percent"
    r"|[mb]illion|trillion|twice|double|triple)"
)
_FEATURES = {
    "number": re.compile(f"(?i){_NUMBER}"),
    "comparison": re.compile(
        r"(?i)\b(?:than|more|less|fewer|most|least|\w{3,}est|worst|lower|higher|record|ever|never|only|first"
        r"|every)\b"
    ),
    "change": re.compile(
        r"(?i)\b(?:increas|decreas|ris[ei]|rose|rais|reduc|cut|drop|f[ae]ll|gr[eo]w|los[eti]|leav|creat|kill)"
    ),
    "report": re.compile(
        r"(?i)\b(?:said|says|called|voted|supported|opposed|signed|passed|against|according)\b"
    ),
    "past_be": re.compile(r"(?i)\b(?:was|were|had|did|didn['’]t|been)\b"),
    "future": re.compile(r"(?i)['’]ll\b|\b(?:will|going to|gonna)\b"),
    "wish": re.compile(r"(?i)\b(?:want|need|must|should|have to|got to|hope|think|believe|let|can)\b"),
    "first_person": re.compile(r"\b(?:I|[Mm]e|[Mm]y)\b"),
    "second_person": re.compile(r"(?i)\byour?\b"),
    "meeting": re.compile(
        r"(?i)\b(?:question|tonight|debate|talk|ask|answer|minutes?|seconds|issue|thank|respon)"
    ),
    "vague": re.compile(r"(?i)\b(?:things?|something|way|very|really|great|good|important|know)\b"),
}
WEIGHTS = {
    "number": 0.97,
    "comparison": -0.07,
    "change": 0.64,
    "report": 0.31,
    "past_be": 0.46,
    "future": -0.41,
    "wish": -0.59,
    "first_person": -0.63,
    "second_person": 0.16,
    "meeting": -0.67,
    "vague": -0.13,
    "content": 0.66,
    "name": -0.01,
    "past": 0.27,
    "unfinished": -0.43,
}
"""Log-odds that fact-checkers take up a sentence of a debate. `benchmarks/claims.py` fits them."""
LEAST_SCORE = 0.98


def worth_checking(sentence: str, language: str, *, in_prose: bool = False) -> bool:
    """`in_prose` says that the sentences around it are impersonal, so that it is no part of talk."""
    if _QUESTION.search(sentence) or len(tokens(sentence)) < 2:
        return False
    if language != ENGLISH:
        return len(tokens(sentence)) > 2
    if is_ruled_out(sentence):
        return False
    in_prose = in_prose and len(sentence.split()) > 2
    return in_prose or is_plain(sentence) or score(sentence) >= LEAST_SCORE


def is_personal(sentence: str) -> bool:
    return bool(_PERSONAL.search(sentence))


def is_ruled_out(sentence: str) -> bool:
    """Whether it is a question, or else a courtesy, an order or an opinion with no number in it."""
    if _QUESTION.search(sentence) or not content_words(sentence, ENGLISH):
        return True
    if _FEATURES["number"].search(sentence) and len(sentence.split()) > 6:
        return False
    words = sentence.split()
    is_order = bare(words[0]) in _ORDERS and verb_at(words[:3]) is None
    return is_order or bool(_COURTESY.match(sentence) or _OPINION.search(sentence))


def is_plain(sentence: str) -> bool:
    """Whether it is an impersonal statement about something that it names."""
    words = sentence.split()
    if is_personal(sentence) or bare(words[0]).partition("'")[0] in _POINTING:
        return False
    # Most verbs are in no list, so a simple, finished sentence is trusted to have one.
    simple = re.fullmatch(r"[^,.]+\.", sentence) and any(word.islower() for word in words)
    return verb_at(words) is not None or bool(simple and bare(words[0]) not in _FRAGMENT_OPENINGS)


def features(sentence: str) -> dict[str, float]:
    words = sentence.split()
    return {name: float(bool(pattern.search(sentence))) for name, pattern in _FEATURES.items()} | {
        "content": min(len(set(content_words(sentence, ENGLISH))), 16) ** 0.5,
        "name": float(any(word[0].isupper() and not re.match(r"I\b", word) for word in words[1:])),
        "past": float(any(is_past(bare(word)) for word in words)),
        "unfinished": float(sentence.endswith(("...", "…", "--", "—"))),
    }


def score(sentence: str) -> float:
    return sum(WEIGHTS[name] * value for name, value in features(sentence).items())
