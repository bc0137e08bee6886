"""Compares models, and shows and checks rule files."""

from io import BytesIO

from flask import Response, abort, render_template, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.inference.folds import FOLDS
from claimeval.models.catalog import BASELINES, MODELS, RULE_MODELS
from claimeval.service.context import current_store, start_job
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import go_to, refused_back_to, text, texts, ticks, whole_number
from claimeval.service.page.screens import screen
from claimeval.workflows.jobs import get_job
from claimeval.workflows.supplied_rules import supplied_rules

PLOT_DOTS_PER_INCH = 170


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
    from claimeval.workflows import plots

    job = get_job(current_store(), job_id)
    if (job["kind"], job["status"]) != ("comparison", "succeeded"):
        abort(404, "Only a finished comparison has plots.")
    draw, image = plots.accuracy_plot if name == "accuracy" else plots.calibration_plot, BytesIO()
    draw(job["result"]).savefig(image, format="png", dpi=PLOT_DOTS_PER_INCH)
    return Response(image.getvalue(), mimetype="image/png")


def rules_form() -> str:
    return render_template("rules.html", rules=text("rules") or "")


@page.route("/rules", methods=["GET", "POST"])
@refused_back_to(rules_form)
def rules() -> str:
    program = supplied_rules(text("rules") or MODELS[0])
    cypher = claimeval.show_rules(program, cypher=True)
    return render_template("rules.html", rules=program.text, program=program, cypher=cypher)
