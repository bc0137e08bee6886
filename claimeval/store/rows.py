"""The dicts in which callers get claims, sources and passages. The API's schemas are made from these types.

A row has every declared key, with None where the node lacks it. It also has the node's other properties: the
user's own columns, and those that models and gathering add.
"""

from typing import Annotated, Any, Generic, Literal, TypeVar, cast, get_type_hints

from pydantic import Field
from typing_extensions import TypedDict  # Before Python 3.12, pydantic cannot read the one in `typing`.

from claimeval.corpus import word
from claimeval.files.cells import as_text
from claimeval.files.layouts import INTERNAL
from claimeval.store.store import Row

R = TypeVar("R")

# Unlike a field's docstring, these descriptions pass to every type that has the field.
Label = Annotated[str | None, Field(description="What the user said: true, false or half-true.")]
Verdict = Annotated[
    str | None,
    Field(description="true, false, half-true, conflicting or insufficient; null before an evaluation."),
]
Score = Annotated[float | None, Field(description="The model's value, from 0 to 1.")]
Probability = Annotated[
    float | None,
    Field(description="The calibrated chance that it is true. With no evidence, it is only a prior."),
]
Trust = Annotated[str | None, Field(description="What the user said: trust, distrust or ignore.")]
Stale = Annotated[bool, Field(description="Whether the data has changed since the last evaluation.")]
Side = Literal["supports", "refutes", "neutral"]

_PLAIN = {str, int, float, bool}


class Claim(TypedDict):
    """A claim, with the user's own columns too."""

    category: str
    id: str
    text: str | None
    label: Label
    speaker: str | None
    date: str | None
    group: str | None
    score: Score
    probability: Probability
    verdict: Verdict
    model_verdict: str | None


class Domain(TypedDict):
    """A source, with the number of its pages."""

    category: str
    name: str
    trust: Trust
    rating: float | None
    rank: float | None
    platform: str | None
    inherited: Annotated[bool | None, Field(description="True if `trust` is the setting of its `platform`.")]
    credibility: Score
    pages: int


class Evidence(TypedDict):
    """A passage, with its claim, its page and its source, and with the user's own columns too."""

    category: str
    id: str
    claim_id: str
    url: str
    domain: str
    text: str | None
    title: str | None
    stance: str | None
    """What the user gave."""
    strength: float | None
    engine: str | None
    rank: int | None
    date: str | None
    predicted_stance: str | None
    predicted_confidence: float | None
    """How sure the judge was, from 0 to 1."""
    predicted_quote: str | None
    """The words that decided its stance."""
    side: Side
    """What counts: the stance, else the predicted one, else neutral."""
    credibility: float | None
    """Null while the category is `writing`."""


class RowMaker(Generic[R]):
    """Turns a node's properties into a row of one of the types above.

    In Cypher, a user can give a property any type. So a field that is declared as text becomes text, and so
    does any value that JSON lacks, such as a date.
    """

    def __init__(self, row_type: type[R]) -> None:
        types = get_type_hints(row_type)
        self._blank: Row = dict.fromkeys(types)
        self._texts = {name for name, kind in types.items() if kind in (str, str | None)}
        self._hidden = set(INTERNAL) - types.keys()
        self._words = types.keys() & {"label", "trust"}

    def __call__(self, properties: Row) -> R:
        row = self._blank | {
            name: value if type(value) is str else as_text(value) if name in self._texts else _plain(value)
            for name, value in properties.items()
            if name not in self._hidden and value is not None
        }
        for name in self._words:
            row[name] = word(row[name]) or None
        return cast(R, row)


def _plain(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    return list(map(_plain, value)) if isinstance(value, list) else str(value)


claim_row, domain_row, evidence_row = RowMaker(Claim), RowMaker(Domain), RowMaker(Evidence)
