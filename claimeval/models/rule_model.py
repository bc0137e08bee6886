"""A rule file as a model: `paper`, and users' own."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats, Scores
from claimeval.errors import SolveError
from claimeval.grounding.facts import Observations
from claimeval.grounding.ground import ground
from claimeval.grounding.infer import Inference, infer, quick_solver
from claimeval.grounding.pulls import pulls
from claimeval.models.held_out import with_probabilities
from claimeval.models.model import Breakdown, Model, Outcome, RulePull, by_source, number, outcome
from claimeval.models.verdicts import verdicts_by_score
from claimeval.rules import Program
from claimeval.rules.predicates import BUILT_IN, VALUE, Predicate, Property
from claimeval.store.excerpts import Excerpt
from claimeval.store.runs import StoredRun

SLOPES = (
    "A pull is minus the slope of the loss in this claim's score. At the optimum the rules' pulls cancel."
)


@dataclass(frozen=True)
class RuleModel(Model):
    program: Program
    solver: str | None = None

    @property
    def rules(self) -> Program:
        return self.program

    def fit(self, corpus: Corpus) -> Scores:
        inference = infer(self.program, corpus, solver=self.solver)
        score = partial(inference.score_with_fewer_labels, solver=self.solver)
        return with_probabilities(scores_of(inference), corpus, score)

    def scorer(self, corpus: Corpus) -> Callable[[Program], Floats]:
        """A function that scores the claims under other weights."""
        return lambda program: infer(program, corpus, self.solver).score

    def predict(self, excerpt: Excerpt, run: StoredRun) -> list[Breakdown]:
        tallies = super().predict(excerpt, run)
        stored = excerpt.corpus.numbers(DOMAIN, "credibility")
        held = np.where(np.isnan(excerpt.corpus.trust), stored, excerpt.corpus.trust)
        if not (outcomes := self._solve_with_sources_held(replace(excerpt.corpus, trust=held))):
            return tallies
        note = "The score comes from the rules, with each known source held as it is stored."
        return [
            replace(tally, outcome=found, notes=[note])
            for tally, found in zip(tallies, outcomes, strict=True)
        ]

    def explain(self, excerpt: Excerpt, run: StoredRun) -> Breakdown:
        if run.writing:
            return super().explain(excerpt, run)
        corpus = excerpt.corpus
        if any({"correct", "credible"} <= rule.uses for rule in self.program.rules):
            # Such rules give every passage that they weigh a credibility, though perhaps not its source.
            corpus = replace(excerpt.as_evaluated(run), ignored=np.zeros_like(corpus.ignored))
        corpus = replace(corpus.without_labels(corpus.labelled), trust=corpus.numbers(DOMAIN, "credibility"))
        breakdown = replace(self._slopes(corpus), late=set(np.flatnonzero(corpus.hidden).tolist()))
        for domain in breakdown.main_sources():
            outcomes = self._solve_with_sources_held(corpus.without_source(domain))
            breakdown.sources[domain].without = outcomes[0] if outcomes else None
        return breakdown

    def _slopes(self, corpus: Corpus) -> Breakdown:
        """What pulls on the first claim, at the stored scores. A rule on other data gets no pull."""
        on_claims = {at: rule for at, rule in enumerate(self.program.rules) if "correct" in rule.uses}
        local = {at: rule for at, rule in on_claims.items() if rule.uses <= BUILT_IN.keys()}
        stored = {CLAIM: "score", DOMAIN: "credibility", EVIDENCE: "credibility"}
        corpus = replace(corpus, last={kind: corpus.numbers(kind, name) for kind, name in stored.items()})
        grounding = ground(local, BUILT_IN, Observations(self.program, corpus, {}))
        by_rule, by_passage = defaultdict[int, float](float), np.zeros(corpus.count(EVIDENCE))
        for found in pulls(grounding, grounding.start()):
            ours = found.claim == 0
            if ours.any():
                by_rule[found.rule] += found.pull[ours].sum()
            through = ours & (found.passage >= 0) & ~np.isnan(found.pull)
            np.add.at(by_passage, found.passage[through], found.pull[through])
        rules = [
            RulePull(rule=rule.one_line, comment=rule.comment, pull=number(by_rule.get(at)))
            for at, rule in on_claims.items()
            if at in by_rule or at not in local
        ]
        return Breakdown(sources=by_source(corpus, 0, by_passage), rules=rules, notes=[SLOPES])

    def _solve_with_sources_held(self, corpus: Corpus) -> list[Outcome] | None:
        """None if a rule needs more than these few claims."""
        if any(rule.uses - BUILT_IN.keys() for rule in self.program.rules):
            return None
        try:
            score = infer(self.program, corpus, solver=quick_solver(self.program.rules)).score
        except SolveError:
            return None
        return list(map(outcome, verdicts_by_score(corpus, score), score))


def scores_of(inference: Inference) -> Scores:
    """All that an inference has to store, with no probabilities."""
    score = inference.score
    properties: dict[str, dict[str, Any]] = defaultdict(dict)
    atoms = []
    for predicate in inference.program.predicates.values():
        if predicate.stored and isinstance(predicate.origin, Property):
            kind = predicate.signatures[0][0]
            properties[kind][predicate.origin.name] = inference.by_row(predicate.name, kind)
        elif predicate.stored:
            atoms += _named_atoms(inference, predicate)
    return Scores(
        score,
        np.full(len(score), np.nan),
        verdicts_by_score(inference.corpus, score),
        inference.credibility,
        inference.objective,
        properties,
        atoms=atoms,
        details={"solver": inference.solver, "groundings": inference.groundings},
    )


def _named_atoms(inference: Inference, predicate: Predicate) -> list[dict[str, Any]]:
    found = inference.atoms(predicate.name)
    names = [
        column if kind == VALUE else np.array(inference.corpus.keys(kind), dtype=object)[column]
        for kind, column in zip(predicate.signatures[0], found.terms, strict=True)
    ]
    return [
        {"predicate": predicate.name, "terms": list(map(str, terms)), "value": value}
        for value, *terms in zip(found.values.tolist(), *names, strict=True)
    ]
