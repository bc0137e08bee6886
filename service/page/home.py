"""The first screen: check a claim, or open a category."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from claimeval.pipeline.browsing import page_categories
from claimeval.service.context import current_store, start_job
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import go_to, refused_back_to, text, texts, whole_number

CHECKS = "checks"


@page.get("/")
def home() -> str:
    categories = page_categories(current_store(), offset=whole_number("offset"))
    return render_template("home.html", categories=categories, chosen=request.args.get("category", CHECKS))


@page.post("/")
@refused_back_to(home)
def check() -> ResponseReturnValue:
    job = start_job(
        "check",
        text("category") or CHECKS,
        search=request.form.getlist("search") or None,
        **texts("text", "stance", "query", "before", "exclude", "language"),
        **{name: True for name in ("snippets", "translate", "refresh") if name in request.form},
    )
    return go_to(".job", job_id=job["id"])
