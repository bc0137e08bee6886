"""Runs a program on a corpus: bind, solve, and read the answer back as atoms."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Floats
from claimeval.errors import SolveError
from claimeval.grounding.bind import Bound, bind
from claimeval.grounding.facts import Facts, Given, Observations
from claimeval.grounding.unknowns import Family
from claimeval.rules import Program
from claimeval.rules.checks import Predicates
from claimeval.solvers.problem import InfeasibleError, Solution
from claimeval.solvers.solver import solve

_SHOWN_ATOMS = 6


@dataclass(frozen=True)
class Inference:
    program: Program
    corpus: Corpus
    stages: tuple[tuple[Bound, Solution], ...]
    found: Mapping[Family, Facts]

    @property
    def solver(self) -> str:
        return self.stages[-1][1].solver

    @property
    def objective(self) -> float:
        return sum(solution.objective for _, solution in self.stages)

    @property
    def groundings(self) -> list[int]:
        """The number of ground terms of each rule."""
        counts = [0] * len(self.program.rules)
        for bound, _ in self.stages:
            for position, terms in zip(bound.rules, bound.problem.terms, strict=True):
                if position is not None:
                    counts[position] += len(terms.offset)
        return counts

    @property
    def losses(self) -> Floats:
        """Each rule's share of the objective."""
        losses = np.zeros(len(self.program.rules))
        for bound, solution in self.stages:
            for position, terms in zip(bound.rules, bound.problem.terms, strict=True):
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
        bound, solution = self.stages[-1]
        if not solution.released or len(self.stages) > 1 or not self.program.only_holds_labels:
            return infer(self.program, corpus, solver=solution.solver).score
        first, atoms = bound.layout["correct", (CLAIM,)]
        hidden = np.flatnonzero(self.corpus.labelled & ~corpus.labelled)
        span = slice(first, first + len(atoms.values))
        return np.where(bound.mentioned[span], solution.released(first + hidden)[span], 0.5)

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
    """Newton's wherever it serves, unless the user chose: on a small problem cvxpy's set-up dominates."""
    return "newton" if program.smooth and chosen in (None, "auto") else chosen


def settle(
    program: Program, corpus: Corpus, signals: Mapping[str, Facts] | None = None, solver: str | None = None
) -> Inference:
    """Solve only the predicates that the program settles. Signals of later rules may be absent."""
    return _run_stage(Inference(program, corpus, (), {}), True, _given(program, signals), solver)


def infer(
    program: Program,
    corpus: Corpus,
    signals: Mapping[str, Facts] | None = None,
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


def _given(program: Program, signals: Mapping[str, Facts] | None) -> Given:
    declared = [(program.predicates.get(name.lower()), facts) for name, facts in (signals or {}).items()]
    return {(predicate.key, predicate.signatures[0]): facts for predicate, facts in declared if predicate}


def _run_stage(earlier: Inference, first: bool, given: Given, solver: str | None) -> Inference:
    program, corpus = earlier.program, earlier.corpus
    positions, predicates = program.stage(first)
    if not positions:
        return earlier
    rules = {position: program.rules[position] for position in positions}
    bound = bind(rules, predicates, Observations(program, corpus, given))
    try:
        solution = solve(bound.problem, solver, bound.start())
    except InfeasibleError:
        raise _name_conflict(bound, predicates) from None
    found = {**earlier.found, **bound.atoms(solution.values)}
    return Inference(program, corpus, (*earlier.stages, (bound, solution)), found)


def _name_conflict(bound: Bound, predicates: Predicates) -> SolveError:
    from claimeval.solvers.conflicts import smallest_conflict

    conflict = smallest_conflict(bound.problem)
    if conflict is None:
        return SolveError(
            "The solver could not meet the hard rules, though they can be met. Try another --solver."
        )
    atoms = ", ".join(bound.describe(int(v), predicates) for v in conflict.variables[:_SHOWN_ATOMS])
    listing = "".join(f"\n  {name}" for name in conflict.names)
    example = f", for one at {atoms}" if atoms else ""
    return SolveError(
        f"These hard rules cannot all hold{example}:{listing}\n"
        "Correct the data, or give one of them a weight. Nothing was stored."
    )
