"""Long work: starting it, following it and cancelling it."""

from typing import Annotated

from apiflask import APIBlueprint
from flask import url_for
from pydantic import Field

from claimeval.pipeline import requests
from claimeval.pipeline.requests import (
    MAX_NAMES,
    REQUESTS,
    CheckThatAnalysis,
    Evaluation,
    Gathering,
    Learning,
    Name,
)
from claimeval.service.api.shapes import Linked, Omittable, Page, Window, linked, one_of, page_reply, reply
from claimeval.service.context import current_store, resume_job, start_job
from claimeval.service.jobs import lifecycle as jobs
from claimeval.store.jobs import Job, JobSummary, Status

blueprint = APIBlueprint("jobs", __name__)

Accepted = tuple[Job, dict[str, str]]


# These three name their categories in the body. `exclude` keeps those out of the job's options.
class Check(requests.Check):
    category: str = Field("checks", exclude=True)


class Comparison(requests.Comparison):
    categories: list[Name] = Field(min_length=1, max_length=MAX_NAMES, exclude=True)


class Verification(requests.Verification):
    category: str | None = Field(
        None, exclude=True, description="Store the text here, and go by its sources' "
    )


class JobQuery(Window):
    category: Omittable[str] = None
    status: Omittable[Status] = None
    kind: Omittable[Annotated[str, one_of(REQUESTS)]] = None


accepted = blueprint.output(reply(Job), status_code=202, description="The job. `Location` has its path.")


@blueprint.post("/categories/<category>/evaluations")
@blueprint.input(Evaluation)
@accepted
def evaluate(category: str, json_data: Evaluation) -> Accepted:
    """Score a category's claims and sources."""
    return _located(start_job(json_data, category))


@blueprint.post("/categories/<category>/gatherings")
@blueprint.input(Gathering)
@accepted
def gather(category: str, json_data: Gathering) -> Accepted:
    """Search for a category's claims, and keep the passages that are found."""
    return _located(start_job(json_data, category))


@blueprint.post("/checks")
@blueprint.input(Check)
@accepted
def check(json_data: Check) -> Accepted:
    """Add a claim, gather evidence, evaluate, and explain the verdict."""
    return _located(start_job(json_data, json_data.category))


@blueprint.post("/verifications")
@blueprint.input(Verification)
@accepted
def verify(json_data: Verification) -> Accepted:
    """Find the claims in a text, and check each against sources."""
    return _located(start_job(json_data, *[] if json_data.category is None else [json_data.category]))


@blueprint.post("/comparisons")
@blueprint.input(Comparison)
@accepted
def compare(json_data: Comparison) -> Accepted:
    """Cross-validate models on the labelled claims."""
    return _located(start_job(json_data, *json_data.categories))


@blueprint.post("/categories/<category>/learnings")
@blueprint.input(Learning)
@accepted
def learn(category: str, json_data: Learning) -> Accepted:
    """Learn weights for rules from the labels, without storing them."""
    return _located(start_job(json_data, category))


@blueprint.post("/categories/<category>/checkthat-analyses")
@accepted
def analyse_checkthat(category: str) -> Accepted:
    """Cross-validate the model checkthat, and rank its features."""
    return _located(start_job(CheckThatAnalysis(), category))


@blueprint.get("/jobs")
@blueprint.input(JobQuery, location="query")
@blueprint.output(page_reply(JobSummary, Page))
def list_jobs(query_data: JobQuery) -> Linked[JobSummary]:
    """List jobs, newest first."""
    return linked(jobs.page_jobs(current_store(), **query_data.model_dump()))


@blueprint.get("/jobs/<id>")
@blueprint.output(reply(Job))
def read_job(id: str) -> Job:
    """Read a job's progress, result or cause of failure."""
    return jobs.get_job(current_store(), id)


@blueprint.delete("/jobs/<id>")
@blueprint.output(reply(Job))
def cancel_job(id: str) -> Job:
    """Cancel a job. Its record stays, and one that has ended is left as it is."""
    return jobs.cancel_job(current_store(), id)


@blueprint.post("/jobs/<id>/retry")
@accepted
def retry_job(id: str) -> Accepted:
    """Run a failed or cancelled job again. The work that it had finished is not repeated."""
    return _located(resume_job(id))


def _located(job: Job) -> Accepted:
    return job, {"Location": url_for("jobs.read_job", id=job["id"])}
