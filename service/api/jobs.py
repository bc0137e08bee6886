"""Long work: starting it, following it and cancelling it."""

from collections.abc import Sequence
from typing import Annotated, Any

from apiflask import APIBlueprint
from flask import url_for
from pydantic import Field

from claimeval.pipeline import requests
from claimeval.pipeline.requests import MAX_NAMES, Evaluation, Gathering, Learning, Name
from claimeval.service.api.openapi import Problem
from claimeval.service.api.shapes import Omittable, Page, Reply, Window, linked, one_of
from claimeval.service.context import current_store, resume_job, start_job
from claimeval.service.jobs import lifecycle as jobs
from claimeval.service.jobs.kinds import REQUESTS
from claimeval.store.store import Row

blueprint = APIBlueprint("jobs", __name__)

Accepted = tuple[Row, dict[str, str]]
Kind = Annotated[str, one_of(REQUESTS)]
Status = Annotated[str, one_of(jobs.STATUSES)]


class Check(requests.Check):
    category: str = "checks"


class Comparison(requests.Comparison):
    categories: list[Name] = Field(min_length=1, max_length=MAX_NAMES)


class Progress(Reply):
    task: str
    done: int
    total: int


class JobSummary(Reply):
    id: str
    kind: Kind
    category: str | None
    subject: str | None = Field(description="The claim of a check, cut short.")
    author: str | None = Field(description="Who asked for it, if they have a name.")
    status: Status
    cancelling: bool
    attempts: int
    created_at: str
    started_at: str | None
    finished_at: str | None
    progress: Progress | None
    error: Problem | None = Field(description="Why it failed.")
    kept: str | None = Field(description="What stays of a job that failed or was cancelled.")


class Job(JobSummary):
    options: dict[str, Any]
    notes: list[str]
    result: dict[str, Any] | None = Field(description="What the matching command prints with `--json`.")


class JobPage(Page):
    items: list[JobSummary]


class JobQuery(Window):
    category: Omittable[str] = None
    status: Omittable[Status] = None
    kind: Omittable[Kind] = None


accepted = blueprint.output(Job, status_code=202, description="The job. `Location` has its path.")


@blueprint.post("/categories/<category>/evaluations")
@blueprint.input(Evaluation)
@accepted
def evaluate(category: str, json_data: Evaluation) -> Accepted:
    """Score a category's claims and sources."""
    return accepted_job("evaluation", category, json_data.options())


@blueprint.post("/categories/<category>/gatherings")
@blueprint.input(Gathering)
@accepted
def gather(category: str, json_data: Gathering) -> Accepted:
    """Search for a category's claims, and keep the passages that are found."""
    return accepted_job("gathering", category, json_data.options())


@blueprint.post("/checks")
@blueprint.input(Check)
@accepted
def check(json_data: Check) -> Accepted:
    """Add a claim, gather evidence, evaluate, and explain the verdict."""
    return accepted_job("check", json_data.category, json_data.options() | {"category": None})


@blueprint.post("/comparisons")
@blueprint.input(Comparison)
@accepted
def compare(json_data: Comparison) -> Accepted:
    """Cross-validate models on the labelled claims."""
    return accepted_job("comparison", json_data.categories, json_data.options() | {"categories": None})


@blueprint.post("/categories/<category>/learnings")
@blueprint.input(Learning)
@accepted
def learn(category: str, json_data: Learning) -> Accepted:
    """Learn weights for rules from the labels, without storing them."""
    return accepted_job("learning", category, json_data.options())


@blueprint.post("/categories/<category>/checkthat-analyses")
@accepted
def analyse_checkthat(category: str) -> Accepted:
    """Cross-validate the model checkthat, and rank its features."""
    return accepted_job("checkthat-analysis", category, {})


@blueprint.get("/jobs")
@blueprint.input(JobQuery, location="query")
@blueprint.output(JobPage)
def list_jobs(query_data: JobQuery) -> Row:
    """List jobs, newest first."""
    return linked(jobs.page_jobs(current_store(), **query_data.model_dump()))


@blueprint.get("/jobs/<id>")
@blueprint.output(Job)
def read_job(id: str) -> Row:
    """Read a job's progress, result or cause of failure."""
    return jobs.get_job(current_store(), id)


@blueprint.delete("/jobs/<id>")
@blueprint.output(Job)
def cancel_job(id: str) -> Row:
    """Cancel a job. Its record stays, and one that has ended is left as it is."""
    return jobs.cancel_job(current_store(), id)


@blueprint.post("/jobs/<id>/retry")
@accepted
def retry_job(id: str) -> Accepted:
    """Run a failed or cancelled job again. The work that it had finished is not repeated."""
    return _located(resume_job(id))


def accepted_job(kind: str, category: str | Sequence[str], options: Row) -> Accepted:
    return _located(start_job(kind, category, **options))


def _located(job: Row) -> Accepted:
    return job, {"Location": url_for("jobs.read_job", id=job["id"])}
