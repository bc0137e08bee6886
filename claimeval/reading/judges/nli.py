"""The judge that needs no labels: an entailment model reads what the page itself asserts.

A logistic regression combines the model's odds with a few other signs, and a larger model takes a second look at
close calls. The page's own verdict or correction overrides them. Missing names and numbers limit what they may conclude.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib.resources import files

import numpy as np
from scipy.special import softmax

from claimeval import progress
from claimeval.corpus import Floats
from claimeval.errors import UnavailableError
from claimeval.reading import cues
from claimeval.reading.documents.document import Document
from claimeval.reading.entailment import CONTRADICTS, ENTAILS, NEUTRAL, entailment, network
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.networks.cache import digest, reported
from claimeval.reading.outline import Role
from claimeval.reading.quantities import unstated
from claimeval.reading.rulings import Ruling, rulings
from claimeval.reading.settings import TextSettings
from claimeval.reading.signs import Reading

VERSION = 1
"""Raised when the way of reading changes, so that stored predictions are judged again."""
PAGES_AT_ONCE = 16
LEAST_COSINE = 0.2
"""Entailment models learn from pairs on one subject, and often call any other a contradiction."""
CLOSE_CALL = (-1.0, 4.0)
"""The log-odds of the likelier side against neutral, between which the larger model is asked."""
SECOND_LOOK_CHARACTERS = 3_600
"""For one claim. It bounds the time, and the closest pages go first."""
SHARPNESS = (2.5, 1.5, 1)
"""Scales the log-odds of support and denial. They are fitted to labels that are looser than a verdict needs."""
RULED = 0.95
DOUBTFUL = 0.55
"""A side with this chance pulls a little, and never decides alone."""

Weights = Mapping[str, Sequence[Sequence[float]]]
_LABEL = re.compile(
    r"^\W*(?:\w+ ){0,2}\w+ ?: (?=\S+ \S+)|^\d+[.)] |^.*\b(?:said|stated|reported|suggested) that "
)


class EntailmentJudge:
    """`weights` has the regressions of the first and the second look, each with a row for support and for denial."""

    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or json.loads(files(__package__).joinpath("nli_weights.json").read_bytes())
        self._settings = settings = TextSettings.load()
        self._second_model = (
            None if settings.second_nli_model.lower() == "none" else settings.second_nli_model
        )
        models = settings.nli_model, settings.multilingual_nli_model, self._second_model
        self.version = digest(f"{VERSION} {models} {self._weights}").hex()[:8]

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        judgements: dict[int, Judgement] = {}
        for rows in reported(_whole_claims(pairs), "Judging stance"):
            judgements.update(zip(rows, self.conclude(self.read([pairs[row] for row in rows])), strict=True))
        return [judgements[row] for row in range(len(pairs))]

    def read(self, pairs: Sequence[tuple[str, Document]]) -> list[Reading]:
        return [
            Reading(claim, document, partial(_is_name, self._settings.nli_model)) for claim, document in pairs
        ]

    def conclude(self, readings: Sequence[Reading]) -> list[Judgement]:
        rows = [row for row, reading in enumerate(readings) if is_worth_reading(reading)]
        read = [readings[row] for row in rows]
        scores = log_odds(self._weights["first"], self.first_look(read))
        close, odds = self.second_look(read, scores)
        scores[close] = log_odds(self._weights["second"], np.column_stack([scores[close], odds]))
        chances = np.zeros((len(readings), 3))
        chances[rows] = softmax(np.column_stack([scores, np.zeros(len(rows))]) * SHARPNESS, axis=1)
        return [
            self._overriding(reading) or _limited(reading, float(supports), float(refutes))
            for reading, (supports, refutes, _) in zip(readings, chances, strict=True)
        ]

    def first_look(self, readings: Sequence[Reading]) -> Floats:
        """For each page: the odds on its digest, the odds on its closest sentence, and its other signs."""
        features: dict[int, list[float]] = {}
        for english, model in (
            (True, self._settings.nli_model),
            (False, self._settings.multilingual_nli_model),
        ):
            rows = [row for row, reading in enumerate(readings) if reading.english == english]
            pairs = [
                (readings[row].claim.text, text)
                for row in rows
                for text in (readings[row].digest, readings[row].closest)
            ]
            for row, odds in zip(rows, _odds(pairs, model).reshape(-1, 4).tolist(), strict=True):
                features[row] = odds + readings[row].signs()
        return np.array([features[row] for row in range(len(readings))])

    def second_look(self, readings: Sequence[Reading], scores: Floats) -> tuple[list[int], Floats]:
        """The rows of the close calls, and the larger model's odds on them."""
        spent: Counter[str] = Counter()
        close = []
        for row in sorted(range(len(readings)), key=lambda row: (-scores[row].max(), readings[row].digest)):
            reading = readings[row]
            if reading.english and CLOSE_CALL[0] < scores[row].max() < CLOSE_CALL[1]:
                if spent[reading.claim.text] < SECOND_LOOK_CHARACTERS:
                    spent[reading.claim.text] += len(reading.claim.text) + len(reading.digest)
                    close.append(row)
        try:
            if self._second_model:
                return close, _odds(
                    [(readings[row].claim.text, readings[row].digest) for row in close], self._second_model
                )
        except UnavailableError as error:
            progress.note(f"Close calls get no second look. {error}")
            self._second_model = None
        return [], np.zeros((0, 2))

    def _overriding(self, reading: Reading) -> Judgement | None:
        """What a notice, a correction or the page's own verdict makes of the claim, if it has one."""
        outline = reading.match.outline
        if outline.notice:
            return Judgement()
        if reading.is_on_other_subject():
            return None
        corrections = [sentence for sentence in outline.corrections if sentence.role == Role.ASSERTED]
        if corrections and self._chances(reading, reading.text_of(corrections[:6]))[CONTRADICTS] > 0.8:
            return Judgement(0, RULED, tuple(sentence.quote for sentence in corrections[:3]))
        return next(
            filter(None, (self._by_ruling(reading, ruling) for ruling in rulings(reading.match)[:3])), None
        )

    def _by_ruling(self, reading: Reading, ruling: Ruling) -> Judgement | None:
        """A verdict counts only if the statement that it is on says what the claim says, or denies just that."""
        claim, statement = reading.claim, _LABEL.sub("", ruling.statement.text).replace("?", ".")
        if unstated(claim.text, statement, claim.language):
            return None
        chances = self._chances(reading, statement)
        same_sign = bool(cues.NEGATION.search(statement)) == bool(cues.NEGATION.search(claim.text))
        retold = (
            same_sign
            and chances[CONTRADICTS] < 0.2
            and claim.share(ruling.statement.stems) >= (0.95 if ruling.side > 0 else 0.7)
        )
        if chances[ENTAILS] > 0.5 or retold:
            side = ruling.side
        elif (
            chances[CONTRADICTS] > 0.8
            and not same_sign
            and reading.match.own_closeness(ruling.statement) > 0.7
        ):
            side = -ruling.side
        else:
            return None
        return Judgement(RULED * (side > 0), RULED * (side < 0), ruling.quotes)

    def _chances(self, reading: Reading, text: str) -> Floats:
        english = self._second_model or self._settings.nli_model
        model = english if reading.english else self._settings.multilingual_nli_model
        return np.exp(entailment([(reading.claim.text, text)], model)[0], dtype=float)


