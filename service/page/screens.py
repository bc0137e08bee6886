"""What screens share: a category's state, the job that a screen follows, and what the forms offer."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from flask import g, render_template, request

from claimeval.corpus import CLAIM
from claimeval.errors import NotFoundError
from claimeval.models.catalog import MODELS
from claimeval.rules.program import shipped_files
from claimeval.service.context import current_store
from claimeval.service.jobs.lifecycle import get_job
from claimeval.service.page.blueprint import page
from claimeval.store.browse import is_stale, read_rows, read_state
from claimeval.store.store import Row


def screen(template: str, category: str, /, **values: Any) -> str:
    store, followed = current_store(), None
    if job_id := request.args.get("job"):
        # A bookmark may outlive its job.
        with suppress(NotFoundError):
            followed = get_job(store, job_id)
    state = read_state(store, category)
    state["stale"] = is_stale(store, state, afresh=True)
    return render_template(template, state=state, followed=followed, **values)


@page.app_template_global()
def here(**changes: Any) -> str:
    """This screen's address with other parameters; None removes one."""
    parameters = request.args.to_dict() | {"job": None} | changes
    return "?" + urlencode({name: value for name, value in parameters.items() if value})


@page.app_template_global()
def claim_texts(category: str, ids: Iterable[str]) -> dict[str, str]:
    """For lists that hold only ids. Claims that have been removed are left out."""
    return {claim["id"]: claim["text"] for claim in read_rows(current_store(), category, CLAIM, list(ids))}


@page.app_template_global()
def can_edit() -> bool:
    return bool(g.get("user") and g.user.role == "editor")


@page.app_template_global()
def choices() -> Row:
    from claimeval.gathering.search import PROVIDERS
    from claimeval.pipeline.stance import METHODS
    from claimeval.solvers.solver import SOLVERS

    return {
        "models": MODELS,
        "rule_files": list(shipped_files()),
        "example_rules": [name for name in shipped_files() if name not in MODELS],
        "providers": list(PROVIDERS),
        "solvers": SOLVERS,
        "stances": METHODS,
    }
