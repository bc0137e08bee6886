"""Times `claimeval gather` on claims of ten pages each, against loopback servers that take 300 ms a reply.

The pages are real ones. Each has a URL of its own, on one of 200 sites, and is fetched and parsed anew.
"""

import argparse
import json
import os
import random
import re
import uuid

import claimeval
from benchmarks.extraction import fetch_pages, stored_pages
from tests.loopback import Web
from tests.process import run_claimeval

DELAY_SECONDS = 0.3
PAGES = 10
SITES = 200


def publish(web: Web, count: int) -> list[dict[str, str]]:
    """A claim is the opening of its first page's longest paragraph, so every claim has a passage to find."""
    draw, replies, texts = random.Random(0), stored_pages(), fetch_pages()
    claims = []
    for number in range(count):
        names = draw.sample(sorted(replies), PAGES)
        claim = " ".join(
            [
                *re.findall(r"\w+", max((block.text for block in texts[names[0]].blocks), key=len))[:12],
                str(number),
            ]
        )
        for name, site in zip(names, draw.sample(range(1, SITES + 1), PAGES), strict=True):
            web.publish(claim, site, replies[name])
        claims.append({"text": claim})
    return claims


def timed(store: claimeval.Store, claims: list[dict[str, str]], **settings: str) -> float:
    category = f"benchmark-gather-{uuid.uuid4().hex[:8]}"
    claimeval.import_rows(store, category, claims)
    os.environ.update(settings)
    try:
        finished = run_claimeval("gather", category, "--search", "searxng", "--json")
    finally:
        claimeval.drop_category(store, category)
    result = json.loads(finished.output)
    print(
        f"{len(claims)} claims in {finished.seconds:.1f} s and {finished.peak_megabytes:.0f} MB: "
        f"{result['statuses']}, {result['added']} passages, pages not read: {result['unread'] or 0}"
    )
    return finished.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--claims", type=int, default=100)
    parser.add_argument("--serial", action="store_true", help="Also gather with one thread (7 minutes).")
    options = parser.parse_args()
    with Web(DELAY_SECONDS) as web, claimeval.connect() as store:
        claims = publish(web, options.claims)
        seconds = timed(store, claims, **web.environment)
        floor = options.claims * PAGES * DELAY_SECONDS
        print(f"Waiting for one page at a time takes {floor:.0f} s: {floor / seconds:.1f} times as long.")
        if options.serial:
            serial = timed(store, claims, CLAIMEVAL_FETCH_THREADS="1")
            print(f"With one thread it takes {serial / seconds:.1f} times as long.")


if __name__ == "__main__":
    main()
