"""A page's verdict on a statement that it has mentioned, such as "This is false" or "Rating: True"."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role, Sentence
from claimeval.reading.assertions.relevance import Match
from claimeval.reading.language import content_stems

MENTION = 0.55
"""A sentence that is this close to the claim states it, or its opposite."""
NEAR_SENTENCES = 2
"""How far back a bare "this" or "no" can point."""
SCOPE_SENTENCES = 120
OPENING_SENTENCES = 5


class _Form(Enum):
    ANSWER = auto()
    RATING = auto()
    STATEMENT = auto()


@dataclass(frozen=True)
class Ruling:
    side: int
    """1 true, -1 false, 0 neither, as in "Half true"."""
    statement: Sentence
    verdict: Sentence


def rulings(match: Match) -> list[Ruling]:
    """One for each sentence that is close to the claim and on which the page rules, the closest first."""
    mentions = [sentence for sentence in match.ranked if match.own_closeness(sentence) >= MENTION]
    return [ruling for statement in mentions if (ruling := _ruling_on(match, statement))]


def _ruling_on(match: Match, statement: Sentence) -> Ruling | None:
    if statement.role == Role.DISOWNED:
        return Ruling(-1, statement, statement.governors[-1] if statement.framed_role else statement)
    if cues.UNTRUE.search(statement.text) and not cues.UNTRUE.search(match.claim.text):
        return None  # It is a rebuttal itself, which the entailment model reads.
    following = match.outline.sentences[statement.number : statement.number + SCOPE_SENTENCES]
    for previous, sentence in pairwise(following):
        if (verdict := _verdict(sentence)) and _points_to(match, statement, previous, sentence, *verdict):
            return Ruling(verdict[0], statement, sentence)
        if not verdict and _starts_other_subject(match, statement, sentence):
            break
    return None


def _verdict(sentence: Sentence) -> tuple[int, _Form] | None:
    text = sentence.text
    if cues.QUESTION.search(text) or cues.INTERESTED_PARTY.search(text):
        return None
    form = _Form.ANSWER if cues.ANSWER.search(text) else _Form.RATING
    for side, cue in ((0, cues.UNSURE_RATING), (-1, cues.FALSE_RATING), (1, cues.TRUE_RATING)):
        if cue.search(text):
            return side, form
    for side, cue in ((-1, cues.CALLS_FALSE), (1, cues.CALLS_TRUE)):
        if cue.search(text) and not cues.SUPPOSES.search(text):
            return side, _Form.STATEMENT
    return None


def _points_to(
    match: Match, statement: Sentence, previous: Sentence, sentence: Sentence, side: int, form: _Form
) -> bool:
    """Whether the verdict in `sentence` is about `statement`, and not about something in between."""
    near = sentence.number - statement.number <= NEAR_SENTENCES
    in_doubt = statement.role != Role.ASSERTED
    between = (
        previous is not statement and not previous.is_label and not cues.OPEN_QUESTION.search(previous.text)
    )
    if between and previous.role != Role.ASSERTED and match.claim.share(previous.stems) < MENTION / 2:
        return False
    if form == _Form.ANSWER:
        asked = statement.role == Role.RAISED or cues.OPEN_QUESTION.search(previous.text)
        return bool(asked) and (near or "answer" in sentence.stems)
    if form == _Form.RATING:
        # A bare "Fiction" or "Misinformation" may be a heading or a tag.
        if any(cues.RATING_LABEL.search(s.text) for s in (sentence, previous, *sentence.headings[-1:])):
            return near or in_doubt or side <= 0
        return sentence.block.kind == "paragraph" and (near or statement.role == Role.RAISED)
    if cues.OTHER_STORY.search(sentence.text) or _has_own_story(match, sentence):
        return False
    # From afar, "the story" can only be the one that the page opens with.
    opens = statement.number < OPENING_SENTENCES and bool(cues.NAMES_STORY.search(sentence.text))
    return near or (side < 0 and (in_doubt or opens))


def _has_own_story(match: Match, sentence: Sentence) -> bool:
    """Whether it spells out what it calls untrue, and that is not the claim."""
    story = cues.OWN_STORY.search(sentence.text)
    words = content_stems(story[1], match.claim.language) if story else []
    return 2 * len(match.claim.weights.keys() & words) < len(words)


def _starts_other_subject(match: Match, statement: Sentence, sentence: Sentence) -> bool:
    if match.own_closeness(sentence) >= MENTION:
        # After "X is not so. Posts claim that it is.", a verdict is on the posts.
        denied = bool(cues.NEGATION.search(statement.text)) and not cues.NEGATION.search(sentence.text)
        return denied and sentence.role != Role.ASSERTED
    if sentence.block.kind == "heading" and not cues.VERDICT_HEADING.search(sentence.text):
        section = next((s for s in (statement, *statement.headings[::-1]) if s.block.kind == "heading"), None)
        if section and section.block.level > 1 and sentence.block.level <= section.block.level:
            return True
    put_up = sentence.role in (Role.RAISED, Role.DISOWNED)
    return put_up and not cues.QUESTION.search(sentence.text) and len(sentence.stems) > 3
