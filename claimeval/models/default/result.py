"""The default model's answer for some claims: as scores to store, or as the breakdown of one claim."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, Floats, Ints, Mask, Scores
from claimeval.grounding.infer import Inference
from claimeval.models.default.chances import Calibration, expected_truth
from claimeval.models.default.prediction import Estimate, copied_passages
from claimeval.models.default.signals import SIGNALS
from claimeval.models.default.sources import Sources
from claimeval.models.default.stages import SUMS
from claimeval.models.default.verdicts import Decision, Shifts, decide
from claimeval.models.default.votes import Inputs
from claimeval.models.model import Breakdown, Contribution, Outcome, RulePull, SignalPull, Sum, outcome
from claimeval.models.rule_files import shipped_rules
from claimeval.models.verdicts import CLASSES
from claimeval.rules.syntax import Rule

FORMULA = (
    "pull = voice * share * credibility * weight; log_odds = base + sources + signals; "
    "chance = {chance}; result = chance + rules"
)
_TWO_CLASSES = "1 / (1 + exp(-log_odds))"
_THREE_CLASSES = (
    "(exp(log_odds / 2) + exp(middle) / 2) / (exp(log_odds / 2) + exp(middle) + exp(-log_odds / 2))"
)


@dataclass(frozen=True)
class Result:
    inputs: Inputs
    sources: Sources
    estimate: Estimate
    shifts: Shifts
    calibration: Calibration
    signal_pulls: dict[str, Floats]
    threshold: float

    def scores(self, solved: Inference) -> Scores:
        corpus, decision = self.inputs.corpus, self._decision
        chances = np.where(corpus.labelled[:, None], corpus.label[:, None] == [0, 0.5, 1], decision.chances)
        keys, count = corpus.keys(CLAIM), corpus.count(CLAIM)
        claims: dict[str, Any] = {
            "score_before_rules": expected_truth(self.estimate.chances),
            "moved_by": self.shifts.rules,
            "model_decided_by": decision.decided_by.tolist(),
            "model_repeats": [None] * count,
            "model_negates": [None] * count,
            **{f"signal_{name}": pulls for name, pulls in self.signal_pulls.items()},
        }
        for row, *listed in self.inputs.repeats.listed():
            for name, others in zip(("model_repeats", "model_negates"), listed, strict=True):
                claims[name][row] = sorted(keys[other] for other in others) or None
        if self.calibration.half_base is not None:
            claims |= {"probability_false": chances[:, 0], "probability_half_true": chances[:, 1]}
            claims["signal_half_true"] = self.estimate.middle
        return Scores(
            expected_truth(chances),
            np.where(self._has_probability, chances[:, 2], np.nan),
            decision.verdict,
            solved.credibility,
            properties={CLAIM: claims, DOMAIN: self.sources.properties(corpus, self.calibration.scale)},
            copies=self._copies,
        )

    def outcome(self, claim: int) -> Outcome:
        chances = self._decision.chances[[claim]]
        probability = chances[0, 2] if self._has_probability[claim] else None
        return outcome(self._decision.verdict[claim], expected_truth(chances)[0], probability)

    def breakdown(self, claim: int) -> Breakdown:
        three_classes = self.calibration.half_base is not None
        signals = [
            SignalPull(name=name, description=SIGNALS[name].description, pull=float(pulls[claim]) + 0.0)
            for name, pulls in self.signal_pulls.items()
        ]
        sources, chances = self._contributions(claim), self._decision.chances[claim].tolist()
        read = any(signal["pull"] for signal in signals if SIGNALS[signal["name"]].from_evidence)
        return Breakdown(
            self.outcome(claim),
            decided_by=str(self._decision.decided_by[claim]),
            threshold=self.threshold,
            sources=sources,
            copies=self._copies_by_passage,
            late=set(np.flatnonzero(self.inputs.corpus.hidden).tolist()),
            moved_otherwise=read
            or bool(self.shifts.amount[claim])
            or any(s.pull != 0 for s in sources.values()),
            related=self._related(claim),
            signals=signals,
            sum=self._sum(claim, three_classes),
            classes=dict(zip(CLASSES, chances, strict=True)) if three_classes else None,
            rules=self._rules(claim),
        )

    @cached_property
    def _copies_by_passage(self) -> dict[int, int]:
        return dict(zip(*(rows.tolist() for rows in self._copies), strict=True))

    @cached_property
    def _shown_sources(self) -> list[dict[str, Any]]:
        columns = {"credibility": self.sources.credibility, **self.sources.shown(self.inputs.corpus)}
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    @cached_property
    def _decision(self) -> Decision:
        return decide(self.inputs, self.sources, self.estimate, self.shifts, self.calibration, self.threshold)

    @cached_property
    def _copies(self) -> tuple[Ints, Ints]:
        return copied_passages(self.inputs, self.estimate.sums)

    @cached_property
    def _has_probability(self) -> Mask:
        """A table's values have one without labels too, since its sources are compared on many objects."""
        return self.inputs.corpus.is_value() | self.calibration.calibrated

    def _contributions(self, claim: int) -> dict[int, Contribution]:
        """By source: those that vote on the claim, and those that back a rival."""
        sums, votes, factor = self.estimate.sums, self.estimate.sums.votes, self.estimate.factor[claim]
        found = {}
        if self.inputs.groups.competes[claim]:
            question = self.inputs.groups.question
            backs_rival = (
                (question[votes.claim] == question[claim]) & (votes.claim != claim) & (votes.amount > 0)
            )
            for row in np.flatnonzero(backs_rival).tolist():
                found[int(votes.domain[row])] = Contribution(None, passages=[int(votes.passage[row])])
        rows, names = np.flatnonzero(votes.claim == claim), self.inputs.corpus.keys(DOMAIN)
        leaders, on_repeats = self.sources.follows.leaders(votes.take(rows)), self._passages_on_repeats(claim)
        for row, domain in zip(rows.tolist(), votes.domain[rows].tolist(), strict=True):
            found[domain] = Contribution(
                pull=float(factor * sums.contribution[row]) + 0.0,
                voice=float(votes.amount[row]),
                share=float(sums.share[row]),
                weight=float(factor * sums.weight[row]),
                copy_of=None if sums.original[row] == row else names[votes.domain[sums.original[row]]],
                follows=names[leaders[domain]] if domain in leaders else None,
                in_crowd=bool(self.sources.in_crowd[domain]),
                passages=on_repeats[domain],
                source=self._shown_sources[domain],
            )
        return found

    def _passages_on_repeats(self, claim: int) -> dict[int, list[int]]:
        """By source, its passages on the claim's repeats and negations."""
        corpus, first, found = self.inputs.corpus, self.inputs.repeats.first, defaultdict(list)
        if (others := (first == first[claim]) & (np.arange(len(first)) != claim)).any():
            for row in np.flatnonzero(corpus.usable & others[corpus.evidence_claim]).tolist():
                found[int(corpus.page_domain[corpus.evidence_page[row]])].append(row)
        return found

    def _related(self, claim: int) -> dict[int, str]:
        question, repeats = self.inputs.groups.question, self.inputs.repeats
        related = dict.fromkeys(np.flatnonzero(question == question[claim]).tolist(), "rival")
        for row in np.flatnonzero(repeats.first == repeats.first[claim]).tolist():
            related[row] = "repeats" if repeats.sign[row] == repeats.sign[claim] else "negates"
        del related[claim]
        return related

    def _sum(self, claim: int, three_classes: bool) -> Sum:
        estimate, shift = self.estimate, float(self.shifts.amount[claim])
        log_odds, sources = float(estimate.log_odds[claim]), float(estimate.from_sources[claim])
        signals = float(sum(pulls[claim] for pulls in self.signal_pulls.values()))
        chance = float(expected_truth(estimate.chances)[claim])
        return {
            "formula": FORMULA.format(chance=_THREE_CLASSES if three_classes else _TWO_CLASSES),
            "base": log_odds - sources - signals,
            "sources": sources,
            "signals": signals,
            "log_odds": log_odds,
            "middle": float(estimate.middle[claim]) if three_classes else None,
            "chance": chance,
            "rules": shift,
            "result": chance + shift,
        }

    def _rules(self, claim: int) -> list[RulePull]:
        """The rules that set the claim's chance, and then those that moved it."""
        moving = [self.estimate.sums.solved.program.rules[at] for at in self.shifts.rules[claim] or ()]
        shift = float(self.shifts.amount[claim]) if len(moving) == 1 else None
        return [
            {"rule": rule.one_line, "comment": rule.comment, "pull": shift if rule in moving else None}
            for rule in [*(rule for rule in self._setting_rules if rule not in moving), *moving]
        ]

    @cached_property
    def _setting_rules(self) -> list[Rule]:
        """The user's rules about sources, and those that lead from the votes to a chance."""
        shipped = {rule.uses for rule in shipped_rules("default").rules}
        return [
            rule
            for rule in self.estimate.sums.solved.program.rules
            if "startingchance" in rule.uses
            or (rule.uses & SUMS and rule.uses & {"for", "against"})
            or ("correct" not in rule.uses and rule.uses not in shipped)
        ]
