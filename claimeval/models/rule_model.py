"""A rule file as a model: `paper`, and users' own."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from claimeval.corpus import Corpus, Scores
from claimeval.grounding.infer import Inference, infer
from claimeval.models.held_out import with_probabilities
from claimeval.models.verdicts import verdicts_by_score
from claimeval.rules import Program
from claimeval.rules.predicates import VALUE, Predicate, Property


@dataclass(frozen=True)
class RuleModel:
    program: Program
    solver: str | None = None

    def score(self, corpus: Corpus) -> Scores:
        inference = infer(self.program, corpus, solver=self.solver)
        return with_probabilities(scores_of(inference), corpus, inference.score_with_fewer_labels)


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
