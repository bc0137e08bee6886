"""Times `check`, and a label with the verdicts that it changes, in a small and in a large category.

The claim is checked against one document, with a function as the judge, so that no fixed cost of reading
hides a cost that grows. Each figure is the median of the rounds, in one warm process.
"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

import click

import claimeval
from benchmarks.synthetic import Shape, generate
from claimeval.service.cli.output import print_table
from claimeval.store.store import Store


def measure(store: Store, folder: Path, claims: int, rounds: int, shape: Shape) -> list[float]:
    category, documents = f"benchmark-one-more-{claims}", folder / "documents"
    documents.mkdir(exist_ok=True)
    sentences = [
        f"The ferry to Skerry carried {400 + number} passengers on Monday." for number in range(rounds)
    ]
    (documents / "news.txt").write_text("\n\n".join(sentences), encoding="utf-8")
    claimeval.import_files(store, category, *generate(folder / str(claims), claims, shape))
    checks, labels = [], []
    try:
        claimeval.evaluate(store, category)
        unlabelled = claimeval.next_to_label(store, category, rounds)
        for sentence, claim in zip(sentences, unlabelled, strict=True):
            started = time.perf_counter()
            claimeval.check(store, sentence, category, documents=documents, stance=lambda *_: "supports")
            checked = time.perf_counter()
            claimeval.label_claim(store, category, claim["id"], "true")
            claimeval.label_effects(store, category, claim["id"])
            checks.append(checked - started)
            labels.append(time.perf_counter() - checked)
    finally:
        claimeval.drop_category(store, category)
    return [median(checks), median(labels)]


@click.command(help=__doc__)
@click.option("--small", default=100, show_default=True)
@click.option("--large", default=10_000, show_default=True)
@click.option("--rounds", default=15, show_default=True)
@click.option("--passages-per-page", default=6, show_default=True)
def main(small: int, large: int, rounds: int, passages_per_page: int) -> None:
    shape = replace(Shape(), passages_per_page=passages_per_page)
    with claimeval.connect() as store, tempfile.TemporaryDirectory() as folder:
        # The large one goes first, so that warming up counts against it.
        many, few = (measure(store, Path(folder), claims, rounds, shape) for claims in (large, small))
    rows = zip(("check", "label and its effects"), few, many, strict=True)
    print_table(
        ["seconds", f"{small:,} claims", f"{large:,}", "ratio"], ([name, a, b, b / a] for name, a, b in rows)
    )


if __name__ == "__main__":
    main()
