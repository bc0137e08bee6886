"""Lists a claim's quotes; adds, corrects and removes one. The graph calls them Evidence."""

from flask import flash, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.pipeline.browsing import get_claim, get_evidence, page_evidence
from claimeval.service.context import current_store, slow_request
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import edits, go_to, refused_back_to, text, texts, whole_number
from claimeval.service.page.screens import screen

FIELDS = ("url", "text", "title", "stance", "strength", "date")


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
