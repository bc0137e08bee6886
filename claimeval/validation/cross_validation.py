"""Scores models on labels that are hidden from them, and from everything that they build on."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from claimeval.corpus import EVIDENCE, Corpus, Mask
from claimeval.errors import InputError, SolveError, StateError
from claimeval.models.held_out import as_if_new
from claimeval.models.model import Model
from claimeval.reading.judging import rejudge
from claimeval.rules import Program
from claimeval.rules.pattern import Pattern
from claimeval.rules.predicates import Predicate, Property, Relationship
from claimeval.validation.measures import Answers

Split = tuple[Mask, Mask]
"""The claims whose labels a model may see, and those on which it is scored."""

_FROM_PREDICTED_STANCE = ("predicted_stance", "SUPPORTS_CLAIM", "DOES_NOT_SUPPORT_CLAIM")


@dataclass
class Trial:
    """One model's answers on each fold, and the time that it took for them all."""

    folds: list[Answers] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def answers(self) -> Answers:
        return Answers.joined(self.folds)


def cross_validate(
    models: Mapping[str, Model],
    corpus: Corpus,
    splits: Sequence[Split],
    stance: str | None,
    before_each: Callable[[], object] = lambda: None,
) -> dict[str, Trial]:
    """`stance` is the method that judges passages anew in each fold; None if all stances are given."""
    trials = defaultdict[str, Trial](Trial)
    users = [model for model in models.values() if model.needs_stance]
    for known, scored in splits:
        fold = as_if_new(corpus, known)
        if stance and users:
            fold = rejudge(fold, stance, model_reads=all(model.reads_passages for model in users))
        for name, model in models.items():
            before_each()
            started = time.perf_counter()
            try:
                scores = model.fit(fold)
            except (SolveError, StateError) as error:
                raise type(error)(f"{name}, on a fold of {corpus.category!r}: {error}") from error
            trials[name].seconds += time.perf_counter() - started
            trials[name].folds.append(Answers.of(scores, corpus.label, scored))
    return dict(trials)


def with_evidence_limited(corpus: Corpus, passages: int) -> Corpus:
    """At most so many passages for each claim, drawn at random. A greater limit keeps them and adds more."""
    by_id = np.argsort(corpus.keys(EVIDENCE))
    shuffled = np.random.default_rng(0).permutation(by_id[corpus.present(EVIDENCE)[by_id]])
    rows = shuffled[np.argsort(corpus.evidence_claim[shuffled], kind="stable")]
    claims = corpus.evidence_claim[rows]
    hidden = corpus.hidden.copy()
    hidden[rows] = np.arange(len(rows)) - np.searchsorted(claims, claims) >= passages
    return replace(corpus, hidden=hidden)


def refuse_leaks(program: Program, state: Mapping[str, Any]) -> None:
    """Refuse rules that read from the graph what an evaluation made with all the labels.

    `state` holds the category's properties.
    """
    tainted = [name.partition(".")[2] for name in state.get("computed", ()) if not name.endswith(".COPIES")]
    if state.get("stance_taken") == "svm":
        tainted += _FROM_PREDICTED_STANCE
    for predicate in program.predicates.values():
        for name in tainted:
            if _reads(predicate, name):
                raise InputError(
                    f"{predicate.place}: {predicate.name} reads {name}, which an evaluation made with all "
                    "the labels, so these rules cannot be cross-validated. Use the built-in predicates."
                )


def _reads(predicate: Predicate, name: str) -> bool:
    match predicate.origin:
        case Property() as origin:
            return origin.name == name and not predicate.inferred
        case Relationship() as origin:
            return origin.type == name
        case Pattern() as origin:
            return any(f"`{name}`" in part for part in (origin.clauses, *origin.results))
    return False
