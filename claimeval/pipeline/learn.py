"""Learns rule weights from a category's labels: to print them, or as a stage of an evaluation."""

from pathlib import Path
from typing import TypedDict

from claimeval import progress
from claimeval.corpus import Corpus
from claimeval.errors import InputError
from claimeval.pipeline.choosing import Choice, choose_model
from claimeval.pipeline.stance import judge_stances
from claimeval.rules import Program
from claimeval.solvers.solver import check_solver
from claimeval.store.locking import category_lock
from claimeval.store.snapshot import Snapshot
from claimeval.store.store import Store
from claimeval.validation.learning import (
    LEAST_LABELS,
    LEAST_OF_A_CLASS,
    Fit,
    Weights,
    can_learn,
    learn_weights,
)

_NEEDED = f"{LEAST_LABELS} labels, with {LEAST_OF_A_CLASS} true and {LEAST_OF_A_CLASS} not"


class HeldOut(TypedDict):
    log_loss: float
    accuracy: float


class Learned(TypedDict):
    category: str
    model: str
    labels: int
    rules: str
    weights: list[float | None]
    given_weights: list[float | None]
    before: HeldOut
    after: HeldOut


def learn(
    store: Store,
    category: str,
    *,
    model: str | None = None,
    rules: str | Path | Program | None = None,
    solver: str | None = None,
    stance: str | None = None,
) -> Learned:
    """Learn weights for a model's rules, by default the category's own, and store nothing.

    The result's `rules` is a rule file. Its `before` and `after` are measured on the claims that chose the
    weights, so they flatter them; `compare` with `learn` does not.
    """
    check_solver(solver)
    with category_lock(store, category):
        snapshot = Snapshot(store, category)
        choice = choose_model(snapshot, model, rules, solver, learn=True)
        corpus = snapshot.corpus()
        labels = int(corpus.labelled.sum())
        if not can_learn(corpus.label):
            true = int((corpus.label == 1).sum())
            raise InputError(
                f"Learning weights takes {_NEEDED}. {category!r} has {labels}, with {true} true."
            )
        corpus = judge_stances(store, corpus, choice.model, stance, write=False)
        assert choice.given is not None
        given, learned = learn_weights(choice.given, corpus, solver)
    _report(choice.given, learned.program)
    weights = [rule.weight for rule in learned.program.rules]
    heading = f"// {choice.name}, with weights learned from {labels:,} labels of {category}.\n\n"
    return {
        "category": category,
        "model": choice.name,
        "labels": labels,
        "rules": heading + choice.given.with_weights(weights).text,
        "weights": weights,
        "given_weights": [rule.weight for rule in choice.given.rules],
        "before": _summary(given),
        "after": _summary(learned),
    }


def with_current_weights(choice: Choice, corpus: Corpus, solver: str | None) -> Choice:
    """Where the choice is to learn weights, learn them, unless the stored ones still serve."""
    if choice.given is None or (choice.weights and choice.weights.are_current(corpus)):
        return choice
    weights = Weights.learn(choice.given, corpus, solver)
    if weights.labels:
        _report(choice.given, choice.given.with_weights(weights.values))
    else:
        progress.note(f"The weights stay as given until there are {_NEEDED}.")
    return choice.weighted(weights, solver)


def _report(given: Program, learned: Program) -> None:
    pairs = zip(given.rules, learned.rules, strict=True)
    if changed := sum(old.weight != new.weight for old, new in pairs):
        progress.note(f"The labels changed the weights of {changed} of {len(given.rules)} rules.")
    else:
        progress.note("No other weights did clearly better on held-out labels, so the given ones stay.")


def _summary(fit: Fit) -> HeldOut:
    return {"log_loss": float(fit.losses.mean()), "accuracy": float(fit.right.mean())}
