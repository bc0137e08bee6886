"""From one typed claim to its verdict: add, gather, evaluate and explain."""

from typing import Any

from claimeval import progress
from claimeval.errors import InputError, LimitError
from claimeval.files.identity import claim_id, plain
from claimeval.gathering.assignment import assign
from claimeval.gathering.research import MAX_CLAIM_CHARACTERS
from claimeval.pipeline.evaluate import evaluate
from claimeval.pipeline.explain import explain
from claimeval.pipeline.gather import gather_claims, remembered_plan
from claimeval.pipeline.importing import import_rows
from claimeval.pipeline.stance import check_method
from claimeval.store.gathering import claim_with_text, read_claims
from claimeval.store.store import Row, Store
from claimeval.store.writer import Writer


def check(
    store: Store,
    text: str,
    category: str = "checks",
    *,
    stance: str | None = None,
    refresh: bool = False,
    **options: Any,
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
    if stance is not None:
        check_method(stance)
    assignment = assign(remembered_plan(store, category), **options)
    key = claim_with_text(Writer(store, category), text) or _add(store, category, text)
    gathering = gather_claims(store, category, assignment, [key], refresh)
    if gathering.skipped:
        progress.note("Using the passages that were gathered earlier. --refresh searches again.")
    evaluate(store, category, stance=stance)
    return explain(store, category, key)


def _add(store: Store, category: str, text: str) -> str:
    key = claim_id(text)
    # The id may belong to a claim that is spaced differently, or to one that has since been reworded.
    while holder := next(read_claims(Writer(store, category), [key]), None):
        if plain(holder["text"]) == text:
            return key
        key = claim_id(f"{key} {text}")
    import_rows(store, category, claims=[{"id": key, "text": text}])
    return key
