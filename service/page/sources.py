"""Ranks sources; shows one's record, and trusts, distrusts, ignores, merges or parts it."""

from flask import flash, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.errors import InputError, NotFoundError
from claimeval.pipeline.browser_links import browser_address, source_link
from claimeval.pipeline.browsing import get_domain, page_domain_claims, page_domains
from claimeval.pipeline.sources import source_name
from claimeval.service.context import current_store, noting, slow_request
from claimeval.service.page.claims import RECENT_CHANGES
from claimeval.service.page.forms import (
    flashing_conflicts,
    go_to,
    pressed,
    refused_back_to,
    seen,
    text,
    texts,
    whole_number,
)
from claimeval.service.page.screens import page, screen
from claimeval.store.browse import read_whole

EFFECTS = {
    "trust": "The source is trusted. Evaluations will hold its credibility at 1.",
    "distrust": "The source is distrusted. Evaluations will hold its credibility at 0.",
    "ignore": "The source is ignored. Evaluations will leave its quotes out.",
    None: "The setting is cleared. The model will decide how credible the source is.",
}


@page.get("/categories/<category>/sources")
def sources(category: str) -> str:
    found = page_domains(
        current_store(),
        category,
        sort=text("sort") or "-credibility",
        min_pages=whole_number("min_pages"),
        offset=whole_number("offset"),
        **texts("q", "trust"),
    )
    return screen("sources.html", category, sources=found)


@page.get("/categories/<category>/source")
def source(category: str) -> str:
    store, browser = current_store(), browser_address()
    name = source_name(store, category, request.args["name"])
    return screen(
        "source.html",
        category,
        source=get_domain(store, category, name),
        claims=page_domain_claims(store, category, name, offset=whole_number("offset")),
        changes=claimeval.history(store, category, domain=name, limit=RECENT_CHANGES),
        browser_link=browser and source_link(browser, category, name),
    )


@page.post("/categories/<category>/source/trust")
def set_trust(category: str) -> ResponseReturnValue:
    store, name = current_store(), request.args["name"]
    with flashing_conflicts(), noting() as notes:
        result = claimeval.set_source(store, category, name, pressed("trust"), expect=seen())
        flash(" ".join([EFFECTS[result["trust"]], *notes]))
    # A source with no pages goes with its setting.
    remains = read_whole(store, category, lambda view: view.domains([name]))
    return go_to(".source", name=name) if remains else go_to(".sources")


@page.post("/categories/<category>/source")
@refused_back_to(source)
def merge_or_part(category: str) -> ResponseReturnValue:
    store, name = current_store(), request.args["name"]
    with slow_request():
        if "part" in request.form:
            parted = claimeval.part_source(store, category, request.form["part"])
            flash(f"{parted['name']} is a source of its own again.")
            return go_to(".sources", q=parted["name"])
        try:
            merged = claimeval.merge_sources(store, category, name, text("into") or name)
        except NotFoundError as error:
            raise InputError(str(error)) from error
    flash(f"The pages of {merged['name']} now count as those of {merged['into']}.")
    return go_to(".source", name=merged["into"])
