"""Runs a program on a corpus: ground, solve, and read the answer back as atoms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats
from claimeval.errors import SolveError
from claimeval.grounding.bindings import Family
from claimeval.grounding.facts import Facts, Given, Observations
from claimeval.grounding.ground import Grounding, ground
from claimeval.rules import Program
from claimeval.rules.checks import Predicates
from claimeval.solvers.problem import InfeasibleError, Solution
from claimeval.solvers.solver import SMALL, solve

Signals = Mapping[Any, Facts]
"""The atoms that a model computes, by a predicate's name or, for Credible, by its name and a kind."""

_SHOWN_ATOMS = 6


@dataclass(frozen=True)
class Inference:
    program: Program
    corpus: Corpus
    stages: tuple[tuple[Grounding, Solution], ...]
    found: Mapping[Family, Facts]

    @property
    def solver(self) -> str:
        """The solver that took the largest stage."""
        _, solution = max(self.stages, key=lambda stage: sum(len(t.offset) for t in stage[0].problem.terms))
        return solution.solver

    @property
    def objective(self) -> float:
        return sum(solution.objective for _, solution in self.stages)

    @property
    def groundings(self) -> list[int]:
        """The number of ground terms of each rule."""
        counts = [0] * len(self.program.rules)
        for grounding, _ in self.stages:
            for position, terms in zip(grounding.rules, grounding.problem.terms, strict=True):
                if position is not None:
                    counts[position] += len(terms.offset)
        return counts

    @property
    def losses(self) -> Floats:
        """Each rule's share of the objective."""
        losses = np.zeros(len(self.program.rules))
        for grounding, solution in self.stages:
            for position, terms in zip(grounding.rules, grounding.problem.terms, strict=True):
                if position is not None and terms.weight:
                    losses[position] += terms.weight * terms.penalty(solution.values)
        return losses

    def atoms(self, predicate: str, kind: str | None = None) -> Facts:
        """The atoms that the rules mention. `kind` is for Credible, and defaults to domains."""
        declared = self.program.predicates[predicate.lower()]
        kinds = (kind,) if kind else declared.signatures[0]
        nothing = Facts(tuple(np.empty(0, dtype=np.int64) for _ in kinds), np.empty(0))
        return self.found.get((declared.key, kinds), nothing)

    def by_row(self, predicate: str, kind: str, otherwise: Floats | float = np.nan) -> Floats:
        """A predicate's value for every node of a kind; `otherwise` where no rule mentions it."""
        values, atoms = np.full(self.corpus.count(kind), otherwise), self.atoms(predicate, kind)
        values[atoms.terms[0]] = atoms.values
        return values

    @property
    def score(self) -> Floats:
        return self.by_row("Correct", CLAIM, 0.5)

    def score_with_fewer_labels(self, corpus: Corpus) -> Floats:
        """The scores for the same corpus with some labels hidden. For programs without signals."""
        grounding, solution = self.stages[-1]
        if not solution.released or len(self.stages) > 1 or not self.program.only_holds_labels:
            return infer(self.program, corpus, solver=solution.solver).score
        first, atoms = grounding.layout["correct", (CLAIM,)]
        hidden = np.flatnonzero(self.corpus.labelled & ~corpus.labelled)
        span = slice(first, first + len(atoms.values))
        return np.where(grounding.mentioned[span], solution.released(first + hidden)[span], 0.5)

    @property
    def credibility(self) -> dict[str, Floats]:
        """By kind. A page or passage that no rule mentions has its parent's; an ignored one has NaN."""
        corpus = self.corpus
        domains = self.by_row("Credible", DOMAIN, np.where(corpus.ignored, np.nan, corpus.trust))
        pages = self.by_row("Credible", WEBPAGE, domains[corpus.page_domain])
        return {
            DOMAIN: domains,
            WEBPAGE: pages,
            EVIDENCE: self.by_row("Credible", EVIDENCE, pages[corpus.evidence_page]),
        }


def quick_solver(program: Program, chosen: str | None = None) -> str | None:
    """For solves that are repeated many times: Newton's wherever it serves, unless the user chose."""
    return "newton" if program.smooth and chosen in (None, "auto") else chosen


def settle(
    program: Program, corpus: Corpus, signals: Signals | None = None, solver: str | None = None
) -> Inference:
    """Solve only the predicates that the program settles. Signals of later rules may be absent."""
    return _run_stage(Inference(program, corpus, (), {}), True, _given(program, signals), solver)


def infer(
    program: Program,
    corpus: Corpus,
    signals: Signals | None = None,
    solver: str | None = None,
    settled: Inference | None = None,
) -> Inference:
    """Solve the whole program, or what is left of it after `settled`."""
    settled = settled or settle(program, corpus, signals, solver)
    held = {
        (key, kinds): settled.atoms(key, kinds[0] if key == "credible" else None)
        for key in program.settled
        for kinds in program.predicates[key].signatures
    }
    if "credible" in program.settled:
        for kind, values in settled.credibility.items():
            rows = np.flatnonzero(~np.isnan(values))
            held["credible", (kind,)] = Facts((rows,), values[rows])
    earlier = Inference(program, corpus, settled.stages, settled.found)
    return _run_stage(earlier, False, {**_given(program, signals), **held}, solver)


def _given(program: Program, signals: Signals | None) -> Given:
    given = {}
    for key, facts in (signals or {}).items():
        name, *kinds = (key,) if isinstance(key, str) else key
        if predicate := program.predicates.get(name.lower()):
            given[predicate.key, tuple(kinds) or predicate.signatures[0]] = facts
    return given


def _run_stage(earlier: Inference, first: bool, given: Given, solver: str | None) -> Inference:
    program, corpus = earlier.program, earlier.corpus
    positions, predicates = program.stage(first)
    if not positions:
        return earlier
    rules = {position: program.rules[position] for position in positions}
    grounding = ground(rules, predicates, Observations(program, corpus, given))
    if corpus.count(EVIDENCE) > SMALL:
        # One small stage of a large evaluation is not worth loading cvxpy for.
        solver = quick_solver(program, solver)
    try:
        solution = solve(grounding.problem, solver, grounding.start() if corpus.last else None)
    except InfeasibleError:
        raise _name_conflict(grounding, predicates) from None
    found = {**earlier.found, **grounding.atoms(solution.values)}
    return Inference(program, corpus, (*earlier.stages, (grounding, solution)), found)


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
