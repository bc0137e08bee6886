"""From one typed claim to its verdict: add, gather, evaluate and explain."""

from typing import Any

from claimeval.errors import InputError, LimitError
from claimeval.files.identity import claim_id, plain
from claimeval.graph.gathering import claim_with_text
from claimeval.graph.store import Row, Store
from claimeval.graph.writer import Writer
from claimeval.workflows.evaluate import evaluate
from claimeval.workflows.explain import explain
from claimeval.workflows.gather import gather
from claimeval.workflows.importing import import_rows

MAX_CLAIM_CHARACTERS = 2_000


def check(
    store: Store, text: str, category: str = "checks", *, stance: str | None = None, **options: Any
) -> Row:
    """The claim's explanation. `options` are those of `gather`, and hold for this claim alone.

    A claim that the category already has keeps its id and its passages.
    """
    text = plain(text)
    if not text:
        raise InputError("The claim is empty.")
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise LimitError(
            f"A claim may have up to {MAX_CLAIM_CHARACTERS:,} characters. Check one point at a time."
        )
    key = claim_with_text(Writer(store, category), text)
    if key is None:
        key = claim_id(text)
        import_rows(store, category, claims=[{"id": key, "text": text}])
    gather(store, category, claim_ids=[key], **options)
    evaluate(store, category, stance=stance)
    return explain(store, category, key)
