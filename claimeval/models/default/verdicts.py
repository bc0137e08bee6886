"""The default model's verdicts, and what decided each."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from claimeval.corpus import CLAIM, Corpus, Floats, Ints, Mask, Words
from claimeval.grounding.infer import Inference
from claimeval.grounding.pulls import pulls
from claimeval.models.calibration import logit
from claimeval.models.default.chances import Calibration, expected_truth, moved_to
from claimeval.models.default.prediction import NEGLIGIBLE, Estimate
from claimeval.models.default.records import GOOD
from claimeval.models.default.signals import claims_with_evidence_signals
from claimeval.models.default.sources import Sources
from claimeval.models.default.votes import Inputs
from claimeval.models.verdicts import CLASSES, THRESHOLD, is_tie

UNCALIBRATED_THRESHOLD = 0.6
"""Low enough for one new source, unopposed, to decide with a vote of one half."""
LEAST_THRESHOLD = 0.25
LINKED_THRESHOLD = 0.52
"""For claims that rules link to a decided one: such a rule splits the evidence between its claims."""
LEAST_LEAD = 0.475
"""Without labels, the votes of new sources must add up to this much."""
LEAST_SHIFT = 0.03
"""A rule that moves a claim this far can decide it without its sources."""
MOST_LIFT = 1.2
HALF_TRUE_LIFT = 1.1
LONG_RECORD = 20
"""A record is short beside a good one of twice its length, unless it has this many claims."""

_CAUSES = {"ingroup": "group", "sameclaim": "repeat", "oppositeclaim": "repeat"}


@dataclass(frozen=True)
class Shifts:
    """What the rules about claims did to each claim's chance."""

    amount: Floats
    rules: list[list[int] | None]
    """The positions of the rules that moved it."""
    cause: Words
    """`group`, `repeat` or `rules`, or empty if none did."""
    linked: Mask

    @classmethod
    def of(cls, inference: Inference, chance: Floats, threshold: float) -> Self:
        """From an inference whose last stage is step 3."""
        score, labelled = inference.score, inference.corpus.labelled
        moved = ~labelled & (np.abs(score - chance) > NEGLIGIBLE / 10)
        rules, cause = defaultdict[int, set[int]](set), np.full(len(chance), "", dtype="U6")
        pairs = [np.zeros((2, 0), dtype=np.int64)]
        _, grounding, solution = inference.stages[-1]
        for found in pulls(grounding, solution.values) if moved.any() else ():
            uses, claims = inference.program.rules[found.rule].uses, found.claim[moved[found.claim]]
            if "startingchance" in uses:
                continue
            cause[claims] = word = next((_CAUSES[key] for key in _CAUSES if key in uses), "rules")
            for claim in claims.tolist():
                rules[claim].add(found.rule)
            if word == "rules":
                pairs.append(np.array([found.term * len(inference.program.rules) + found.rule, found.claim]))
        # Decided by its own evidence, and left on that side by the rules.
        decided = (np.abs(chance - 0.5) >= threshold - 0.5) & ((score - 0.5) * (chance - 0.5) > 0)
        linked = _linked_to(decided | labelled, np.concatenate(pairs, axis=1)) & moved
        listed = [sorted(rules[claim]) if claim in rules else None for claim in range(len(chance))]
        return cls(np.where(moved, score - chance, 0.0), listed, cause, linked)

    @classmethod
    def stored(cls, corpus: Corpus) -> Self:
        """As the last run left them on the claims."""
        weighed = np.array([verdict is not None for verdict in corpus.column(CLAIM, "model_verdict")])
        amount = corpus.numbers(CLAIM, "score") - corpus.numbers(CLAIM, "score_before_rules")
        amount = np.where(weighed & (np.abs(amount) > NEGLIGIBLE / 10), amount, 0.0)
        rules, decided_by = (
            list(corpus.column(CLAIM, "moved_by")),
            np.array(corpus.column(CLAIM, "model_decided_by")),
        )
        cause = np.where([bool(positions) for positions in rules], "rules", "")
        return cls(amount, rules, cause, decided_by == "rules")

    @classmethod
    def none(cls, claims: int) -> Self:
        return cls(np.zeros(claims), [None] * claims, np.full(claims, ""), np.zeros(claims, dtype=bool))


@dataclass(frozen=True)
class Decision:
    """Arrays have a row for each claim."""

    chances: Floats
    verdict: Words
    decided_by: Words


def default_threshold(calibration: Calibration) -> float:
    """As half-true claims grow common, that verdict takes over from abstaining."""
    if not calibration.calibrated:
        return UNCALIBRATED_THRESHOLD
    half_true = calibration.class_shares[1] if calibration.class_shares else 0
    return max(LEAST_THRESHOLD, THRESHOLD - 1.5 * half_true)


