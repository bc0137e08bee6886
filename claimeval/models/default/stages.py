"""Solves the rule file in its three steps: the sources, each claim's sums, and the claims.

A rule's step follows from the predicates that it uses, never from how it is written.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import Inference, Signals, quick_solver
from claimeval.models.default.records import ratings
from claimeval.rules import Program
from claimeval.rules.checks import credible_kinds, typings
from claimeval.rules.predicates import BUILT_IN, Signal
from claimeval.rules.syntax import Arithmetic, Logical, Rule, Term, Variable

OF_SOURCES = frozenset({"credible", "trustfor", "trustagainst", "base"})
SUMS = frozenset({"supportsum", "denialsum"})
_BELOW_DOMAINS = {"ownrating", "inherits", "carries"}


@dataclass(frozen=True)
class Stages:
    program: Program
    solver: str | None = None
    stored_only: bool = False
    """Leave out the rules that need more than a few claims and their stored sources."""

    def quickly(self) -> "Stages":
        """With the solver that starts fastest, for the many small solves of calibration and what-ifs."""
        return replace(self, solver=quick_solver(self.program.rules, self.solver))

    def uses(self, predicate: str) -> bool:
        return any(predicate in rule.uses for rule in self.program.rules)

    def start(self, corpus: Corpus) -> Inference:
        # Starting from the stored values would make the last digits depend on earlier runs.
        return Inference(self.program, replace(corpus, last={}))

    def sources(self, corpus: Corpus, signals: Signals) -> Inference:
        """Step 1."""
        pages = _page_signals(corpus, any(map(self._sets_apart, self.program.rules)))
        unused = _BELOW_DOMAINS - {name.lower() for name in pages}
        positions = self._positions(lambda uses: not uses & (self._of_claims | SUMS | unused))
        return self.start(corpus).solve(positions, (), {**signals, **pages}, self.solver)

    def sums(self, earlier: Inference, signals: Signals) -> Inference:
        """Step 2."""
        return earlier.solve(self.sum_rules, self._of_sources, signals, self.solver)

    def claims(self, earlier: Inference, signals: Signals) -> Inference:
        """Step 3."""
        return earlier.solve(self.claim_rules, self._of_sources | SUMS, signals, self.solver)

    def sources_with_claims(self, sources: Inference, sums: Inference, signals: Signals) -> Inference | None:
        """Step 1 again, together with step 3, if a rule ties the two so that claims can move sources."""
        rules = self.program.rules
        positions = [at for at in self.claim_rules if not self._only_reads_passages(rules[at])]
        if not any(rules[at].uses & self._of_sources for at in positions):
            return None
        positions += [at for stage in sources.stages for at in stage.positions]
        signals = {**signals, **_page_signals(sums.corpus, True)}
        found = sums.solve(sorted(positions), SUMS, signals, self.solver).found
        return replace(sources, found={key: found[key] for key in found if key[0] in self._of_sources})

    @cached_property
    def sums_keep_claims_apart(self) -> bool:
        """Whether each rule of step 2 is about any one claim, and no other claim, page or passage."""
        return all(
            len(terms := self._terms(rule, CLAIM, WEBPAGE, EVIDENCE)) == 1
            and isinstance(terms[0], Variable)
            and not (isinstance(rule.formula, Arithmetic) and terms[0] in rule.formula.summed)
            for rule in (self.program.rules[at] for at in self.sum_rules)
        )

    @cached_property
    def sums_need_other_claims(self) -> bool:
        """Whether a rule of step 2 reads more than one claim and its sources can tell."""
        if self.sum_rules != replace(self, stored_only=False).sum_rules:
            return True
        return any(len(self._terms(self.program.rules[at], CLAIM)) > 1 for at in self.sum_rules)

    @cached_property
    def sum_rules(self) -> list[int]:
        return self._positions(lambda uses: bool(uses & SUMS) and not uses & self._of_claims)

    @cached_property
    def claim_rules(self) -> list[int]:
        return self._positions(lambda uses: bool(uses & self._of_claims))

    @cached_property
    def _of_sources(self) -> frozenset[str]:
        return (self.program.settled | OF_SOURCES).intersection(self.program.predicates) - SUMS

    @cached_property
    def _of_claims(self) -> frozenset[str]:
        inferred = {key for key, predicate in self.program.predicates.items() if predicate.inferred}
        return frozenset(inferred - self._of_sources - SUMS)

    def _positions(self, wanted: Callable[[frozenset[str]], bool]) -> list[int]:
        signals = {key for key, found in self.program.predicates.items() if isinstance(found.origin, Signal)}
        at_hand = BUILT_IN.keys() | signals | OF_SOURCES | SUMS
        return [
            at
            for at, rule in enumerate(self.program.rules)
            if wanted(rule.uses) and (rule.uses <= at_hand or not self.stored_only)
        ]

    def _terms(self, rule: Rule, *kinds: str) -> list[Term]:
        """Those of a rule's terms that can be of these kinds."""
        found = typings(rule, self.program.predicates)
        return list({term for typing in found for term, kind in typing.items() if kind in kinds})

    def _sets_apart(self, rule: Rule) -> bool:
        """Whether a rule may give a page or passage another credibility than its source's."""
        kinds = credible_kinds(rule, self.program.predicates) if "credible" in rule.uses else set()
        return bool(kinds - {DOMAIN}) and rule.uses.isdisjoint(_BELOW_DOMAINS)

    def _only_reads_passages(self, rule: Rule) -> bool:
        """Whether the credibility of pages and passages is all that it has of step 1, as a premise."""
        if not isinstance(rule.formula, Logical) or rule.uses & self._of_sources != {"credible"}:
            return False
        concluded = any(atom.predicate == "credible" for atom in rule.formula.violation.fails)
        return not concluded and DOMAIN not in credible_kinds(rule, self.program.predicates)


def _page_signals(corpus: Corpus, set_apart: bool) -> dict[str, Facts]:
    """Pages and passages that no rule sets apart need no solving: they take their source's value."""
    rating = np.where(np.isnan(corpus.trust)[corpus.page_domain], ratings(corpus, WEBPAGE), np.nan)
    unrated = np.flatnonzero(np.isnan(rating))
    signals = (
        {"OwnRating": Facts.by_row(rating).take(~np.isnan(rating))} if len(unrated) < len(rating) else {}
    )
    if set_apart:
        passages = np.arange(len(corpus.evidence_page))
        signals["Inherits"] = Facts((corpus.page_domain[unrated], unrated), np.ones(len(unrated)))
        signals["Carries"] = Facts((corpus.evidence_page, passages), np.ones(len(passages)))
    return signals