def is_worth_reading(reading: Reading) -> bool:
    return (
        bool(reading.sentences)
        and max(reading.match.cosines.values()) >= LEAST_COSINE
        and not reading.match.outline.notice
    )


def _limited(reading: Reading, supports: float, refutes: float) -> Judgement:
    """Support needs every part of the claim, and a denial must be about the same thing."""
    if supports > refutes:
        most = 0 if reading.missing_numbers else DOUBTFUL if reading.lacks_part() else 1
    else:
        most = 0 if reading.is_on_other_subject() else DOUBTFUL if reading.may_be_on_other_subject() else 1
    if not most or not reading.sentences:
        return Judgement()
    share = min(1, most / max(supports, refutes, 1e-9))
    return Judgement(supports * share, refutes * share, reading.quotes(denying=refutes > supports))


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


def _odds(pairs: Sequence[tuple[str, str]], model: str) -> Floats:
    """The log-odds of entailment and of contradiction against neither."""
    logs = entailment(pairs, model).astype(float)
    return logs[:, [ENTAILS, CONTRADICTS]] - logs[:, [NEUTRAL]]


def log_odds(weights: Sequence[Sequence[float]], features: Floats) -> Floats:
    """The log-odds of support and of denial against neutral. The last weight of each row is its intercept."""
    matrix = np.array(weights)
    return features.reshape(-1, matrix.shape[1] - 1) @ matrix[:, :-1].T + matrix[:, -1]


@cache
def _is_name(model: str, word: str) -> bool:
    """A vocabulary lists common pieces first, so a name is spelled more cheaply with its capital than without."""
    tokenizer = network(model).tokenizer
    capital, lower = (tokenizer.encode(form, add_special_tokens=False).ids for form in (word, word.lower()))
    return len(lower) > 1 or (len(capital) == 1 and capital < lower)
