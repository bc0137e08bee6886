"""Solves the rule file in its three steps: the sources, each claim's sums, and the claims.

A rule's step follows from the predicates that it uses, never from how it is written.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from claimeval.corpus import DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats
from claimeval.grounding.bindings import Family
from claimeval.grounding.facts import Facts
from claimeval.grounding.infer import Inference, infer, quick_solver
from claimeval.models.default.records import ratings
from claimeval.rules import Program
from claimeval.rules.checks import credible_kinds
from claimeval.rules.predicates import BUILT_IN, Signal
from claimeval.rules.syntax import Logical, Rule

OF_SOURCES = frozenset({"credible", "trustfor", "trustagainst", "base"})
SUMS = frozenset({"supportsum", "denialsum"})
_BELOW_DOMAINS = {"ownrating", "inherits", "carries"}

Signals = Mapping[str, Facts]


@dataclass(frozen=True)
class Solved:
    """The atoms that are known after a step, and the solves that found them."""

    atoms: Mapping[Family, Facts]
    steps: tuple[tuple[list[int], Inference], ...] = ()
    """Each solve, with the positions of its rules in the whole program."""

    def with_values(self, kind: str, **values: Floats) -> "Solved":
        """The same, with a value of these predicates for every node of a kind."""
        added: dict[Family, Facts] = {
            (key, (kind,)): Facts.by_row(column).take(~np.isnan(column)) for key, column in values.items()
        }
        return replace(self, atoms={**self.atoms, **added})

    def by_row(self, predicate: str, kind: str, otherwise: Floats) -> Floats:
        values = otherwise.copy()
        if atoms := self.atoms.get((predicate, (kind,))):
            values[atoms.terms[0]] = atoms.values
        return values

    def credibility(self, corpus: Corpus, of_domains: Floats) -> dict[str, Floats]:
        """By kind. A page or passage that no rule mentions has its parent's."""
        pages = self.by_row("credible", WEBPAGE, of_domains[corpus.page_domain])
        passages = self.by_row("credible", EVIDENCE, pages[corpus.evidence_page])
        return {DOMAIN: of_domains, WEBPAGE: pages, EVIDENCE: passages}


@dataclass(frozen=True)
class Stages:
    program: Program
    solver: str | None = None
    stored_only: bool = False
    """Leave out the rules that need more than a few claims and their stored sources."""

    def quickly(self) -> "Stages":
        """With the solver that starts fastest, for the many small solves of calibration and what-ifs."""
        return replace(self, solver=quick_solver(self.program, self.solver))

    def uses(self, predicate: str) -> bool:
        return any(predicate in rule.uses for rule in self.program.rules)

    def sources(self, corpus: Corpus, signals: Signals) -> Solved:
        """Step 1."""
        pages = _page_signals(corpus, any(map(self._sets_apart, self.program.rules)))
        unused = _BELOW_DOMAINS - {name.lower() for name in pages}
        positions = self._positions(lambda uses: not uses & (self._of_claims | SUMS | unused))
        return self._solve(corpus, positions, {**signals, **pages}, Solved({}), frozenset())

    def sums(self, corpus: Corpus, signals: Signals, earlier: Solved) -> Solved:
        """Step 2."""
        return self._solve(corpus, self.sum_rules, signals, earlier, self._of_sources)

    def claims(self, corpus: Corpus, signals: Signals, earlier: Solved) -> Solved:
        """Step 3."""
        return self._solve(corpus, self.claim_rules, signals, earlier, self._of_sources | SUMS)

    def sources_with_claims(
        self, corpus: Corpus, signals: Signals, sources: Solved, sums: Solved
    ) -> Solved | None:
        """Step 1 again, together with step 3, if a rule ties the two so that claims can move sources."""
        rules = self.program.rules
        positions = [at for at in self.claim_rules if not self._only_reads_passages(rules[at])]
        if not any(rules[at].uses & self._of_sources for at in positions):
            return None
        first, _ = sources.steps[0] if sources.steps else ([], None)
        signals = {**signals, **_page_signals(corpus, True)}
        joint = self._solve(corpus, sorted(first + positions), signals, sums, SUMS)
        return replace(
            sources, atoms={key: joint.atoms[key] for key in joint.atoms if key[0] in self._of_sources}
        )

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

    def _solve(
        self, corpus: Corpus, positions: list[int], signals: Signals, earlier: Solved, held: frozenset[str]
    ) -> Solved:
        if not positions:
            return earlier
        rules = tuple(self.program.rules[at] for at in positions)
        held &= {key for rule in rules for key in rule.uses}
        program = replace(self.program, rules=rules, settled=held)
        # Starting from the stored values would make the last digits depend on earlier runs.
        corpus = replace(corpus, last={})
        known = Inference(
            program, corpus, (), {key: earlier.atoms[key] for key in earlier.atoms if key[0] in held}
        )
        inference = infer(program, corpus, signals, self.solver, known)
        return Solved({**earlier.atoms, **inference.found}, (*earlier.steps, (positions, inference)))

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
