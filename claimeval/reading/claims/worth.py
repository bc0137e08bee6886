"""Decides whether a sentence is worth checking.

Rules leave out questions, greetings, advice and opinions. Any other statement in impersonal prose is kept,
however short. A sentence of speech, with its "I", "we" and "you", is kept if a logistic model scores its
detail and its topic highly enough.
"""

import re
from collections.abc import Sequence

import numpy as np

from claimeval.reading.assertions.cues import QUESTION
from claimeval.reading.claims.grammar import DETERMINERS, PREPOSITIONS, bare, is_past, verb_at
from claimeval.reading.language import ENGLISH, content_words, tokens, word_set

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
_OBJECT_OPENINGS = DETERMINERS | word_set("me us it them him you sure not at to out")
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
_CHECKED_TOPICS = (
    (
        "Unemployment fell and wages rose last year.",
        "The country lost thousands of factory jobs.",
        "The trade deficit is the largest on record.",
    ),
    (
        "The plan raises taxes on families.",
        "The programme costs billions of dollars.",
        "He paid no income tax.",
        "The debt has doubled.",
    ),
    (
        "She voted against the bill.",
        "He supported the war at the time.",
        "You said it was a hoax.",
        "They signed the agreement.",
        "He took money from donors.",
    ),
    (
        "Crime and murders have gone up.",
        "Millions of people lost their health insurance.",
        "Immigrants crossed the border illegally.",
        "The country has nuclear weapons.",
        "Emissions have fallen.",
    ),
)
_TALK_TOPICS = (
    (
        "Let me answer that question.",
        "We have to move on to the next topic.",
        "You have one minute to respond.",
        "Thank you all for being here tonight.",
    ),
    (
        "I am so proud of these wonderful people.",
        "That is what I believe.",
        "It is very important.",
        "I don't know about that.",
        "That is just not right.",
    ),
    (
        "We will work together to build a better future.",
        "We need to do something about it.",
        "We are going to win.",
    ),
)
COSINE_SCALE = 8
"""Gives the cosines about the spread of the other features."""
LONG_SENTENCE = 20
"""A sentence of this many words may hold a fact, although it is framed as an opinion."""
WEIGHTS = {
    "number": 0.63,
    "change": 0.29,
    "report": 0.19,
    "past_be": 0.23,
    "future": -0.18,
    "wish": -0.3,
    "first_person": -0.26,
    "second_person": 0.2,
    "meeting": -0.33,
    "vague": 0.01,
    "content": 0.45,
    "past": 0.14,
    "unfinished": -0.24,
    "checked_topic": 0.7,
    "talk_topic": -0.57,
}
"""Log-odds that fact-checkers take up a sentence of a debate. `benchmarks/claims.py` fits them."""
LEAST_SCORE = 0.99


def worth_checking(sentences: Sequence[tuple[str, bool]], language: str) -> list[bool]:
    """Whether to check each sentence. Each comes with a flag that says whether it is in impersonal prose."""
    if language != ENGLISH:
        return [len(tokens(text)) > 2 and not QUESTION.search(text) for text, _ in sentences]
    kept = [_by_rule(*sentence) for sentence in sentences]
    if undecided := [row for row, keep in enumerate(kept) if keep is None]:
        for row, own in zip(undecided, features([sentences[row][0] for row in undecided]), strict=True):
            kept[row] = sum(WEIGHTS[name] * value for name, value in own.items()) >= LEAST_SCORE
    return list(map(bool, kept))


def _by_rule(sentence: str, in_prose: bool) -> bool | None:
    """Whether to check the sentence, or None if its score must decide."""
    if len(tokens(sentence)) < 2 or is_ruled_out(sentence):
        return False
    plain = is_plain(sentence) or (in_prose and len(sentence.split()) > 2)
    return (plain and not _OPINION.search(sentence)) or None


def is_personal(sentence: str) -> bool:
    return bool(_PERSONAL.search(sentence))


def is_ruled_out(sentence: str) -> bool:
    """Whether it is a question, or else a courtesy, an order or an opinion with no number in it."""
    if QUESTION.search(sentence) or not content_words(sentence, ENGLISH):
        return True
    if _FEATURES["number"].search(sentence) and len(sentence.split()) > 6:
        return False
    words = sentence.split()
    # "Use the stairs" is an order, but "Use of coal fell" is not.
    has_object = len(words) > 1 and bare(words[1]) in _OBJECT_OPENINGS
    is_order = bare(words[0]) in _ORDERS and (has_object or verb_at(words) is None)
    is_opinion = len(words) < LONG_SENTENCE and _OPINION.search(sentence)
    return is_order or bool(is_opinion or _COURTESY.match(sentence))


def is_plain(sentence: str) -> bool:
    """Whether it is an impersonal statement about something that it names."""
    words = sentence.split()
    if is_personal(sentence) or bare(words[0]).partition("'")[0] in _POINTING:
        return False
    # Most verbs are in no list, so a simple, finished sentence is trusted to have one.
    simple = re.fullmatch(r"[^,.]+\.", sentence) and any(word.islower() for word in words)
    return verb_at(words) is not None or bool(simple and bare(words[0]) not in _FRAGMENT_OPENINGS)


def features(sentences: Sequence[str]) -> list[dict[str, float]]:
    """Each sentence's inputs to `WEIGHTS`. A topic's value is the cosine with the nearest of its kind."""
    from claimeval.reading.embeddings import embed
    from claimeval.reading.settings import TextSettings

    examples = [example for topic in (*_CHECKED_TOPICS, *_TALK_TOPICS) for example in topic]
    vectors = embed([*examples, *sentences], TextSettings.load().embedding_model)
    ends = np.cumsum([len(topic) for topic in (*_CHECKED_TOPICS, *_TALK_TOPICS)])
    *topics, own = np.split(vectors, ends)
    centres = np.array([topic.mean(axis=0) for topic in topics])
    cosines = COSINE_SCALE * own @ (centres / np.linalg.norm(centres, axis=1, keepdims=True)).T
    checked, talk = (part.max(axis=1) for part in np.split(cosines, [len(_CHECKED_TOPICS)], axis=1))
    return [
        _word_features(sentence) | {"checked_topic": float(checked[row]), "talk_topic": float(talk[row])}
        for row, sentence in enumerate(sentences)
    ]


def _word_features(sentence: str) -> dict[str, float]:
    return {name: float(bool(pattern.search(sentence))) for name, pattern in _FEATURES.items()} | {
        "content": min(len(set(content_words(sentence, ENGLISH))), 16) ** 0.5,
        "past": float(any(is_past(bare(word)) for word in sentence.split())),
        "unfinished": float(sentence.endswith(("...", "…", "--", "—"))),
    }
