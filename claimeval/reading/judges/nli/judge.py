"""An entailment model reads what the page itself asserts, and a larger one takes the close calls."""

import json
import math
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from claimeval.reading.assertions.relevance import Claim
from claimeval.reading.documents.document import Document
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.judges.nli.decision import Weights, decide
from claimeval.reading.judges.nli.framing import shipped_weights
from claimeval.reading.judges.nli.models import Models, Question
from claimeval.reading.judges.nli.overrides import override
from claimeval.reading.judges.nli.reading import Reading, Signs
from claimeval.reading.language import language_of, sentences
from claimeval.reading.networks.cache import digest, reported

VERSION = 5
"""Raised when the way of reading changes, so that stored predictions are judged again."""
PAGES_AT_ONCE = 16
CLAIM_BYTES = 800
"""A model reads 512 tokens of claim and page together, so a longer claim is read in parts."""
SECOND_LOOK_CHARACTERS = 4_000
"""What the larger model may read for one claim. It bounds the time, and the closest pages go first."""
PLAIN_ODDS = 4.5
"""Log-odds past which the closest sentence plainly entails the claim, or is plainly neutral."""


class EntailmentJudge:
    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or json.loads(files(__package__).joinpath("weights.json").read_bytes())
        self._models = Models()
        self.version = digest(f"{VERSION} {self._models.names} {self._weights} {shipped_weights()}").hex()[:8]

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        of_parts, parts_of = defaultdict(list), cache(_parts)
        for rows in reported(_whole_claims(pairs), "Judging stance"):
            readings = [
                (row, self.read(part, pairs[row][1])) for row in rows for part in parts_of(pairs[row][0])
            ]
            judgements = self._judge_all([reading for _, reading in readings])
            for (row, _), judgement in zip(readings, judgements, strict=True):
                of_parts[row].append(judgement)
        # A claim is as well supported as its weakest part, and any part can refute it.
        return [
            min(of_parts[row], key=lambda part: part.supports - part.refutes) for row in range(len(pairs))
        ]

    def read(self, claim: Claim, document: Document) -> Reading:
        return Reading(claim, document, self._models)

    def signs(self, readings: Sequence[Reading]) -> list[Signs]:
        """Each page's signs, with the models' log-odds of entailment and of contradiction on its texts."""
        signs = [reading.signs() for reading in readings]
        short = [
            (found, *named)
            for found, each in zip(signs, readings, strict=True)
            for named in each.questions().items()
        ]
        self._add_odds(short)
        close = _close_calls(readings, signs)
        digests = [
            Question(each.claim.text, _digest_to_read(each, found), each.english, each in close)
            for each, found in zip(readings, signs, strict=True)
        ]
        self._add_odds([(found, "digest", question) for found, question in zip(signs, digests, strict=True)])
        for reading, found in zip(readings, signs, strict=True):
            # A page that exposes a story agrees with a claim that denies it.
            found["exposes"] = found.pop("doubts_entail", 0) * (-1 if reading.claim.denies else 1)
        return signs

    def _judge_all(self, readings: Sequence[Reading]) -> list[Judgement]:
        judgements = {reading: override(reading) for reading in readings}
        undecided = [reading for reading in readings if not judgements[reading] and reading.is_worth_reading]
        for reading, signs in zip(undecided, self.signs(undecided), strict=True):
            judgements[reading] = decide(reading, signs, self._weights)
        return [judgements[reading] or Judgement() for reading in readings]

    def _add_odds(self, asked: Sequence[tuple[Signs, str, Question]]) -> None:
        answers = self._models.answer_all([question for _, _, question in asked])
        for (signs, name, _), answer in zip(asked, answers, strict=True):
            signs[f"{name}_entail"] = math.log(answer.entails / answer.neutral)
            signs[f"{name}_contradict"] = math.log(answer.contradicts / answer.neutral)


def _close_calls(readings: Sequence[Reading], signs: Sequence[Signs]) -> set[Reading]:
    unclear = [reading for reading, found in zip(readings, signs, strict=True) if not _is_plain(found)]
    spent: Counter[str] = Counter()
    close = set()
    for reading in sorted(unclear, key=lambda reading: (-reading.closeness, reading.digest.text)):
        claim = reading.claim.text
        if spent[claim] < SECOND_LOOK_CHARACTERS:
            spent[claim] += len(claim) + len(reading.digest.text)
            close.add(reading)
    return close


def _digest_to_read(reading: Reading, signs: Signs) -> str:
    """Where one sentence states the claim, the rest of a page only distracts the model from it."""
    return reading.digest.near if reading.kind == "page" and _is_stated(signs) else reading.digest.text


def _is_stated(signs: Signs) -> bool:
    return signs["closest_entail"] > PLAIN_ODDS and signs["coverage_of_closest"] > 0.8


def _is_plain(signs: Signs) -> bool:
    if _is_stated(signs):
        return not signs["doubted"] and not signs["reported"]
    return max(signs["closest_entail"], signs["closest_contradict"]) < -PLAIN_ODDS and signs["coverage"] < 0.3


def _parts(claim: str) -> list[Claim]:
    size = len(claim.encode(errors="replace"))
    if size <= CLAIM_BYTES:
        return [Claim.of(claim)]
    width = CLAIM_BYTES * len(claim) // size
    lines = (textwrap.wrap(sentence, width) for sentence in sentences(claim, language_of(claim)))
    return [Claim.of(part) for parts in lines for part in parts]


def _whole_claims(pairs: Sequence[tuple[str, Document]]) -> list[list[int]]:
    """The rows in groups of about `PAGES_AT_ONCE`, which keep a claim's pages together."""
    by_claim = defaultdict(list)
    for row, (claim, _) in enumerate(pairs):
        by_claim[claim].append(row)
    groups: list[list[int]] = [[]]
    for rows in by_claim.values():
        if len(groups[-1]) >= PAGES_AT_ONCE:
            groups.append([])
        groups[-1] += rows
    return groups
