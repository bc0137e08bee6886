"""The paper's model in ClaimEval and in Java PSL, side by side: `python -m benchmarks.speed`.

Each of our runs is a category's first evaluation, by a whole process, on a warm server. Times are medians.
"""

import json
import statistics
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks.synthetic import SHAPES, generate
from claimeval.corpus import CLAIM, EVIDENCE
from claimeval.service.cli.output import print_table
from claimeval.store.snapshot import read_corpus
from tests.process import run_claimeval
from tests.solvers.optimum import KINDS, PaperLoss
from tests.solvers.psl import run_psl

STAGES = ("ground", "solve", "write")
RELABELLED = 5


@contextmanager
def imported(store, category, files):
    """Yields the import's process."""
    process = run_claimeval("import", category, "--claims", files[0], "--evidence", files[1])
    try:
        yield process
    finally:
        claimeval.drop_category(store, category)


def relabel_seconds(store, category, corpus, model):
    """From one new label to stored scores, through the Python API."""
    times = []
    for row in np.flatnonzero(np.isnan(corpus.label))[:RELABELLED]:
        started = time.perf_counter()
        claimeval.label_claim(store, category, corpus.keys(CLAIM)[row], "true")
        claimeval.evaluate(store, category, model=model, stance="given")
        times.append(time.perf_counter() - started)
    return statistics.median(times or [np.nan])


def measure(store, files, folder, model, with_psl):
    """One round's figures, by name."""
    category = f"speed-{time.time_ns()}"
    with imported(store, category, files) as importing:
        ours = run_claimeval("evaluate", category, "--model", model, "--stance", "given", "--json")
        seconds, corpus = json.loads(ours.output)["seconds"], read_corpus(store, category)
        figures = {
            "passages": corpus.count(EVIDENCE),
            "import, rows a second": corpus.count(EVIDENCE) / importing.seconds,
            "import, peak MB": importing.peak_megabytes,
            "ours, whole process": ours.seconds,
            **{f"ours, {stage}": seconds[stage] for stage in STAGES},
            "ours, peak MB": ours.peak_megabytes,
            "ours, after a label": relabel_seconds(store, category, corpus, model),
        }
    if model != "paper":
        return figures
    stored = np.concatenate([corpus.last[kind] for kind in KINDS])
    optimum = PaperLoss(corpus).optimum(np.nan_to_num(stored, nan=0.5))
    figures["ours, from the optimum"] = np.nanmax(np.abs(stored - optimum))
    if with_psl:
        psl = run_psl(corpus, folder / "psl")
        figures |= {
            "PSL, whole process": psl.process.seconds,
            "PSL, inference": psl.inference_seconds,
            "PSL, peak MB": psl.process.peak_megabytes,
            "PSL, from the optimum": np.abs(psl.vector - optimum).max(),
            "ratio, whole process": psl.process.seconds / ours.seconds,
            "ratio, solver": psl.inference_seconds / seconds["solve"],
            "ratio, after a label": psl.process.seconds / figures["ours, after a label"],
        }
    return figures


def shown(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


@click.command(help=__doc__)
@click.option("--claims", "sizes", multiple=True, type=int, help="Default: 1000 and 10000.")
@click.option("--shape", type=click.Choice(list(SHAPES)), default="paper")
@click.option("--data", multiple=True, type=click.Path(path_type=Path), help="A folder of import files.")
@click.option("--model", default="paper", help="PSL runs only beside `paper`.")
@click.option("--rounds", default=3)
@click.option("--seed", default=0)
@click.option("--psl/--no-psl", default=True)
def main(sizes, shape, data, model, rounds, seed, psl):
    with tempfile.TemporaryDirectory() as name, claimeval.connect() as store:
        folder = Path(name)
        cases = {path.name: (path / "claims.csv", path / "evidence.csv") for path in data}
        for size in sizes or (() if data else (1_000, 10_000)):
            cases[f"{size:,} claims"] = generate(folder / str(size), size, SHAPES[shape], seed)
        measure(store, generate(folder / "warm-up", 1_000, seed=seed + 1), folder, model, with_psl=False)
        results = {
            case: [measure(store, files, folder, model, psl) for _ in range(rounds)]
            for case, files in cases.items()
        }
    names = next(iter(results.values()))[0]
    medians = (
        [name, *(shown(statistics.median(r[name] for r in runs)) for runs in results.values())]
        for name in names
    )
    print_table(["seconds, unless named", *results], medians)


if __name__ == "__main__":
    main()
