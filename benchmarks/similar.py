"""How well and how quickly `similar_claims` finds the earlier check of a post, on `fact-checks`.

The weights were chosen on the posts whose match has an even number. The others are held out.
"""

import csv
import random
import re
import statistics
import time
from pathlib import Path

import click

import claimeval
from benchmarks.datasets import DATA
from claimeval.pipeline.similar import close_matches
from claimeval.store.search import search_words


def read(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def padded(claims: list[dict[str, str]], size: int) -> list[dict[str, str]]:
    """The claims, and made-up ones that each join halves of two real ones."""
    chance, words = random.Random(0), [claim["text"].split() for claim in claims]
    pairs = (chance.sample(words, 2) for _ in range(size - len(claims)))
    texts = (" ".join(first[: len(first) // 2] + second[len(second) // 2 :]) for first, second in pairs)
    return [*claims, *({"id": f"made-{n}", "text": text} for n, text in enumerate(texts))]


def reciprocal_rank(hits: list[bool]) -> float:
    return 1 / (hits.index(True) + 1) if any(hits) else 0


@click.command(help=__doc__)
@click.option("--data", type=Path, default=DATA)
@click.option("--size", default=0, help="Pad the category to this many claims, for the timing.")
@click.option("--limit", type=int, help="Use only this many of the held-out posts.")
def main(data: Path, size: int, limit: int | None) -> None:
    claims = padded(read(data / "fact-checks" / "claims.csv"), size)
    words = {claim["id"]: search_words(claim["text"]) for claim in claims}
    posts = [
        (post["text"], re.findall(r"f\d+", post["matches"]))
        for post in read(data / "fact-checks" / "posts.csv")
    ]
    held_out = [(text, ids) for text, ids in posts if min(int(key[1:]) for key in ids) % 2][:limit]
    category = f"benchmark-fact-checks-{len(claims)}"
    ranks, untied, seconds, quick = [], [], [], []
    with claimeval.connect() as store:
        claimeval.import_rows(store, category, claims=claims)
        claimeval.similar_claims(store, category, "Load the models and build the index.")
        for text, ids in held_out:
            started = time.perf_counter()
            found = [match["id"] for match in claimeval.similar_claims(store, category, text)]
            seconds.append(time.perf_counter() - started)
            ranks.append(reciprocal_rank([key in ids for key in found]))
            # The set holds some claims twice, and names the older copy. Here their order earns nothing.
            copies = [at for at, key in enumerate(found) if any(words[key] == words[own] for own in ids)]
            untied.append(
                statistics.fmean(1 / (at + 1) for at in copies) if len(ids) == 1 and copies else ranks[-1]
            )
        for text, _ in held_out[:50]:
            started = time.perf_counter()
            close_matches(store, category, text)
            quick.append(time.perf_counter() - started)
    print(f"{len(held_out)} held-out posts among {len(claims):,} claims")
    print(f"mean reciprocal rank in the top five: {statistics.fmean(ranks):.3f}")
    print(f"the same, with copies of a claim in random order: {statistics.fmean(untied):.3f}")
    print(f"median query: {1000 * statistics.median(seconds):.0f} ms")
    print(f"median search for close matches, as `check` does it: {1000 * statistics.median(quick):.0f} ms")


if __name__ == "__main__":
    main()
