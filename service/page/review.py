"""Which claims to label next, which labels to look at again, and what was changed by hand."""

from flask import request

import claimeval
from claimeval.errors import StateError
from claimeval.pipeline.browsing import PAGE_SIZE
from claimeval.service.context import current_store, noting
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import text
from claimeval.service.page.screens import screen


@page.get("/categories/<category>/review")
def review(category: str) -> str:
    store = current_store()
    try:
        suggested = claimeval.next_to_label(store, category)
        with noting() as notes:
            disputed = claimeval.disputed_labels(store, category)
    except StateError as error:
        return screen("review.html", category, obstacle=str(error))
    return screen("review.html", category, suggested=suggested, disputed=disputed, notes=notes)


@page.get("/categories/<category>/history")
def history(category: str) -> str:
    subject = {"claim_id": request.args.get("claim"), "domain": request.args.get("source")}
    # One more than is shown tells whether there are older ones.
    changes = claimeval.history(
        current_store(), category, before=text("before"), limit=PAGE_SIZE + 1, **subject
    )
    return screen("history.html", category, changes=changes[:PAGE_SIZE], more=len(changes) > PAGE_SIZE)
