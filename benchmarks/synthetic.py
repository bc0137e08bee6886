"""Seeded synthetic categories, as import files: `python -m benchmarks.synthetic FOLDER --claims 10000`."""

import csv
from dataclasses import dataclass
from pathlib import Path

import click
import numpy as np


@dataclass(frozen=True)
class Shape:
    pages_per_claim: int = 10
    passages_per_page: int = 6
    labelled: float = 0.3
    sites_per_claim: float = 1.0
    zipf_exponent: float = 1.0
    soft: bool = False
    """Whether edges have strengths below 1."""
    claims_per_page: int = 1
    giant_site: float = 0.0
    """The share of pages on one site."""
    giant_claim: int = 0
    """Extra passages on one claim."""
    accuracy: tuple[float, float] = (4, 2)
    """The Beta distribution of the rates at which sites are right."""
    flipped: float | None = None
    """If given, each page takes one side, and this share of its passages take the other."""
    words: int = 0
    """Random words added to each passage's text."""


SHAPES = {
    "paper": Shape(),
    "flipped": Shape(accuracy=(3, 2), flipped=0.15, words=12),
    # Few labels, no large sites, soft edges, and pages that each speak of many claims.
    "tangled": Shape(
        30, 2, labelled=0.02, sites_per_claim=0.2, zipf_exponent=0.3, soft=True, claims_per_page=8
    ),
    "giant-site": Shape(giant_site=0.5),
    "giant-claim": Shape(giant_claim=50_000),
}


def generate(folder: Path, claims: int, shape: Shape = SHAPES["paper"], seed: int = 0) -> tuple[Path, Path]:
    """Each site has an accuracy, with which its passages take the right side. Returns the two files."""
    random = np.random.default_rng(seed)
    truth = random.random(claims) < 0.5
    labelled = random.random(claims) < shape.labelled
    sites = max(10, round(claims * shape.sites_per_claim))
    popularity = np.arange(1, sites + 1) ** -shape.zipf_exponent
    visits = claims * shape.pages_per_claim + shape.giant_claim // shape.passages_per_page
    pages = max(1, visits // shape.claims_per_page)
    site_of_page = random.choice(sites, pages, p=popularity / popularity.sum())
    site_of_page[random.random(pages) < shape.giant_site] = 0
    claim_of_visit = np.minimum(np.arange(visits) // shape.pages_per_claim, claims - 1)
    page_of_visit = np.arange(visits) if shape.claims_per_page == 1 else random.integers(pages, size=visits)
    claim, page = (np.repeat(column, shape.passages_per_page) for column in (claim_of_visit, page_of_visit))
    draws, accuracy = random.random(len(page)), random.beta(*shape.accuracy, sites)[site_of_page[page]]
    right = draws < accuracy
    if shape.flipped is not None:
        right = (np.repeat(random.random(visits), shape.passages_per_page) < accuracy) ^ (
            draws < shape.flipped
        )
    stance = np.where(right == truth[claim], "supports", "refutes")
    strength = random.uniform(0.5, 1, len(page)).round(3) if shape.soft else np.ones(len(page), dtype=int)

    folder.mkdir(parents=True, exist_ok=True)
    labels = np.where(labelled, np.where(truth, "true", "false"), "")
    _write(
        folder / "claims.csv",
        "id,text,label",
        ((f"c{n}", f"Claim {n}", label) for n, label in enumerate(labels)),
    )
    words = (
        "".join(f" w{word}" for word in row.tolist())
        for row in random.integers(5_000, size=(len(page), shape.words))
    )
    columns = (column.tolist() for column in (claim, site_of_page[page], page, stance, strength))
    rows = (
        (
            f"c{c}",
            f"https://site-{s}.example/page-{p}",
            f"Passage {n} on claim {c}{next(words)}",
            side,
            weight,
        )
        for n, (c, s, p, side, weight) in enumerate(zip(*columns, strict=True))
    )
    _write(folder / "evidence.csv", "claim_id,url,text,stance,strength", rows)
    return folder / "claims.csv", folder / "evidence.csv"


def _write(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        file.write(header + "\n")
        csv.writer(file, lineterminator="\n").writerows(rows)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--claims", default=1_000)
@click.option("--shape", type=click.Choice(list(SHAPES)), default="paper")
@click.option("--seed", default=0)
def main(folder, claims, shape, seed):
    generate(folder, claims, SHAPES[shape], seed)


if __name__ == "__main__":
    main()
