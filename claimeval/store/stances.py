"""Predicted stances in the graph. A given stance and an edge's strength are never changed."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from claimeval import progress
from claimeval.store.queries import edge_type
from claimeval.store.statements import statement
from claimeval.store.store import Store
from claimeval.store.writer import batched

BATCH = 2_000


class StoredPrediction(NamedTuple):
    id: str
    stance: str | None
    """None removes the prediction."""
    confidence: float | None
    quote: str | None
    by: str | None


class Waiting(NamedTuple):
    """A passage with words and no given stance."""

    id: str
    claim_id: str
    claim: str
    query: str | None
    predicted_by: str | None
    passage: tuple[str, str, str | None, str | None]
    """Its text, title, date and page context."""


def any_unjudged(store: Store, category: str) -> bool:
    """Whether a passage with words in it has no given stance and takes no side."""
    return bool(store.read(statement("stance/any_unjudged"), category=category)[0]["found"])


def has_both_labels(store: Store, category: str) -> bool:
    return bool(store.read(statement("stance/has_both_labels"), category=category)[0]["found"])


def read_waiting(store: Store, category: str, claim_ids: Sequence[str]) -> list[Waiting]:
    return [
        Waiting(**row)
        for row in store.read(statement("stance/waiting"), category=category, ids=list(claim_ids))
    ]


def read_signatures(store: Store, category: str) -> dict[str, list[str]]:
    """For each claim, the judges of its passages with no given stance. "" stands for an unjudged one."""
    return {row["id"]: row["judges"] for row in store.read(statement("stance/signatures"), category=category)}


def write_predictions(store: Store, category: str, predictions: Sequence[StoredPrediction]) -> None:
    """Store each prediction, and change the type of its passage's edge in the same transaction."""
    by_stance = defaultdict(list)
    for prediction in predictions:
        by_stance[prediction.stance].append(prediction)
    done = 0
    for stance, group in by_stance.items():
        query, parts = statement("stance/write", type=edge_type(stance)), list(batched(group, BATCH))
        batches = ({"category": category, "rows": list(map(list, part))} for part in parts)
        for part, _ in zip(parts, store.write_batches(query, batches), strict=True):
            done += len(part)
            progress.advance("Storing stances", done, len(predictions))
