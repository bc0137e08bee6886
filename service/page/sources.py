"""Ranks sources; shows one's record, and trusts, distrusts or ignores it."""

from flask import flash, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.pipeline.browser import browser_address, source_link
from claimeval.pipeline.browsing import get_domain, page_domain_claims, page_domains
from claimeval.service.context import current_store
from claimeval.service.page.blueprint import page
from claimeval.service.page.claims import RECENT_CHANGES
from claimeval.service.page.forms import go_to, text, texts, whole_number
from claimeval.service.page.screens import screen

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
    store, name, browser = current_store(), request.args["name"], browser_address()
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
    result = claimeval.set_source(current_store(), category, request.args["name"], text("trust"))
    flash(EFFECTS[result["trust"]])
    return go_to(".source", name=result["name"])
