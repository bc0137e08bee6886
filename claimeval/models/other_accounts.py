"""Accounts of a claim under models other than the default, from the credibility that they stored."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache

import numpy as np

from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, Corpus, Floats
from claimeval.errors import SolveError
from claimeval.grounding.facts import Observations
from claimeval.grounding.forces import forces
from claimeval.grounding.ground import ground
from claimeval.grounding.infer import infer, quick_solver
from claimeval.models.account import Account, Outcome, number, outcome, pulls_by_domain
from claimeval.models.verdicts import verdicts_by_score
from claimeval.rules import Program, parse
from claimeval.rules.predicates import BUILT_IN
from claimeval.rules.syntax import Rule
from claimeval.store.excerpts import Excerpt

SLOPES = (
    "A pull is minus the slope of the loss in this claim's score. At the optimum the rules' pulls cancel."
)
TALLY = "A pull is stance * strength * credibility, summed over a source's passages."

stored_program = lru_cache(maxsize=16)(parse)


def by_slopes(excerpt: Excerpt, corpus: Corpus, program: Program) -> Account:
    """What pushes on the first claim, at the stored scores. A rule on other data gets no pull."""
    on_claims = {at: rule for at, rule in enumerate(program.rules) if "correct" in rule.uses}
    local = {at: rule for at, rule in on_claims.items() if _is_local(rule)}
    stored = {CLAIM: "score", DOMAIN: "credibility", EVIDENCE: "credibility"}
    corpus = replace(corpus, last={kind: excerpt.numbers(kind, name) for kind, name in stored.items()})
    bound = ground(local, BUILT_IN, Observations(program, corpus, {}))
    by_rule, by_passage = defaultdict[int, float](float), np.zeros(corpus.count(EVIDENCE))
    for felt in forces(bound, bound.start()):
        ours = felt.claim == 0
        if ours.any():
            by_rule[felt.rule] += felt.push[ours].sum()
        through = ours & (felt.passage >= 0) & ~np.isnan(felt.push)
        np.add.at(by_passage, felt.passage[through], felt.push[through])
    heard = corpus.usable & (corpus.evidence_claim == 0)
    rules = [
        {"rule": rule.one_line, "comment": rule.comment, "pull": number(by_rule.get(at))}
        for at, rule in on_claims.items()
        if at in by_rule or at not in local
    ]
    sources = pulls_by_domain(corpus.evidence_domain[heard], by_passage[heard])
    return Account({}, sources=sources, rules=rules, notes=[SLOPES])


def solved_alone(excerpt: Excerpt, corpus: Corpus, program: Program) -> list[Outcome] | None:
    """Solve the excerpt with each source held at its stored credibility. None if a rule needs more."""
    if not all(map(_is_local, program.rules)):
        return None
    held = replace(corpus, trust=excerpt.numbers(DOMAIN, "credibility"))
    try:
        score = infer(program, held, solver=quick_solver(program)).score
    except SolveError:
        return None
    return list(map(outcome, verdicts_by_score(corpus, score), score))


def by_tally(excerpt: Excerpt, corpus: Corpus, claim: int) -> Account:
    """A vote in which each passage weighs its source's credibility."""
    heard = corpus.usable & (corpus.evidence_claim == claim)
    pulls = (corpus.side * corpus.strength * _credibility(excerpt)[corpus.evidence_domain])[heard]
    score = np.full(corpus.count(CLAIM), 0.5 + pulls.sum() / max(2 * np.abs(pulls).sum(), 1e-12))
    result = outcome(verdicts_by_score(corpus, score)[claim], score[claim])
    return Account(result, sources=pulls_by_domain(corpus.evidence_domain[heard], pulls), notes=[TALLY])


def _credibility(excerpt: Excerpt) -> Floats:
    return np.nan_to_num(excerpt.numbers(DOMAIN, "credibility"), nan=0.5)


def _is_local(rule: Rule) -> bool:
    return rule.uses <= BUILT_IN.keys()
