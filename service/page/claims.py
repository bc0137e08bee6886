"""Lists claims and their passages; shows, labels, edits and removes one.

Ids travel in the query string, because browsers rewrite a path that holds `.` or `..`.
"""

from functools import partial

from flask import flash, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.pipeline.browser_links import browser_address, claim_link, guide_link
from claimeval.pipeline.browsing import get_category, get_claim, get_evidence, page_claims, page_evidence
from claimeval.pipeline.editing import CLAIM_FIELDS
from claimeval.pipeline.importing import add_evidence
from claimeval.pipeline.review import label_effects
from claimeval.pipeline.similar import close_matches, similar_claims
from claimeval.service.context import current_store, slow_request
from claimeval.service.page.forms import (
    flashing_conflicts,
    go_to,
    pressed,
    refused_back_to,
    save_edits,
    seen,
    text,
    texts,
    whole_number,
)
from claimeval.service.page.picture import lay_out
from claimeval.service.page.screens import page, screen

RECENT_CHANGES = 5
SIMILAR_CLAIMS = 10
FIELDS = ("url", "text", "title", "stance", "strength", "date")


@page.get("/categories/<category>")
def claims(category: str) -> str:
    store = current_store()
    summary = get_category(store, category)
    if summary["unfinished"]:
        return screen("category.html", category)
    filters = texts("q", "verdict", "label", "speaker", "group")
    found = page_claims(
        store, category, sort=text("sort") or "match", offset=whole_number("offset"), **filters
    )
    browser = browser_address()
    link = browser and guide_link(browser, category)
    return screen("claims.html", category, summary=summary, claims=found, browser_link=link)


@page.get("/categories/<category>/similar")
def similar(category: str) -> str:
    query = text("q")
    with slow_request():
        matches = (
            similar_claims(current_store(), category, query, SIMILAR_CLAIMS, wait=False) if query else []
        )
    return screen("similar.html", category, matches=matches)


@page.get("/categories/<category>/claim")
def claim(category: str) -> str:
    store, claim_id, browser = current_store(), request.args["id"], browser_address()
    explanation = claimeval.explain(store, category, claim_id)
    found = get_claim(store, category, claim_id)
    just_labelled = "labelled" in request.args and found["label"] and found["stale"]
    return screen(
        "claim.html",
        category,
        claim=found,
        matches=close_matches(store, category, found["text"], without=claim_id) if found["text"] else [],
        explanation=explanation,
        effects=label_effects(store, category, claim_id)["changes"] if just_labelled else [],
        picture=lay_out(explanation["sources"]),
        changes=claimeval.history(store, category, claim_id=claim_id, limit=RECENT_CHANGES),
        browser_link=browser and claim_link(browser, category, claim_id),
        earlier_probability=request.args.get("was", type=float),
    )


@page.post("/categories/<category>/claim/label")
def label(category: str) -> ResponseReturnValue:
    with flashing_conflicts():
        flash(save_label(category, request.args["id"]))
        return go_to(".claim", id=request.args["id"], labelled=1)
    return go_to(".claim", id=request.args["id"])


def save_label(category: str, claim_id: str) -> str:
    """Give the label whose button was pressed, and say so."""
    result = claimeval.label_claim(current_store(), category, claim_id, pressed("label"), expect=seen())
    if result["label"]:
        return f"Labelled {result['label']}. That is the claim's verdict from now on."
    return "The claim has no label, so the model decides it."


@page.get("/categories/<category>/claim/edit")
def claim_form(category: str) -> str:
    return screen("claim_form.html", category, claim=get_claim(current_store(), category, request.args["id"]))


@page.post("/categories/<category>/claim/edit")
@refused_back_to(claim_form)
def edit_claim(category: str) -> ResponseReturnValue:
    store, claim_id = current_store(), request.args["id"]
    save = partial(claimeval.edit_claim, store, category, claim_id)
    with slow_request():
        changes = save_edits(dict(get_claim(store, category, claim_id)), CLAIM_FIELDS, save)
    flash("The claim was corrected." if changes else "Nothing was changed.")
    return go_to(".claim", id=claim_id)


@page.route("/categories/<category>/claim/remove", methods=["GET", "POST"])
def remove_claim(category: str) -> ResponseReturnValue:
    store, claim_id = current_store(), request.args["id"]
    if request.method != "POST":
        return screen("claim_removal.html", category, claim=get_claim(store, category, claim_id))
    with flashing_conflicts(), slow_request():
        claimeval.drop_claim(store, category, claim_id, expect=seen())
        flash("The claim and its quotes were removed. History can bring them back.")
        return go_to(".claims")
    return go_to(".claim", id=claim_id)


@page.get("/categories/<category>/claim/quotes")
def quotes(category: str) -> str:
    store, claim_id = current_store(), request.args["id"]
    side, source = text("side"), request.args.get("source")
    found = page_evidence(store, category, claim_id, side=side, domain=source, offset=whole_number("offset"))
    return screen("quotes.html", category, claim=get_claim(store, category, claim_id), quotes=found)


@page.get("/categories/<category>/claim/quotes/new")
def new_quote_form(category: str) -> str:
    claim = get_claim(current_store(), category, request.args["id"])
    return screen("quote_form.html", category, claim=claim, quote={})


@page.post("/categories/<category>/claim/quotes/new")
@refused_back_to(new_quote_form)
def add_quote(category: str) -> ResponseReturnValue:
    store, row = current_store(), {"claim_id": request.args["id"], **texts(*FIELDS)}
    before = page_evidence(store, category, row["claim_id"], limit=1)["total"]
    with slow_request():
        add_evidence(store, category, row)
    is_new = page_evidence(store, category, row["claim_id"], limit=1)["total"] > before
    flash("The quote was added." if is_new else "The claim had this quote already. It now has your values.")
    return go_to(".claim", id=row["claim_id"])


@page.get("/categories/<category>/quote")
def quote_form(category: str) -> str:
    store = current_store()
    quote = get_evidence(store, category, request.args["id"])
    claim = get_claim(store, category, quote["claim_id"])
    return screen("quote_form.html", category, claim=claim, quote=quote)


@page.post("/categories/<category>/quote")
@refused_back_to(quote_form)
def edit_quote(category: str) -> ResponseReturnValue:
    store = current_store()
    quote = get_evidence(store, category, request.args["id"])
    with slow_request():
        changes = save_edits(
            dict(quote), FIELDS, partial(claimeval.edit_evidence, store, category, quote["id"])
        )
    flash("The quote was corrected." if changes else "Nothing was changed.")
    return go_to(".claim", id=quote["claim_id"])


@page.route("/categories/<category>/quote/remove", methods=["GET", "POST"])
def remove_quote(category: str) -> ResponseReturnValue:
    store = current_store()
    quote = get_evidence(store, category, request.args["id"])
    if request.method != "POST":
        return screen("quote_removal.html", category, quote=quote)
    with flashing_conflicts(), slow_request():
        claimeval.drop_evidence(store, category, quote["id"], expect=seen())
        flash("The quote was removed. History can bring it back.")
    return go_to(".claim", id=quote["claim_id"])
