"""Puts the default model together: voices, records, the two solves, calibration and verdicts."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints, Mask, Scores
from claimeval.grounding.forces import forces
from claimeval.grounding.infer import Inference
from claimeval.models.calibration import sigmoid
from claimeval.models.default.pulls import FAINT, Pulls, Sites, copied_passages, emphasis, weigh_voices
from claimeval.models.default.records import Records, credible_interval, keep_records
from claimeval.models.default.signals import claims_with_evidence_signals, learn_signals
from claimeval.models.default.stages import Stages, site_weights
from claimeval.models.default.voices import Voices, hear, passage_families
from claimeval.models.default.weighing import Weighing, class_chances, expected_truth, moved_to
from claimeval.models.folds import stable_folds
from claimeval.models.rule_files import shipped_rules
from claimeval.models.rule_model import scores_of
from claimeval.models.verdicts import THRESHOLD_KEY
from claimeval.rules import Program
from claimeval.rules.syntax import Logical, Rule


@dataclass(frozen=True)
class DefaultModel:
    program: Program
    solver: str | None = None

    def score(self, corpus: Corpus) -> Scores:
        case = _Case(Stages.of(self.program, self.solver, corpus), corpus)
        return case.scores()

    def scorer(self, corpus: Corpus) -> Callable[[Program], Floats]:
        """Scores under other weights, without learning the signals and the calibration again."""
        case = _Case(Stages.of(self.program, self.solver, corpus), corpus)
        return lambda program: case.solve(replace(case.stages, whole=program)).inference.score


@cache
def default_program() -> Program:
    return shipped_rules("default")


def describe(rule: Rule) -> dict[str, Any]:
    """A rule for the run's record. One that `overrules` can decide a claim against its sources."""
    built_in = any(rule.body.split() == own.body.split() for own in default_program().rules)
    return {
        "rule": rule.one_line,
        "comment": rule.comment,
        "built_in": built_in,
        "on_sources": "correct" not in rule.uses,
        "overrules": not built_in or isinstance(rule.formula, Logical),
    }


@dataclass(frozen=True)
class _Solved:
    inference: Inference
    sites: Sites
    pulls: Pulls
    chances: Floats


