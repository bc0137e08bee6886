"""Judges a category's passages that have no given stance, and chooses the judge when the user has not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median
from typing import TypeVar

import numpy as np

from claimeval import progress
from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Ints
from claimeval.errors import StateError, UnavailableError
from claimeval.reading.checkable import PHRASE_WORDS, is_phrase
from claimeval.reading.judges.function import Function
from claimeval.reading.judges.judge import Passage, Prediction
from claimeval.reading.judges.svm import Classifier, Examples
from claimeval.reading.language import word_count

MANY_PASSAGES = 2_000
"""Past this, the entailment model needs minutes on a CPU."""
MANY_LABELS = 200
"""With so many labelled claims, a model that reads passages itself can do without good stances."""
FUNCTION = "function"

Key = TypeVar("Key", str, int)


@dataclass(frozen=True)
class Judged:
    method: str | None
    """None if no passage has a prediction."""
    rows: Ints
    """The passages that were judged now."""
    predictions: Sequence[Prediction]
    signature: str | None = None
    """Stored with each prediction, to tell later whether it is current."""
    classifier: Classifier | None = None
    """A new one, to be stored."""


def signature_of(method: str | Function) -> str:
    """The judge's name, and after a space whatever would change its answers."""
    from claimeval.reading.stance import load_judge

    return FUNCTION if callable(method) else f"{method} {load_judge(method).version}"


def due_claims(predictions: Iterable[tuple[Key, str | None]], signature: str, chosen: bool) -> set[Key]:
    """The claims to judge anew, given each waiting passage's claim and the signature of its prediction.

    Another judge's prediction stands, unless this judge was `chosen` just now.
    """

    def stands(stored: str | None) -> bool:
        if not stored or signature == FUNCTION:
            return False
        return stored == signature or not (chosen or stored.split()[0] in ("svm", signature.split()[0]))

    return {claim for claim, stored in predictions if not stands(stored)}


def statement_of(claim: str, query: str | None) -> str:
    """ "Broccoli" asserts nothing; the query that was made of it, "broccoli healthy food", does."""
    return query if query and claim in query and is_phrase(claim, templated=True) else claim


def with_predictions(corpus: Corpus, judged: Judged) -> Corpus:
    """The corpus with the new sides, and each predicted stance's strength scaled by its confidence."""
    side, confidence = (
        corpus.side.copy(),
        np.array(corpus.column(EVIDENCE, "predicted_confidence"), dtype=float),
    )
    side[judged.rows] = [prediction.side for prediction in judged.predictions]
    confidence[judged.rows] = np.array(
        [prediction.confidence for prediction in judged.predictions], dtype=float
    )
    confidence[_given(corpus)] = 1
    return replace(corpus, side=side, strength=corpus.strength * np.nan_to_num(confidence, nan=1))


def rejudge(corpus: Corpus, method: str | None = None, model_reads: bool = False) -> Corpus:
    """The sides as they would be if only `corpus.label` were known. Nothing fitted earlier is used."""
    method = "auto" if method in (None, FUNCTION) else method
    return with_predictions(corpus, Judging(corpus, None, model_reads).judge(str(method), chosen=True))


def _given(corpus: Corpus) -> np.ndarray:
    return np.array([stance is not None for stance in corpus.column(EVIDENCE, "stance")], dtype=bool)


