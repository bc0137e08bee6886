"""The entailment models of one judge: English, larger for close calls, and multilingual."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from claimeval import progress
from claimeval.errors import UnavailableError
from claimeval.reading.judges.nli.framing import PLAINLY_ASSERTED, framed_odds
from claimeval.reading.networks.entailment import entailment, network
from claimeval.reading.settings import TextSettings


class Question(NamedTuple):
    """Does the text entail the statement?"""

    statement: str
    text: str
    english: bool
    larger: bool = False


class Answer(NamedTuple):
    """The chances that it does, that it says neither, and that it contradicts it."""

    entails: float
    neutral: float
    contradicts: float


class Models:
    def __init__(self) -> None:
        settings = TextSettings.load()
        self._english, self._multilingual = settings.nli_model, settings.multilingual_nli_model
        self._larger = None if settings.second_nli_model.lower() == "none" else settings.second_nli_model
        self.names = self._english, self._multilingual, self._larger

    def answer_all(self, questions: Sequence[Question]) -> list[Answer]:
        models = [self._model_for(question.english, question.larger) for question in questions]
        answers: dict[int, Answer] = {}
        for model in set(models):
            rows = [row for row, chosen in enumerate(models) if chosen == model]
            logs = entailment([questions[row][:2] for row in rows], model)
            answers.update(zip(rows, map(Answer._make, np.exp(logs, dtype=float).tolist()), strict=True))
        return [answers[row] for row in range(len(questions))]

    def is_framed(self, statement: str, text: str) -> bool:
        """For English. On real pages in other languages, a third of plain statements looked framed."""
        odds = framed_odds(statement, text, self._english)
        if odds is None or odds < PLAINLY_ASSERTED:
            return False
        larger = self._model_for(english=True, larger=True)
        return odds + (framed_odds(statement, text, larger) or odds) > 0

    def is_name(self, word: str) -> bool:
        return _is_name(self._english, word)

    def _model_for(self, english: bool, larger: bool) -> str:
        if not english:
            return self._multilingual
        if larger and self._larger:
            try:
                network(self._larger)
            except UnavailableError as error:
                progress.note(f"Close calls get no second look. {error}")
                self._larger = None
        return (larger and self._larger) or self._english


@cache
def _is_name(model: str, word: str) -> bool:
    """A vocabulary lists common pieces first, so a name is cheaper to spell with its capital than without."""
    tokenizer = network(model).tokenizer
    capital, lower = (tokenizer.encode(form, add_special_tokens=False).ids for form in (word, word.lower()))
    return len(lower) > 1 or (len(capital) == 1 and capital < lower)
