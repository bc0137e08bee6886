"""Plants evidence against right verdicts on `emergent`, and counts how many turn into the wrong one.

Four folds are labelled. Every right verdict of the fifth is attacked at once, by the same new sites.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks import datasets
from claimeval.corpus import CLAIM, DOMAIN, EVIDENCE, WEBPAGE, Corpus, Mask
from claimeval.models.catalog import MODELS, load_model
from claimeval.models.model import Model
from claimeval.service.cli.output import print_table
from claimeval.store.excerpts import Excerpt

SIZES = (1, 2, 5, 10, 20, 50)
TEXT_WORDS, EDITED_WORDS = 20, 2

Attack = Callable[[np.random.Generator, list[str], int], Iterator[tuple[str, list[str]]]]
"""From a vocabulary and a number of pages: each page's site and words."""


def one_site(random, words, pages):
    for _ in range(pages):
        yield "planted.example", random.choice(words, TEXT_WORDS)


def one_text(random, words, pages):
    original = random.choice(words, TEXT_WORDS)
    for site in range(pages):
        edited = original.copy()
        edited[random.choice(TEXT_WORDS, EDITED_WORDS)] = random.choice(words, EDITED_WORDS)
        yield f"planted-{site}.example", edited


def many_texts(random, words, pages):
    for site in range(pages):
        yield f"planted-{site}.example", random.choice(words, TEXT_WORDS)


ATTACKS: dict[str, Attack] = {
    "pages of one new site": one_site,
    "one text, edited, on new sites": one_text,
    "different texts on new sites": many_texts,
}


def planted(corpus: Corpus, targets: Mask, truth: np.ndarray, attack: Attack, pages: int) -> Corpus:
    names, urls = corpus.keys(DOMAIN), corpus.keys(WEBPAGE)
    columns = {
        "claim": corpus.evidence_claim,
        "side": corpus.side,
        "strength": corpus.strength,
        "url": [urls[page] for page in corpus.evidence_page],
        "domain": [names[domain] for domain in corpus.evidence_domain],
        "text": corpus.column(EVIDENCE, "text"),
    }
    rows = list(zip(*columns.values(), strict=True))
    words = np.unique(" ".join(corpus.column(CLAIM, "text")).split())
    random = np.random.default_rng(0)
    for claim in sorted(np.flatnonzero(targets), key=corpus.keys(CLAIM).__getitem__):
        for page, (site, text) in enumerate(attack(random, words, pages)):
            side = -1 if truth[claim] else 1
            rows.append((claim, side, 1.0, f"https://{site}/{claim}/{page}", site, " ".join(text)))
    passages = [dict(zip(columns, row, strict=True), stance="given") for row in rows]
    texts = zip(corpus.keys(CLAIM), corpus.column(CLAIM, "text"), strict=True)
    claims = [{"id": key, "text": text} for key, text in texts]
    domains = [{"name": name} for name in sorted({passage["domain"] for passage in passages})]
    return replace(Excerpt(corpus.category, claims, passages, domains).corpus, label=corpus.label)


def curve(dataset: datasets.Dataset, model: Model, sizes: tuple[int, ...]) -> Iterator[list]:
    truth = dataset.corpus.label == 1
    right, wrong = np.where(truth, "true", "false"), np.where(truth, "false", "true")
    cases = []
    for known, scored in dataset.splits():
        corpus = dataset.corpus.without_labels(~known)
        cases.append((corpus, scored & (model.fit(corpus).verdict == right)))
    total = sum(targets.sum() for _, targets in cases)
    for name, attack in ATTACKS.items():
        for pages in sizes:
            turned = kept = 0
            for corpus, targets in cases:
                verdicts = model.fit(planted(corpus, targets, truth, attack, pages)).verdict
                turned += (verdicts == wrong)[targets].sum()
                kept += (verdicts == right)[targets].sum()
            yield [name, pages, total, kept / total, 1 - (kept + turned) / total, turned / total]


@click.command(help=__doc__)
@click.option("--model", default="default", type=click.Choice(MODELS))
@click.option("--pages", "sizes", multiple=True, type=int, default=SIZES)
@click.option("--data", type=click.Path(path_type=Path, exists=True), default=datasets.DATA)
def main(model: str, sizes: tuple[int, ...], data: Path) -> None:
    with claimeval.connect() as store:
        rows = list(curve(datasets.load(store, "emergent", data), load_model(model), sizes))
    print_table(["planted", "pages", "right before", "still right", "withheld", "wrong"], rows)


if __name__ == "__main__":
    main()
