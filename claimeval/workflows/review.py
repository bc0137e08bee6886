"""Where the user's attention pays: claims worth labelling, labels worth a second look, and the threshold."""

from claimeval import progress
from claimeval.errors import LimitError, StateError
from claimeval.graph.categories import mark_changed, read_category, write_fitted
from claimeval.graph.excerpts import read_last_run
from claimeval.graph.locking import category_lock, whole_read
from claimeval.graph.statements import statement
from claimeval.graph.store import Row, Store, Transaction
from claimeval.inference.calibrate import LEAST_LABELS
from claimeval.inference.held_out import MANY_PASSAGES
from claimeval.inference.verdict import THRESHOLD_KEY
from claimeval.models.default.records import PRIOR_CLAIMS
from claimeval.models.default.weighing import THRESHOLD, checked_threshold

MAX_LIMIT = 200
CANDIDATES = 200
"""Claims to label are chosen among this many nearest to a tie."""


def next_to_label(store: Store, category: str, limit: int = 10) -> list[Row]:
    """Doubtful claims whose sources have many other pages and a short record, best first.

    Each choice counts as labelled for the next, so the list spreads over the sources.
    """
    _check_request(store, category, limit)
    candidates = _read(store, category, "doubtful", limit=CANDIDATES)
    planned: dict[str, int] = {}

    def lesson(source: Row) -> float:
        record = (source["labelled_claims"] or 0) + planned.get(source["name"], 0)
        return float(source["pages"] - 1) / (record + PRIOR_CLAIMS + 1) ** 2

    def gain(candidate: Row) -> float:
        claim = candidate["claim"]
        chance = claim["score"] if claim["probability"] is None else claim["probability"]
        return float(4 * chance * (1 - chance) * (1 + sum(map(lesson, candidate["sources"]))))

    chosen: list[Row] = []
    candidates.sort(key=lambda candidate: candidate["claim"]["id"])
    while candidates and len(chosen) < limit:
        best = max(candidates, key=gain)
        candidates.remove(best)
        teaches = max(best["sources"], key=lambda source: (lesson(source), source["name"]), default=None)
        reason = "A label would settle this claim"
        if teaches and teaches["pages"] > 1:
            reason += f" and test {teaches['name']}, which has {teaches['pages']:,} pages here"
        chosen.append(best["claim"] | {"gain": gain(best), "reason": f"{reason}."})
        planned |= {source["name"]: planned.get(source["name"], 0) + 1 for source in best["sources"]}
    return chosen


def disputed_labels(store: Store, category: str, limit: int = 20) -> list[Row]:
    """Labels that the model contradicts when it is not told them, surest first. It needs ten labels.

    A note says so if some labels could not be checked.
    """
    _check_request(store, category, limit)
    rows = _read(store, category, "disputed", limit=limit, least=THRESHOLD)
    for row in rows:
        row["reason"] = f"Without your label, its chance of being true is {row['held_out']:.0%}."
    if caveat := unchecked_labels(store, category):
        progress.note(caveat)
    return rows


def unchecked_labels(store: Store, category: str) -> str | None:
    """A caveat to `disputed_labels`, if the last run has no held-out answer for some labels."""
    (counts,) = _read(store, category, "unchecked")
    if not counts["unchecked"]:
        return None
    return (
        f"{counts['unchecked']:,} of {counts['labels']:,} labels were not checked. An evaluation checks "
        f"those that it finds, from {LEAST_LABELS} on. Past {MANY_PASSAGES:,} passages, `paper`, the "
        "baselines and rule files without `default` check only a sample."
    )


def set_threshold(store: Store, category: str, threshold: float | None) -> Row:
    """How sure the default model must be to give a verdict, from the next evaluation on. None resets it."""
    if threshold is not None:
        threshold = checked_threshold(threshold)

    def write(transaction: Transaction) -> None:
        write_fitted(transaction, category, THRESHOLD_KEY, str(threshold or "").encode())
        transaction.run(
            statement("category/remember"), category=category, properties={"threshold": threshold}
        )
        mark_changed(transaction, category)

    with category_lock(store, category):
        previous = read_category(store, category).get("threshold")
        if threshold != previous:
            store.transact(write)
    return {"threshold": threshold, "previous": previous}


def read_threshold(store: Store, category: str) -> Row:
    """The user's `threshold`, and the one that the last run `applied`. Either may be None."""
    state, run = read_last_run(store, category)
    return {"threshold": state.get("threshold"), "applied": run and run["details"].get("threshold")}


def _check_request(store: Store, category: str, limit: int) -> None:
    if not 1 <= limit <= MAX_LIMIT:
        raise LimitError(f"limit must be from 1 to {MAX_LIMIT:,}.")
    if read_last_run(store, category)[1] is None:
        raise StateError(f"Category {category!r} has no scores yet. Evaluate it first.")


def _read(store: Store, category: str, name: str, **parameters: float) -> list[Row]:
    query = statement(f"assess/{name}")
    return whole_read(store, category, lambda: store.read(query, category=category, **parameters))
