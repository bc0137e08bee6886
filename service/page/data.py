"""Uploads files; shows a category's answers, offers its exports, and drops it."""

from flask import Response, flash, render_template, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.errors import InputError
from claimeval.pipeline.browsing import get_category, page_answers
from claimeval.service.context import current_store, slow_request
from claimeval.service.page.forms import go_to, refused_back_to, text, texts, ticks, whole_number
from claimeval.service.page.screens import page, screen
from claimeval.service.transfers import import_uploads, send_export


@page.get("/upload")
def upload_form() -> str:
    return render_template("upload.html")


@page.post("/upload")
@refused_back_to(upload_form)
def upload() -> str:
    category = request.form["category"].strip()
    options = ticks("replace", "dry_run", "invert_ratings", "reword", "restore_dropped") | texts(
        "encoding", "dates"
    )
    report = import_uploads(category, request.files, **options)
    return render_template("upload.html", report=report, category=category, dry_run=options["dry_run"])


@page.get("/categories/<category>/answers")
def answers(category: str) -> str:
    found = page_answers(current_store(), category, q=text("q"), offset=whole_number("offset"))
    return screen("answers.html", category, answers=found)


@page.get("/categories/<category>/data")
def data(category: str) -> str:
    return screen("data.html", category, summary=get_category(current_store(), category))


@page.get("/categories/<category>/data/<what>.<file_format>")
def export(category: str, what: str, file_format: str) -> Response:
    return send_export(category, what, file_format, bom=True)


@page.post("/categories/<category>/data")
@refused_back_to(data)
def drop(category: str) -> ResponseReturnValue:
    if text("confirmation") != category:
        raise InputError(f"Nothing was dropped. To confirm, type the category's name: {category}")
    with slow_request():
        claimeval.drop_category(current_store(), category)
    flash(f"The category {category} was dropped.")
    return go_to(".home")
