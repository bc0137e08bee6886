"""Judges the passages that have no given stance, and chooses the method when the user has not."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

import numpy as np

from claimeval import progress
from claimeval.corpus import CLAIM, EVIDENCE, Corpus, Ints
from claimeval.errors import StateError, UnavailableError
from claimeval.reading.judges.nli import entailment_sides
from claimeval.reading.judges.svm import Classifier, Examples
from claimeval.reading.networks.cache import Pair

MANY_PASSAGES = 2_000
"""Past this, the entailment model needs minutes on a CPU."""
MANY_LABELS = 200
"""With so many labelled claims, a model that reads passages itself can do without good stances."""
PHRASE_WORDS = 2
"""A claim this short asserts nothing that a passage could entail."""
COMPLETED_WORDS = 6
"""A claim up to this long is read as the search query that was made of it."""


@dataclass(frozen=True)
class Judgement:
    method: str | None
    """None if nothing was predicted."""
    corpus: Corpus
    """With the new sides."""
    rows: Ints
    """The passages that were judged."""
    classifier: Classifier | None = None
    """A new one, to be stored."""


class Judge:
    """`stored` is an earlier classifier, which is used again if the labels have barely changed.

    `model_reads` says that the model which will use the stances also learns from the passages' words.
    """

    def __init__(self, corpus: Corpus, stored: bytes | None = None, model_reads: bool = False) -> None:
        self._corpus, self._stored, self._model_reads = corpus, stored, model_reads
        self._claims = [text or "" for text in corpus.column(CLAIM, "text")]
        self._passages = corpus.passage_texts()
        stances = corpus.column(EVIDENCE, "stance")
        self._given = np.array([stance is not None for stance in stances], dtype=bool)
        self._readable = corpus.present(EVIDENCE) & np.array(list(map(bool, self._passages)), dtype=bool)
        self._waiting = np.flatnonzero(self._readable & ~self._given)
        self._fresh: Classifier | None = None

    def judge(self, method: str, last: str | None = None) -> Judgement:
        """`last` is the method that made the predictions now in the graph."""
        if method == "given":
            return self._judgement(None, np.flatnonzero(~self._given), 0)
        if not len(self._waiting):
            return self._judgement(last if (~self._given).any() else None, self._waiting, 0)
        if method != "auto":
            return self._by_svm("as chosen") if method == "svm" else self._by_nli("as chosen")
        if reason := self._reason_for_svm(last):
            return self._by_svm(reason)
        try:
            return self._by_nli("which needs no labels")
        except UnavailableError as error:
            if last == "nli" or self._classifier is None or not self._classifier.convincing:
                raise
            progress.note(str(error))
            return self._by_svm("since nli cannot run")

    def _reason_for_svm(self, last: str | None) -> str | None:
        claims = np.unique(self._corpus.evidence_claim[self._waiting])
        if median(len(self._claims[claim].split()) for claim in claims) <= PHRASE_WORDS:
            return "since the claims are short phrases" if self._classifier else None
        new = len(self._waiting)
        if last == "nli":
            predicted = self._corpus.column(EVIDENCE, "predicted_stance")
            new = sum(predicted[row] is None for row in self._waiting.tolist())
        if new <= MANY_PASSAGES or self._classifier is None:
            return None
        if self._classifier.convincing:
            return "since they are many and the labels are enough to learn from"
        if self._model_reads and len(self._classifier.claims) >= MANY_LABELS:
            return "since they are many, though it is little better than chance here (--stance nli is slower)"
        return None

    def _announce(self, method: str, reason: str) -> None:
        progress.note(f"Judging the stance of {len(self._waiting):,} passages by {method}, {reason}.")

    def _by_svm(self, reason: str) -> Judgement:
        if self._classifier is None:
            raise StateError(
                "Stance by svm needs passages with text on two claims labelled true and two labelled false. "
                "Label more claims, or evaluate with --stance auto."
            )
        self._announce("svm", reason)
        sides = self._classifier.sides(self._pairs(self._waiting, self._claims))
        return replace(self._judgement("svm", self._waiting, sides), classifier=self._fresh)

    def _by_nli(self, reason: str) -> Judgement:
        self._announce("nli", reason)
        # "Broccoli" asserts nothing; the query that was made of it, "broccoli healthy food", does.
        statements = [
            query if query and claim in query and len(claim.split()) <= COMPLETED_WORDS else claim
            for claim, query in zip(self._claims, self._corpus.column(CLAIM, "search_query"), strict=True)
        ]
        return self._judgement("nli", self._waiting, entailment_sides(self._pairs(self._waiting, statements)))

    def _judgement(self, method: str | None, rows: Ints, sides: Ints | int) -> Judgement:
        side = self._corpus.side.copy()
        side[rows] = sides
        return Judgement(method, replace(self._corpus, side=side), rows)

    @cached_property
    def _classifier(self) -> Classifier | None:
        """A passage's side in training is its given stance, or else its claim's label."""
        corpus = self._corpus
        by_label = np.nan_to_num(2 * corpus.label - 1).astype(np.int64)[corpus.evidence_claim]
        sides = np.where(self._given, corpus.side, by_label)
        rows = np.flatnonzero(self._readable & (sides != 0))
        examples = Examples.of(self._pairs(rows, self._claims), sides[rows])
        if not examples.suffice:
            return None
        if self._stored and (stored := Classifier.from_bytes(self._stored)).serves(examples):
            return stored
        self._fresh = Classifier.fit(examples)
        return self._fresh

    def _pairs(self, rows: Ints, claims: Sequence[str]) -> list[Pair]:
        places = zip(self._corpus.evidence_claim[rows].tolist(), rows.tolist(), strict=True)
        return [(claims[claim], self._passages[row]) for claim, row in places]


def rejudge(corpus: Corpus, method: str | None = None, model_reads: bool = False) -> Corpus:
    """The sides as they would be if only `corpus.label` were known. Nothing fitted earlier is used."""
    return Judge(corpus, None, model_reads).judge(method or "auto").corpus
