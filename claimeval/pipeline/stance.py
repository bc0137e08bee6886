"""Chooses a category's judge, has it predict the stances that were not given, and stores the predictions.

The judges are imported on use, so an evaluation in which every stance is given never loads them.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from claimeval import progress
from claimeval.corpus import EVIDENCE, STANCES, Corpus
from claimeval.errors import InputError, StateError, UnavailableError
from claimeval.models.model import Model
from claimeval.reading.judges import JUDGES
from claimeval.reading.judges.judge import Passage, Prediction
from claimeval.store import stances
from claimeval.store.categories import read_category, read_fitted, remember, write_fitted
from claimeval.store.stances import StoredPrediction
from claimeval.store.store import Store

if TYPE_CHECKING:
    from claimeval.reading.judging import Judged

Method = str | Callable[[str, str], object]
"""One of `METHODS`, or a function of a claim and a text."""
METHODS = ("auto", "svm", *JUDGES, "given")
CLASSIFIER = "stance-svm"


def judge_stances(
    store: Store, corpus: Corpus, model: Model, method: Method | None = None, write: bool = True
) -> Corpus:
    """Give a side to each passage that has no stance, for `model` to use. Call it under the category's lock.

    With no `method`, the category's last is used, or else `auto`. A function is not remembered.
    """
    state = read_category(store, corpus.category)
    chosen, last = _chosen(state, method), state.get("stance_taken")
    # Until a prediction has been stored, only a passage that takes no side can lack a stance.
    if last or (not corpus.side.all() and stances.any_unjudged(store, corpus.category)):
        from claimeval.reading.judging import Judged, Judging, with_predictions

        judging = Judging(corpus, corpus.reader.fitted(CLASSIFIER), model.reads_passages)
        try:
            judged = judging.judge(chosen, last, chosen=method is not None)
        except UnavailableError as error:
            if chosen != "auto":
                raise
            progress.note(f"No new stances were judged, so the evaluation uses those that it has. {error}")
            judged = Judged(last, corpus.side[:0], [])
        if write:
            _store(store, corpus, judged, last)
        corpus = with_predictions(corpus, judged)
    if write and isinstance(method, str) and method != state.get("stance"):
        remember(store, corpus.category, stance=method)
    return corpus


def judge_claims(store: Store, category: str, claim_ids: Sequence[str], method: Method | None = None) -> None:
    """Judge and store these claims' passages alone. It needs no lock, and does not remember the method."""
    from claimeval.reading.judging import due_claims, signature_of, statement_of

    state = read_category(store, category)
    judge = _judge_in_use(state, method)
    if judge == "given":
        return
    signature = "svm" if judge == "svm" else signature_of(judge)
    waiting = stances.read_waiting(store, category, claim_ids)
    due = due_claims(((row.claim_id, row.predicted_by) for row in waiting), signature, method is not None)
    waiting = [row for row in waiting if row.claim_id in due]
    if not waiting:
        return
    passages = [
        Passage(row.claim if judge == "svm" else statement_of(row.claim, row.query), *row.passage)
        for row in waiting
    ]
    try:
        predictions = predict_in(store, category, passages, judge)
    except UnavailableError as error:
        if _chosen(state, method) != "auto":
            raise
        progress.note(f"No new stances were judged. {error}")
        return
    taken = read_category(store, category).get("stance_taken") or signature.split()[0]
    remember(store, category, stance_taken=taken, stale=True)
    rows = [
        _stored(row.id, prediction, signature) for row, prediction in zip(waiting, predictions, strict=True)
    ]
    stances.write_predictions(store, category, rows)


def claims_to_judge(store: Store, category: str, method: str | None = None) -> list[str]:
    """The claims for `judge_claims`. There are none if the judge may be `svm`, which needs them all."""
    from claimeval.reading.judging import due_claims, signature_of

    state = read_category(store, category)
    if not (state.get("stance_taken") or stances.any_unjudged(store, category)):
        return []
    judge = _judge_in_use(state, method)
    undecided = _chosen(state, method) == "auto" and not state.get("stance_taken")
    if judge not in JUDGES or (undecided and stances.has_both_labels(store, category)):
        return []
    stored = ((key, by) for key, found in stances.read_signatures(store, category).items() for by in found)
    return sorted(due_claims(stored, signature_of(judge), method is not None))


def predict_in(
    store: Store, category: str, passages: Sequence[Passage], method: Method | None = None
) -> list[Prediction]:
    """Judge passages with the category's judge. They need not be in the category, and nothing is stored."""
    judge = _judge_in_use(read_category(store, category), method)
    if judge == "given" or not passages:
        return [Prediction()] * len(passages)
    if judge != "svm":
        from claimeval.reading.stance import predict

        return predict(passages, judge)
    from claimeval.reading.judges.svm import Classifier

    if not (stored := read_fitted(store, category, CLASSIFIER)):
        raise StateError(f"Category {category!r} has no stance classifier. Evaluate it with the stance svm.")
    judgements = Classifier.from_bytes(stored).judge([(passage.claim, passage.alone) for passage in passages])
    return [Prediction(judgement.side) for judgement in judgements]


def stance_method(store: Store, category: str) -> str:
    """The method that made the category's predictions, or else the one that it would use."""
    state = read_category(store, category)
    return str(state.get("stance_taken") or state.get("stance") or "auto")


def check_method(method: Method) -> Method:
    if not callable(method) and method not in METHODS:
        raise InputError(f"There is no stance method {method!r}. Choose from {', '.join(METHODS)}.")
    return method


def _chosen(state: Mapping[str, Any], method: Method | None) -> Method:
    """The method asked for, or else the category's last, or else `auto`."""
    return check_method(method or state.get("stance") or "auto")


def _judge_in_use(state: Mapping[str, Any], method: Method | None) -> Method:
    """The chosen method. For `auto`, that is `svm` if the last evaluation used it, and otherwise `nli`."""
    chosen = _chosen(state, method)
    if chosen != "auto":
        return chosen
    return "svm" if state.get("stance_taken") == "svm" else "nli"


def _stored(key: str, prediction: Prediction, signature: str | None) -> StoredPrediction:
    stance = STANCES[prediction.side] if signature else None
    return StoredPrediction(key, stance, prediction.confidence, prediction.quote, signature)


def _store(store: Store, corpus: Corpus, judged: "Judged", last: str | None) -> None:
    """Write the predictions that changed, any new classifier, and the method that made them."""
    category, ids = corpus.category, corpus.keys(EVIDENCE)
    names = ("predicted_stance", "predicted_confidence", "predicted_by")
    stance, confidence, by = (corpus.column(EVIDENCE, name) for name in names)
    changes = []
    for row, prediction in zip(judged.rows.tolist(), judged.predictions, strict=True):
        new = _stored(ids[row], prediction, judged.signature)
        same = (new.stance, new.confidence, new.by) == (stance[row], confidence[row], by[row])
        if not same or prediction.side != corpus.side[row]:
            changes.append((corpus.evidence_claim[row], new))
    if changes:
        # First, so that the next evaluation looks at every passage even if this one is cut short.
        remember(store, category, stance_taken=judged.method or last, stale=True)
        stances.write_predictions(
            store, category, [new for _, new in sorted(changes, key=lambda pair: pair[0])]
        )
    if classifier := judged.classifier:
        store.transact(
            lambda transaction: write_fitted(transaction, category, CLASSIFIER, classifier.to_bytes())
        )
    if judged.method != last:
        remember(store, category, stance_taken=judged.method)
