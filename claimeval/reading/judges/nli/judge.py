"""An entailment model reads what the page itself asserts.

A logistic regression on the model's odds and a few other signs picks the side. The page's own verdict or
correction overrides that, and missing names and numbers limit it.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial
from importlib.resources import files

import numpy as np
from scipy.special import expit

from claimeval import progress
from claimeval.corpus import Floats
from claimeval.errors import UnavailableError
from claimeval.reading.assertions import cues
from claimeval.reading.assertions.rulings import Ruling, rulings
from claimeval.reading.documents.document import Document
from claimeval.reading.judges.judge import Judgement
from claimeval.reading.judges.nli.quantities import unstated
from claimeval.reading.judges.nli.signs import Reading
from claimeval.reading.networks.cache import Pair, digest, reported
from claimeval.reading.networks.entailment import CONTRADICTS, ENTAILS, NEUTRAL, entailment, network
from claimeval.reading.settings import TextSettings

VERSION = 1
"""Raised when the way of reading changes, so that stored predictions are judged again."""
PAGES_AT_ONCE = 16
SECOND_LOOK_CHARACTERS = 4_000
"""What the larger model may read for one claim. It bounds the time, and the closest pages go first."""
PLAIN_ODDS = 4.5
"""Log-odds past which the closest sentence is plainly entailing, or plainly neutral."""
SURE_ODDS = 3.5
"""Log-odds past which the model's reading of the digest stands, unless the regression leans the other way."""
LEAST_GAP = 0.7
"""A page whose log-odds of support and of denial are closer than this takes no side."""
IMPLIED_DENIAL = 0.85
"""The highest chance of a denial that does not say so. It often concerns another time or another thing."""
DOUBTFUL, RULED = 0.53, 0.95
"""The chance of a side that pulls a little and never decides alone, and that of a page's own verdict."""
LIKELY = 0.8

Weights = Mapping[str, Mapping[str, Sequence[float]]]
"""For pages and for short passages: by sign, its weights in the log-odds of support and of denial."""
Signs = dict[str, float]
_LABEL = re.compile(r"^\W*(?:\w+ ){0,2}\w+ ?: (?=\S+ \S+)|^\d+[.)] |^.*\b(?:said|stated|reported) that ")


