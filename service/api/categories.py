"""Categories, with their runs and their history."""

from apiflask import APIBlueprint, EmptySchema
from pydantic import Field

import claimeval
from claimeval.pipeline import browsing
from claimeval.pipeline.browsing import Category
from claimeval.pipeline.paging import MAX_PAGE_SIZE, PAGE_SIZE
from claimeval.service.api.conflicts import IF_MATCH, Editable, Tagged
from claimeval.service.api.shapes import (
    Body,
    Linked,
    Omittable,
    Page,
    Query,
    Reply,
    Window,
    linked,
    page_reply,
    reply,
    this_path,
)
from claimeval.service.context import current_store, slow_request
from claimeval.store.browse import RunSummary
from claimeval.store.history import Change
from claimeval.store.runs import Run

blueprint = APIBlueprint("categories", __name__)

CATEGORY = Editable(browsing.get_category, ("threshold",))


class CategoryChange(Body):
    threshold: float | None = Field(
        ge=0.5, le=1, description="How sure the default model must be to give a verdict; null resets it."
    )


class HistoryQuery(Query):
    claim_id: Omittable[str] = Field(None, description="Only this claim and its passages.")
    domain: Omittable[str] = Field(None, description="Only this source.")
    before: Omittable[str] = Field(None, description="Only changes before this time.")
    limit: int = Field(PAGE_SIZE, ge=1, le=MAX_PAGE_SIZE)


class History(Reply):
    next: str | None


@blueprint.get("/categories")
@blueprint.input(Window, location="query")
@blueprint.output(page_reply(Category, Page))
def list_categories(query_data: Window) -> Linked[Category]:
    """List the categories."""
    return linked(browsing.page_categories(current_store(), **query_data.model_dump()))


@blueprint.get("/categories/<category>")
@blueprint.output(reply(Category))
def read_category(category: str) -> Tagged:
    """Read a category's state and counts."""
    return CATEGORY.reply(category)


@blueprint.patch("/categories/<category>")
@blueprint.input(CategoryChange)
@blueprint.output(reply(Category))
@blueprint.doc(responses=IF_MATCH)
def change_category(category: str, json_data: CategoryChange) -> Tagged:
    """Set the threshold, which the next evaluation applies."""
    CATEGORY.expected(category)
    with slow_request():
        claimeval.set_threshold(current_store(), category, json_data.threshold)
    return CATEGORY.reply(category)


@blueprint.delete("/categories/<category>")
@blueprint.output(EmptySchema, status_code=204)
@blueprint.doc(responses=IF_MATCH)
def drop_category(category: str) -> str:
    """Remove a category for good, with its labels, history and jobs."""
    CATEGORY.expected(category)
    with slow_request():
        claimeval.drop_category(current_store(), category)
    return ""


@blueprint.get("/categories/<category>/evaluations")
@blueprint.input(Window, location="query")
@blueprint.output(page_reply(RunSummary, Page))
def list_runs(category: str, query_data: Window) -> Linked[RunSummary]:
    """List the finished evaluations, newest first."""
    return linked(browsing.page_runs(current_store(), category, **query_data.model_dump()))


@blueprint.get("/categories/<category>/evaluations/<int(max=1000000000):number>")
@blueprint.output(reply(Run))
def read_run(category: str, number: int) -> Run:
    """Read the record of one evaluation."""
    return browsing.get_run(current_store(), category, number)


@blueprint.get("/categories/<category>/history")
@blueprint.input(HistoryQuery, location="query")
@blueprint.output(page_reply(Change, History))
def read_history(category: str, query_data: HistoryQuery) -> dict[str, list[Change] | str | None]:
    """List labels, source settings and corrections, newest first."""
    limit = query_data.limit
    filters = query_data.model_dump(exclude={"limit"})
    changes = claimeval.history(current_store(), category, limit=limit + 1, **filters)
    following = this_path(before=changes[limit - 1]["at"]) if len(changes) > limit else None
    return {"items": changes[:limit], "next": following}


@blueprint.post("/categories/<category>/history/<id>/undo")
@blueprint.output(page_reply(Change, History))
def undo_change(category: str, id: str) -> dict[str, list[Change] | str | None]:
    """Undo a change, or a whole action. The reply has the history's new entries."""
    with slow_request():
        return {"items": claimeval.undo(current_store(), category, id), "next": None}
