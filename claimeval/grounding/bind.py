"""Builds the solver's problem from a program's rules and a corpus's values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from pydantic import PositiveInt

from claimeval.corpus import CLAIM, DOMAIN, Floats, Ints, Mask
from claimeval.errors import LimitError
from claimeval.grounding.bindings import Binder, TooEarlyError
from claimeval.grounding.facts import Facts, Observations
from claimeval.grounding.ground import Draft, ground
from claimeval.grounding.unknowns import Family, Mention, Unknowns
from claimeval.rules.checks import Predicates, typings
from claimeval.rules.predicates import VALUE
from claimeval.rules.syntax import Rule
from claimeval.settings import Section
from claimeval.solvers.problem import Entries, Problem, Terms

HELD_SOURCES = "your setting to trust or distrust a source"
BUDGETS_IN_ALL = 5
"""All rules together may ground this many times what one may."""


class GroundingSettings(Section):
    grounding_budget: PositiveInt = 20_000_000


@dataclass(frozen=True)
class Bound:
    """A problem, with what it takes to read its answer."""

    problem: Problem
    rules: Sequence[int | None]
    """For each of the problem's `Terms`, its rule's position in the program."""
    layout: Mapping[Family, tuple[int, Facts]]
    mentioned: Mask
    observations: Observations

    def start(self) -> Floats:
        """The stored solution, where there is one."""
        values = np.full(len(self.mentioned), np.nan)
        for kind, last in self.observations.corpus.last.items():
            if place := self.layout.get(("correct" if kind == CLAIM else "credible", (kind,))):
                values[place[0] : place[0] + len(last)] = last
        return values

    def atoms(self, values: Floats) -> dict[Family, Facts]:
        """The inferred atoms that some ground rule mentions."""
        found = {}
        for family, (first, atoms) in self.layout.items():
            span = slice(first, first + len(atoms.values))
            facts = Facts(tuple(map(self.observations.names.decode, family[1], atoms.terms)), values[span])
            found[family] = facts if self.mentioned[span].all() else facts.take(self.mentioned[span])
        return found

    def describe(self, variable: int, predicates: Predicates) -> str:
        """A variable as an atom, such as Correct("c12")."""
        (key, kinds), first, atoms = next(
            (family, first, atoms)
            for family, (first, atoms) in self.layout.items()
            if first <= variable < first + len(atoms.values)
        )
        names, codes = self.observations.names, [column[[variable - first]] for column in atoms.terms]
        terms = [
            names.decode(kind, code)[0] if kind == VALUE else self.observations.corpus.keys(kind)[code[0]]
            for kind, code in zip(kinds, codes, strict=True)
        ]
        return f"{predicates[key].name}({', '.join(map(repr, map(str, terms)))})"


def bind(rules: Mapping[int, Rule], predicates: Predicates, observations: Observations) -> Bound:
    unknowns = Unknowns(predicates, observations)
    drafts: list[tuple[int | None, Draft]] = [*_ground_all(rules, predicates, observations, unknowns)]
    corpus = observations.corpus
    held = np.flatnonzero(~np.isnan(corpus.trust) & ~corpus.ignored)
    infers_credibility = predicates["credible"].inferred and any("credible" in r.uses for r in rules.values())
    if len(held) and infers_credibility:
        mention = unknowns.mention(("credible", (DOMAIN,)), (held,), len(held))
        drafts.append((None, Draft(-corpus.trust[held], [(mention, 1.0, None)], equality=True)))

    variables = unknowns.number()
    terms = [_numbered(draft, None if at is None else rules[at], variables) for at, draft in drafts]
    mentioned = np.zeros(unknowns.count, dtype=bool)
    for numbers in {id(numbers): numbers for numbers in variables.values()}.values():
        mentioned[numbers] = True
    lower, upper = np.empty(unknowns.count), np.empty(unknowns.count)
    for (key, _), (first, atoms) in unknowns.layout.items():
        span = slice(first, first + len(atoms.values))
        lower[span], upper[span] = predicates[key].low, predicates[key].high
    problem = Problem(lower, np.where(mentioned, upper, lower), terms)
    return Bound(problem, [position for position, _ in drafts], unknowns.layout, mentioned, observations)


def _numbered(draft: Draft, rule: Rule | None, variables: Mapping[Mention, Ints]) -> Terms:
    """With no rule, the terms are those that hold the user's sources."""
    entries = tuple(
        Entries(variables[mention], factors, owners) for mention, factors, owners in draft.entries
    )
    if rule is None:
        return Terms(HELD_SOURCES, draft.offset, entries, None, False, draft.equality)
    return Terms(str(rule), draft.offset, entries, rule.weight, rule.squared, draft.equality)


def _ground_all(
    rules: Mapping[int, Rule], predicates: Predicates, observations: Observations, unknowns: Unknowns
) -> list[tuple[int, Draft]]:
    budget = GroundingSettings.load().grounding_budget
    drafts: list[tuple[int, Draft]] = []
    waiting = [(position, typing) for position, rule in rules.items() for typing in typings(rule, predicates)]
    spent = 0
    for may_close in (False, True):
        later = []
        for position, typing in waiting:
            rule = rules[position]
            allow = _limit(rule, budget, BUDGETS_IN_ALL * budget - spent)
            try:
                draft = ground(Binder(rule, typing, predicates, observations, unknowns, allow, may_close))
            except TooEarlyError:
                later.append((position, typing))
            else:
                drafts.append((position, draft))
                spent += max([len(draft.offset), *(mention.size for mention, _, _ in draft.entries)])
        # Priors go last, so that they cover what the other rules mention.
        waiting = sorted(later, key=lambda task: len(rules[task[0]].atoms) == 1)
    return drafts


def _limit(rule: Rule, budget: int, left: int) -> Callable[[int], None]:
    def allow(rows: int) -> None:
        if rows > min(budget, left):
            past = f"the budget of {budget:,}" if rows > budget else f"the {left:,} that earlier rules leave"
            raise LimitError(
                f"{rule}\nGrounding this rule takes about {rows:,} rows, past {past}. "
                "Tie its variables together, or raise CLAIMEVAL_GROUNDING_BUDGET."
            )

    return allow