class EntailmentJudge:
    def __init__(self, weights: Weights | None = None) -> None:
        self._weights = weights or json.loads(files(__package__).joinpath("weights.json").read_bytes())
        self._settings = settings = TextSettings.load()
        self._larger = None if settings.second_nli_model.lower() == "none" else settings.second_nli_model
        models = settings.nli_model, settings.multilingual_nli_model, self._larger
        self.version = digest(f"{VERSION} {models} {self._weights}").hex()[:8]

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        judgements = [Judgement()] * len(pairs)
        for rows in reported(_whole_claims(pairs), "Judging stance"):
            readings = {row: self.read(*pairs[row]) for row in rows}
            overriding = {row: self._overriding(reading) for row, reading in readings.items()}
            open_rows = [row for row in rows if not overriding[row] and readings[row].is_worth_reading()]
            for row, signs in zip(open_rows, self.signs([readings[row] for row in open_rows]), strict=True):
                judgements[row] = self.conclude(readings[row], signs)
            for row in rows:
                judgements[row] = overriding[row] or judgements[row]
        return judgements

    def read(self, claim: str, document: Document) -> Reading:
        return Reading(claim, document, partial(_is_name, self._settings.nli_model))

    def signs(self, readings: Sequence[Reading]) -> list[Signs]:
        """Each page's signs, with the models' log-odds of entailment and of contradiction on its texts."""
        signs = [reading.signs() for reading in readings]
        asked = [
            (row, name, pair, self._model(reading))
            for row, reading in enumerate(readings)
            for name, pair in reading.first_pairs().items()
        ]
        _add_odds(signs, asked)
        close = self._close_calls(readings, signs)
        _add_odds(
            signs,
            [
                (row, "digest", (reading.claim.text, reading.digest), self._model(reading, row in close))
                for row, reading in enumerate(readings)
            ],
        )
        for reading, found in zip(readings, signs, strict=True):
            # A page that exposes a story agrees with a claim that denies it.
            found["exposes"] = found.pop("doubts_entail", 0) * (-1 if reading.claim.denies else 1)
        return signs

    def conclude(self, reading: Reading, signs: Signs) -> Judgement:
        weights = self._weights[reading.kind]
        scores = np.array([signs.get(name, 1) for name in weights]) @ list(weights.values())
        leans = dict(zip((1, -1), scores.tolist(), strict=True))
        odds = {1: signs["digest_entail"], -1: signs["digest_contradict"]}
        margins = {side: odds[side] - max(0, odds[-side]) for side in odds}
        side = max(margins, key=margins.__getitem__)
        overruled = leans[-side] > max(0, leans[side]) and (side > 0 or reading.kind == "page")
        sure = margins[side] > SURE_ODDS and not overruled
        if not sure:
            side = max(leans, key=leans.__getitem__)
            # Only a denial may go against the model, since a page that exposes a story also retells it.
            if leans[side] <= 0 or leans[side] - leans[-side] < LEAST_GAP or (side > 0 and margins[-1] > 2):
                return Judgement()
        if reading.cannot_take(side):
            return Judgement()
        if side > 0:
            doubtful = reading.is_support_doubtful() or (
                not sure and (reading.lacks_name or reading.is_foretold)
            )
            chance = DOUBTFUL if doubtful else _chance_of_support(reading, signs, leans[1], margins[1], sure)
            if chance > DOUBTFUL and self._takes_back(reading):
                corrections = tuple(
                    s.quote for s in reading.match.turns if s in reading.match.outline.corrections
                )
                return Judgement(0, RULED, corrections) if corrections else Judgement()
            return Judgement(chance, 0, reading.quotes(denying=False))
        chance = _chance_of_denial(reading, signs, leans[-1], margins[-1], sure)
        return Judgement(0, chance, reading.quotes(denying=True))

    def _takes_back(self, reading: Reading) -> bool:
        """Whether the page goes on to contradict the claim, which models miss once a sentence has stated it.

        A long claim has so many parts that some other sentence often seems to contradict one.
        """
        turns = "" if reading.is_long else reading.turns
        bars = ((False, 0.9), (True, 0.3))
        return bool(turns) and all(
            self._chances(reading, turns, larger)[CONTRADICTS] > bar for larger, bar in bars
        )

    def _close_calls(self, readings: Sequence[Reading], signs: Sequence[Signs]) -> set[int]:
        spent: Counter[str] = Counter()
        close = set()
        for row in sorted(
            range(len(readings)), key=lambda row: (-readings[row].closeness, readings[row].digest)
        ):
            claim, found = readings[row].claim.text, signs[row]
            quiet = not found["doubted"] and not found["reported"]
            confirms = (
                found["closest_entail"] > PLAIN_ODDS and found["coverage_of_closest"] > LIKELY and quiet
            )
            neutral = (
                max(found["closest_entail"], found["closest_contradict"]) < -PLAIN_ODDS
                and found["coverage"] < 0.3
            )
            if not (confirms or neutral) and spent[claim] < SECOND_LOOK_CHARACTERS:
                spent[claim] += len(claim) + len(readings[row].digest)
                close.add(row)
        return close

    def _model(self, reading: Reading, larger: bool = False) -> str:
        if not reading.english:
            return self._settings.multilingual_nli_model
        if larger and self._larger:
            try:
                network(self._larger)
            except UnavailableError as error:
                progress.note(f"Close calls get no second look. {error}")
                self._larger = None
        return (larger and self._larger) or self._settings.nli_model

    def _overriding(self, reading: Reading) -> Judgement | None:
        """What a notice, a correction or the page's own verdict makes of the claim, if it has one."""
        if reading.match.outline.notice:
            return Judgement()
        if reading.lacks_subject or reading.is_on_other_subject():
            return None
        for sentence in reading.corrections:
            # Not the larger model, which calls a sentence neutral whenever it leaves the claim's names out.
            if self._chances(reading, sentence.text, larger=False)[CONTRADICTS] > LIKELY:
                return Judgement(0, RULED, (sentence.quote,))
        judgements = (self._by_ruling(reading, ruling) for ruling in rulings(reading.match)[:3])
        return next(filter(None, judgements), None)

    def _by_ruling(self, reading: Reading, ruling: Ruling) -> Judgement | None:
        """A verdict counts only if its statement says what the claim says, or denies just that."""
        claim, statement = reading.claim, _LABEL.sub("", ruling.statement.text).replace("?", ".")
        if unstated(claim.text, statement, claim.language):
            return None
        chances = self._chances(reading, statement, larger=True)
        same_sign = bool(cues.NEGATION.search(statement)) == bool(cues.NEGATION.search(claim.text))
        # Models doubt that a question entails anything, so there its words decide.
        retold = claim.share(ruling.statement.stems) >= (1 if ruling.side > 0 else 0.7)
        if same_sign and (chances[ENTAILS] > 0.5 or (retold and chances[CONTRADICTS] < 1 - LIKELY)):
            side = ruling.side
        elif chances[CONTRADICTS] > LIKELY and retold and not same_sign:
            side = -ruling.side
        else:
            return None
        return Judgement(RULED * (side > 0), RULED * (side < 0), (ruling.verdict.quote,))

    def _chances(self, reading: Reading, text: str, larger: bool) -> Floats:
        return np.exp(entailment([(reading.claim.text, text)], self._model(reading, larger))[0], dtype=float)


