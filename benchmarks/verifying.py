"""How often `verify` is right on `cited-pages`, and how long it takes. No database is used."""

import csv
import os
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import claimeval
from benchmarks.datasets import DATA
from claimeval.pipeline.verifying.report import Verification

ANSWER_WORDS = 300
PAGES = 5


def read_pairs(data: Path) -> list[tuple[str, str, str]]:
    """Each sentence, the page that it cites, and how far people found that page to support it."""
    csv.field_size_limit(sys.maxsize)
    with (data / "cited-pages" / "evidence.csv").open(encoding="utf-8", newline="") as file:
        pages = {row["claim_id"]: row["text"] for row in csv.DictReader(file)}
    with (data / "cited-pages" / "claims.csv").open(encoding="utf-8", newline="") as file:
        return [(row["text"], pages[row["id"]], row["support"]) for row in csv.DictReader(file)]


def answer_about(pages: list[str], words: int) -> str:
    """A text whose every sentence comes from one of the pages, so that each needs reading."""
    found = [[claim["text"] for claim in claimeval.find_claims(page[:50_000])] for page in pages]
    usable = [[text for text in own if 12 <= len(text.split()) <= 30 and text.endswith(".")] for own in found]
    in_turn = sorted((at, text) for own in usable for at, text in enumerate(own))
    chosen: list[str] = []
    while in_turn and sum(len(text.split()) for text in chosen) < words:
        chosen.append(in_turn.pop(0)[1])
    return " ".join(chosen)


def forget_results(cache: str) -> None:
    for file in Path(cache).rglob("*.sqlite"):
        file.unlink()


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--data", type=Path, default=DATA)
@click.option("--limit", type=int, help="Use only this many of the 349 sentences.")
def accuracy(data: Path, limit: int | None) -> None:
    """A sentence passes if it has claims, and all are true by its page."""
    outcomes: Counter[tuple[str, str | None]] = Counter()
    for sentence, page, support in read_pairs(data)[:limit]:
        outcomes[support, claimeval.verify(sentence, [page], links=False)["verdict"]] += 1
    for (support, verdict), count in sorted(outcomes.items(), key=str):
        print(f"{support}, {verdict or 'no claims'}: {count}")
    supported = sum(count for (support, _), count in outcomes.items() if support == "supported")
    passed = sum(count for (_, verdict), count in outcomes.items() if verdict == "true")
    recall = outcomes["supported", "true"] / supported
    wrongly = (passed - outcomes["supported", "true"]) / (outcomes.total() - supported)
    print(f"passed {recall:.1%} of the supported sentences, and {wrongly:.1%} of the others")
    print(f"balanced accuracy: {(recall + 1 - wrongly) / 2:.3f}")


@main.command()
@click.option("--data", type=Path, default=DATA)
@click.option("--limit", default=10, help="How many times the text, and the sources, are multiplied.")
def speed(data: Path, limit: int) -> None:
    """A 300-word answer against five pages. No result is cached when a timing starts."""
    pages = list(dict.fromkeys(page for _, page, _ in read_pairs(data)))
    own = sorted(pages[:60], key=len)[-PAGES - 10 : -10]
    others = [page for page in pages if page not in own]
    answer, long_answer = (answer_about(own, ANSWER_WORDS * times) for times in (1, limit))
    with TemporaryDirectory() as cache, TemporaryDirectory() as folder:
        os.environ["CLAIMEVAL_CACHE"] = cache
        # Another answer on other pages, long enough to load every model.
        claimeval.verify(answer_about(others[-PAGES:], ANSWER_WORDS), others[-PAGES:], links=False)

        def timed(name: str, text: str, sources: list[str]) -> None:
            forget_results(cache)
            # A changed page is in none of this process's own caches.
            sources = [f"{source}\n\n{name}" for source in sources]
            started, busy = time.perf_counter(), time.process_time()
            result: Verification = claimeval.verify(text, sources, links=False)
            seconds, busy = time.perf_counter() - started, time.process_time() - busy
            size = f"{len(text.split()):,} words, {len(result['claims'])} claims, {len(sources)} pages"
            print(f"{name} ({size}): {seconds:.1f} s, {busy:.1f} s of CPU time; {result['summary']}")

        timed("models loaded", answer, own)
        if limit > 1:
            timed("more text", long_answer, own)
            timed("more sources", answer, [*own, *others[: PAGES * (limit - 1)]])
        for number, page in enumerate(own):
            Path(folder, f"{number}.txt").write_text(page, encoding="utf-8")
        forget_results(cache)
        command = [sys.executable, "-m", "claimeval", "verify", "-", "--against", folder, "--no-links"]
        started = time.perf_counter()
        subprocess.run(command, input=answer.encode(), check=True, stdout=subprocess.DEVNULL)
        print(f"whole process: {time.perf_counter() - started:.1f} s")


if __name__ == "__main__":
    main()
