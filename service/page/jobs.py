"""Lists jobs; follows and cancels one."""

from flask import render_template
from flask.typing import ResponseReturnValue

from claimeval.service.context import current_store
from claimeval.service.jobs.lifecycle import cancel_job, get_job, page_jobs
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import go_to, whole_number
from claimeval.store.store import Row


@page.app_template_test()
def under_way(job: Row) -> bool:
    return job["status"] in ("queued", "running")


@page.get("/jobs")
def jobs() -> str:
    return render_template("jobs.html", jobs=page_jobs(current_store(), offset=whole_number("offset")))


@page.get("/jobs/<job_id>")
def job(job_id: str) -> ResponseReturnValue:
    found = get_job(current_store(), job_id)
    if (found["kind"], found["status"]) == ("check", "succeeded"):
        return go_to(".claim", category=found["category"], id=found["result"]["id"], job=job_id)
    return render_template("job.html", job=found)


@page.get("/jobs/<job_id>/progress")
def job_progress(job_id: str) -> ResponseReturnValue:
    """The part of a screen that page.js keeps current."""
    found = get_job(current_store(), job_id)
    return render_template("job_progress.html", job=found) if under_way(found) else ("", 204)


@page.post("/jobs/<job_id>/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    cancel_job(current_store(), job_id)
    return go_to(".job", job_id=job_id)
