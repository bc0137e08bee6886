"""The best value of each object in a table of who said what, with no database."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from claimeval.errors import InputError
from claimeval.files.records import read_fields
from claimeval.files.staging import value_meaning
from claimeval.files.table import as_rows
from claimeval.models.catalog import load_model
from claimeval.store.excerpts import Excerpt

_COLUMNS = ("source", "object", "value")


class Answer(TypedDict):
    object: Any
    value: Any
    probability: float


@dataclass
class _Value:
    row: int
    spelling: Any
    label: str | None = None


def aggregate(assertions: Iterable[Mapping[str, Any]]) -> list[Answer]:
    """Each object's likeliest value under the default model, in the order in which objects first appear.

    `assertions` is a list of rows or a data frame, with the columns `source`, `object` and `value`,
    and perhaps a `label` for the value. Values are read as an import reads them.
    """
    claims: dict[tuple[Any, str], _Value] = {}
    passages = []
    for number, row in enumerate(as_rows(assertions), 1):
        source, name, value = row.get("source"), row.get("object"), row.get("value")
        if source in (None, "") or name in (None, "") or "value" not in row:
            missing = next(column for column in _COLUMNS if row.get(column) in (None, ""))
            raise InputError(f"Row {number:,} has no {missing}.")
        if value is None or (meaning := value_meaning(str(value))) is None:
            continue
        claim = claims.get((name, meaning)) or claims.setdefault((name, meaning), _Value(len(claims), value))
        label = _label(row, number)
        if label and claim.label not in (None, label):
            raise InputError(f"Row {number:,} gives {name}: {value} another label than an earlier row.")
        claim.label = label or claim.label
        passages.append(
            {"claim": claim.row, "url": str(source), "domain": str(source), "side": 1, "strength": 1.0}
        )
    rows = [
        {"group": str(name), "object": str(name), "value": meaning, "label": claim.label}
        for (name, meaning), claim in claims.items()
    ]
    sources = [{"name": name} for name in dict.fromkeys(passage["domain"] for passage in passages)]
    scores = load_model("default", solver="newton").fit(Excerpt("", rows, passages, sources).corpus)
    answers = defaultdict[Any, list[Answer]](list)
    for ((name, _), claim), chance in zip(claims.items(), scores.probability.round(6).tolist(), strict=True):
        answers[name].append({"object": name, "value": claim.spelling, "probability": chance})
    return [
        min(rivals, key=lambda one: (-one["probability"], str(one["value"]))) for rivals in answers.values()
    ]


def _label(row: Mapping[str, Any], number: int) -> str | None:
    try:
        return None if row.get("label") is None else read_fields({"label": row["label"]})["label"]
    except InputError as error:
        raise InputError(f"Row {number:,}: {error}") from None
