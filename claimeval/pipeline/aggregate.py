"""The best value of each object in a table of who said what, with no database."""

from collections.abc import Iterable, Mapping
from typing import Any, TypedDict

import numpy as np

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


def aggregate(assertions: Iterable[Mapping[str, Any]]) -> list[Answer]:
    """Each object's likeliest value under the default model, in the order in which objects first appear.

    `assertions` is a list of rows or a data frame, with the columns `source`, `object` and `value`,
    and perhaps a `label` for the value. Values are read as an import reads them.
    """
    claims: dict[tuple[Any, str], int] = {}
    values: list[tuple[Any, Any]] = []
    labels: dict[int, str] = {}
    passages = []
    for number, row in enumerate(as_rows(assertions), 1):
        source, name, value = row.get("source"), row.get("object"), row.get("value")
        if source in (None, "") or name in (None, "") or "value" not in row:
            missing = next(column for column in _COLUMNS if row.get(column) in (None, ""))
            raise InputError(f"Row {number:,} has no {missing}.")
        if value is None or (meaning := value_meaning(str(value))) is None:
            continue
        if (claim := claims.setdefault((name, meaning), len(claims))) == len(values):
            values.append((name, value))
        if (label := _label(row, number)) and labels.setdefault(claim, label) != label:
            raise InputError(f"Row {number:,} gives {name}: {value} another label than an earlier row.")
        passages.append(
            {"claim": claim, "url": str(source), "domain": str(source), "side": 1, "strength": 1.0}
        )
    rows = [
        {"group": str(name), "object": str(name), "value": meaning, "label": labels.get(claim)}
        for (name, meaning), claim in claims.items()
    ]
    sources = [{"name": name} for name in dict.fromkeys(passage["domain"] for passage in passages)]
    scores = load_model("default", solver="newton").fit(Excerpt("", rows, passages, sources).corpus)
    best: dict[Any, Answer] = {}
    for (name, value), chance in zip(values, np.round(scores.probability, 6).tolist(), strict=True):
        if name not in best or (-chance, str(value)) < (-best[name]["probability"], str(best[name]["value"])):
            best[name] = {"object": name, "value": value, "probability": chance}
    return list(best.values())


def _label(row: Mapping[str, Any], number: int) -> str | None:
    try:
        return None if row.get("label") is None else read_fields({"label": row["label"]})["label"]
    except InputError as error:
        raise InputError(f"Row {number:,}: {error}") from None
