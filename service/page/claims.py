"""Lists claims and their passages; shows, labels, edits and removes one.

Ids travel in the query string, because browsers rewrite a path that holds `.` or `..`.
"""

from flask import flash, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.pipeline.browser import browser_address, claim_link
from claimeval.pipeline.browsing import get_category, get_claim, get_evidence, page_claims, page_evidence
from claimeval.pipeline.editing import CLAIM_FIELDS
from claimeval.service.context import current_store, slow_request
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import edits, go_to, refused_back_to, text, texts, whole_number
from claimeval.service.page.picture import lay_out
from claimeval.service.page.screens import screen

RECENT_CHANGES = 5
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
    return screen("claims.html", category, summary=summary, claims=found)


@page.get("/categories/<category>/claim")
def claim(category: str) -> str:
    store, claim_id, browser = current_store(), request.args["id"], browser_address()
    explanation = claimeval.explain(store, category, claim_id)
    return screen(
        "claim.html",
        category,
        claim=get_claim(store, category, claim_id),
        explanation=explanation,
        picture=lay_out(explanation["sources"]),
        changes=claimeval.history(store, category, claim_id=claim_id, limit=RECENT_CHANGES),
        browser_link=browser and claim_link(browser, category, claim_id),
        earlier_probability=request.args.get("was", type=float),
    )


@page.post("/categories/<category>/claim/label")
def label(category: str) -> ResponseReturnValue:
    result = claimeval.label_claim(current_store(), category, request.args["id"], text("label"))
    if result["label"]:
        flash(f"Labelled {result['label']}. That is the claim's verdict from now on.")
    else:
        flash("The claim has no label, so the model decides it.")
    return go_to(".review") if "reviewing" in request.args else go_to(".claim", id=result["id"])


@page.get("/categories/<category>/claim/edit")
def claim_form(category: str) -> str:
    return screen("claim_form.html", category, claim=get_claim(current_store(), category, request.args["id"]))


@page.post("/categories/<category>/claim/edit")
@refused_back_to(claim_form)
def edit_claim(category: str) -> ResponseReturnValue:
    store, claim_id = current_store(), request.args["id"]
    fields = edits(get_claim(store, category, claim_id), *CLAIM_FIELDS)
    with slow_request():
        changes = claimeval.edit_claim(store, category, claim_id, **fields)
    flash("The claim was corrected." if changes else "Nothing was changed.")
    return go_to(".claim", id=claim_id)


@page.route("/categories/<category>/claim/remove", methods=["GET", "POST"])
def remove_claim(category: str) -> ResponseReturnValue:
    store, claim_id = current_store(), request.args["id"]
    if request.method != "POST":
        return screen("claim_removal.html", category, claim=get_claim(store, category, claim_id))
    with slow_request():
        claimeval.drop_claim(store, category, claim_id)
    flash("The claim and its quotes were removed.")
    return go_to(".claims")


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
    row = {"claim_id": request.args["id"], **texts(*FIELDS)}
    with slow_request():
        report = claimeval.import_rows(current_store(), category, evidence=[row])
    if report.evidence.added:
        flash("The quote was added.")
    elif report.evidence.changed:
        flash("The claim had this quote already, so it was updated.")
    else:
        flash("The claim has this quote already.")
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
        changes = claimeval.edit_evidence(store, category, quote["id"], **edits(quote, *FIELDS))
    flash("The quote was corrected." if changes else "Nothing was changed.")
    return go_to(".claim", id=quote["claim_id"])


@page.route("/categories/<category>/quote/remove", methods=["GET", "POST"])
def remove_quote(category: str) -> ResponseReturnValue:
    store = current_store()
    quote = get_evidence(store, category, request.args["id"])
    if request.method != "POST":
        return screen("quote_removal.html", category, quote=quote)
    with slow_request():
        claimeval.drop_evidence(store, category, quote["id"])
    flash("The quote was removed. The history keeps its text.")
    return go_to(".claim", id=quote["claim_id"])
