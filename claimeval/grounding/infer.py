"""Runs a program on a corpus: grounds it, solves it, and reads the answer back as atoms."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats
from claimeval.errors import SolveError
from claimeval.grounding.bindings import Family
from claimeval.grounding.facts import Facts, Observations
from claimeval.grounding.ground import Grounding, ground
from claimeval.rules import Program
from claimeval.rules.checks import Predicates
from claimeval.rules.syntax import Rule
from claimeval.solvers.problem import InfeasibleError, Solution, Terms
from claimeval.solvers.solver import SMALL, solve

Signals = Mapping[str, Facts]
"""The atoms that a model computes, by the name of their predicate."""

_SHOWN_ATOMS = 6


class Stage(NamedTuple):
    """One solve, of the rules at these positions in the program."""

    positions: Sequence[int]
    grounding: Grounding
    solution: Solution


@dataclass(frozen=True)
class Inference:
    """The stages of a program that have been solved so far, and the atoms that they found."""

    program: Program
    corpus: Corpus
    stages: tuple[Stage, ...] = ()
    found: Mapping[Family, Facts] = field(default_factory=dict)

    def solve(
        self, positions: Sequence[int], held: Collection[str], signals: Signals, solver: str | None
    ) -> "Inference":
        """Add a stage for the rules at these positions. The `held` predicates keep their values in it."""
        if not positions:
            return self
        rules = {position: self.program.rules[position] for position in positions}
        held = {key for rule in rules.values() for key in rule.uses if key in held}
        predicates = self.program.predicates_holding(held)
        given = {
            (predicate.key, predicate.signatures[0]): facts
            for name, facts in signals.items()
            if (predicate := predicates.get(name.lower()))
        }
        grounding = ground(
            rules, predicates, Observations(self.program, self.corpus, given | self._held(held))
        )
        if self.corpus.count(EVIDENCE) > SMALL:
            # One small stage of a large evaluation is not worth loading cvxpy for.
            solver = quick_solver(list(rules.values()), solver)
        try:
            solution = solve(grounding.problem, solver, grounding.start() if self.corpus.last else None)
        except InfeasibleError:
            raise _name_conflict(grounding, predicates) from None
        stages = (*self.stages, Stage(positions, grounding, solution))
        return replace(self, stages=stages, found={**self.found, **grounding.atoms(solution.values)})

    def with_values(self, kind: str, **values: Floats) -> "Inference":
        """Set each of these predicates, for every node of a kind whose value is not NaN."""
        added: dict[Family, Facts] = {(key, (kind,)): _known(column) for key, column in values.items()}
        return replace(self, found={**self.found, **added})

    def atoms(self, predicate: str, kind: str | None = None) -> Facts:
        """The atoms that the rules mention. `kind` is for predicates on one node, such as Credible."""
        kinds = (kind,) if kind else self.program.predicates[predicate.lower()].signatures[0]
        nothing = Facts(tuple(np.empty(0, dtype=np.int64) for _ in kinds), np.empty(0))
        return self.found.get((predicate.lower(), kinds), nothing)

    def by_row(self, predicate: str, kind: str, otherwise: Floats | float = np.nan) -> Floats:
        """A predicate's value for every node of a kind, or `otherwise` where no rule mentions it."""
        values, atoms = np.full(self.corpus.count(kind), otherwise), self.atoms(predicate, kind)
        values[atoms.terms[0]] = atoms.values
        return values

    @property
    def score(self) -> Floats:
        return self.by_row("Correct", CLAIM, 0.5)

    @property
    def credibility(self) -> dict[str, Floats]:
        """By kind. A page or passage that no rule mentions has its parent's, and an ignored one has NaN."""
        corpus = self.corpus
        domains = np.where(corpus.ignored, np.nan, self.by_row("Credible", DOMAIN, corpus.trust))
        pages = self.by_row("Credible", WEBPAGE, domains[corpus.page_domain])
        passages = self.by_row("Credible", EVIDENCE, pages[corpus.evidence_page])
        return {DOMAIN: domains, WEBPAGE: pages, EVIDENCE: passages}

    @property
    def solver(self) -> str:
        """The solver that took the largest stage."""
        largest = max(
            self.stages, key=lambda stage: sum(len(t.offset) for t in stage.grounding.problem.terms)
        )
        return largest.solution.solver

    @property
    def objective(self) -> float:
        return sum(stage.solution.objective for stage in self.stages)

    @property
    def groundings(self) -> list[int]:
        """The number of ground terms of each rule."""
        counts = [0] * len(self.program.rules)
        for position, terms, _ in self._terms():
            counts[position] += len(terms.offset)
        return counts

    @property
    def losses(self) -> Floats:
        """Each rule's share of the objective."""
        losses = np.zeros(len(self.program.rules))
        for position, terms, values in self._terms():
            losses[position] += (terms.weight or 0) * terms.penalty(values)
        return losses

    def score_with_fewer_labels(self, corpus: Corpus, solver: str | None = None) -> Floats:
        """The scores for the same corpus with some labels hidden. It is for programs without signals."""
        _, grounding, solution = self.stages[-1]
        place = grounding.layout.get(("correct", (CLAIM,)))
        if not (place and solution.released and len(self.stages) == 1 and self.program.only_holds_labels):
            return infer(self.program, corpus, solver).score
        first, atoms = place
        hidden = np.flatnonzero(self.corpus.labelled & ~corpus.labelled)
        span = slice(first, first + len(atoms.values))
        return np.where(grounding.mentioned[span], solution.released(first + hidden)[span], 0.5)

    def _held(self, keys: Collection[str]) -> dict[Family, Facts]:
        held = {(key, self.program.predicates[key].signatures[0]): self.atoms(key) for key in keys}
        if "credible" in keys:
            held |= {("credible", (kind,)): _known(values) for kind, values in self.credibility.items()}
        return held

    def _terms(self) -> Iterator[tuple[int, Terms, Floats]]:
        for _, grounding, solution in self.stages:
            for position, terms in zip(grounding.rules, grounding.problem.terms, strict=True):
                if position is not None:
                    yield position, terms, solution.values


def infer(
    program: Program, corpus: Corpus, solver: str | None = None, signals: Signals | None = None
) -> Inference:
    """Solve a whole program: first the predicates that it settles, and then the rest."""
    inference = Inference(program, corpus)
    for positions, held in program.stages:
        inference = inference.solve(positions, held, signals or {}, solver)
    return inference


def quick_solver(rules: Sequence[Rule], chosen: str | None = None) -> str | None:
    """Choose for solves that are repeated many times: Newton's if it can take the rules, or the user's."""
    smooth = all(rule.squared or rule.weight is None for rule in rules)
    return "newton" if smooth and chosen in (None, "auto") else chosen


def _known(values: Floats) -> Facts:
    return Facts.by_row(values).take(~np.isnan(values))


def _name_conflict(grounding: Grounding, predicates: Predicates) -> SolveError:
    from claimeval.solvers.conflicts import smallest_conflict

    conflict = smallest_conflict(grounding.problem)
    if conflict is None:
        return SolveError(
            "The solver could not meet the hard rules, though they can be met. Try another --solver."
        )
    atoms = ", ".join(grounding.describe(int(v), predicates) for v in conflict.variables[:_SHOWN_ATOMS])
    listing = "".join(f"\n  {name}" for name in conflict.names)
    example = f", for one at {atoms}" if atoms else ""
    return SolveError(
        f"These hard rules cannot all hold{example}:{listing}\n"
        "Correct the data, or give one of them a weight. Nothing was stored."
    )
