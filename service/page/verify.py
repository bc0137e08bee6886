"""The screens that check a whole text: the form, the marked text, and that view as a file."""

from base64 import b64encode
from typing import cast

from flask import Response, render_template, request
from flask.typing import ResponseReturnValue

from claimeval.errors import InputError, LimitError, NotFoundError, StateError
from claimeval.files.limits import MEGABYTE
from claimeval.pipeline.requests import Verification
from claimeval.pipeline.verifying import report
from claimeval.reading.documents import SUFFIXES
from claimeval.service.context import current_service, current_store
from claimeval.service.jobs.lifecycle import get_job
from claimeval.service.marked_text import marked_file, marked_text
from claimeval.service.page.forms import follow_job, refused_back_to, text, whole_number
from claimeval.service.page.screens import page
from claimeval.store.jobs import Job


@page.get("/verify")
def verify_form() -> str:
    return render_template("verify.html", suffixes=SUFFIXES, megabytes=current_service().options.body_mb)


@page.post("/verify")
@refused_back_to(verify_form)
def verify() -> ResponseReturnValue:
    megabytes = current_service().options.body_mb
    if (request.content_length or 0) > megabytes * MEGABYTE:
        raise LimitError(f"The text and its sources may have up to {megabytes:g} MB together.")
    given = [*filter(None, [text("text")]), *_files("file")]
    if len(given) != 1:
        raise InputError("Paste a text or choose a file, but not both." if given else "The text is empty.")
    against = [*filter(None, [text("source")]), *_files("sources")] or None
    asked = Verification.of(text=given[0], against=against, links="links" in request.form)
    return follow_job(asked, *filter(None, [text("category")]))


@page.get("/verify/<job_id>")
def verification(job_id: str) -> str:
    job, result = _verification(job_id)
    return render_template("verification.html", job=job, view=result and marked_text(result))


@page.get("/verify/<job_id>/checked-text.html")
def verification_file(job_id: str) -> Response:
    _, result = _verification(job_id)
    if result is None:
        raise StateError("Only a text whose check has finished can be saved.")
    saved = {"Content-Disposition": "attachment; filename=checked-text.html"}
    return Response(marked_file(result), mimetype="text/html", headers=saved)


def _verification(job_id: str) -> tuple[Job, report.Verification | None]:
    """The job, and the result to show, if it has one. In a batch, the query's `text` gives its number."""
    job = get_job(current_store(), job_id)
    if job["kind"] != "verification":
        raise NotFoundError("That job checked no text.")
    result = job["result"] or {}
    if "results" in result:
        result = dict(enumerate(result["results"], 1)).get(whole_number("text"), {})
    return job, cast(report.Verification, result) if "claims" in result else None


def _files(field: str) -> list[dict[str, str]]:
    files = [file for file in request.files.getlist(field) if file.filename]
    return [{"name": str(file.filename), "data": b64encode(file.read()).decode()} for file in files]
