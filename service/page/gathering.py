"""The screens that search for evidence: the first screen, which checks a claim, and a category's Gather."""

from contextlib import suppress

from flask import render_template, request
from flask.typing import ResponseReturnValue
from pydantic_core import to_jsonable_python

from claimeval.errors import InputError
from claimeval.gathering.search import choose_providers
from claimeval.gathering.settings import WebSettings
from claimeval.pipeline.browsing import page_categories
from claimeval.pipeline.gather import remembered_plan
from claimeval.pipeline.requests import Check, Gathering
from claimeval.service.context import current_service, current_store, start_job
from claimeval.service.page.forms import (
    follow_job,
    go_to,
    refused_back_to,
    require_unchanged,
    text,
    texts,
    ticks,
    whole_number,
)
from claimeval.service.page.screens import page, screen

CLEARED = "none"
CHECKS = "checks"


@page.app_template_global()
def usual_providers() -> list[str]:
    """Those that are searched if none is chosen. Empty if workers elsewhere decide, or a setting is wrong."""
    with suppress(InputError):
        if current_service().options.job_slots:
            return choose_providers([], WebSettings.load())
    return []


@page.get("/categories/<category>/gather")
def gather_form(category: str) -> str:
    return screen(
        "gather.html", category, plan=to_jsonable_python(remembered_plan(current_store(), category))
    )


@page.post("/categories/<category>/gather")
@refused_back_to(gather_form)
def gather(category: str) -> ResponseReturnValue:
    # The form shows what the category remembers, so a field that comes back empty was cleared.
    options = {name: text(name) or CLEARED for name in ("query", "before", "exclude", "language")}
    chosen = options | ticks("snippets", "translate") | {"search": request.form.getlist("search") or CLEARED}
    plan = remembered_plan(current_store(), category)
    if plan.changed(**chosen) != plan:
        require_unchanged(to_jsonable_python(plan))
    return follow_job(Gathering.of(**chosen, **ticks("refresh")), category)


@page.post("/categories/<category>/claim/gather")
def gather_claim(category: str) -> ResponseReturnValue:
    claim_id = request.args["id"]
    job = start_job(Gathering.of(claim_ids=[claim_id], refresh=True), category)
    return go_to(".claim", id=claim_id, job=job["id"])


@page.get("/")
def home() -> str:
    categories = page_categories(current_store(), offset=whole_number("offset"))
    return render_template("home.html", categories=categories, chosen=request.args.get("category", CHECKS))


@page.post("/")
@refused_back_to(home)
def check() -> ResponseReturnValue:
    asked = Check.of(
        search=request.form.getlist("search") or None,
        **texts("text", "stance", "query", "before", "exclude", "language"),
        **{name: True for name in ("snippets", "translate", "refresh") if name in request.form},
    )
    return follow_job(asked, text("category") or CHECKS)
