"""The record of an evaluation, as a `Run` node."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NotRequired, cast

from typing_extensions import TypedDict

from claimeval.store.categories import missing_category, require_finished
from claimeval.store.statements import statement
from claimeval.store.store import Row, Store

FORMAT = 2
"""Of what a run leaves on claims and sources for its model to read back."""
# Neo4j holds no nested values.
_AS_JSON = ("changes", "counts", "details", "versions", "weights")
_SECONDS = "seconds_"


class VerdictChange(TypedDict):
    id: str
    before: str | None
    after: str


class Counts(TypedDict):
    claims: int
    domains: int
    pages: int
    evidence: int
    labelled: int
    verdicts: dict[str, int]


class Run(TypedDict):
    category: str
    number: int | None
    """None in a dry run."""
    at: str
    model: str
    rules: str | None
    weights: list[float | None]
    objective: float | None
    counts: Counts
    changed: int
    changes: list[VerdictChange]
    learned: bool
    details: dict[str, Any]
    versions: dict[str, str]
    stance: NotRequired[str]
    seconds: NotRequired[dict[str, float]]
    dry_run: NotRequired[bool]


@dataclass(frozen=True)
class StoredRun:
    """A category's last run, and what has happened in the category since."""

    number: int | None
    model: str
    rules: str | None
    details: Row
    format: int = FORMAT
    threshold: float | None = None
    """The user's, which may be newer than the run."""
    stale: bool = False
    writing: bool = False
    """The next run is being stored, or was interrupted."""
    generation: int = 0


def read_last_run(store: Store, category: str) -> StoredRun | None:
    rows = store.read(statement("assess/last_run"), category=category)
    if not rows:
        raise missing_category(category)
    state, run = rows[0]["state"], rows[0]["run"]
    require_finished(state)
    if run is None:
        return None
    since = (
        state.get("threshold"),
        bool(state.get("stale")),
        bool(state.get("writing")),
        state["generation"],
    )
    return StoredRun(
        run["number"], run["model"], run["rules"], json.loads(run["details"]), run["format"] or 1, *since
    )


def run_properties(run: Mapping[str, Any]) -> Row:
    flat = {
        name: json.dumps(value) if name in _AS_JSON else value
        for name, value in run.items()
        if name != "seconds"
    }
    return (
        flat
        | {"format": FORMAT}
        | {_SECONDS + stage: seconds for stage, seconds in run.get("seconds", {}).items()}
    )


def read_run(store: Store, category: str, number: int | None = None) -> Run | None:
    """A run as `evaluate` returned it, by default the latest. None if there is none."""
    rows = store.read(statement("category/read_run"), category=category, number=number)
    if not rows:
        return None
    run: Row = {"objective": None, "rules": None, "seconds": {}}
    for name, value in rows[0]["run"].items():
        if name.startswith(_SECONDS):
            run["seconds"][name.removeprefix(_SECONDS)] = value
        elif name != "format":
            run[name] = json.loads(value) if name in _AS_JSON else value
    return cast(Run, run)