class _Case:
    """One corpus, with all that is learned from its labels before the last solve."""

    def __init__(self, stages: Stages, corpus: Corpus) -> None:
        self.stages, self.corpus = stages, corpus
        self.families = passage_families(corpus)
        self.voices = hear(corpus, self.families)
        self.records = keep_records(corpus, self.voices)
        folds = stable_folds(corpus)
        signals, self.fitted = learn_signals(corpus, self.families, folds)
        self.held_out_pulls, self.held_out_vouched = self._held_out_pulls(folds)
        self.weighing = Weighing.fit(corpus.label, self.held_out_pulls, signals, self.records.base_rate)
        self.signal_pulls = self.weighing.signal_pulls(signals)
        self.prior = sum(self.signal_pulls.values(), np.full(corpus.count(CLAIM), self.weighing.base))
        self.middle = self.weighing.middle(signals, corpus.count(CLAIM))

    def solve(self, stages: Stages) -> _Solved:
        observed = stages.observe(self.corpus, self.voices, self.records)
        solved = self._weigh(stages.settle(self.corpus, observed))
        if stages.feedback:
            solved = self._weigh(stages.feed_back(solved.inference, observed, expected_truth(solved.chances)))
        inference = stages.conclude(solved.inference, observed, expected_truth(solved.chances))
        return replace(solved, inference=inference)

    def scores(self) -> Scores:
        corpus, weighing, solved = self.corpus, self.weighing, self.solve(self.stages)
        plain, chance = scores_of(solved.inference), expected_truth(solved.chances)
        moved = ~corpus.labelled & (np.abs(plain.score - chance) > FAINT / 100)
        moved_by, ruled = self._rules_at_work(solved.inference, moved)
        chances = moved_to(solved.chances, plain.score)
        labelled = corpus.labelled
        chances[labelled] = corpus.label[labelled, None] == [0, 0.5, 1]
        threshold = float(corpus.reader.fitted(THRESHOLD_KEY) or weighing.threshold)
        read = claims_with_evidence_signals(corpus, weighing.signals)
        verdicts, _ = weighing.decide(chances, solved.pulls, read, ruled, threshold)

        claims: dict[str, Any] = {"score_before_rules": chance, "moved_by": moved_by}
        claims |= {f"signal_{name}": pulls for name, pulls in self.signal_pulls.items()}
        if weighing.calibrated:
            spared = max(1 - weighing.scale, 0) * self.held_out_vouched
            claims["held_out"] = sigmoid(self.prior + weighing.scale * self.held_out_pulls + spared)
        if weighing.half_base is not None:
            claims |= {"probability_false": chances[:, 0], "probability_half_true": chances[:, 1]}
            claims["signal_half_true"] = self.middle
        return replace(
            plain,
            probability=chances[:, 2] if weighing.calibrated else plain.probability,
            verdict=verdicts,
            properties={
                **plain.properties,
                CLAIM: {**plain.properties.get(CLAIM, {}), **claims},
                DOMAIN: {**plain.properties.get(DOMAIN, {}), **self._domain_properties(solved.sites)},
            },
            copies=copied_passages(corpus, self.families, solved.pulls),
            fitted=self.fitted,
            details=self._details(plain.details, threshold),
        )

    def _held_out_pulls(self, folds: Ints) -> tuple[Floats, Floats]:
        """Each labelled claim's pulls, with trust learned without its fold; and their vouched part."""
        labelled = self.corpus.labelled
        totals, vouched = np.full((2, len(folds)), np.nan)
        for fold in np.unique(folds[labelled]):
            hidden = labelled & (folds == fold)
            corpus = self.corpus.without_labels(hidden)
            records = keep_records(corpus, self.voices)
            settled = self.stages.settle(corpus, self.stages.observe(corpus, self.voices, records))
            sites, voices = self._sites_and_voices(settled, records)
            pulls = weigh_voices(corpus, voices.take(hidden[voices.claim]), sites)
            totals[hidden], vouched[hidden] = pulls.total()[hidden], pulls.total(pulls.vouched)[hidden]
        return totals, vouched

    def _sites_and_voices(self, settled: Inference, records: Records) -> tuple[Sites, Voices]:
        corpus, voices = self.corpus, self.voices
        credibility = settled.by_row("Credible", DOMAIN, np.where(corpus.ignored, np.nan, records.reputation))
        if any(key == "credible" and kinds != (DOMAIN,) for key, kinds in settled.found):
            voices = hear(corpus, self.families, emphasis(corpus, settled.credibility[EVIDENCE], credibility))
        return Sites(credibility, *site_weights(settled, records), records.standing), voices

    def _weigh(self, settled: Inference) -> _Solved:
        sites, voices = self._sites_and_voices(settled, self.records)
        sites = sites.scaled(self.weighing.scale)
        pulls = weigh_voices(self.corpus, voices, sites)
        return _Solved(settled, sites, pulls, class_chances(self.prior + pulls.total(), self.middle))

    def _rules_at_work(self, inference: Inference, moved: Mask) -> tuple[list[list[int] | None], Mask]:
        """The rules that moved each claim from its chance, and whether a label or a user's rule did."""
        positions: dict[int, set[int]] = defaultdict(set)
        ruled = np.zeros(len(moved), dtype=bool)
        bound, solution = inference.stages[-1]
        for felt in forces(bound, solution.values) if moved.any() else ():
            rule, claims = inference.program.rules[felt.rule], felt.claim[moved[felt.claim]]
            if "chance" in rule.uses:
                continue
            ruled[claims] |= describe(rule)["overrules"]
            for claim in claims.tolist():
                positions[claim].add(self.stages.positions[felt.rule])
        moved_by = [sorted(positions[claim]) if claim in positions else None for claim in range(len(moved))]
        return moved_by, ruled

    def _domain_properties(self, sites: Sites) -> dict[str, Any]:
        corpus, labelled = self.corpus, self.records.labelled
        low, high = credible_interval(sites.credibility, labelled, ~np.isnan(corpus.trust))
        standing = sites.standing.astype(object)
        standing[corpus.ignored] = None
        return {
            "labelled_claims": labelled,
            "credibility_low": low,
            "credibility_high": high,
            "standing": standing.tolist(),
            "weight_for": np.where(corpus.ignored, np.nan, sites.weight_for),
            "weight_against": np.where(corpus.ignored, np.nan, sites.weight_against),
        }

    def _details(self, solved: Mapping[str, Any], threshold: float) -> dict[str, Any]:
        groundings = dict(zip(self.stages.positions, solved["groundings"], strict=True))
        rules = self.stages.whole.rules
        return {
            **solved,
            "groundings": [groundings.get(position, 0) for position in range(len(rules))],
            "threshold": threshold,
            "weighing": asdict(self.weighing),
            "typical_site": asdict(self.records.typical),
            "rules": [describe(rule) for rule in rules],
        }
