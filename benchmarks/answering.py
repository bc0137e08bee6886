"""Times `default` against `paper` on a synthetic category, then `explain` and `weigh` on its results."""

import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

import claimeval
from benchmarks.synthetic import generate
from claimeval.service.cli.output import print_table
from claimeval.store.store import Store

CALLS = 20


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def ten_claims(round_number: int) -> list[dict]:
    return [
        {
            "text": f"New claim {claim}",
            "evidence": [
                {
                    "url": f"https://site-{round_number + claim * page}.example/new",
                    "text": f"Passage {page} on new claim {claim}",
                    "stance": "supports" if page % 3 else "refutes",
                }
                for page in range(10)
            ],
        }
        for claim in range(10)
    ]


def measure(store: Store, category: str) -> Iterator[list]:
    """Each model's first run here replaces every stored value, so both pay for a whole write."""
    claimeval.evaluate(store, category, model="vote")
    for model in ("paper", "default"):
        run = partial(claimeval.evaluate, store, category, model=model)
        first, again = seconds(run), seconds(run)
        explained = [seconds(partial(claimeval.explain, store, category, f"c{n}")) for n in range(CALLS)]
        weighed = [seconds(partial(claimeval.weigh, store, category, ten_claims(n))) for n in range(CALLS)]
        yield [model, first, again, statistics.median(explained), statistics.median(weighed)]


@click.command(help=__doc__)
@click.option("--claims", default=10_000)
@click.option("--category", help="A synthetic category that is imported already. Its scores are replaced.")
def main(claims: int, category: str | None) -> None:
    with claimeval.connect() as store, tempfile.TemporaryDirectory() as folder:
        name = category or f"answering-{time.time_ns()}"
        try:
            if not category:
                claim_file, evidence_file = generate(Path(folder), claims)
                claimeval.import_files(store, name, claims=claim_file, evidence=evidence_file)
            rows = list(measure(store, name))
        finally:
            if not category:
                claimeval.drop_category(store, name)
    print_table(["seconds", "evaluate", "evaluate again", "explain", "weigh ten claims"], rows)


if __name__ == "__main__":
    main()
