"""What the default model learns from a category's labels: records, trust, signals and the calibration."""

from dataclasses import asdict, replace

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Ints
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import Inference
from claimeval.models.calibration import can_calibrate, sigmoid
from claimeval.models.default.chances import Calibration
from claimeval.models.default.groups import Groups
from claimeval.models.default.prediction import Estimate, calibrate, emphasis, sum_votes
from claimeval.models.default.records import RecordLearner, Records
from claimeval.models.default.repeats import Repeats
from claimeval.models.default.signals import learn_signals, signals_of
from claimeval.models.default.sources import Shared, Sources
from claimeval.models.default.stages import Stages
from claimeval.models.default.votes import Inputs, Votes
from claimeval.models.held_out import MANY_PASSAGES, stable_folds

ENOUGH_FOR_TWO_FOLDS = 2_000
"""With so many labels on a large category, two folds calibrate it, in less than half the time of five."""


class Fitting:
    """All that is learned before the last solve, which weight learning repeats under other weights."""

    def __init__(self, stages: Stages, corpus: Corpus) -> None:
        self.inputs = Inputs.of(corpus, Groups.of(corpus, stages.uses("ingroup")), Repeats.find(corpus))
        self._votes = self.inputs.votes()
        # A claim counts once, however often it is repeated.
        self._label = self.inputs.repeats.counted_labels(corpus.label)
        self._counted = self._votes.take(self.inputs.repeats.is_first[self._votes.claim])
        self._learner = RecordLearner(corpus, self._counted, self.inputs.groups)
        self._records = self._learner.learn(self._label)

        groups, claims = self.inputs.groups, corpus.count(CLAIM)
        balance, group_prior = np.zeros((2, claims))
        folds = stable_folds(corpus) if can_calibrate(self._label) else np.zeros(claims, dtype=np.int64)
        leans, self.fitted = learn_signals(corpus, self.inputs.families, folds, signals_of(stages.program))
        if can_calibrate(self._label):
            balance, group_prior = self._held_out(stages.quickly(), folds)
        nothing = np.zeros(claims, dtype=bool)
        lead = groups.log_odds(balance + group_prior * groups.competes, nothing)
        self.calibration = Calibration.fit(
            self._label, lead, ~groups.competes, leans, self._records.base_rate
        )
        self.signal_pulls = self.calibration.weighted(leans)
        self._signals = sum(self.signal_pulls.values(), np.zeros(claims))
        self._middle = self.calibration.middle(leans, claims)

        own = np.where(groups.competes, group_prior, self.calibration.base) + self._signals
        own += self.calibration.scale * balance
        chance = sigmoid(groups.log_odds(own * self.calibration.caution(own, groups), nothing))
        checked = self.inputs.repeats.spread(np.where(np.isnan(self._label), np.nan, chance))
        self.held_out = np.where(corpus.labelled, checked, np.nan)
        """For each labelled claim, its chance of being true when its fold's labels are hidden."""

    @property
    def shared(self) -> Shared:
        records = self._records
        return {
            "new_source": asdict(records.new_source),
            "false_spread": records.false_spread,
            "classes": list(self.inputs.groups.classes),
            "class_shares": records.confusion.class_shares if records.confusion else [],
        }

    def solve(self, stages: Stages) -> tuple[Sources, Estimate, Inference]:
        """All three steps of the rules."""
        corpus, observed = self.inputs.corpus, self._observed(self._records, self._label)
        solved = stages.sources(corpus, observed)
        sources, estimate = self._estimate(stages, solved)
        signals = estimate.signals(self.inputs) | observed
        if joint := stages.sources_with_claims(solved, estimate.sums.solved, signals):
            sources, estimate = self._estimate(stages, joint)
        return (
            sources,
            estimate,
            stages.claims(estimate.sums.solved, observed | estimate.signals(self.inputs)),
        )

    def _estimate(self, stages: Stages, solved: Inference) -> tuple[Sources, Estimate]:
        sources, votes = self._sources_and_votes(solved, self._records)
        sums = sum_votes(stages, self.inputs, votes, sources, solved, self.calibration.scale)
        return sources, calibrate(self.inputs, sums, sources, self.calibration, self._signals, self._middle)

    def _held_out(self, stages: Stages, folds: Ints) -> tuple[Floats, Floats]:
        """The balance and group prior of each claim, with the sources learned without its fold."""
        balance, group_prior = np.zeros((2, len(folds)))
        needed = self.inputs.groups.total(~np.isnan(self._label)) > 0
        if self.inputs.corpus.count(EVIDENCE) > MANY_PASSAGES and needed.sum() >= ENOUGH_FOR_TWO_FOLDS:
            folds = folds % 2
        for fold in np.unique(folds[needed]):
            hidden = folds == fold
            label = np.where(hidden, np.nan, self._label)
            inputs = replace(self.inputs, corpus=replace(self.inputs.corpus, label=label))
            records = self._learner.learn(label)
            solved = stages.sources(inputs.corpus, self._observed(records, label))
            sources, votes = self._sources_and_votes(solved, records)
            sums = sum_votes(stages, inputs, votes.take((hidden & needed)[votes.claim]), sources, solved)
            balance[hidden], group_prior[hidden] = sums.balance[hidden], sums.group_prior[hidden]
        return balance, group_prior

    def _observed(self, records: Records, label: Floats) -> dict[str, Facts]:
        """The signals of step 1, in which For and Against have only the votes on labelled claims."""
        votes, groups, rates, trust = (
            self._counted,
            self.inputs.groups,
            records.rates,
            self.inputs.corpus.trust,
        )
        label = groups.implied_labels(label)
        amounts = votes.amount * records.shares * rates.reputation[votes.domain]
        if records.confusion:
            amounts *= records.confusion.of_votes(votes, groups)
        counted, labelled = Facts((votes.domain, votes.claim), np.abs(amounts)), ~np.isnan(label)[votes.claim]
        pairs = groups.pairs(label == 1, label == 0)
        return {
            "Reputation": Facts.by_row(rates.reputation),
            "RecordFor": Facts.by_row(rates.worth[0]),
            "RecordAgainst": Facts.by_row(rates.worth[1]),
            "For": counted.take(labelled & (amounts > 0)),
            "Against": counted.take(labelled & (amounts < 0)),
            "BaseRate": Facts((), np.array([records.base_rate])),
            "HasRivals": Facts.by_row(np.ones(len(label))).take(groups.competes),
            "TrueAndRival": Facts(pairs, np.ones(len(pairs[0]))),
            "Vouched": Facts.by_row(trust).take(trust == 1),
        }

    def _sources_and_votes(self, solved: Inference, records: Records) -> tuple[Sources, Votes]:
        corpus, votes = self.inputs.corpus, self._votes
        reputation = np.where(corpus.ignored, np.nan, records.rates.reputation)
        credibility = solved.by_row("credible", DOMAIN, reputation)
        trust = [solved.by_row(name, DOMAIN, 0.0) for name in ("trustfor", "trustagainst")]
        if any(key == "credible" and kinds != (DOMAIN,) for key, kinds in solved.found):
            of_passages = solved.with_values(DOMAIN, credible=credibility).credibility[EVIDENCE]
            votes = self.inputs.votes(emphasis(corpus, of_passages, credibility))
        return Sources.solved(credibility, np.array(trust), records), votes
