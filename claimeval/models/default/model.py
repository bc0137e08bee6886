"""The default model, and any rule file that builds on it."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Floats, Scores
from claimeval.errors import RuleError
from claimeval.grounding.infer import Inference
from claimeval.models.default.chances import Calibration, expected_truth
from claimeval.models.default.features import count_features
from claimeval.models.default.fitting import Fitting
from claimeval.models.default.groups import Groups
from claimeval.models.default.prediction import calibrate, emphasis, sum_votes
from claimeval.models.default.rates import NewSource
from claimeval.models.default.repeats import Repeats
from claimeval.models.default.result import Result
from claimeval.models.default.signals import FITTED, SIGNALS, Lexicons
from claimeval.models.default.sources import Shared, Sources
from claimeval.models.default.stages import Stages
from claimeval.models.default.verdicts import Shifts, default_threshold
from claimeval.models.default.votes import Inputs
from claimeval.models.default.what_ifs import without_each
from claimeval.models.model import Breakdown, Model
from claimeval.models.rule_model import scores_of
from claimeval.models.verdicts import THRESHOLD_KEY
from claimeval.rules import Program
from claimeval.store.excerpts import Excerpt
from claimeval.store.runs import FORMAT, StoredRun

SHIPPED = ("default", "with-priors")
OUTDATED = "An earlier version made this run. Evaluate again for the default model's own figures."
ONLY_STORED = "Some of your rules about claims apply only to stored claims."
PARTIAL_SUMS = (
    "Some of your rules on support and denial read more than this claim, so the sum may not add up."
)
MOST_COPIED_PASSAGES = 20_000


@dataclass(frozen=True)
class DefaultModel(Model):
    program: Program
    solver: str | None = None
    reads_passages = True

    @property
    def rules(self) -> Program:
        return self.program

    def fit(self, corpus: Corpus) -> Scores:
        if "chance" in self.program.predicates and "startingchance" not in self.program.predicates:
            raise RuleError(
                f"{self.program.file} is a copy of an earlier default.psl. Start it with `include default` "
                "and keep only your own rules, or make your changes in a new copy."
            )
        stages = Stages(self.program, self.solver)
        fitting = Fitting(stages, corpus)
        sources, estimate, solved = fitting.solve(stages)
        calibration = fitting.calibration
        threshold = float(corpus.reader.fitted(THRESHOLD_KEY) or default_threshold(calibration))
        shifts = _shifts(stages, solved, expected_truth(estimate.chances), threshold)
        result = Result(
            fitting.inputs, sources, estimate, shifts, calibration, fitting.signal_pulls, threshold
        )
        scores, plain = result.scores(solved), scores_of(solved)
        held_out = {CLAIM: {"held_out": fitting.held_out}} if calibration.calibrated else {}
        parts = (plain.properties, scores.properties, held_out)
        properties = {
            kind: {k: v for part in parts for k, v in part.get(kind, {}).items()} for p in parts for kind in p
        }
        details = {
            **plain.details,
            "threshold": threshold,
            "calibration": asdict(calibration),
            "sources": fitting.shared,
        }
        return replace(
            scores,
            objective=plain.objective,
            properties=properties,
            atoms=plain.atoms,
            fitted=fitting.fitted,
            details=details,
        )

    def scorer(self, corpus: Corpus) -> Callable[[Program], Floats]:
        """Scores under other weights, without learning the signals and the calibration again."""
        fitting = Fitting(Stages(self.program, self.solver), corpus)
        return lambda program: fitting.solve(Stages(program, self.solver))[2].score

    def predict(self, excerpt: Excerpt, run: StoredRun) -> list[Breakdown]:
        if run.format != FORMAT:
            return [replace(tally, notes=[*tally.notes, OUTDATED]) for tally in super().predict(excerpt, run)]
        result, _ = self._as_new(excerpt.corpus, run, Repeats.none(excerpt.corpus))
        breakdowns = list(map(result.breakdown, range(len(excerpt.claims))))
        for breakdown in breakdowns if self._needs_stored_claims else ():
            breakdown.notes.append(ONLY_STORED)
        return breakdowns

    def extend(self, excerpt: Excerpt, run: StoredRun, labelled: int | None = None) -> Scores | None:
        if run.format != FORMAT or run.model not in SHIPPED:
            return None
        result, solved = self._as_new(excerpt.corpus, run, Repeats.find(excerpt.corpus), labelled)
        return result.scores(solved)

    def explain(self, excerpt: Excerpt, run: StoredRun) -> Breakdown:
        if run.format != FORMAT:
            tally = super().explain(excerpt, run)
            return replace(tally, notes=[*tally.notes, OUTDATED])
        corpus, calibration = excerpt.as_evaluated(run), Calibration(**run.details["calibration"])
        pulls = {name: np.nan_to_num(corpus.numbers(CLAIM, f"signal_{name}")) for name in calibration.signals}
        middle = np.nan_to_num(corpus.numbers(CLAIM, "signal_half_true"), nan=-np.inf)
        sources = Sources.stored(corpus, run.details["sources"], calibration.scale, renew=False)
        inputs = self._inputs(corpus, run, Repeats.find(corpus))

        def weighed(left_out: list[int]) -> Result:
            copies = without_each(inputs, left_out)
            return self._weigh(
                copies,
                sources,
                np.tile(corpus.numbers(EVIDENCE, "credibility"), len(left_out)),
                calibration,
                {name: np.tile(values, len(left_out)) for name, values in pulls.items()},
                np.tile(middle, len(left_out)),
                run.details["threshold"],
                Shifts.stored(copies.corpus),
            )

        # A small solve costs the same for many copies as for one, so the what-ifs share it if they can.
        voters = np.unique(corpus.evidence_domain[corpus.usable]).tolist()
        small = len(voters) * corpus.count(EVIDENCE) <= MOST_COPIED_PASSAGES
        left_out = [-1, *voters] if small and self._stages.sums_keep_claims_apart else [-1]
        result = weighed(left_out)
        breakdown = result.breakdown(0)
        breakdown.decided_by = excerpt.claims[0].get("model_decided_by") or breakdown.decided_by
        for domain in breakdown.main_sources():
            breakdown.sources[domain].without = (
                result.outcome(left_out.index(domain) * corpus.count(CLAIM))
                if domain in left_out
                else weighed([domain]).outcome(0)
            )
        if self._stages.sums_need_other_claims:
            breakdown.notes.append(PARTIAL_SUMS)
        if any(SIGNALS[name].from_evidence for name in pulls):
            breakdown.notes.append("A verdict without a source leaves the signals as they are.")
        return breakdown

    @cached_property
    def _stages(self) -> Stages:
        return Stages(self.program, stored_only=True).quickly()

    @cached_property
    def _needs_stored_claims(self) -> bool:
        return (
            self._stages.sums_need_other_claims
            or self._stages.claim_rules != Stages(self.program).claim_rules
        )

    def _inputs(self, corpus: Corpus, run: StoredRun, repeats: Repeats) -> Inputs:
        groups = Groups.of(corpus, self._stages.uses("ingroup"), run.details["sources"]["classes"])
        return Inputs.of(corpus, groups, repeats)

    def _as_new(
        self, corpus: Corpus, run: StoredRun, repeats: Repeats, labelled: int | None = None
    ) -> tuple[Result, Inference]:
        """Steps 2 and 3 of the rules, with the sources as stored, and the user's settings as they are now."""
        calibration, inputs = Calibration(**run.details["calibration"]), self._inputs(corpus, run, repeats)
        claims, leans = corpus.count(CLAIM), {}
        if calibration.signals or calibration.half_signals:
            lexicons = Lexicons.from_bytes(corpus.reader.fitted(FITTED))
            leans = lexicons.leans(count_features(corpus, inputs.families, lexicons.by_signal), claims)
        sources = Sources.stored(corpus, run.details["sources"], calibration.scale, renew=True)
        if labelled is not None:
            sources = sources.with_label(inputs, labelled)
        # A rating for a page gives way to the user's word on its source.
        rated = np.where(
            np.isnan(corpus.trust)[corpus.evidence_domain], corpus.numbers(EVIDENCE, "page_rating"), np.nan
        )
        threshold, middle = run.threshold or default_threshold(calibration), calibration.middle(leans, claims)
        result = self._weigh(
            inputs,
            sources,
            rated,
            calibration,
            calibration.weighted(leans),
            middle,
            threshold,
            Shifts.none(claims),
        )
        solved = result.estimate.sums.solved.with_values(
            EVIDENCE, credible=np.where(corpus.present(EVIDENCE), rated, np.nan)
        )
        tied = corpus.labelled | inputs.groups.competes | ~repeats.is_first
        if run.model in SHIPPED and not tied.any():
            # Step 3 would only copy each claim's chance.
            return result, solved
        ruled = self._stages.claims(result.estimate.sums.solved, result.estimate.signals(inputs))
        shifts = _shifts(self._stages, ruled, expected_truth(result.estimate.chances), threshold)
        return replace(result, shifts=shifts), solved

    def _weigh(
        self,
        inputs: Inputs,
        sources: Sources,
        of_passages: Floats,
        calibration: Calibration,
        pulls: dict[str, Floats],
        middle: Floats,
        threshold: float,
        shifts: Shifts,
    ) -> Result:
        corpus = inputs.corpus
        votes = inputs.votes(emphasis(corpus, of_passages, sources.credibility))
        sums = sum_votes(self._stages, inputs, votes, sources, self._stages.start(corpus), calibration.scale)
        estimate = calibrate(
            inputs, sums, sources, calibration, sum(pulls.values(), np.zeros(len(middle))), middle
        )
        return Result(inputs, sources, estimate, shifts, calibration, pulls, threshold)


def run_without_labels(threshold: float | None = None) -> StoredRun:
    """A run of the default model that learned nothing, so that every source is new."""
    shared = Shared(new_source=asdict(NewSource()), false_spread=1.0, classes=[], class_shares=[])
    details: dict[str, Any] = {"calibration": asdict(Calibration()), "sources": shared}
    return StoredRun(None, "default", None, details, threshold=threshold)


def _shifts(stages: Stages, solved: Inference, chance: Floats, threshold: float) -> Shifts:
    if not stages.claim_rules:
        return replace(Shifts.none(len(chance)), amount=0.5 - chance)
    return Shifts.of(solved, chance, threshold)
