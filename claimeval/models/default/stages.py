"""Runs the rule file: first the sources, then the claims."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from claimeval.corpus import DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import Inference, infer, quick_solver, settle
from claimeval.models.default.records import LOG_ODDS_PER_TRUST, Records, ratings
from claimeval.models.default.voices import Voices
from claimeval.rules import Program
from claimeval.rules.checks import credible_kinds
from claimeval.rules.syntax import Logical, Rule

_BELOW_DOMAINS = {"ownrating", "inherits", "carries"}


@dataclass(frozen=True)
class Stages:
    whole: Program
    chosen_solver: str | None
    page_ratings: Floats

    @classmethod
    def of(cls, program: Program, solver: str | None, corpus: Corpus) -> "Stages":
        held = ~np.isnan(corpus.trust)[corpus.page_domain]
        return cls(program, solver, np.where(held, np.nan, ratings(corpus, WEBPAGE)))

    @cached_property
    def positions(self) -> list[int]:
        """The rules to solve. Pages and passages that nothing sets apart just take their site's value."""
        idle = set() if any(map(self._sets_apart, self.whole.rules)) else {"inherits", "carries"}
        if np.isnan(self.page_ratings).all():
            idle.add("ownrating")
        return [position for position, rule in enumerate(self.whole.rules) if not rule.uses & idle]

    @cached_property
    def program(self) -> Program:
        return replace(self.whole, rules=tuple(self.whole.rules[position] for position in self.positions))

    @property
    def solver(self) -> str | None:
        """Newton's even on small graphs, where it saves loading cvxpy and lands exactly on the bounds."""
        return quick_solver(self.program, self.chosen_solver)

    @cached_property
    def feedback(self) -> Program | None:
        """If rules draw credibility from claims: the program that solves both together."""
        later = [self.program.rules[position] for position in self.program.stage(first=False)[0]]
        mixed = [rule for rule in later if rule.uses & self.program.settled]
        reading = [rule for rule in mixed if self._conclusion(rule) not in self.program.settled]
        if len(reading) == len(mixed):
            return None
        rules = tuple(rule for rule in self.program.rules if rule not in reading)
        return replace(self.program, rules=rules, settled=frozenset())

    def observe(self, corpus: Corpus, voices: Voices, records: Records) -> dict[str, Facts]:
        """Every signal but Chance."""
        labelled = corpus.labelled[voices.claim]
        amounts = voices.amount * records.shares * records.reputation[voices.domain]
        spoken = Facts((voices.domain, voices.claim), np.abs(amounts))
        unrated, passages = np.flatnonzero(np.isnan(self.page_ratings)), np.arange(corpus.count(EVIDENCE))
        return {
            "Reputation": Facts.by_row(records.reputation),
            "RecordFor": Facts.by_row(records.worth_for),
            "RecordAgainst": Facts.by_row(records.worth_against),
            "For": spoken.take(labelled & (amounts > 0)),
            "Against": spoken.take(labelled & (amounts < 0)),
            "BaseRate": Facts((), np.array([records.base_rate])),
            "Vouched": Facts.by_row(corpus.trust).take(corpus.trust == 1),
            "OwnRating": Facts.by_row(self.page_ratings).take(~np.isnan(self.page_ratings)),
            "Inherits": Facts((corpus.page_domain[unrated], unrated), np.ones(len(unrated))),
            "Carries": Facts((corpus.evidence_page, passages), np.ones(len(passages))),
        }

    def settle(self, corpus: Corpus, signals: Mapping[str, Facts]) -> Inference:
        # Starting from the stored values would make the last digits depend on earlier runs.
        return settle(self.program, replace(corpus, last={}), signals, self.solver)

    def feed_back(self, settled: Inference, signals: Mapping[str, Facts], chance: Floats) -> Inference:
        assert self.feedback is not None
        joint = infer(self.feedback, settled.corpus, {**signals, "Chance": Facts.by_row(chance)}, self.solver)
        found = {family: atoms for family, atoms in joint.found.items() if family[0] in self.program.settled}
        return replace(settled, found=found)

    def conclude(self, settled: Inference, signals: Mapping[str, Facts], chance: Floats) -> Inference:
        given = {**signals, "Chance": Facts.by_row(chance)}
        return infer(self.program, settled.corpus, given, self.solver, settled)

    def _sets_apart(self, rule: Rule) -> bool:
        kinds = credible_kinds(rule, self.whole.predicates)
        return bool(kinds - {DOMAIN}) and rule.uses.isdisjoint(_BELOW_DOMAINS)

    def _conclusion(self, rule: Rule) -> str:
        """The inferred predicate after a rule's arrow, or at the start of an arithmetic rule."""
        inferred = [atom for atom in rule.atoms if self.program.predicates[atom.predicate].inferred]
        inferred.sort(key=lambda atom: (atom.place.line, atom.place.column))
        forward = isinstance(rule.formula, Logical) and ("->" in rule.body or ">>" in rule.body)
        return inferred[-1 if forward else 0].predicate


def site_weights(settled: Inference, records: Records) -> tuple[Floats, Floats]:
    """For and against, in log-odds before calibration. A file without TrustFor gets the records'."""
    sides = {"trustfor": records.worth_for, "trustagainst": records.worth_against}
    solved_for, solved_against = (
        settled.by_row(name, DOMAIN, worth) if name in settled.program.predicates else worth
        for name, worth in sides.items()
    )
    return LOG_ODDS_PER_TRUST * solved_for, LOG_ODDS_PER_TRUST * solved_against
