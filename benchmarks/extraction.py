"""Article text through the fetcher, the credit for cited URLs, and passages from pages on other subjects.

The pages are served from loopback. No URL of a data set is ever requested.
"""

import argparse
import csv
import gzip
import json
import random
import re
import time
from collections import Counter, defaultdict
from statistics import mean
from urllib.parse import unquote

from benchmarks.datasets import DATA
from claimeval.gathering.fetch import Fetcher
from claimeval.gathering.session import Session
from claimeval.gathering.settings import WebSettings
from claimeval.reading.documents import read_document
from claimeval.reading.documents.document import Document
from claimeval.reading.documents.text import read_text
from claimeval.reading.passages import select
from claimeval.sources import locate
from tests.loopback import Reply, Server

_HOST = re.compile(r"https?:/+([^/:?&]+)(?=[/:?&]|$)(?!:/)")


def stored_pages() -> dict[str, Reply]:
    files = sorted((DATA / "pages").glob("*.html.gz"))
    gzipped = {"Content-Encoding": "gzip"}
    return {file.name.partition(".")[0]: Reply(file.read_bytes(), headers=gzipped) for file in files}


def fetch_pages() -> dict[str, Document]:
    fetcher = Fetcher(Session(WebSettings.load(fetch_from="loopback")))
    with Server() as site:
        urls = {name: site.add(f"/{name}", reply) for name, reply in stored_pages().items()}
        return {name: fetcher.read(url).document for name, url in urls.items()}


def seconds_per_page() -> float:
    bodies = [gzip.decompress(reply.body) for reply in stored_pages().values()]
    started = time.process_time()
    for body in bodies:
        read_document(body, "text/html")
    return (time.process_time() - started) / len(bodies)


def four_grams(text: str) -> Counter:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def score_articles(pages: dict[str, Document]) -> dict[str, float]:
    """`f1` is that of the mean precision and the mean recall; `mean_f1` is the mean of each page's."""
    truth = json.loads((DATA / "pages" / "truth.json").read_bytes())
    precisions, recalls, f1s = [], [], []
    for name, document in pages.items():
        text = " ".join(block.text for block in document.blocks)
        ours, theirs = four_grams(text), four_grams(truth[name]["articleBody"])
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
        host = re.sub(r"\bfb\.com$", "facebook.com", re.sub(r"\btwitter\.com$", "x.com", host))
        site = location.domain.lower().partition("/")[0]
        if not location.resolved:
            counts["marked as not resolvable"] += 1
        elif f".{host}".endswith(f".{site}") and host != "web.archive.org":
            counts["credited to the original site"] += 1
        else:
            wrong.append(f"{url} -> {location.domain}")
    return counts, wrong


def _rows(name: str, file: str) -> list[dict[str, str]]:
    with (DATA / name / file).open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


def score_passages(name: str, pages: list[Document]) -> dict[str, float]:
    """The share of a set's claims that get a passage: from their own evidence, and from ten random pages."""
    draw, own = random.Random(0), defaultdict(list)
    for row in _rows(name, "evidence.csv"):
        own[row["claim_id"]].append(read_text(row["text"]))
    claims = _rows(name, "claims.csv")
    return {
        "own evidence": mean(bool(select(claim["text"], own[claim["id"]], "en")) for claim in claims),
        "random pages": mean(bool(select(claim["text"], draw.sample(pages, 10), "en")) for claim in claims),
    }


def _shown(figures: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", action="store_true", help="Also choose passages for 1,478 claims.")
    options = parser.parse_args()
    pages = fetch_pages()
    print(f"Reading a page takes {1000 * seconds_per_page():.0f} ms of CPU time.")
    print(f"Article text of {len(pages)} pages: {_shown(score_articles(pages))}")
    counts, wrong = credit_urls()
    print(f"Cited URLs: {dict(counts)}, wrong: {len(wrong)}", *wrong, sep="\n  ")
    for name in ("emergent", "averitec", "llm-answers") if options.passages else ():
        print(f"Claims of {name} with a passage: {_shown(score_passages(name, list(pages.values())))}")


if __name__ == "__main__":
    main()
