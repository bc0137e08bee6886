"""Checks one claim: adds it, gathers its evidence, weighs it by the stored records and explains it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from claimeval import progress
from claimeval.corpus import CLAIM, Scores
from claimeval.errors import InputError, LimitError
from claimeval.files.identity import claim_id, plain
from claimeval.models.catalog import model_of_run
from claimeval.pipeline.explain import STALE, Explanation, explain
from claimeval.pipeline.gather import gather_claims, plan_search
from claimeval.pipeline.importing import import_rows
from claimeval.pipeline.similar import Match, close_matches
from claimeval.pipeline.stance import Method, check_method, judge_claims
from claimeval.reading.checkable import MAX_CLAIM_CHARACTERS
from claimeval.store.excerpts import Excerpt, read_excerpt, write_excerpt
from claimeval.store.gathering import claim_with_text, read_claims
from claimeval.store.locking import category_lock
from claimeval.store.runs import read_last_run
from claimeval.store.store import Store
from claimeval.store.writer import Writer

BY_STORED_RECORDS = (
    "It was weighed by the sources' records of the last evaluation. "
    "Evaluate again to bring those, and the other verdicts, up to date."
)


class Checked(Explanation):
    similar: list[Match]
    """Earlier claims that are close to this one. Their verdicts play no part in its verdict."""


def check(
    store: Store,
    text: str,
    category: str = "checks",
    *,
    documents: str | Path | None = None,
    stance: Method | None = None,
    refresh: bool = False,
    **options: Any,
) -> Checked:
    """Add the claim to the category, search for its evidence, and return the explanation of its verdict.

    `stance` and the `options`, which are those of `gather`, hold for this claim alone. A claim that the
    category already has keeps its id and its passages.
    """
    text = checked_claim(text)
    if stance is not None:
        check_method(stance)
    search = plan_search(store, category, documents=documents, **options)
    (key,) = add_claims(store, category, [text])
    if stance is not None and read_last_run(store, category) is None:
        # Evaluate before the claim has passages, which would be judged by the category's method.
        with progress.listening(progress.Listener()):
            _evaluate(store, category)
    if gather_claims(store, category, search, [key], refresh).skipped:
        progress.note("This claim was searched for earlier. Give --refresh to search again.")
    similar = close_matches(store, category, text, without=key)
    (explanation,) = decide(store, category, [key], stance, [match["id"] for match in similar])
    return {**explanation, "similar": similar}


def checked_claim(text: str) -> str:
    """The text on one line. Raises if it is empty or too long."""
    if not (text := plain(text)):
        raise InputError("The claim is empty.")
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise LimitError(
            f"A claim may have up to {MAX_CLAIM_CHARACTERS:,} characters. Check one point at a time."
        )
    return text


def add_claims(store: Store, category: str, texts: Sequence[str]) -> list[str]:
    """Return each text's claim id, adding a claim for each text that the category does not have yet."""
    reader, ids, new = Writer(store, category), {}, []
    for text in dict.fromkeys(texts):
        key = claim_id(text)
        # The id may belong to a claim that is spaced differently, or to one that has since been reworded.
        while (holder := next(read_claims(reader, [key]), None)) and plain(holder["text"]) != text:
            key = claim_id(f"{key} {text}")
        stored = key if holder else claim_with_text(reader, text)
        ids[text] = stored or key
        new += [] if stored else [{"id": key, "text": text}]
    if new:
        import_rows(store, category, claims=new)
    return [ids[text] for text in texts]


def decide(
    store: Store,
    category: str,
    claim_ids: Sequence[str],
    stance: Method | None = None,
    similar: Sequence[str] = (),
) -> list[Explanation]:
    """Judge these claims' passages, store their verdicts and explain them.

    Under the shipped default models nothing else is read, except the `similar` claims, which these may repeat
    or negate. Any other model, and a category that has no run yet, is evaluated whole.
    """
    evaluated = read_last_run(store, category) is not None
    if evaluated or stance is not None:
        judge_claims(store, category, claim_ids, stance)
    if not (evaluated and _weigh_and_store(store, category, list(dict.fromkeys(claim_ids)), similar)):
        _evaluate(store, category)
    explanations = [explain(store, category, key) for key in claim_ids]
    for explanation in explanations:
        explanation["notes"] = [BY_STORED_RECORDS if note == STALE else note for note in explanation["notes"]]
    return explanations


def _evaluate(store: Store, category: str) -> None:
    from claimeval.pipeline.evaluate import evaluate

    evaluate(store, category)


def _weigh_and_store(store: Store, category: str, claim_ids: list[str], similar: Sequence[str]) -> bool:
    """Store these claims' verdicts by the last run. Returns false if a whole evaluation is needed instead."""
    with category_lock(store, category):
        run = read_last_run(store, category)
        if run is None or run.writing:
            return False
        excerpt = read_excerpt(store, category, run, claim_ids, similar)
        scores = model_of_run(run.model, run.rules).extend(excerpt, run)
        if scores is not None:
            progress.finishing()
            write_excerpt(store, excerpt, scores, _with_related(excerpt, scores, len(claim_ids)))
        return scores is not None


def _with_related(excerpt: Excerpt, scores: Scores, asked: int) -> list[int]:
    """The rows of the claims that were asked for, and of their rivals, repeats and negations."""
    stored, question = scores.properties[CLAIM], excerpt.corpus.questions()
    named = {
        key
        for name in ("model_repeats", "model_negates")
        for keys in stored[name][:asked]
        for key in keys or ()
    }
    return [
        row
        for row, claim in enumerate(excerpt.claims)
        if question[row] in question[:asked] or claim["id"] in named
    ]