def _chance_of_support(reading: Reading, signs: Signs, lean: float, margin: float, sure: bool) -> float:
    """A page spreads its support of a long claim over sentences, and the model underrates that."""
    if margin < 0 and not reading.is_long:
        return DOUBTFUL
    base = 2 - 5 * (signs["doubted"] + signs["reported"]) if reading.kind == "page" else -0.7
    return float(np.clip(expit(base + 1.5 * lean + 0.3 * margin + sure), DOUBTFUL, 0.99))


def _chance_of_denial(reading: Reading, signs: Signs, lean: float, margin: float, sure: bool) -> float:
    """One that does not say so is doubtful, unless it is close to the claim and has all its names."""
    outspoken = signs["doubted"] + signs["doubted_by_both"] > 0.35
    close = signs["cosine"] + signs["coverage"] > (1.15 if signs["cosine"] > 0.55 else 1.35)
    if reading.lacks_subject or not (outspoken or (close and not reading.lacks_part_of_name)):
        return DOUBTFUL
    log_odds = margin / 2 if sure else lean + 0.4 * margin - 1
    return float(np.clip(expit(log_odds), DOUBTFUL, RULED if outspoken else IMPLIED_DENIAL))


def _add_odds(signs: Sequence[Signs], asked: Sequence[tuple[int, str, Pair, str]]) -> None:
    """Each question has the row that it is for, its name, a statement with a text, and the model to ask."""
    for model in {model for *_, model in asked}:
        own = [question for question in asked if question[3] == model]
        logs = entailment([pair for _, _, pair, _ in own], model).tolist()
        for (row, name, _, _), found in zip(own, logs, strict=True):
            signs[row][f"{name}_entail"] = found[ENTAILS] - found[NEUTRAL]
            signs[row][f"{name}_contradict"] = found[CONTRADICTS] - found[NEUTRAL]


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


@cache
def _is_name(model: str, word: str) -> bool:
    """A vocabulary lists common pieces first, so a name is cheaper to spell with its capital than without."""
    tokenizer = network(model).tokenizer
    capital, lower = (tokenizer.encode(form, add_special_tokens=False).ids for form in (word, word.lower()))
    return len(lower) > 1 or (len(capital) == 1 and capital < lower)
