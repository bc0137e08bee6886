"""Evaluates a category and shows its runs; compares models; shows and checks rule files."""

import re

from flask import Response, flash, render_template, request
from flask.typing import ResponseReturnValue

import claimeval
from claimeval.errors import InputError
from claimeval.models.catalog import BASELINES, MODELS, RULE_MODELS
from claimeval.models.held_out import FOLDS
from claimeval.pipeline.browsing import get_category, get_run, page_runs
from claimeval.pipeline.requests import Comparison, Evaluation, Learning
from claimeval.pipeline.rules import supplied_rules
from claimeval.rules.program import shipped_files
from claimeval.service.context import current_store, slow_request, start_job
from claimeval.service.jobs.lifecycle import get_job
from claimeval.service.page.forms import (
    follow_job,
    go_to,
    number,
    pasted,
    refused_back_to,
    require_unchanged,
    text,
    texts,
    ticks,
    whole_number,
)
from claimeval.service.page.screens import page, screen
from claimeval.service.transfers import send_plot
from claimeval.store.browse import read_state
from claimeval.store.runs import read_run

LISTED_RUNS = 10
_INCLUDE = re.compile(r"^\s*include\b", re.MULTILINE)


@page.get("/categories/<category>/evaluate")
def evaluate_form(category: str) -> str:
    """`like` fills the form from an earlier job, and `copy` with the rules in force."""
    store = current_store()
    runs = page_runs(store, category, limit=LISTED_RUNS, offset=whole_number("offset"))
    in_force = _rules_in_force(category)
    earlier = {"rules": in_force} if "copy" in request.args else {}
    if job_id := text("like"):
        earlier = get_job(store, job_id)["options"]
    return screen("evaluate.html", category, runs=runs, in_force=in_force, earlier=earlier)


@page.post("/categories/<category>/evaluate")
@refused_back_to(evaluate_form)
def evaluate(category: str) -> ResponseReturnValue:
    options = texts("stance", "solver") | _model_or_rules(category)
    if "weights_only" in request.form:
        return follow_job(Learning.of(**options), category)
    learn = {"learned": True, "written": False}.get(text("weights") or "")
    return follow_job(Evaluation.of(learn=learn, **options, **ticks("dry_run")), category)


def _model_or_rules(category: str) -> dict[str, str | None]:
    """The list of models also offers the example rule files. Pasted rules never replace a model unasked."""
    chosen, rules, use = text("model"), pasted("rules"), text("use")
    if not rules:
        return {"model" if chosen in MODELS else "rules": chosen}
    if use == "add":
        # The model goes last, so that an error's line is that of the pasted text.
        return {"rules": f"{rules}\n\n{_rules_to_extend(category, chosen)}"}
    if not (use or _INCLUDE.search(rules) or rules.strip() in shipped_files()):
        raise InputError(
            "Should these rules add to the model, or replace it? Choose under “What these rules do”. "
            "On their own, a few rules seldom decide any claim."
        )
    if chosen:
        raise InputError(f"Choose “Add to the model” to use these rules with {chosen}, or choose no model.")
    return {"rules": rules}


def _rules_to_extend(category: str, chosen: str | None) -> str:
    name = chosen or read_state(current_store(), category)["model"] or MODELS[0]
    if name in RULE_MODELS:
        return f"include {name}\n"
    rules = supplied_rules(name).text if name in shipped_files() else not chosen and _rules_in_force(category)
    if not rules:
        raise InputError(
            f"The model {name} has no rules to add to. Choose one that has, such as {MODELS[0]}."
        )
    return rules


def _rules_in_force(category: str) -> str | None:
    run = read_run(current_store(), category, None)
    return run["rules"] if run else None


@page.post("/jobs/<job_id>/apply")
def apply_dry_run(job_id: str) -> ResponseReturnValue:
    tried = get_job(current_store(), job_id)
    if tried["kind"] != "evaluation":
        raise InputError("Only a dry run of an evaluation can be applied.")
    return follow_job(Evaluation.of(**tried["options"] | {"dry_run": False}), *tried["categories"])


@page.post("/categories/<category>/refresh")
def refresh(category: str) -> ResponseReturnValue:
    """Evaluate as last time, and follow the job from the claim or source that was on the screen."""
    job_id = start_job(Evaluation.of(), category)["id"]
    if "claim" in request.args:
        return go_to(".claim", id=request.args["claim"], was=request.args.get("was"), job=job_id)
    if "source" in request.args:
        return go_to(".source", name=request.args["source"], job=job_id)
    return go_to(".review" if "reviewing" in request.args else ".claims", job=job_id)


@page.post("/categories/<category>/threshold")
@refused_back_to(evaluate_form)
def set_threshold(category: str) -> ResponseReturnValue:
    require_unchanged({"threshold": read_state(current_store(), category)["threshold"]})
    with slow_request():
        claimeval.set_threshold(current_store(), category, number("threshold"))
    flash("The threshold was saved. The next evaluation applies it.")
    return go_to(".evaluate_form")


@page.get("/categories/<category>/runs/<int(max=1000000000):run_number>")
def run(category: str, run_number: int) -> str:
    return screen("run.html", category, run=get_run(current_store(), category, run_number))


@page.get("/categories/<category>/compare")
def compare_form(category: str) -> str:
    summary, usual = get_category(current_store(), category), (*RULE_MODELS, *BASELINES)
    return screen("compare.html", category, summary=summary, folds=FOLDS, usual_models=usual)


@page.post("/categories/<category>/compare")
@refused_back_to(compare_form)
def compare(category: str) -> ResponseReturnValue:
    chosen = request.form.getlist("models")
    rules = [name for name in chosen if name not in MODELS]
    if own_rules := pasted("rules"):
        rules.append(own_rules)
    if not chosen and not rules:
        raise InputError("Tick at least one model, or paste rules.")
    comparison = Comparison.of(
        models=[name for name in chosen if name in MODELS],
        rules=rules,
        folds=whole_number("folds", FOLDS),
        **texts("stance", "solver"),
        **ticks("learn", "curve"),
    )
    return follow_job(comparison, category, *request.form.get("others", "").replace(",", " ").split())


@page.get("/jobs/<job_id>/<any(accuracy, calibration):name>.png")
def plot(job_id: str, name: str) -> Response:
    return send_plot(job_id, name)


def rules_form() -> str:
    return render_template("rules.html", rules=pasted("rules") or "")


@page.route("/rules", methods=["GET", "POST"])
@refused_back_to(rules_form)
def rules() -> str:
    with slow_request():
        program = supplied_rules(pasted("rules") or MODELS[0])
        cypher = claimeval.show_rules(program, cypher=True)
    return render_template("rules.html", rules=program.text, program=program, cypher=cypher)
