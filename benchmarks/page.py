"""The page's screens on a large category: `python -m benchmarks.page`.

The synthetic category has 100,000 claims, one of them with 50,000 passages. It is kept as `benchmark-page`
for the next run. Each screen is asked for just after a label has changed, when nothing is cached, and again.
"""

import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import claimeval
from benchmarks.synthetic import Shape, generate
from claimeval.errors import NotFoundError
from claimeval.pipeline.browsing import get_run
from claimeval.service.cli.output import print_table
from tests.service.running import serving

CATEGORY = "benchmark-page"
CLAIMS = 100_000
SHAPE = Shape(pages_per_claim=1, passages_per_page=1, sites_per_claim=0.1, giant_claim=50_000)
ROUNDS = 3
SCREENS = {
    "claims": "",
    "claims, last page by closest call": f"?sort=margin&offset={CLAIMS - 50}",
    "claims, searched": "?q=aim+777",
    "a claim": "/claim?id=c5",
    "the claim with 50,000 passages": f"/claim?id=c{CLAIMS - 1}",
    "its quotes, last page": f"/claim/quotes?id=c{CLAIMS - 1}&offset=49950",
    "sources": "/sources",
    "the largest source": "/source?name=site-0.example",
    "review": "/review",
    "history": "/history",
}


def prepare(store, folder):
    with suppress(NotFoundError):
        get_run(store, CATEGORY)
        return
    claimeval.import_files(store, CATEGORY, *generate(folder, CLAIMS, SHAPE))
    claimeval.evaluate(store, CATEGORY)


def measure(store, client, screen):
    """Milliseconds after a change and on asking again, and the screen's kilobytes."""
    after_change, again = [], []
    for _ in range(ROUNDS):
        for label in (None, "true"):
            claimeval.label_claim(store, CATEGORY, "c0", label)
        for times in (after_change, again):
            started = time.perf_counter()
            reply = client.get(f"/categories/{CATEGORY}{screen}")
            times.append(1000 * (time.perf_counter() - started))
            reply.raise_for_status()
    return round(median(after_change)), round(median(again)), round(len(reply.content) / 1000)


def main():
    with claimeval.connect() as store, tempfile.TemporaryDirectory() as folder:
        prepare(store, Path(folder))
        with serving(CLAIMEVAL_JOB_SLOTS="0") as client:
            rows = [(name, *measure(store, client, screen)) for name, screen in SCREENS.items()]
    print_table(["screen", "ms after a change", "ms again", "kB"], rows)


if __name__ == "__main__":
    main()
