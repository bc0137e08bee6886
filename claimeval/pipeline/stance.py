"""The stance stage of an evaluation. Where every stance is given, it reads and imports next to nothing."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from claimeval import progress
from claimeval.corpus import EVIDENCE, STANCES, Corpus, Model
from claimeval.errors import InputError, StateError, UnavailableError
from claimeval.models.catalog import reads_passages
from claimeval.store.categories import read_category, read_fitted, remember, write_fitted
from claimeval.store.stances import any_unjudged, write_predictions
from claimeval.store.store import Store

if TYPE_CHECKING:
    from claimeval.reading.stance import Judgement

METHODS = ("auto", "svm", "nli", "given")
CLASSIFIER = "stance-svm"


def judge_stances(
    store: Store, corpus: Corpus, model: Model, method: str | None = None, write: bool = True
) -> Corpus:
    """Give a side to each passage that has no stance, for `model` to use. Call it under the category's lock.

    With no `method`, the category's last is used, or else `auto`.
    """
    state = read_category(store, corpus.category)
    chosen, last = check_method(method or state.get("stance") or "auto"), state.get("stance_taken")
    # Until a prediction has been stored, only a passage that takes no side can lack a stance.
    if last or (not corpus.side.all() and any_unjudged(store, corpus.category)):
        stored = corpus.reader.fitted(CLASSIFIER)
        try:
            judgement = _judge(corpus, chosen, stored, last, reads_passages(model))
        except UnavailableError as error:
            if chosen != "auto":
                raise
            progress.note(f"No new stances were judged, so the evaluation uses those that it has. {error}")
        else:
            if write:
                _store(store, corpus, judgement, last)
            corpus = judgement.corpus
    if write and method and method != state.get("stance"):
        remember(store, corpus.category, stance=method)
    return corpus


def stance_method(store: Store, category: str) -> str:
    """The method that made the category's predictions, or else the one that it would use."""
    state = read_category(store, category)
    return str(state.get("stance_taken") or state.get("stance") or "auto")


def judge_pairs(
    store: Store, category: str, pairs: Sequence[tuple[str, str]], method: str | None = None
) -> list[str]:
    """The stance of each claim and passage, by the category's method. Nothing is stored."""
    chosen = check_method(method or stance_method(store, category))
    readable = np.array([bool(passage and passage.strip()) for _, passage in pairs], dtype=bool)
    sides = np.zeros(len(pairs), dtype=np.int64)
    if chosen != "given" and readable.any():
        from claimeval.reading.judges.nli import entailment_sides
        from claimeval.reading.judges.svm import Classifier

        judge = entailment_sides
        if chosen == "svm":
            if not (stored := read_fitted(store, category, CLASSIFIER)):
                raise StateError(
                    f"Category {category!r} has no stance classifier. Evaluate it with --stance svm."
                )
            judge = Classifier.from_bytes(stored).sides
        sides[readable] = judge(list(compress(pairs, readable)))
    return [STANCES[side] for side in sides.tolist()]


def check_method(method: str) -> str:
    if method not in METHODS:
        raise InputError(f"There is no stance method {method!r}. Choose from {', '.join(METHODS)}.")
    return method


def _judge(
    corpus: Corpus, method: str, stored: bytes | None, last: str | None, model_reads: bool
) -> "Judgement":
    from claimeval.reading.stance import Judge

    return Judge(corpus, stored, model_reads).judge(method, last)


def _store(store: Store, corpus: Corpus, judgement: "Judgement", last: str | None) -> None:
    category, rows, sides = corpus.category, judgement.rows, judgement.corpus.side
    ids, predicted = corpus.keys(EVIDENCE), corpus.column(EVIDENCE, "predicted_stance")
    changes = defaultdict(list)
    for row in rows[np.argsort(corpus.evidence_claim[rows], kind="stable")].tolist():
        stance = STANCES[sides[row]] if judgement.method else None
        if stance != predicted[row] or sides[row] != corpus.side[row]:
            changes[stance].append(ids[row])
    if changes:
        # First, so that the next evaluation looks at every passage even if this one is cut short.
        remember(store, category, stance_taken=judgement.method or last, stale=True)
        write_predictions(store, category, changes)
    if classifier := judgement.classifier:
        store.transact(
            lambda transaction: write_fitted(transaction, category, CLASSIFIER, classifier.to_bytes())
        )
    if judgement.method != last:
        remember(store, category, stance_taken=judgement.method)
