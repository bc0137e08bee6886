"""A page's verdict on a statement that it has mentioned, such as "This is false" or "Rating: True"."""

from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import LABEL_WORDS, Role, Sentence
from claimeval.reading.assertions.relevance import Match
from claimeval.reading.language import ENGLISH, content_stems, word_count

MENTION = 0.55
"""A sentence that is this close to the claim states it, or its opposite."""
NEAR_SENTENCES = 2
"""How far back a bare "this" or "no" can point."""
SCOPE_SENTENCES = 120
OPENING_SENTENCES = 5
SAME_MEANING = 0.74
MOST_OF_CLAIM = 0.75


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
        verdict = _verdict(sentence) or _foreign_verdict(match, statement, sentence)
        if verdict and _points_to(match, statement, previous, sentence, *verdict):
            unclear = verdict == (-1, _Form.STATEMENT) and _is_ambiguous(match, statement, sentence)
            return Ruling(0 if unclear else verdict[0], statement, sentence)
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


def _foreign_verdict(match: Match, statement: Sentence, sentence: Sentence) -> tuple[int, _Form] | None:
    """The cues have few words of other languages, so there "It is a lie" is known by its meaning."""
    near = sentence.number - statement.number <= NEAR_SENTENCES
    short = word_count(sentence.text) <= LABEL_WORDS and not cues.QUESTION.search(sentence.text)
    if not (near and short) or sentence.language == ENGLISH:
        return None
    return (
        (-1, _Form.STATEMENT)
        if match.likeness([sentence.text], cues.UNTRUE_EXAMPLES) > SAME_MEANING
        else None
    )


def _points_to(
    match: Match, statement: Sentence, previous: Sentence, sentence: Sentence, side: int, form: _Form
) -> bool:
    """Whether the verdict in `sentence` is about `statement`, and not about something in between."""
    near = sentence.number - statement.number <= NEAR_SENTENCES
    in_doubt = statement.role != Role.ASSERTED
    between = (
        previous is not statement and not previous.is_label and not cues.OPEN_QUESTION.search(previous.text)
    )
    passes_on = previous.role != Role.ASSERTED or (not in_doubt and cues.SAYING.search(previous.text))
    if between and not in_doubt and cues.BARE_NO.match(sentence.text):
        return False
    if between and passes_on and match.claim.share(previous.stems) < MENTION / 2:
        return False
    if form == _Form.ANSWER:
        asked = statement.role == Role.RAISED or cues.OPEN_QUESTION.search(previous.text)
        return bool(asked) and (near or "answer" in sentence.stems)
    if form == _Form.RATING:
        if not in_doubt and _is_background(match, statement):
            return False
        # A bare "Fiction" or "Misinformation" may be a heading or a tag.
        if any(cues.RATING_LABEL.search(s.text) for s in (sentence, previous, *sentence.headings[-1:])):
            return near or in_doubt or side <= 0
        in_text = sentence.block.kind == "paragraph" or sentence.block is statement.block
        return in_text and (near or statement.role == Role.RAISED)
    if cues.OTHER_STORY.search(sentence.text) or _has_own_story(match, sentence):
        return False
    # After "She denied the report" or "They regret the error", it is the report or the error that is untrue.
    if not in_doubt and any(cue.search(statement.text) for cue in (cues.DENIAL, cues.ERROR, cues.WITHDRAWAL)):
        return False
    # From afar, "the story" can only be the one that the page opens with.
    opens = statement.number < OPENING_SENTENCES and bool(cues.NAMES_STORY.search(sentence.text))
    return near or (side < 0 and (in_doubt or opens))


def _is_background(match: Match, statement: Sentence) -> bool:
    """Whether the page has put up something else to be rated, so that this is a fact that it mentions."""
    put_up = [s for s in match.outline.sentences[: statement.number] if s.role != Role.ASSERTED]
    return bool(put_up) and not any(match.claim.share(s.stems) > MOST_OF_CLAIM for s in put_up)


def _is_ambiguous(match: Match, statement: Sentence, verdict: Sentence) -> bool:
    """Whether "It was ..." may be about something else than the truth of what the page has just asserted.

    It may be about the words in "She said that crime fell", the call in "They left after a call", or a photo
    that is brought in between. "It was wrong" and "It was a scam" may only blame what did happen.
    """
    claim = match.claim.text
    of_saying = cues.SAYING.search(claim) or cues.NAMES_STORY.search(claim)
    of_cause = cues.CAUSE.search(statement.text) and not cues.CAUSE.search(claim)
    blames = cues.BLAME.search(verdict.text)
    unnamed = (of_cause or blames) and not cues.NAMES_STORY.search(verdict.text)
    between = match.outline.sentences[statement.number + 1 : verdict.number]
    of_other = any(cues.NEW_STORY.search(sentence.text) for sentence in between)
    return match.role(statement) == Role.ASSERTED and bool(of_saying or unnamed or of_other)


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
