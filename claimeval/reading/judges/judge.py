"""What every judge is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from claimeval.reading.documents.document import Block, Document

STANCES = ("supports", "refutes", "neutral")


@dataclass(frozen=True)
class Passage:
    claim: str
    text: str
    title: str = ""
    date: str | None = None
    context: str | None = None
    """The excerpt of its page, if it was gathered."""

    @property
    def alone(self) -> Document:
        """Its own words, with no structure and no page around them."""
        return Document((Block(self.text or self.title),))


class Prediction(NamedTuple):
    side: int = 0
    confidence: float | None = None
    """From 0 to 1: how far the chance of its side exceeds the other two together. None if it is neutral."""
    quote: str | None = None
    """The deciding words, unless the passage itself shows them well."""


@dataclass(frozen=True)
class Judgement:
    """The chances that a document supports and refutes a claim. The rest is the chance of neither."""

    supports: float = 0.0
    refutes: float = 0.0
    quotes: tuple[str, ...] = ()
    """The document's own words that decide, the most telling first."""

    @property
    def side(self) -> int:
        """1, -1 or 0 for the likeliest of support, denial and neither. A tie is neither."""
        neither = 1 - self.supports - self.refutes
        if max(self.supports, self.refutes) <= neither or self.supports == self.refutes:
            return 0
        return 1 if self.supports > self.refutes else -1

    @property
    def chance(self) -> float:
        """That of the side taken."""
        return max(self.supports, self.refutes)


class Judge(Protocol):
    @property
    def version(self) -> str:
        """Changes with whatever changes its answers, so that stored predictions are judged again."""

    def judge(self, pairs: Sequence[tuple[str, Document]]) -> list[Judgement]:
        """A judgement for each claim and document. A failure is raised, and never given as neutral."""
