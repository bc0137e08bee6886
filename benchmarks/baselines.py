"""Checks the baselines against the `truthdiscovery` package, which is GPL and so runs apart.

    python -m venv peer && peer/bin/pip install --no-deps truthdiscovery==1.0.4
    peer/bin/pip install numpy scipy bidict imageio
    python -m benchmarks.baselines peer/bin/python

The package knows no labels, weights or sources of two minds, so the data is reduced to plain assertions.
It stops early once some trust reaches 0 or 1; ours are then compared after as many rounds.
"""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks import datasets
from claimeval.corpus import Corpus
from claimeval.models import baselines
from claimeval.models.baselines import Assertions
from claimeval.models.catalog import load_model
from claimeval.service.cli.output import print_table

TOLERANCE = 1e-9


@click.command(help=__doc__)
@click.argument("python", type=click.Path(exists=True))
@click.option("--set", "sets", multiple=True, default=datasets.WITH_STANCES)
@click.option("--data", type=click.Path(path_type=Path, exists=True), default=datasets.DATA)
def main(python: str, sets: tuple[str, ...], data: Path) -> None:
    rows = []
    with claimeval.connect() as store:
        for name in sets:
            graph = plain_assertions(datasets.load(store, name, data).corpus)
            for finder, theirs in run_package(python, graph).items():
                rows.append([name, finder, theirs["iterations"], *differences(finder, graph, theirs)])
    print_table(
        ["set", "baseline", "their rounds", "most trust differs", "most belief differs"],
        ([*row[:3], *(f"{gap:.1e}" for gap in row[3:])] for row in rows),
    )
    if any(gap > TOLERANCE for row in rows for gap in row[3:]):
        raise click.ClickException(f"Some differ by more than {TOLERANCE}.")


def plain_assertions(corpus: Corpus) -> Assertions:
    """Each domain's first passage on a claim, at full strength, with no labels and no groups."""
    usable = np.flatnonzero(corpus.usable)
    pairs = np.column_stack([corpus.evidence_domain, corpus.evidence_claim])[usable]
    hidden = np.ones(len(corpus.side), dtype=bool)
    hidden[usable[np.unique(pairs, axis=0, return_index=True)[1]]] = False
    plain = replace(corpus, hidden=hidden, strength=np.ones(len(hidden)), label=corpus.label * np.nan)
    return replace(Assertions.of(plain), group=np.arange(len(corpus.label)))


def run_package(python: str, graph: Assertions) -> dict[str, dict]:
    sources, facts = (rows.tolist() for rows in graph.weights.nonzero())
    triples = [(source, *divmod(fact, 2)) for source, fact in zip(sources, facts, strict=True)]
    task = json.dumps({"triples": triples, "rounds": baselines.ROUNDS})
    command = [python, "-I", Path(__file__).with_name("truthdiscovery_run.py")]
    return json.loads(
        subprocess.run(command, input=task, text=True, stdout=subprocess.PIPE, check=True).stdout
    )


def differences(finder: str, graph: Assertions, theirs: dict) -> tuple[float, float]:
    rounds = [theirs["iterations"]] if theirs["iterations"] else []
    trust, belief = load_model(finder).find(graph, *rounds)
    if finder == "truthfinder":
        belief = baselines.confidence(graph, belief)
    elif finder == "vote":
        # The package trusts every voter alike; ours reports each one's agreement.
        trust, belief = np.ones(len(trust)), belief / belief.max()
    return (
        max(abs(trust[int(source)] - value) for source, value in theirs["trust"].items()),
        max(
            abs(belief[2 * int(claim) + int(side)] - value)
            for claim, sides in theirs["belief"].items()
            for side, value in sides.items()
        ),
    )


if __name__ == "__main__":
    main()
