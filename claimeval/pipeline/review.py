"""What to review: the claims to label next, the disputed labels, a label's effects, and the threshold."""

from dataclasses import replace
from hashlib import blake2b
from heapq import nsmallest
from typing import cast

from typing_extensions import TypedDict

from claimeval import progress
from claimeval.corpus import CLAIM
from claimeval.errors import LimitError, StateError
from claimeval.models.calibration import LEAST_LABELS
from claimeval.models.catalog import model_of_run
from claimeval.models.verdicts import THRESHOLD
from claimeval.store.browse import SORTS, View, read_whole
from claimeval.store.categories import read_category
from claimeval.store.excerpts import Excerpt, read_excerpt, read_neighbours
from claimeval.store.locking import whole_read
from claimeval.store.rows import Claim, Probability, Score, Verdict
from claimeval.store.runs import StoredRun, VerdictChange, read_last_run
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store

MAX_LIMIT = 200
REASONS = {
    "close call": "It is among the closest calls, and a label would settle it.",
    "spot check": "A spot check, drawn at random, which keeps the sources' records fair.",
}


class ChangedVerdict(VerdictChange):
    text: str | None


class LabelEffects(TypedDict):
    changes: list[ChangedVerdict]
    complete: bool
    """Whether every claim that shares a source with the labelled one was looked at."""


class Suggestion(TypedDict):
    id: str
    text: str | None
    verdict: Verdict
    score: Score
    probability: Probability
    kind: str
    reason: str


class Dispute(TypedDict):
    id: str
    text: str | None
    label: str
    verdict: Verdict
    probability: Probability
    held_out: float
    reason: str


class Threshold(TypedDict):
    threshold: float | None
    applied: float | None


def label_effects(store: Store, category: str, claim_id: str) -> LabelEffects:
    """The verdicts that a claim's new label is likely to change at the next evaluation. Nothing is stored.

    It reads only the closest calls among the claims that share a source with it, so it is quick at any size.
    """

    def read() -> tuple[StoredRun | None, Excerpt, bool]:
        run = read_last_run(store, category)
        neighbours, complete = read_neighbours(store, category, claim_id)
        return run, read_excerpt(store, category, run, [claim_id], neighbours), complete

    run, excerpt, complete = whole_read(store, category, read)
    if run is None:
        return {"changes": [], "complete": False}
    model, (claim, *others) = model_of_run(run.model, run.rules), excerpt.claims
    before = model.extend(replace(excerpt, claims=[claim | {"label": None}, *others]), run)
    after = model.extend(excerpt, run, labelled=0)
    if before is None or after is None:
        return {"changes": [], "complete": False}
    changes = [
        ChangedVerdict(id=other["id"], text=other.get("text"), before=other.get("verdict"), after=new)
        for other, old, new in zip(
            others, before.verdict[1:].tolist(), after.verdict[1:].tolist(), strict=True
        )
        if other.get("label") is None and new not in (old, other.get("verdict"))
    ]
    return {"changes": changes, "complete": complete}


def next_to_label(store: Store, category: str, limit: int = 10) -> list[Suggestion]:
    """The closest calls, and spot checks, in turn.

    Sources are often wrong on close calls, so labels on those alone would misjudge them on all the rest.
    """
    _check_request(store, category, limit)
    query = statement("assess/unlabelled", margin=SORTS[CLAIM]["margin"])

    def read(view: View) -> list[Suggestion]:
        (found,) = store.read(query, category=category)
        kinds = _in_turn(category, found["ids"], found["labels"], limit)
        return [_suggestion(claim, kinds[claim["id"]]) for claim in view.claims(list(kinds))]

    return read_whole(store, category, read)


def disputed_labels(store: Store, category: str, limit: int = 20, offset: int = 0) -> list[Dispute]:
    """Labels that the model contradicts when it is not told them, surest first. It needs ten labels.

    A note says so if some labels could not be checked.
    """
    _check_request(store, category, limit)
    rows = _read(store, category, "disputed", limit=limit, offset=max(offset, 0), least=THRESHOLD)
    for row in rows:
        row["reason"] = f"Without your label, its chance of being true is {row['held_out']:.0%}."
    if caveat := unchecked_labels(store, category):
        progress.note(caveat)
    return cast(list[Dispute], rows)


def unchecked_labels(store: Store, category: str) -> str | None:
    """A caveat to `disputed_labels`, if the last run has no held-out answer for some labels."""
    (counts,) = _read(store, category, "unchecked")
    if not counts["unchecked"]:
        return None
    cause = (
        f"That takes {LEAST_LABELS} labels, some true and some not."
        if counts["labels"] < LEAST_LABELS or counts["kinds"] < 2
        else "Evaluate again to check new ones. On a large category, some models check only a sample."
    )
    return f"{counts['unchecked']:,} of {counts['labels']:,} labels were not checked. {cause}"


def read_threshold(store: Store, category: str) -> Threshold:
    """The user's `threshold`, and the one that the last run `applied`. Either may be None."""
    run = read_last_run(store, category)
    return {
        "threshold": read_category(store, category).get("threshold"),
        "applied": run.details.get("threshold") if run else None,
    }


def _suggestion(claim: Claim, kind: str) -> Suggestion:
    return Suggestion(
        id=claim["id"],
        text=claim["text"],
        verdict=claim["verdict"],
        score=claim["score"],
        probability=claim["probability"],
        kind=kind,
        reason=REASONS[kind],
    )


def _in_turn(category: str, by_doubt: list[str], labels: int, limit: int) -> dict[str, str]:
    """Choose close calls and spot checks in turn, and return each chosen id with its kind.

    The number of labels decides which kind leads, so a user who always labels the first gets both.
    """
    drawn = nsmallest(
        limit, by_doubt, key=lambda key: blake2b(f"{category} {key}".encode(), digest_size=8).digest()
    )
    queues = ("close call", iter(by_doubt)), ("spot check", iter(drawn))
    chosen: dict[str, str] = {}
    for turn in range(labels, labels + min(limit, len(by_doubt))):
        kind, queue = queues[turn % 2]
        chosen[next(key for key in queue if key not in chosen)] = kind
    return chosen


def _check_request(store: Store, category: str, limit: int) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise LimitError(f"limit must be from 1 to {MAX_LIMIT:,}.")
    if read_last_run(store, category) is None:
        raise StateError(f"Category {category!r} has no scores yet. Evaluate it first.")


def _read(store: Store, category: str, name: str, **parameters: float) -> list[Row]:
    query = statement(f"assess/{name}")
    return whole_read(store, category, lambda: store.read(query, category=category, **parameters))
