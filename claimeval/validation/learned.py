"""Rules with weights learned from the labels, and how those are kept between runs."""

import json
import math
from dataclasses import asdict, dataclass
from hashlib import sha256
from typing import Self

from claimeval.corpus import CLAIM, Corpus, Scores
from claimeval.grounding.infer import infer, quick_solver
from claimeval.models.catalog import model_of_rules
from claimeval.models.model import Model
from claimeval.rules import Program
from claimeval.validation.learning import Fit, Scorer, can_learn, learn_weights

RELEARN_SHARE = 0.1
"""Weights are learned again once more than this share of the labels have been added, changed or removed."""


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
        _, learned = fit_weights(program, corpus, solver)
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


def fit_weights(program: Program, corpus: Corpus, solver: str | None) -> tuple[Fit, Fit]:
    """As `learn_weights`. A model that has signals gives its own scorer, which computes them once."""
    solver = quick_solver(program.rules, solver)
    model = model_of_rules(program, solver)

    def scorer(fold: Corpus) -> Scorer:
        return lambda weighted: infer(weighted, fold, solver=solver).score

    return learn_weights(program, corpus, getattr(model, "scorer", scorer))


def _digest(program: Program) -> str:
    return sha256(json.dumps([rule.text for rule in program.rules]).encode()).hexdigest()


def _labels(corpus: Corpus) -> dict[str, float]:
    pairs = zip(corpus.keys(CLAIM), corpus.label.tolist(), strict=True)
    return {key: label for key, label in pairs if not math.isnan(label)}
