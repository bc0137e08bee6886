"""Compares models, and shows and checks rule files."""

from flask import Response, render_template, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.models.catalog import BASELINES, MODELS, RULE_MODELS
from claimeval.models.folds import FOLDS
from claimeval.pipeline.supplied_rules import supplied_rules
from claimeval.service.context import slow_request, start_job
from claimeval.service.downloads import send_plot
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import go_to, refused_back_to, text, texts, ticks, whole_number
from claimeval.service.page.screens import screen


@page.get("/categories/<category>/compare")
def compare_form(category: str) -> str:
    return screen("compare.html", category, folds=FOLDS, usual_models=(*RULE_MODELS, *BASELINES))


@page.post("/categories/<category>/compare")
@refused_back_to(compare_form)
def compare(category: str) -> ResponseReturnValue:
    chosen = request.form.getlist("models")
    rules = [name for name in chosen if name not in MODELS]
    if own_rules := text("rules"):
        rules.append(own_rules)
    job = start_job(
        "comparison",
        [category, *request.form.get("others", "").replace(",", " ").split()],
        models=[name for name in chosen if name in MODELS],
        rules=rules,
        folds=whole_number("folds", FOLDS),
        **texts("stance", "solver"),
        **ticks("learn", "curve"),
    )
    return go_to(".job", job_id=job["id"])


@page.get("/jobs/<job_id>/<any(accuracy, calibration):name>.png")
def plot(job_id: str, name: str) -> Response:
    return send_plot(job_id, name)


def rules_form() -> str:
    return render_template("rules.html", rules=text("rules") or "")


@page.route("/rules", methods=["GET", "POST"])
@refused_back_to(rules_form)
def rules() -> str:
    with slow_request():
        program = supplied_rules(text("rules") or MODELS[0])
        cypher = claimeval.show_rules(program, cypher=True)
    return render_template("rules.html", rules=program.text, program=program, cypher=cypher)
