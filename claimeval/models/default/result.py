"""The default model's answer for some claims: as scores to store, or as the breakdown of one claim."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, Floats, Scores
from claimeval.models.default.chances import Calibration, expected_truth
from claimeval.models.default.prediction import Estimate, copied_passages
from claimeval.models.default.signals import SIGNALS
from claimeval.models.default.sources import Sources
from claimeval.models.default.stages import Solved
from claimeval.models.default.verdicts import Decision, Shifts, decide
from claimeval.models.default.votes import Inputs
from claimeval.models.model import Breakdown, Contribution, Outcome, RulePull, SignalPull, Sum, outcome
from claimeval.models.rule_files import shipped_rules
from claimeval.models.verdicts import CLASSES
from claimeval.rules import Program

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

    def scores(self, solved: Solved) -> Scores:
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
            solved.credibility(corpus, np.where(corpus.ignored, np.nan, self.sources.credibility)),
            properties={CLAIM: claims, DOMAIN: self.sources.properties(corpus, self.calibration.scale)},
            copies=self._copies,
        )

    def outcome(self, claim: int) -> Outcome:
        chances = self._decision.chances[[claim]]
        probability = chances[0, 2] if self._has_probability[claim] else None
        return outcome(self._decision.verdict[claim], expected_truth(chances)[0], probability)

    def breakdown(self, claim: int, program: Program) -> Breakdown:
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
            rules=self._rules(claim, program),
        )

    @cached_property
    def _copies_by_passage(self) -> dict[int, int]:
        return dict(zip(*(rows.tolist() for rows in self._copies), strict=True))

    @cached_property
    def _source_properties(self) -> dict[str, Any]:
        stored = self.sources.properties(self.inputs.corpus, self.calibration.scale)
        shown = ("credibility_low", "credibility_high", "labelled_claims", "standing")
        return {"credibility": self.sources.credibility.tolist()} | {
            name: np.array(stored[name]).tolist() for name in shown
        }

    @cached_property
    def _decision(self) -> Decision:
        return decide(self.inputs, self.sources, self.estimate, self.shifts, self.calibration, self.threshold)

    @cached_property
    def _copies(self) -> Any:
        return copied_passages(self.inputs, self.estimate.sums)

    @cached_property
    def _has_probability(self) -> Any:
        """A table's values have one without labels too, since its sources are compared on many objects."""
        return self.inputs.corpus.is_value() | self.calibration.calibrated

    def _contributions(self, claim: int) -> dict[int, Contribution]:
        sums, votes, corpus = self.estimate.sums, self.estimate.sums.votes, self.inputs.corpus
        question, names, factor = (
            self.inputs.groups.question,
            corpus.keys(DOMAIN),
            self.estimate.factor[claim],
        )
        for_rivals = (question[votes.claim] == question[claim]) & (votes.claim != claim) & (votes.amount > 0)
        found = {
            int(votes.domain[row]): Contribution(None, passages=[int(votes.passage[row])])
            for row in np.flatnonzero(for_rivals)
        }
        rows = np.flatnonzero(votes.claim == claim)
        leaders = self.sources.follows.leaders(votes.take(rows))
        first, domains, in_crowd = self.inputs.repeats.first, corpus.evidence_domain, self.sources.in_crowd
        elsewhere = (
            corpus.usable & (first[corpus.evidence_claim] == first[claim]) & (corpus.evidence_claim != claim)
        )
        for row in rows.tolist():
            domain, original = int(votes.domain[row]), sums.original[row]
            found[domain] = Contribution(
                pull=float(factor * sums.contribution[row]) + 0.0,
                voice=float(votes.amount[row]),
                share=float(sums.share[row]),
                weight=float(factor * sums.weight[row]),
                copy_of=None if original == row else names[votes.domain[original]],
                follows=names[leaders[domain]] if domain in leaders else None,
                in_crowd=bool(in_crowd[domain]),
                passages=np.flatnonzero(elsewhere & (domains == domain)).tolist() if elsewhere.any() else [],
                source={name: column[domain] for name, column in self._source_properties.items()},
            )
        return found

    def _related(self, claim: int) -> dict[int, str]:
        question, first, sign = (
            self.inputs.groups.question,
            self.inputs.repeats.first,
            self.inputs.repeats.sign,
        )
        related = dict.fromkeys(np.flatnonzero(question == question[claim]).tolist(), "rival")
        for row in np.flatnonzero(first == first[claim]).tolist():
            related[row] = "repeats" if sign[row] == sign[claim] else "negates"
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

    def _rules(self, claim: int, program: Program) -> list[RulePull]:
        """The user's rules about sources, the rules that set the claim's chance, and those that moved it."""
        shipped = {rule.uses for rule in shipped_rules("default").rules}
        moving = [program.rules[position] for position in self.shifts.rules[claim] or ()]
        setting = [
            rule
            for rule in program.rules
            if rule.uses & {"startingchance"}
            or (rule.uses & {"supportsum", "denialsum"} and rule.uses & {"for", "against"})
            or ("correct" not in rule.uses and rule.uses not in shipped)
        ]
        shift = float(self.shifts.amount[claim]) if len(moving) == 1 else None
        pulls = [(rule, None) for rule in setting if rule not in moving] + [(rule, shift) for rule in moving]
        return [{"rule": rule.one_line, "comment": rule.comment, "pull": pull} for rule, pull in pulls]
