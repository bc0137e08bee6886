"""From a page's signs to its side, and to the chance that this side is right.

The regression is fitted to public sets whose labels are looser than a verdict needs. So it picks the side
only where the entailment model is not sure, and the chance has constants of its own, chosen on verdicts.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from claimeval.reading.judges.judge import Judgement
from claimeval.reading.judges.nli.doubts import is_support_doubtful, reconsidered
from claimeval.reading.judges.nli.overrides import RULED
from claimeval.reading.judges.nli.reading import Reading, Signs

SURE_ODDS = 3.5
"""Log-odds past which the model's reading of the digest stands, unless the regression leans the other way."""
LEAST_GAP = 0.7
"""A page whose log-odds of support and of denial are closer than this takes no side."""
DOUBTFUL = 0.53
"""The chance of a side that pulls a little, and never decides alone."""
IMPLIED_DENIAL = 0.85
"""The highest chance of a denial that does not say so. It often concerns another time or another thing."""
OUTSPOKEN = 0.35
"""This much of the sign `doubted` takes one close sentence that calls something untrue."""

Weights = Mapping[str, Mapping[str, Sequence[float]]]
"""For pages and for lone passages: by sign, its weights in the log-odds of support and of denial."""
_MODEL_ALONE = {"digest_entail": [0.6, 0], "digest_contradict": [0, 0.6], "constant": [0.9, 0.9]}
"""For a lone passage in another language. The regression is fitted to other models, on other scales."""


class _Side(NamedTuple):
    side: int
    lean: float
    """The regression's log-odds against neutral."""
    margin: float
    """The model's log-odds against the likelier of the other two."""
    sure: bool


def decide(reading: Reading, signs: Signs, weights: Weights) -> Judgement:
    taken = _side(
        reading, signs, weights[reading.kind] if reading.english or reading.kind == "page" else _MODEL_ALONE
    )
    if taken is None or reading.details.rules_out(taken.side):
        return Judgement()
    if taken.side > 0:
        found = Judgement(_chance_of_support(reading, signs, taken), 0, reading.quotes(denying=False))
    else:
        found = Judgement(0, _chance_of_denial(reading, signs, taken), reading.quotes(denying=True))
    return reconsidered(found, reading, signs) if found.chance > DOUBTFUL else found


def _side(reading: Reading, signs: Signs, weights: Mapping[str, Sequence[float]]) -> _Side | None:
    scores = np.array([(signs | {"constant": 1})[name] for name in weights]) @ list(weights.values())
    leans = dict(zip((1, -1), scores.tolist(), strict=True))
    odds = {1: signs["digest_entail"], -1: signs["digest_contradict"]}
    margins = {side: odds[side] - max(0, odds[-side]) for side in odds}
    side = max(margins, key=margins.__getitem__)
    overruled = leans[-side] > max(0, leans[side]) and (side > 0 or reading.kind == "page")
    if margins[side] > SURE_ODDS and not overruled:
        return _Side(side, leans[side], margins[side], sure=True)
    side = max(leans, key=leans.__getitem__)
    # Only a denial may go against the model, since a page that exposes a story also retells it.
    if leans[side] <= 0 or leans[side] - leans[-side] < LEAST_GAP or (side > 0 and margins[-1] > 2):
        return None
    return _Side(side, leans[side], margins[side], sure=False)


def _chance_of_support(reading: Reading, signs: Signs, taken: _Side) -> float:
    """A page spreads its support of a long claim over sentences, and the model underrates that."""
    weak = reading.details.lacks_name or reading.is_foretold or (taken.margin < 0 and not reading.is_long)
    if is_support_doubtful(reading) or (weak and not taken.sure):
        return DOUBTFUL
    base = 2 - 5 * (signs["doubted"] + signs["reported"]) if reading.kind == "page" else -0.7
    return float(np.clip(expit(base + 1.5 * taken.lean + 0.3 * taken.margin + taken.sure), DOUBTFUL, 0.99))


def _chance_of_denial(reading: Reading, signs: Signs, taken: _Side) -> float:
    """One that does not say so is doubtful, unless it is close to the claim and has all its names."""
    details = reading.details
    doubting = signs["doubted"] + signs["doubted_by_both"] > OUTSPOKEN and reading.says_no
    outspoken = doubting and (taken.sure or details.is_mentioned)
    close = signs["cosine"] + signs["coverage"] > (1.15 if signs["cosine"] > 0.55 else 1.35)
    named = not details.share_of_names_missing or (taken.sure and details.differs_in_one_name)
    if details.lacks_subject or not (outspoken or (close and named and reading.can_imply_denial)):
        return DOUBTFUL
    log_odds = taken.margin / 2 if taken.sure else taken.lean + 0.4 * taken.margin - 1
    return float(np.clip(expit(log_odds), DOUBTFUL, RULED if outspoken else IMPLIED_DENIAL))
