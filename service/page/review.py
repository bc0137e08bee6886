"""Review, where claims are labelled beside their evidence, and the history of changes with its undo."""

from flask import flash, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.errors import ConflictError, StateError
from claimeval.pipeline.paging import PAGE_SIZE
from claimeval.pipeline.review import Dispute
from claimeval.service.context import current_store, noting, slow_request
from claimeval.service.page.claims import save_label
from claimeval.service.page.forms import go_to, seen, text, whole_number
from claimeval.service.page.screens import page, screen
from claimeval.store.store import Row

LISTED_CLAIMS = 10


@page.get("/categories/<category>/review")
def review(category: str) -> str:
    store = current_store()
    try:
        suggested = claimeval.next_to_label(store, category, LISTED_CLAIMS)
        with noting() as notes:
            disputed, following = _disputed(category)
    except StateError as error:
        return screen("review.html", category, obstacle=str(error))
    lists = {
        name: [(claim, claimeval.explain(store, category, claim["id"])) for claim in claims]
        for name, claims in (("suggested", suggested), ("disputed", disputed))
    }
    return screen("review.html", category, following=following, notes=notes, **lists)


def _disputed(category: str) -> tuple[list[Dispute], Row | None]:
    """A page of disputed labels, and the parameters of the next page.

    Labels leave the list as they are settled. So the next page starts after those of this one that are left.
    """
    offset, shown = whole_number("offset"), request.args.getlist("shown")
    found = claimeval.disputed_labels(current_store(), category, 2 * LISTED_CLAIMS + 1, offset)
    unseen = [claim for claim in found if claim["id"] not in shown]
    listed = unseen[:LISTED_CLAIMS]
    following = {"offset": offset + len(found) - len(unseen), "shown": [claim["id"] for claim in listed]}
    return listed, following if unseen[LISTED_CLAIMS:] else None


@page.post("/categories/<category>/review")
def decide(category: str) -> ResponseReturnValue:
    """Label or confirm one claim, and show it alone. page.js puts the outcome in its place in the list."""
    store, claim_id, conflict = current_store(), request.args["id"], False
    try:
        if "confirm" in request.form:
            claimeval.confirm_label(store, category, claim_id, expect=seen())
            outcome = "Confirmed. The label is no longer in dispute."
        else:
            outcome = save_label(category, claim_id)
    except ConflictError as error:
        outcome, conflict = f"Your change was not saved. {error}", True
    decided = claimeval.explain(store, category, claim_id)
    html = screen("review.html", category, decided=decided, outcome=outcome, conflict=conflict)
    return html, 409 if conflict else 200


@page.get("/categories/<category>/history")
def history(category: str) -> str:
    subject = {"claim_id": request.args.get("claim"), "domain": request.args.get("source")}
    # One more than is shown tells whether there are older ones.
    changes = claimeval.history(
        current_store(), category, before=text("before"), limit=PAGE_SIZE + 1, **subject
    )
    return screen("history.html", category, changes=changes[:PAGE_SIZE], more=len(changes) > PAGE_SIZE)


@page.post("/categories/<category>/history")
def undo(category: str) -> ResponseReturnValue:
    try:
        with slow_request():
            undone = claimeval.undo(current_store(), category, request.form["change"])
        flash("The change was undone." if len(undone) == 1 else f"{len(undone):,} changes were undone.")
    except StateError as error:
        flash(str(error), "conflict")
    return go_to(".history", claim=request.args.get("claim"), source=request.args.get("source"))
