"""A rule file as a model: `paper`, and users' own."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np

from claimeval.corpus import Corpus, Scores
from claimeval.inference.held_out import with_probabilities
from claimeval.inference.infer import Inference, infer
from claimeval.inference.verdict import verdicts_by_score
from claimeval.rules import Program
from claimeval.rules.predicates import VALUE, Property


@dataclass(frozen=True)
class RuleModel:
    program: Program
    solver: str | None = None

    def score(self, corpus: Corpus) -> Scores:
        inference = infer(self.program, corpus, solver=self.solver)
        return with_probabilities(scores_of(inference), corpus, inference.score_with_fewer_labels)


def scores_of(inference: Inference) -> Scores:
    """All that an inference has to store, with no probabilities."""
    score, properties, atoms = inference.score, defaultdict[str, dict[str, Any]](dict), []
    for predicate in inference.program.predicates.values():
        kinds = predicate.signatures[0]
        if predicate.stored and isinstance(predicate.origin, Property):
            properties[kinds[0]][predicate.origin.name] = inference.by_row(predicate.name, kinds[0])
        elif predicate.stored:
            found = inference.atoms(predicate.name)
            names = [
                column if kind == VALUE else np.array(inference.corpus.keys(kind), dtype=object)[column]
                for kind, column in zip(kinds, found.terms, strict=True)
            ]
            rows = zip(found.values.tolist(), *names, strict=True)
            atoms += [
                {"predicate": predicate.name, "terms": list(map(str, terms)), "value": value}
                for value, *terms in rows
            ]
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
