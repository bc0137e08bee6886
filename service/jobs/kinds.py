"""What each kind of job checks when it is submitted, and what it runs."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

import claimeval
from claimeval.errors import InputError
from claimeval.files.problems import shown
from claimeval.models.catalog import MODELS
from claimeval.pipeline.importing import check_category_name
from claimeval.pipeline.supplied_rules import supplied_rules
from claimeval.store.browse import read_state
from claimeval.store.store import Row, Store
from claimeval.store.unfinished import require_finished

_SEARCH = ("search", "query", "before", "exclude", "language", "snippets", "translate", "refresh")
# Only these reach a workflow, so a job can set neither a path nor the operator's settings.
OPTIONS: dict[str, tuple[str, ...]] = {
    "evaluation": ("model", "rules", "solver", "stance", "learn", "dry_run"),
    "gathering": ("claim_ids", *_SEARCH),
    "check": ("text", "stance", *_SEARCH),
    "comparison": ("models", "rules", "learn", "folds", "solver", "stance", "curve"),
    "learning": ("model", "rules", "solver", "stance"),
    "checkthat-analysis": (),
}


def check_job(store: Store, kind: str, categories: Sequence[str], options: Row) -> None:
    if unknown := sorted(options.keys() - set(OPTIONS[kind])):
        raise InputError(
            f"{shown(unknown[0])} is no option of this job. These are: {', '.join(OPTIONS[kind])}."
        )
    if not categories:
        raise InputError("Give at least one category.")
    for category in categories:
        if kind == "check":
            check_category_name(category)
        else:
            require_finished(read_state(store, category))
    if "model" in options and "rules" in options:
        raise InputError("Choose a model or rules, not both.")
    if options.get("model", MODELS[0]) not in MODELS:
        raise InputError(f"There is no model {shown(options['model'])}. Choose from {', '.join(MODELS)}.")
    if kind == "check" and not options.get("text", "").strip():
        raise InputError("The claim is empty.")
    if kind in ("gathering", "check"):
        _check_search(options)
    _with_programs(options)


def run_job(store: Store, job: Row) -> Row:
    category, options = job["category"], _with_programs(job["options"])
    match job["kind"]:
        case "evaluation":
            return claimeval.evaluate(store, category, **options)
        case "gathering":
            return asdict(claimeval.gather(store, category, **options))
        case "check":
            return claimeval.check(store, category=category, **options)
        case "comparison":
            return claimeval.compare(store, job["categories"], **options)
        case "learning":
            return claimeval.learn(store, category, **options)
        case _:
            return claimeval.analyse_checkthat(store, category)


def _check_search(options: Row) -> None:
    from claimeval.gathering.plan import Plan

    Plan().changed(**{field.name: options.get(field.name) for field in fields(Plan)})


def _with_programs(options: Row) -> dict[str, Any]:
    rules = options.get("rules")
    if rules is None:
        return options
    if isinstance(rules, str):
        return options | {"rules": supplied_rules(rules)}
    return options | {"rules": [supplied_rules(text, f"rules-{n}.psl") for n, text in enumerate(rules, 1)]}