def decide(
    inputs: Inputs,
    sources: Sources,
    estimate: Estimate,
    shifts: Shifts,
    calibration: Calibration,
    threshold: float,
) -> Decision:
    """Give each claim its likeliest class as the verdict, or abstain, and name what decided.

    It abstains if the class is short of the threshold, if only the prior points its way, or if sources with
    short records outvote one with a long and good record. A rule about claims can override the last two.
    """
    groups, sums, votes = inputs.groups, estimate.sums, estimate.sums.votes
    score = np.clip(expected_truth(estimate.chances) + shifts.amount, 0, 1)
    chances = moved_to(estimate.chances, score)
    chosen = _likeliest(chances, calibration)
    lean = chosen - 1

    def has(rows: Mask) -> Mask:
        return np.bincount(votes.claim[rows], minlength=len(score)) > 0

    lowered = shifts.linked & (threshold == default_threshold(calibration))
    sure = chances[np.arange(len(chosen)), chosen] >= np.where(
        lowered, min(threshold, LINKED_THRESHOLD), threshold
    )
    forced = (lean * shifts.amount >= LEAST_SHIFT) | (np.minimum(score, 1 - score) < NEGLIGIBLE / 10)
    ruled = (shifts.cause != "") & (forced | lowered)
    read = claims_with_evidence_signals(inputs.corpus, calibration.signals)
    split = has((votes.amount == 0) & sums.has_say)
    backed, denied = has(sums.contribution > 0), has(sums.contribution < 0)
    rival = groups.best_rival(estimate.from_sources)
    lead = estimate.from_sources - rival
    # Rivals that tie are each less likely than not, yet none is shown to be false.
    level = (lean < 0) & (rival > 0) & (sums.balance > 0) & (lead > -logit(min(max(threshold, 0.6), 0.999)))
    # Without labels, nothing is known of new sources that could break their tie.
    only_new = ~has(~sources.in_crowd[votes.domain]) & ~groups.competes & (not calibration.calibrated)
    even = only_new & (lean * np.bincount(votes.claim, votes.amount * sums.share, len(lean)) < LEAST_LEAD)
    no_votes = ~has(np.ones(len(votes.claim), dtype=bool))
    reasons = {
        "threshold": ruled & (~sure | ((lean != 0) & is_tie(score))),
        "rules": ruled,
        "rivals-only": no_votes & (rival > 0),
        "no-evidence": no_votes,
        "no-say": ~(backed | denied | split | read | (rival > 0)),
        "unsure": ~sure | ((lean != 0) & is_tie(score)) | level | even,
        "short-records": _overruled_by_short_records(inputs, sources, estimate, lean),
        "prior": (lean != 0) & (lean * lead <= 1e-9) & ~read,
        "signals": (lean != 0) & (lean * lead <= 1e-9),
        "group": (lean < 0) & (rival > 0) & (sums.balance >= 0),
    }
    why = np.select(
        list(reasons.values()), [name.replace("unsure", "threshold") for name in reasons], "sources"
    )
    why = np.where(why == "rules", shifts.cause, why)
    contested = (backed & (denied | (rival > 0))) | split | (why == "short-records")
    decided = np.isin(why, ("sources", "signals", "group", "repeat", "rules"))
    verdict = np.select([decided, contested], [np.array(CLASSES)[chosen], "conflicting"], "insufficient")
    return Decision(chances, verdict, why)


def _likeliest(chances: Floats, calibration: Calibration) -> Ints:
    """Each claim's class. Of three, rarer ones are favoured, as is half-true, which is never far wrong."""
    if calibration.class_shares is None:
        return np.asarray(chances.argmax(axis=1))
    shares = np.array(calibration.class_shares)
    lift = shares.max() / np.maximum(shares, shares.max() / MOST_LIFT) * [1, HALF_TRUE_LIFT, 1]
    chosen = (chances * lift).argmax(axis=1)
    against_the_odds = (chosen - 1) * (chances[:, 2] - chances[:, 0]) < 0
    return np.where(against_the_odds, 1, chosen)


def _overruled_by_short_records(inputs: Inputs, sources: Sources, estimate: Estimate, lean: Ints) -> Mask:
    """Whether a good source opposes the lean, which would not hold without much shorter records."""
    groups, votes, contribution = inputs.groups, estimate.sums.votes, estimate.sums.contribution
    length = sources.record_length(inputs.corpus)[votes.domain]
    good = (sources.standing == GOOD)[votes.domain] & estimate.sums.has_say & (votes.amount != 0)
    longest = np.zeros(len(lean))
    np.maximum.at(longest, votes.claim[good], length[good])
    long = length >= np.minimum(groups.greatest(longest) / 2, LONG_RECORD)[votes.claim]

    def total(of_votes: Floats | Mask) -> Floats:
        return np.bincount(votes.claim, of_votes, len(lean)).astype(float)

    backing, denying = total(good & long & (votes.amount > 0)), total(good & long & (votes.amount < 0))
    opposed = np.where(lean > 0, denying + groups.total(backing) - backing, backing) > 0
    balance = total(contribution * long)
    helped = groups.total(total(~long & (contribution != 0))) > 0
    return opposed & helped & (lean != 0) & (lean * (balance - groups.best_rival(balance)) <= 0)


def _linked_to(anchors: Mask, pairs: Ints) -> Mask:
    """The claims that ground rules join to an anchor. Each column of `pairs` is a ground rule and a claim."""
    if not pairs.size:
        return np.zeros(len(anchors), dtype=bool)
    from scipy.sparse.csgraph import connected_components

    term = len(anchors) + np.unique(pairs[0], return_inverse=True)[1]
    member = sparse.csr_array((np.ones(len(term)), (term, pairs[1])), (term.max() + 1,) * 2)
    component = connected_components(member, directed=False)[1][: len(anchors)]
    return np.asarray(
        (np.bincount(component, anchors) > 0)[component] & (np.bincount(component) > 1)[component]
    )
