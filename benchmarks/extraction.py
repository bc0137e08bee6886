"""Article text through the fetcher, the credit for cited URLs, and passages from pages on other subjects.

The pages are served from loopback. No URL of a data set is ever requested.
"""

import csv
import json
import random
import re
from collections import Counter, defaultdict
from statistics import mean
from urllib.parse import unquote

from benchmarks.datasets import DATA
from claimeval.gathering.fetch import Fetcher
from claimeval.gathering.pacing import Halt
from claimeval.gathering.settings import WebSettings
from claimeval.gathering.sites import Sites
from claimeval.reading.passages import select
from claimeval.sources import locate
from tests.loopback import Reply, Server

_HOST = re.compile(r"https?:/+([^/:?&]+)(?=[/:?&]|$)(?!:/)")


def stored_pages() -> dict[str, Reply]:
    files = sorted((DATA / "pages").glob("*.html.gz"))
    gzipped = {"Content-Encoding": "gzip"}
    return {file.name.partition(".")[0]: Reply(file.read_bytes(), headers=gzipped) for file in files}


def fetch_pages() -> dict[str, list[str]]:
    fetcher = Fetcher(WebSettings.load(fetch_from="loopback"), Halt(), Sites([]))
    with Server() as site:
        urls = {name: site.add(f"/{name}", reply) for name, reply in stored_pages().items()}
        return {name: fetcher.read(url).paragraphs for name, url in urls.items()}


def four_grams(text: str) -> Counter:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def score_articles(pages: dict[str, list[str]]) -> dict[str, float]:
    """`f1` is that of the mean precision and the mean recall; `mean_f1` is the mean of each page's."""
    truth = json.loads((DATA / "pages" / "truth.json").read_bytes())
    precisions, recalls, f1s = [], [], []
    for name, paragraphs in pages.items():
        ours, theirs = four_grams(" ".join(paragraphs)), four_grams(truth[name]["articleBody"])
        shared = (ours & theirs).total()
        precisions.append(shared / max(ours.total(), 1))
        recalls.append(shared / theirs.total())
        f1s.append(2 * shared / (ours.total() + theirs.total()))
    precision, recall = mean(precisions), mean(recalls)
    f1 = 2 * precision * recall / (precision + recall)
    return {"precision": precision, "recall": recall, "f1": f1, "mean_f1": mean(f1s)}


def credit_urls() -> tuple[Counter, list[str]]:
    """A URL's original site is taken to be the last host that is written in it, ignoring most queries."""
    counts, wrong = Counter(), []
    for url in (DATA / "averitec" / "cited-urls.txt").read_text(encoding="utf-8").splitlines():
        location, written = locate(url), unquote(url if "/url?" in url else url.partition("?")[0])
        host = (_HOST.findall(written) or [written.partition("/")[0]])[-1].lower()
        if not location.resolved:
            counts["marked as not resolvable"] += 1
        elif f".{host}".endswith(f".{location.domain.lower()}") and host != "web.archive.org":
            counts["credited to the original site"] += 1
        else:
            wrong.append(f"{url} -> {location.domain}")
    return counts, wrong


def _rows(name: str, file: str) -> list[dict[str, str]]:
    with (DATA / name / file).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def score_passages(name: str, pages: list[list[str]]) -> dict[str, float]:
    """The share of a set's claims that get a passage: from their own evidence, and from ten random pages."""
    draw, own = random.Random(0), defaultdict(list)
    for row in _rows(name, "evidence.csv"):
        own[row["claim_id"]].append([row["text"]])
    claims = _rows(name, "claims.csv")
    return {
        "own evidence": mean(bool(select(claim["text"], own[claim["id"]], "en")) for claim in claims),
        "random pages": mean(bool(select(claim["text"], draw.sample(pages, 10), "en")) for claim in claims),
    }


def _shown(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in figures.items())


def main() -> None:
    pages = fetch_pages()
    print(f"Article text of {len(pages)} pages: {_shown(score_articles(pages))}")
    counts, wrong = credit_urls()
    print(f"Cited URLs: {dict(counts)}, wrong: {len(wrong)}", *wrong, sep="\n  ")
    for name in ("emergent", "averitec", "llm-answers"):
        print(f"Claims of {name} with a passage: {_shown(score_passages(name, list(pages.values())))}")


if __name__ == "__main__":
    main()