class Judging:
    """`stored` is an earlier classifier, which is used again if the labels have barely changed.

    `model_reads` says that the model which will use the stances also learns from the passages' words.
    """

    def __init__(self, corpus: Corpus, stored: bytes | None = None, model_reads: bool = False) -> None:
        self._corpus, self._stored, self._model_reads = corpus, stored, model_reads
        self._claims = [text or "" for text in corpus.column(CLAIM, "text")]
        self._passages = corpus.passage_texts()
        self._given = _given(corpus)
        self._readable = corpus.present(EVIDENCE) & np.array(list(map(bool, self._passages)), dtype=bool)
        self._waiting = np.flatnonzero(self._readable & ~self._given)
        self._fresh: Classifier | None = None

    def judge(self, method: str | Function, last: str | None = None, chosen: bool = False) -> Judged:
        """`last` is the method that made the predictions now in the graph. See `due_claims` for `chosen`."""
        if method == "given":
            rows = np.flatnonzero(~self._given)
            return Judged(None, rows, [Prediction()] * len(rows))
        if not len(self._waiting):
            return Judged(last if (~self._given).any() else None, self._waiting, [])
        if method != "auto":
            return (
                self._by_svm("as chosen")
                if method == "svm"
                else self._by_reading(method, "as chosen", chosen)
            )
        if reason := self._reason_for_svm(last):
            return self._by_svm(reason)
        try:
            return self._by_reading("nli", "which needs no labels", chosen)
        except UnavailableError as error:
            if last not in (None, "svm") or self._classifier is None or not self._classifier.convincing:
                raise
            progress.note(str(error))
            return self._by_svm("since nli cannot run")

    def _reason_for_svm(self, last: str | None) -> str | None:
        claims = np.unique(self._corpus.evidence_claim[self._waiting])
        if median(word_count(self._claims[claim]) for claim in claims) <= PHRASE_WORDS:
            return "since the claims are short phrases" if self._classifier else None
        new = len(self._waiting)
        if last not in (None, "svm"):
            predicted = self._corpus.column(EVIDENCE, "predicted_stance")
            new = sum(predicted[row] is None for row in self._waiting.tolist())
        if new <= MANY_PASSAGES or self._classifier is None:
            return None
        if self._classifier.convincing:
            return "since they are many and the labels are enough to learn from"
        if self._model_reads and len(self._classifier.claims) >= MANY_LABELS:
            return "since they are many, though it is little better than chance here (nli is slower)"
        return None

    def _by_svm(self, reason: str) -> Judged:
        if self._classifier is None:
            raise StateError(
                "Stance by svm needs passages with text on two claims labelled true and two labelled false. "
                "Label more claims, or choose the stance method auto."
            )
        progress.note(f"Judging the stance of {len(self._waiting):,} passages by svm, {reason}.")
        sides = self._classifier.sides(self._pairs(self._waiting))
        return Judged("svm", self._waiting, list(map(Prediction, sides.tolist())), "svm", self._fresh)

    def _by_reading(self, method: str | Function, reason: str, chosen: bool) -> Judged:
        """Judges anew all the waiting passages of each claim that has one without a current prediction."""
        corpus, signature = self._corpus, signature_of(method)
        name = signature.split()[0]
        predicted, by = (corpus.column(EVIDENCE, column) for column in ("predicted_stance", "predicted_by"))
        claims = corpus.evidence_claim[self._waiting]
        stored = (predicted[row] and by[row] for row in self._waiting.tolist())
        due = due_claims(zip(claims.tolist(), stored, strict=True), signature, chosen)
        rows = self._waiting[np.isin(claims, list(due))]
        if not len(rows):
            return Judged(name, rows, [])
        from claimeval.reading.stance import predict

        amount = "1 passage" if len(rows) == 1 else f"{len(rows):,} passages"
        progress.note(f"Judging the stance of {amount} by {name}, {reason}.")
        statements = list(map(statement_of, self._claims, corpus.column(CLAIM, "search_query")))
        titles, dates, contexts = (
            corpus.column(EVIDENCE, column) for column in ("title", "date", "page_context")
        )
        passages = [
            Passage(statements[claim], self._passages[row], titles[row] or "", dates[row], contexts[row])
            for row, claim in zip(rows.tolist(), corpus.evidence_claim[rows].tolist(), strict=True)
        ]
        return Judged(name, rows, predict(passages, method), signature)

    @cached_property
    def _classifier(self) -> Classifier | None:
        """A passage's side in training is its given stance, or else its claim's label."""
        corpus = self._corpus
        by_label = np.nan_to_num(2 * corpus.label - 1).astype(np.int64)[corpus.evidence_claim]
        sides = np.where(self._given, corpus.side, by_label)
        rows = np.flatnonzero(self._readable & (sides != 0))
        examples = Examples.of(self._pairs(rows), sides[rows])
        if not examples.suffice:
            return None
        if self._stored and (stored := Classifier.from_bytes(self._stored)).serves(examples):
            return stored
        self._fresh = Classifier.fit(examples)
        return self._fresh

    def _pairs(self, rows: Ints) -> list[tuple[str, str]]:
        places = zip(self._corpus.evidence_claim[rows].tolist(), rows.tolist(), strict=True)
        return [(self._claims[claim], self._passages[row]) for claim, row in places]
