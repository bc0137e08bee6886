"""Evaluates a category and shows its runs; compares models; shows and checks rule files."""

from flask import Response, flash, render_template, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.models.catalog import BASELINES, MODELS, RULE_MODELS
from claimeval.models.folds import FOLDS
from claimeval.pipeline.browsing import get_run, page_runs
from claimeval.pipeline.supplied_rules import supplied_rules
from claimeval.service.context import current_store, slow_request, start_job
from claimeval.service.page.blueprint import page
from claimeval.service.page.forms import go_to, number, refused_back_to, text, texts, ticks, whole_number
from claimeval.service.page.screens import screen
from claimeval.service.transfers import send_plot

LISTED_RUNS = 10


@page.get("/categories/<category>/evaluate")
def evaluate_form(category: str) -> str:
    runs = page_runs(current_store(), category, limit=LISTED_RUNS, offset=whole_number("offset"))
    return screen("evaluate.html", category, runs=runs)


@page.post("/categories/<category>/evaluate")
@refused_back_to(evaluate_form)
def evaluate(category: str) -> ResponseReturnValue:
    options = texts("model", "rules", "stance", "solver")
    if options["model"] not in MODELS and not options["rules"]:
        # The list of models also offers the example rule files.
        options["rules"] = options.pop("model")
    if "weights_only" in request.form:
        job = start_job("learning", category, **options)
    else:
        learn = {"learned": True, "written": False}.get(text("weights") or "")
        job = start_job("evaluation", category, learn=learn, **options, **ticks("dry_run"))
    return go_to(".job", job_id=job["id"])


@page.post("/categories/<category>/refresh")
def refresh(category: str) -> ResponseReturnValue:
    """Evaluate as last time, and follow the job from the claim or source that was on the screen."""
    job_id = start_job("evaluation", category)["id"]
    if "claim" in request.args:
        return go_to(".claim", id=request.args["claim"], was=request.args.get("was"), job=job_id)
    if "source" in request.args:
        return go_to(".source", name=request.args["source"], job=job_id)
    return go_to(".review" if "reviewing" in request.args else ".claims", job=job_id)


@page.post("/categories/<category>/threshold")
@refused_back_to(evaluate_form)
def set_threshold(category: str) -> ResponseReturnValue:
    with slow_request():
        claimeval.set_threshold(current_store(), category, number("threshold"))
    flash("The threshold was saved. The next evaluation applies it.")
    return go_to(".evaluate_form")


@page.get("/categories/<category>/runs/<int(max=1000000000):run_number>")
def run(category: str, run_number: int) -> str:
    return screen("run.html", category, run=get_run(current_store(), category, run_number))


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
