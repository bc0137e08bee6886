"""The record of an evaluation, as a `Run` node."""

import json
from collections.abc import Mapping
from typing import Any

from claimeval.store.statements import statement
from claimeval.store.store import Row, Store

# Neo4j holds no nested values.
_AS_JSON = ("changes", "counts", "details", "versions", "weights")
_SECONDS = "seconds_"


def run_properties(run: Mapping[str, Any]) -> Row:
    flat = {
        name: json.dumps(value) if name in _AS_JSON else value
        for name, value in run.items()
        if name != "seconds"
    }
    return flat | {_SECONDS + stage: seconds for stage, seconds in run.get("seconds", {}).items()}


def read_run(store: Store, category: str, number: int | None = None) -> Row | None:
    """A run as `evaluate` returned it, by default the latest. None if there is none."""
    rows = store.read(statement("category/read_run"), category=category, number=number)
    if not rows:
        return None
    run: Row = {"objective": None, "rules": None, "seconds": {}}
    for name, value in rows[0]["run"].items():
        if name.startswith(_SECONDS):
            run["seconds"][name.removeprefix(_SECONDS)] = value
        else:
            run[name] = json.loads(value) if name in _AS_JSON else value
    return run
