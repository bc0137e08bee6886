"""Finds the true values in tables of source, object and value, with no labels: a vote, ours and Crowd-Kit's.

Each figure is the share of objects whose top value is true; ties share it. Times are the best of three, from
rows in memory to answers. Crowd-Kit is no dependency: install it anywhere on PYTHONPATH, or it is left out.
"""

import csv
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks.datasets import DATA
from claimeval.service.cli.output import print_table

Rows = list[dict[str, str]]
Best = dict[str, list[str]]


def read(path: Path) -> Rows:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def table(name: str, data: Path) -> tuple[Rows, dict[str, str]]:
    """The assertions, and each object's true value."""
    folder = data / name
    if (folder / "assertions.csv").exists():
        return read(folder / "assertions.csv"), {
            row["object"]: row["value"] for row in read(folder / "truth.csv")
        }
    claims = {claim["id"]: claim for claim in read(folder / "claims.csv")}
    said = [
        (row["url"].split("/")[2], claims[row["claim_id"]], row["stance"])
        for row in read(folder / "evidence.csv")
    ]
    if name == "products":
        truth = {key: "supports" if claim["label"] == "true" else "refutes" for key, claim in claims.items()}
        return [
            {"source": source, "object": claim["id"], "value": stance} for source, claim, stance in said
        ], truth
    truth = {
        claim["group"]: claim["text"].split()[-1] for claim in claims.values() if claim["label"] == "true"
    }
    return [
        {"source": source, "object": c["group"], "value": c["text"].split()[-1]} for source, c, _ in said
    ], truth


def simulated(seed: int, copy_rate: float) -> tuple[Rows, dict[str, str]]:
    """Independent sources of mixed accuracy and, unless the rate is 0, a ring that copies the worst."""
    random = np.random.default_rng(seed)
    sources, objects, false_values = (
        random.choice(sizes) for sizes in ([5, 10, 20, 40], [40, 300], [1, 3, 10, 50])
    )
    lowest = random.choice([0.2, 0.4, 0.6]) if false_values > 1 else 0.5
    truth = random.integers(false_values + 1, size=objects)

    def values(accuracy: float) -> np.ndarray:
        wrong = (truth + random.integers(1, false_values + 1, objects)) % (false_values + 1)
        return np.where(random.random(objects) < accuracy, truth, wrong)

    said = [values(lowest), *map(values, random.uniform(lowest, lowest + 0.35, sources - 1))]
    ring = random.choice([3, 6, 12]) if copy_rate else 0
    said += [np.where(random.random(objects) < copy_rate, said[0], values(lowest)) for _ in range(ring)]
    cells = np.argwhere(random.random((len(said), objects)) < random.choice([0.5, 0.9]))
    rows = [{"source": f"s{s}", "object": f"o{o}", "value": str(said[s][o])} for s, o in cells]
    return rows, {f"o{number}": str(value) for number, value in enumerate(truth)}


def vote(rows: Rows) -> Best:
    counts = defaultdict(Counter)
    for row in rows:
        counts[row["object"]][row["value"]] += 1
    return {name: [v for v, n in found.items() if n == max(found.values())] for name, found in counts.items()}


def ours(rows: Rows) -> Best:
    return {answer["object"]: [answer["value"]] for answer in claimeval.aggregate(rows)}


def dawid_skene(rows: Rows) -> Best:
    import pandas as pd
    from crowdkit.aggregation.classification.dawid_skene import DawidSkene

    frame = pd.DataFrame(rows).rename(columns={"source": "worker", "object": "task", "value": "label"})
    return {name: [value] for name, value in DawidSkene().fit_predict(frame).items()}


def right(best: Best, truth: dict[str, str]) -> float:
    return float(
        np.mean([(truth[name] in values) / len(values) for name, values in best.items() if name in truth])
    )


def timed(method: Callable[[Rows], Best], rows: Rows, truth: dict[str, str]) -> list[float]:
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        best = method(rows)
        seconds.append(time.perf_counter() - started)
    return [right(best, truth), min(seconds)]


@click.command(help=__doc__)
@click.option("--data", type=click.Path(path_type=Path, exists=True), default=DATA)
@click.option("--simulated", "worlds", default=25, help="How many simulated tables of each kind to add.")
def main(data: Path, worlds: int) -> None:
    results = []
    for name in ("flights", "dogs", "weather", "products"):
        rows, truth = table(name, data)
        # Crowd-Kit keeps a matrix of values by values for each source.
        fits = find_spec("crowdkit") and len({row["value"] for row in rows}) <= 20
        theirs = timed(dawid_skene, rows, truth) if fits else [None, None]
        results.append([name, right(vote(rows), truth), *timed(ours, rows, truth), *theirs])
    for rate in (0, 1, 0.9, 0.7) if worlds else ():
        name = f"simulated, a ring copying {rate:.0%}" if rate else "simulated"
        tables = [simulated(1_000 + seed, rate) for seed in range(worlds)]
        shares = [np.mean([right(method(rows), truth) for rows, truth in tables]) for method in (vote, ours)]
        results.append([name, *shares, None, None, None])
    print_table(["table", "vote", "ours", "seconds", "Dawid-Skene", "its seconds"], results)


if __name__ == "__main__":
    main()
