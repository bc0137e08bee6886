"""Times one more `check` in a small and in a large folder of documents, once each is indexed."""

import argparse
import random
import statistics
import time
import uuid
from pathlib import Path
from tempfile import TemporaryDirectory

import claimeval
from benchmarks.extraction import fetch_pages
from tests.process import run_claimeval

PARAGRAPHS = 8
CHECKS = 6
TOWNS = "Arden Brayle Corvik Dunmoor Esk Fenwald Garrow Holm Istrel Jorby Kettle Lunde Marlow"
THINGS = "bridge library tunnel museum harbour theatre airport hospital stadium canal school market zoo"


def claim(number: int) -> str:
    return f"The {TOWNS.split()[number]} {THINGS.split()[number]} was opened in {1900 + number}"


def fill(folder: Path, count: int, paragraphs: list[str]) -> None:
    """Paragraphs of real pages, drawn at random. The first documents also state one claim each."""
    draw = random.Random(count)
    for number in range(count):
        stated = [f"{claim(number)}."] if number <= 2 * CHECKS else []
        text = "\n\n".join(draw.sample(paragraphs, PARAGRAPHS) + stated)
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")


def measure(store: claimeval.Store, folder: Path, command: bool) -> dict[str, float]:
    category = f"benchmark-documents-{uuid.uuid4().hex[:8]}"

    def in_python(number: int) -> float:
        started = time.perf_counter()
        sources = claimeval.check(store, claim(number), category, documents=folder)["sources"]
        assert f"{number}.txt" in [source["domain"] for source in sources]
        return time.perf_counter() - started

    def as_command(number: int) -> float:
        return run_claimeval(
            "check", claim(number), "--category", category, "--documents", str(folder)
        ).seconds

    try:
        seconds = {
            "first check": in_python(0),
            "Python": statistics.median(map(in_python, range(1, CHECKS + 1))),
        }
        if command:
            seconds["command"] = statistics.median(map(as_command, range(CHECKS + 1, 2 * CHECKS + 1)))
        return seconds
    finally:
        claimeval.drop_category(store, category)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[50, 5_000])
    parser.add_argument("--no-command", action="store_true", help="Time only the Python function.")
    options = parser.parse_args()
    texts = (block.text for page in fetch_pages().values() for block in page.blocks)
    paragraphs = [text for text in texts if len(text) > 100 and text.isascii()]
    smallest: dict[str, float] = {}
    with claimeval.connect() as store:
        for size in options.sizes:
            with TemporaryDirectory() as folder:
                fill(Path(folder), size, paragraphs)
                seconds = measure(store, Path(folder), not options.no_command)
            smallest = smallest or seconds
            shown = (f"{way} {value:.2f} s ({value / smallest[way]:.2f}x)" for way, value in seconds.items())
            print(f"{size:,} documents: {', '.join(shown)}")


if __name__ == "__main__":
    main()
