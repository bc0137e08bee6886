"""Second thoughts on a side that the models have found: the page may take it back, or may not mean it."""

import re
from itertools import takewhile

from claimeval.reading.assertions import cues
from claimeval.reading.assertions.outline import Role
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.judges.nli.framing import in_real_life
from claimeval.reading.judges.nli.overrides import LIKELY, POSSIBLY, RULED
from claimeval.reading.judges.nli.quantities import quantities
from claimeval.reading.judges.nli.reading import DOUBT_CHARACTERS, Reading, Signs, joined
from claimeval.reading.language import CALENDAR, ENGLISH, content_stems

CERTAINLY, SURELY, HARDLY = 0.95, 0.9, 0.05
STATED_ODDS = 0.5
"""From these log-odds on, one sentence states the claim or denies it."""
MUCH_OF_CLAIM = 0.25
REBUTTAL_COSINE = 0.22
HEARSAY_COSINE, HEARSAY_LEAD = 0.6, 0.05
"""How like hearsay an opening must be, and how much more than it is like a plain attribution."""

_WHEN = re.compile(rf" in (?:(?:{CALENDAR}) )?(?:1\d{{3}}|20\d\d|{CALENDAR})\b")
_ORDERED = re.compile(r" (by|minus|than) ")


def reconsidered(found: Judgement, reading: Reading, signs: Signs) -> Judgement:
    """What is left of a judgement once the text around the deciding sentence has been read too."""
    if found.side < 0:
        return Judgement() if _is_other_occasion(reading) or _is_denial_framed(reading, signs) else found
    if _is_contradicted(reading):
        quotes = tuple(s.quote for s in reading.match.turns if s in reading.details.corrections)
        return Judgement(0, RULED, quotes) if quotes else Judgement()
    return Judgement() if _is_rebutted(reading) or _is_support_framed(reading, signs) else found


def is_support_doubtful(reading: Reading) -> bool:
    checks = _is_only_reported, _is_foreign_hearsay, _is_swapped, _was_corrected
    return any(check(reading) for check in checks)


def _is_support_framed(reading: Reading, signs: Signs) -> bool:
    """Asked only where one sentence states the claim, as in the examples that the weights are fitted to."""
    return signs["closest_entail"] > STATED_ODDS and reading.is_framed(reading.claim.text)


def _is_denial_framed(reading: Reading, signs: Signs) -> bool:
    """A sentence that calls something untrue stands beside a rumour, and would be taken for one."""
    sentence = reading.digest.statement
    implied = signs["closest_contradict"] > STATED_ODDS and not signs["doubted"]
    return bool(implied and sentence and reading.is_framed(sentence.text))


def _is_other_occasion(reading: Reading) -> bool:
    """Whether only the date differs, of something that can happen again, such as an eruption."""
    claim, closest = reading.claim.text, reading.digest.closest
    when = _WHEN.search(claim)
    if not (when and reading.english) or when[0].split()[-1] in closest or cues.ONE_DATE.search(claim):
        return False
    return (
        reading.ask(_WHEN.sub("", claim), closest, larger=False).entails > SURELY
        and reading.ask(f"{claim[: when.end()]} too{claim[when.end() :].rstrip('.')}.", closest).contradicts
        < HARDLY
    )


def _is_contradicted(reading: Reading) -> bool:
    """Whether the page goes on to say the opposite, which models miss when they read both together."""
    turns = joined([s for s in reading.match.turns if s.role == Role.ASSERTED])[:DOUBT_CHARACTERS]
    # A long claim has so many parts that some other sentence often seems to contradict one.
    if reading.is_long or not turns:
        return False
    claim = reading.claim.text
    first = reading.ask(claim, turns, larger=False).contradicts > SURELY
    # Both models must think so, unless the page admits an error.
    if not (first or reading.admits_error):
        return False
    second = reading.ask(claim, turns).contradicts > (POSSIBLY if first else LIKELY)
    return second and not _negates_other_thing(reading, turns)


def _negates_other_thing(reading: Reading, turns: str) -> bool:
    """Read alone, "There is no joining fee" seems to contradict a price. After the price, it does not."""
    signs = cues.POINTS_BACK, cues.TURN, cues.ERROR, *cues.DOUBTS
    if not cues.NEGATION.search(turns) or any(cue.search(turns) for cue in signs):
        return False
    return (
        reading.ask(in_real_life(reading.claim.text), f"{reading.digest.closest} {turns}").entails > CERTAINLY
    )


def _is_rebutted(reading: Reading) -> bool:
    """A rebuttal in words that no cue has. Embeddings pick the few pages that are worth the question."""
    match, sequel = reading.match, [sentence.text for sentence in reading.match.sequel]
    if not match.statement or reading.claim.denies:
        return False
    if match.likeness(sequel, cues.REBUTTAL_EXAMPLES) < REBUTTAL_COSINE:
        return False
    told = " ".join([match.statement.text, *sequel])[:DOUBT_CHARACTERS]
    fault = "is false or was retracted" if cues.WITHDRAWAL.search(told) else "is not true"
    return reading.ask(f"The story {fault}.", told).entails > LIKELY


def _is_only_reported(reading: Reading) -> bool:
    """Whether much of the claim stands only in sentences that report it."""
    match, sentences = reading.match, reading.digest.sentences
    own = frozenset().union(*(match.words_of(s) for s in sentences if match.role(s) == Role.ASSERTED))
    borrowed = reading.claim.share(frozenset().union(*map(match.words_of, sentences)) - own)
    return borrowed > MUCH_OF_CLAIM and not reading.claim.denies


def _is_foreign_hearsay(reading: Reading) -> bool:
    """The cues have few words of other languages, so there the words before the claim's go by meaning."""
    match, language = reading.match, reading.match.outline.language
    if language == ENGLISH or language != reading.claim.language:
        return False
    words = reading.digest.sentences[0].text.split()
    opening = list(takewhile(lambda word: not reading.claim.share(content_stems(word, language)), words))
    texts = [" ".join(opening)] if len(opening) > 1 else []
    least = max(HEARSAY_COSINE, match.likeness(texts, cues.ATTRIBUTION_EXAMPLES) + HEARSAY_LEAD)
    return match.likeness(texts, cues.HEARSAY_EXAMPLES) > least


def _is_swapped(reading: Reading) -> bool:
    """Whether the two sides of "divided by", "than" and the like have changed places."""
    claim = reading.claim
    claimed, stated = (_ORDERED.split(text) for text in (claim.text, reading.digest.closest))
    if not len(claimed) == len(stated) == 3 or claimed[1] != stated[1]:
        return False
    left, right, other_left, other_right = (
        set(content_stems(side, claim.language)) for side in (*claimed[::2], *stated[::2])
    )
    return bool(left & other_right and right & other_left) and not right & other_right - left


def _was_corrected(reading: Reading) -> bool:
    """Whether the page admits an error on much of the claim, elsewhere than where it states it."""
    claim, corrections = reading.claim, reading.details.corrections
    if not (corrections and reading.admits_error) or reading.digest.sentences[0] in corrections:
        return False
    figures = {found.value for found in quantities(claim.text) if found.is_figure}
    repeats = any(found.value in figures for found in quantities(joined(corrections)))
    return repeats or claim.share(frozenset().union(*(s.stems for s in corrections))) > MUCH_OF_CLAIM
