"""Predicted stances in the graph. A given stance and an edge's strength are the user's, and stay."""

from collections.abc import Mapping, Sequence

from claimeval import progress
from claimeval.store.edges import edge_type
from claimeval.store.statements import statement
from claimeval.store.store import Store
from claimeval.store.writer import batched

BATCH = 2_000


def any_unjudged(store: Store, category: str) -> bool:
    """Whether a passage with words in it has no given stance and takes no side."""
    return bool(store.read(statement("stance/any_unjudged"), category=category)[0]["found"])


def write_predictions(store: Store, category: str, passages: Mapping[str | None, Sequence[str]]) -> None:
    """Takes passages' ids by stance; None removes a prediction. A passage and its edge change together."""
    done, total = 0, sum(map(len, passages.values()))
    for stance, ids in passages.items():
        query = statement("stance/write", type=edge_type(stance))
        parts = list(batched(list(ids), BATCH))
        batches = ({"category": category, "stance": stance, "ids": part} for part in parts)
        for part, _ in zip(parts, store.write_batches(query, batches), strict=True):
            done += len(part)
            progress.advance("Storing stances", done, total)
