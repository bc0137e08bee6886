"""Lists jobs; follows, cancels and resumes one."""

from flask import render_template
from flask.typing import ResponseReturnValue

from claimeval.service.context import current_store, resume_job
from claimeval.service.jobs.lifecycle import cancel_job, get_job, page_jobs
from claimeval.service.page.forms import go_to, whole_number
from claimeval.service.page.screens import claim_texts, page
from claimeval.store.jobs import JobSummary


@page.app_template_test()
def under_way(job: JobSummary) -> bool:
    return job["status"] in ("queued", "running")


@page.get("/jobs")
def jobs() -> str:
    return render_template("jobs.html", jobs=page_jobs(current_store(), offset=whole_number("offset")))


@page.get("/jobs/<job_id>")
def job(job_id: str) -> ResponseReturnValue:
    found = get_job(current_store(), job_id)
    if found["kind"] == "verification":
        return go_to(".verification", job_id=job_id)
    if (found["kind"], found["status"]) == ("check", "succeeded") and found["result"]:
        category, claim_id = found["categories"][0], found["result"]["id"]
        if claim_texts(category, [claim_id]):
            return go_to(".claim", category=category, id=claim_id, job=job_id)
    return render_template("job.html", job=found)


@page.get("/jobs/<job_id>/progress")
def job_progress(job_id: str) -> ResponseReturnValue:
    """The part of a screen that page.js keeps current."""
    found = get_job(current_store(), job_id, options=False)
    return render_template("job_progress.html", job=found) if under_way(found) else ("", 204)


@page.post("/jobs/<job_id>/cancel")
def cancel(job_id: str) -> ResponseReturnValue:
    cancel_job(current_store(), job_id)
    return go_to(".job", job_id=job_id)


@page.post("/jobs/<job_id>/resume")
def resume(job_id: str) -> ResponseReturnValue:
    resume_job(job_id)
    return go_to(".job", job_id=job_id)
