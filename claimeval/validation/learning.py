"""Learns rule weights that make held-out labels likely.

The likelihood is that of each label given the scores of a solve that did not see it, after calibration.
It is raised one weight at a time. That needs no gradient, so any program that can be solved can be learned.
"""

import json
import math
from collections.abc import Callable, Hashable
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Self

import numpy as np

from claimeval import progress
from claimeval.corpus import CLAIM, Corpus, Floats, Mask, Scores
from claimeval.errors import SolveError
from claimeval.grounding.infer import quick_solver
from claimeval.models.calibration import PlattScaling
from claimeval.models.catalog import model_of_rules
from claimeval.models.held_out import as_if_new, stratified_folds
from claimeval.models.model import Model
from claimeval.models.verdicts import is_tie
from claimeval.rules import Program
from claimeval.rules.syntax import Logical, Rule

LEAST_LABELS, LEAST_OF_A_CLASS = 20, 5
ENOUGH_HELD_OUT = 1_500
"""No further fold is held out once this many claims are."""
STEPS = (4.0, 2.0)
GREATEST_FACTOR = 1024.0
STANDARD_ERRORS = 3.0
"""A pass tries some twenty moves. At two standard errors one of them would often win by luck."""
LEAST_GAIN = 5e-4
"""In log loss for each claim. A smaller gain is not worth a change to the user's weights."""
RELEARN_SHARE = 0.1
"""Weights are learned again once more than this share of the labels have been added, changed or removed."""


Scorer = Callable[[Program], Floats]
"""Scores every claim of one corpus by the rules that it is given."""


@dataclass(frozen=True)
class Fit:
    """A program, and how it does on the held-out claims."""

    program: Program
    losses: Floats
    right: Mask

    def beats(self, other: "Fit") -> bool:
        """Whether the loss is lower by more than chance would make it."""
        gains = other.losses - self.losses
        return bool(gains.mean() > max(LEAST_GAIN, STANDARD_ERRORS * gains.std(ddof=1) / np.sqrt(len(gains))))


@dataclass(frozen=True)
class Weights:
    values: list[float | None]
    """For each rule; None for a hard one."""
    rules: str
    """A digest of the rules as given."""
    labels: dict[str, float]
    """Those that they were learned from, by claim id. Empty if they were too few."""

    @classmethod
    def learn(cls, program: Program, corpus: Corpus, solver: str | None) -> Self:
        """The given weights, if the labels are too few."""
        if not can_learn(corpus.label):
            return cls([rule.weight for rule in program.rules], _digest(program), {})
        _, learned = learn_weights(program, corpus, solver)
        return cls([rule.weight for rule in learned.program.rules], _digest(program), _labels(corpus))

    def belong_to(self, program: Program) -> bool:
        return self.rules == _digest(program)

    def are_current(self, corpus: Corpus) -> bool:
        changed = {key for key, _ in self.labels.items() ^ _labels(corpus).items()}
        return len(changed) <= RELEARN_SHARE * len(self.labels)

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(**json.loads(data))


@dataclass(frozen=True)
class Learning(Model):
    """Learns anew on every corpus that it scores, as cross-validation needs."""

    program: Program
    solver: str | None = None

    @property
    def rules(self) -> Program:
        return self.program

    @property
    def reads_passages(self) -> bool:  # type: ignore[override]
        return model_of_rules(self.program).reads_passages

    def fit(self, corpus: Corpus) -> Scores:
        learned = self.program.with_weights(Weights.learn(self.program, corpus, self.solver).values)
        return model_of_rules(learned, self.solver).fit(corpus)


def can_learn(labels: Floats) -> bool:
    true, others = (labels == 1).sum(), (labels < 1).sum()
    return bool(true + others >= LEAST_LABELS and min(true, others) >= LEAST_OF_A_CLASS)


def learn_weights(program: Program, corpus: Corpus, solver: str | None) -> tuple[Fit, Fit]:
    """The fit of the given weights, and that of the learned ones. The labels must pass `can_learn`.

    A weight moves only if that lowers the loss beyond chance, and leaves no fewer claims right than at first.
    """
    fit = _held_out_fit(corpus, model_of_rules(program, quick_solver(program.rules, solver)).scorer)
    given = best = fit(program)

    def climb(start: Fit, twins: list[int], factor: float) -> Fit:
        while candidate := _moved(start.program, program, twins, factor):
            try:
                trial = fit(candidate)
            except SolveError:
                break
            if not trial.beats(start) or trial.right.sum() < given.right.sum():
                break
            start = trial
        return start

    # From the end, so that a user's rule is blamed before those of the model that the file includes.
    all_twins = _twins(program)[::-1]
    for step in STEPS:
        for done, twins in enumerate(all_twins):
            progress.advance("Learning weights", done, len(all_twins))
            raised = climb(best, twins, step)
            best = climb(best, twins, 1 / step) if raised is best else raised
        progress.advance("Learning weights", len(all_twins), len(all_twins))
        if best is given:
            break
    return given, best


def _held_out_fit(corpus: Corpus, scorer: Callable[[Corpus], Scorer]) -> Callable[[Program], Fit]:
    fold_of = stratified_folds(corpus)
    sizes = np.bincount(fold_of[fold_of >= 0])
    folds = [fold_of == fold for fold in np.flatnonzero(sizes.cumsum() - sizes < ENOUGH_HELD_OUT)]
    scorers = [scorer(as_if_new(corpus, ~fold)) for fold in folds]
    true = np.concatenate([corpus.label[fold] == 1 for fold in folds])

    def fit(program: Program) -> Fit:
        scores = np.concatenate([score(program)[fold] for score, fold in zip(scorers, folds, strict=True)])
        # What the verdict takes for a tie is one here too, or weights could squeeze every score into it.
        scores[is_tie(scores)] = 0.5
        # Mirrored, so that the curve stays centred on 0.5, where verdicts turn.
        calibration = PlattScaling.fit(np.append(scores, 1 - scores), np.append(true, ~true).astype(float))
        chances = (calibration(scores) if calibration else scores).clip(1e-6, 1 - 1e-6)
        losses = -np.log(np.where(true, chances, 1 - chances))
        return Fit(program, losses, (scores > 0.5) == true)

    return fit


def _twins(program: Program) -> list[list[int]]:
    """The positions of the weighted rules. A rule and its contrapositive are one term, and move together."""
    positions: dict[Hashable, list[int]] = {}
    for position, rule in enumerate(program.rules):
        if rule.weight:
            positions.setdefault(_meaning(rule), []).append(position)
    return list(positions.values())


def _meaning(rule: Rule) -> Hashable:
    if not isinstance(rule.formula, Logical):
        return rule.body
    violation = rule.formula.violation
    return frozenset(violation.holds), frozenset(violation.fails), violation.comparisons, rule.squared


def _moved(program: Program, given: Program, twins: list[int], factor: float) -> Program | None:
    """None where that would take the weights too far from the given ones."""
    weights = [
        rule.weight * factor if rule.weight and position in twins else rule.weight
        for position, rule in enumerate(program.rules)
    ]
    in_all = (weights[twins[0]] or 0) / (given.rules[twins[0]].weight or 1)
    return program.with_weights(weights) if 1 / GREATEST_FACTOR <= in_all <= GREATEST_FACTOR else None


def _digest(program: Program) -> str:
    return sha256(json.dumps([rule.text for rule in program.rules]).encode()).hexdigest()


def _labels(corpus: Corpus) -> dict[str, float]:
    pairs = zip(corpus.keys(CLAIM), corpus.label.tolist(), strict=True)
    return {key: label for key, label in pairs if not math.isnan(label)}
