"""Checks claims against documents with no database, by the steps that `check` takes."""

import tomllib
from pathlib import Path

from claimeval.corpus import STANCES
from claimeval.gathering.finder import find_documents
from claimeval.pipeline.weigh import weigh_unstored
from claimeval.reading.language import language_of
from claimeval.reading.passages import select
from claimeval.reading.stance import Passage, predict

HARD_CASES = tomllib.loads(Path(__file__).with_name("hard_cases.toml").read_text(encoding="utf-8"))["case"]


def write_pages(folder, pages):
    """`pages` are Markdown texts, or files' texts by name."""
    named = pages if isinstance(pages, dict) else {f"{number}.md": text for number, text in enumerate(pages)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in named.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def gathered(claims, folder):
    """For each claim, its passages from the folder, each with its URL."""
    found = find_documents(claims, documents=folder)
    return [
        chosen(claim, {page.url: page.document for page in each.pages})
        for claim, each in zip(claims, found, strict=True)
    ]


def chosen(claim, documents):
    urls, pages = list(documents), list(documents.values())
    return [
        (
            urls[each.page],
            Passage(claim, each.text, pages[each.page].title, pages[each.page].date, each.context),
        )
        for each in select(claim, pages, language_of(claim))
    ]


def verdicts(claims, evidence, judge="nli"):
    """The default model's verdict on each claim, with no labels. `evidence` is as `gathered` gives it."""
    predictions = iter(predict([passage for found in evidence for _, passage in found], judge))
    rows = [
        {"text": claim, "evidence": [_row(url, passage, next(predictions)) for url, passage in found]}
        for claim, found in zip(claims, evidence, strict=True)
    ]
    return [explanation["verdict"] for explanation in weigh_unstored(rows)]


def _row(url, passage, prediction):
    return {
        "url": url,
        "text": passage.text,
        "stance": STANCES[prediction.side],
        "confidence": prediction.confidence or 1,
    }
