"""Where a page's own notice, correction or verdict settles its stance, whatever the rest of it says."""

import re

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role
from claimeval.reading.assertions.rulings import Ruling, rulings
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.judges.nli.quantities import unstated
from claimeval.reading.judges.nli.reading import Reading
from claimeval.reading.language import content_stems

RULED = 0.95
"""The chance that a page's own verdict has been read rightly."""
LIKELY, POSSIBLY = 0.8, 0.3
CORRECTION_COSINE, UPDATE_COSINE = 0.25, 0.65
"""How close to the claim a correction must be, and an update that admits no error."""
MOST_RULINGS = 3
MOST_ADDED_WORDS = 3

_PUT_RIGHT = re.compile(r"; |, but |,? when (?:in fact|it)|, not | rather than | instead of ")
"""Where a sentence turns from its error to the truth."""
_LABEL = re.compile(
    r"^\W*(?:\w+ ){0,2}\w+ ?: (?=\S+ \S+)|^\d+[.)] "
    r"|^.*\b(?:said|says?|stat(?:es?|ed)|report(?:s|ed)?|claim(?:s|ed|ing)?|rumou?rs?|belief) that "
)


def override(reading: Reading) -> Judgement | None:
    if reading.match.outline.notice:
        return Judgement()
    if reading.details.lacks_subject or reading.details.is_on_other_subject:
        return None
    ruled = (_by_ruling(reading, ruling) for ruling in rulings(reading.match)[:MOST_RULINGS])
    return _by_correction(reading) or next(filter(None, ruled), None)


def _by_correction(reading: Reading) -> Judgement | None:
    match, corrections = reading.match, reading.match.outline.corrections
    admits = any(cue.search(s.text) for s in corrections for cue in (cues.ERROR, cues.UNTRUE, cues.DENIAL))
    least = CORRECTION_COSINE if admits else UPDATE_COSINE
    for sentence in corrections:
        if sentence.role == Role.ASSERTED and match.cosines.get(sentence, 0) >= least:
            # Not the larger model, which calls a sentence neutral whenever it leaves the claim's names out.
            answer = reading.ask(reading.claim.text, sentence.text, larger=False)
            if answer.contradicts > LIKELY:
                on_claim = sentence in reading.details.corrections
                return Judgement(0, RULED, (sentence.quote,)) if on_claim else Judgement()
    return None


def _by_ruling(reading: Reading, ruling: Ruling) -> Judgement | None:
    """A verdict counts only if its statement says what the claim says, or denies just that."""
    claim, statement = reading.claim, _LABEL.sub("", ruling.statement.text).replace("?", ".")
    if ruling.statement.role == Role.DISOWNED:
        statement = _PUT_RIGHT.split(statement)[0]
    if unstated(claim.text, statement, claim.language):
        return None
    answer = reading.ask(claim.text, statement)
    same_sign = bool(cues.NEGATION.search(statement)) == bool(cues.NEGATION.search(claim.text))
    # Models doubt that a question entails anything, so there its words decide.
    retold = reading.details.share_of_predicate(ruling.statement) >= (1 if ruling.side > 0 else 0.6)
    if not same_sign:
        return _ruled(-ruling.side, ruling) if retold and answer.contradicts > LIKELY else None
    named = claim.marked <= reading.match.words_of(ruling.statement)
    if answer.entails <= 0.5 and not (retold and named and answer.contradicts < 1 - LIKELY):
        return None
    # That a statement is false says nothing of a part of it, or of what it takes for granted.
    added = len(set(content_stems(statement, claim.language)) - claim.weights.keys())
    says_more = not retold or (ruling.statement.role != Role.REPORTED and added > MOST_ADDED_WORDS)
    if ruling.side < 0 and says_more:
        follows = reading.ask(statement, claim.text).entails > POSSIBLY
        return _ruled(-1, ruling) if follows else Judgement()
    return _ruled(ruling.side, ruling)


def _ruled(side: int, ruling: Ruling) -> Judgement:
    return Judgement(RULED * (side > 0), RULED * (side < 0), (ruling.verdict.quote,))
