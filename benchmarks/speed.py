"""The paper's model in ClaimEval and in Java PSL, side by side: `python -m benchmarks.speed`.

Each of our runs is a category's first evaluation, by a whole process, on a warm server. A graph is imported
once, and its scores are removed before each round. Times are medians. Unless categories are named, the
server is a temporary one.
"""

import compileall
import json
import os
import statistics
import tempfile
import time
from contextlib import ExitStack
from importlib.resources import files
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks.synthetic import SHAPES, generate
from claimeval.corpus import CLAIM, EVIDENCE
from claimeval.service.cli.output import print_table
from claimeval.store.publish import BATCH
from claimeval.store.snapshot import read_corpus
from tests.process import run_claimeval
from tests.solvers.optimum import KINDS, PaperLoss
from tests.solvers.psl import run_psl

STAGES = ("ground", "solve", "write")
RESULTS = ("score", "probability", "model_verdict", "credibility")


def forget_scores(store, category):
    """Leave the category as its import did."""
    snapshot = read_corpus(store, category).graph
    for kind, nodes in snapshot.nodes.items():
        computed = [
            name.split(".")[1] for name in snapshot.state.get("computed", ()) if name.startswith(kind)
        ]
        query = "MATCH (n) WHERE id(n) IN $ids REMOVE " + ", ".join(
            f"n.{name}" for name in [*RESULTS, *computed]
        )
        if kind == CLAIM:
            query += " SET n.verdict = n.label WITH n WHERE n.label IS NULL REMOVE n:True:False:Conflicting"
        ids = np.sort(nodes).tolist()
        list(store.write_batches(query, ({"ids": ids[at : at + BATCH]} for at in range(0, len(ids), BATCH))))
    store.write(
        "MATCH (k:Category {name: $name}) WHERE k.generation IS NOT NULL "
        "SET k.runs = 0, k.computed = [] WITH k "
        "MATCH (n:Run|Fitted {category: $name}) DELETE n",
        name=category,
    )


def first_evaluation(store, category, model):
    forget_scores(store, category)
    process = run_claimeval("evaluate", category, "--model", model, "--stance", "given", "--json")
    seconds = json.loads(process.output)["seconds"]
    stages = {stage: seconds[stage] for stage in STAGES}
    return {"whole process": process.seconds, **stages, "peak MB": process.peak_megabytes}


def medians(rounds, prefix):
    return {f"{prefix}, {name}": statistics.median(one[name] for one in rounds) for name in rounds[0]}


def measure(store, category, rounds, psl_rounds, with_default, folder):
    """A category's figures, by name."""
    figures = medians([first_evaluation(store, category, "paper") for _ in range(rounds)], "paper")
    corpus = read_corpus(store, category)
    stored = np.concatenate([corpus.last[kind] for kind in KINDS])
    optimum = PaperLoss(corpus).optimum(np.nan_to_num(stored, nan=0.5))
    figures["paper, from the optimum"] = np.nanmax(np.abs(stored - optimum))
    if psl_rounds:
        runs = [
            {
                "whole process": run.process.seconds,
                "inference": run.inference_seconds,
                "peak MB": run.process.peak_megabytes,
                "from the optimum": np.abs(run.vector - optimum).max(),
            }
            for run in (run_psl(corpus, folder / "psl") for _ in range(psl_rounds))
        ]
        figures |= medians(runs, "PSL")
        figures["ratio, whole process"] = figures["PSL, whole process"] / figures["paper, whole process"]
        figures["ratio, solver"] = figures["PSL, inference"] / figures["paper, solve"]
    if with_default:
        figures |= medians([first_evaluation(store, category, "default") for _ in range(rounds)], "default")
        figures["default over paper"] = figures["default, whole process"] / figures["paper, whole process"]
    return {"passages": corpus.count(EVIDENCE), **figures}


def shown(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@click.command(help=__doc__)
@click.option("--claims", "sizes", multiple=True, type=int, help="Default: 1000 and 10000.")
@click.option(
    "--shape", "shapes", multiple=True, type=click.Choice(list(SHAPES)), default=["paper", "flipped"]
)
@click.option(
    "--data", multiple=True, type=click.Path(path_type=Path), help="A further folder of import files."
)
@click.option("--category", "categories", multiple=True, help="One that is imported. It loses its runs.")
@click.option("--rounds", default=3)
@click.option("--psl-rounds", default=1, help="0 leaves PSL out.")
@click.option("--default/--no-default", "with_default", default=True, help="Time the default model too.")
@click.option("--seed", default=0)
def main(sizes, shapes, data, categories, rounds, psl_rounds, with_default, seed):
    # As an install does. Otherwise a process that may not write bytecode would be timed compiling it.
    for package in ("claimeval", "claimeval.service"):
        compileall.compile_dir(str(files(package)), quiet=1)
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        if not categories:
            ports = {"CLAIMEVAL_BOLT_PORT": "0", "CLAIMEVAL_BROWSER_PORT": "0"}
            os.environ.update(NEO4J_URI="", CLAIMEVAL_HOME=str(folder / "home"), **ports)
            stack.callback(run_claimeval, "db", "stop")
        store = stack.enter_context(claimeval.connect())

        def imported(claims, evidence):
            category = f"speed-{time.time_ns()}"
            claimeval.import_files(store, category, claims, evidence)
            if categories:
                stack.callback(claimeval.drop_category, store, category)
            return category

        cases = {category: category for category in categories}
        cases |= {path.name: imported(path / "claims.csv", path / "evidence.csv") for path in data}
        for size in sizes or (() if categories else (1_000, 10_000)):
            for shape in shapes:
                cases[f"{size:,}, {shape}"] = imported(*generate(folder, size, SHAPES[shape], seed))
        warm_up = imported(*generate(folder, 1_000, seed=seed + 1))
        for model in ["paper", "default"][: 1 + with_default] * rounds * 2:
            forget_scores(store, warm_up)
            claimeval.evaluate(store, warm_up, model=model, stance="given")
        results = [measure(store, case, rounds, psl_rounds, with_default, folder) for case in cases.values()]
        rows = ([name, *(shown(figures[name]) for figures in results)] for name in results[0])
        print_table(["seconds, unless named", *cases], rows)


if __name__ == "__main__":
    main()
