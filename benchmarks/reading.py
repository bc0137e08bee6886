"""Reading with no labels: `python -m benchmarks.reading stances | verdicts | llm | speed`.

A set that the judge's weights are fitted to is scored fold by fold, with weights fitted on the other folds.
"""

import csv
import gzip
import json
import random
import re
import time
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from benchmarks.datasets import DATA
from claimeval.corpus import STANCES
from claimeval.reading.assertions.relevance import Claim
from claimeval.reading.documents import read_document
from claimeval.reading.judges.nli import judge as nli
from claimeval.reading.stance import Passage, document_of, predict
from tests.reading.checking import HARD_CASES, chosen, gathered, verdicts, write_pages

SIDES = {stance: side for side, stance in STANCES.items()}
FOLDS = 5
SET_WEIGHTS = {"articles": 100, "health": 300, "cited-pages": 100, "llm-answers": 100}
"""The sets that the weights are fitted to, and what each of their stances counts for."""
ANSWER_PAIRS = 500
SHARED_SIGNS = [
    "digest_entail",
    "digest_contradict",
    "closest_entail",
    "closest_contradict",
    "cosine",
    "coverage",
]
PAGE_SIGNS = (
    "opening_entail opening_contradict exposes coverage_of_closest missing_names missing_number reported"
)
PAGE_SIGNS += " hedged hedged_opening claim_denies doubted doubted_by_both"
SIGNS = {"page": SHARED_SIGNS + PAGE_SIGNS.split(), "passage": [*SHARED_SIGNS, "doubted", "no_effect"]}
DECIDED = ("true", "false")

csv.field_size_limit(10**8)


@dataclass(frozen=True)
class Pair:
    set: str
    passage: Passage
    side: int
    fold: int


@click.group(help=__doc__)
def main():
    pass


@main.command()
@click.option(
    "--write", is_flag=True, help="Store the weights that are fitted on all folds as the judge's own."
)
def stances(write):
    """The stance of imported passages, against the stance that each set gives."""
    for name in SET_WEIGHTS:
        given, found = [], []
        for fold in range(FOLDS):
            scored = [pair for pair in labelled_pairs() if (pair.set, pair.fold) == (name, fold)]
            given += [pair.side for pair in scored]
            found += [each.side for each in predict([pair.passage for pair in scored], judge_without(fold))]
        click.echo(f"{name}: {stance_figures(np.array(given), np.array(found))}")
    if write:
        text = re.sub(r"\[\s+(\S+)\s+(\S+)\s+\]", r"[\1 \2]", json.dumps(fitted_weights(None), indent=2))
        Path(nli.__file__).with_name("weights.json").write_text(f"{text}\n")


@main.command("verdicts")
@click.argument("names", nargs=-1)
@click.option("--show", is_flag=True, help="List the claims with a verdict that is not allowed.")
def verdict_figures(names, show):
    """Verdicts of the default model.

    NAMES: cases, own-cases, held-out-cases, held-out-frames, pages, cited-pages, averitec and llm-answers.
    The first four are fictional and model-labelled.
    Change nothing on account of the held-out ones, or they no longer are.
    """
    sets = {"cases": shared_cases, "own-cases": own_cases, "pages": real_pages, "cited-pages": cited_pages}
    for name in ("cases", "frames"):
        sets[f"held-out-{name}"] = partial(
            shared_cases, path=Path(__file__).with_name(f"held_out_{name}.json")
        )
    for name in names or (*sets, "averitec", "llm-answers"):
        with TemporaryDirectory() as folder:
            results = sets[name](Path(folder)) if name in sets else balanced(name)
        click.echo(f"{name}: {summary(name, results)}")
        for claim, allowed, verdict in results if show else ():
            if verdict not in allowed:
                click.echo(f"  {verdict}, not {'|'.join(allowed)}: {claim}")


@main.command()
def llm():
    """The shared hard cases, judged by the server in CLAIMEVAL_LLM_URL."""
    with TemporaryDirectory() as folder:
        click.echo(summary("cases", shared_cases(Path(folder), judge="llm")))


@main.command()
@click.option("--claims", "count", default=10)
def speed(count):
    """New claims against ten pages each, from HTML to the verdict. Give it an empty CLAIMEVAL_CACHE."""
    # Ten pages on one story are the slow case. `pages` has no such ten, so it is only extracted, and ten
    # `articles` on one story are judged.
    html = [gzip.decompress(path.read_bytes()) for path in sorted((DATA / "pages").glob("*.gz"))]
    stories, seconds = defaultdict(dict), []
    for pair in labelled_pairs():
        if pair.set == "articles" and pair.side:
            stories[story_of(pair.passage.claim)][pair.passage.text] = pair.passage.claim
    largest = sorted(stories.values(), key=len, reverse=True)[: count + 1]
    for number, story in enumerate(largest):
        started, claim = time.perf_counter(), next(iter(story.values()))
        for body in (html * 2)[10 * number :][:10]:
            read_document(body, "text/html")
        documents = {
            f"{row}.example": document_of(Passage(claim, text)) for row, text in enumerate(list(story)[:10])
        }
        verdicts([claim], [chosen(claim, documents)])
        seconds.append(time.perf_counter() - started)
        click.echo(f"{len(documents)} pages, {seconds[-1]:.2f} s: {claim[:70]}")
    click.echo(
        f"With the models loaded: median {np.median(seconds[1:]):.2f} s, most {max(seconds[1:]):.2f} s"
    )


def stance_figures(given, found):
    sided = given != 0
    f1 = f1_score(given, found, labels=np.unique(given), average="macro")
    return (
        f"macro F1 {f1:.3f}, wrong side {np.mean(found[sided] == -given[sided]):.1%} ({len(given):,} pairs)"
    )


def summary(name, results):
    true = [verdict for _, allowed, verdict in results if allowed == ["true"]]
    others = [verdict for _, allowed, verdict in results if allowed != ["true"]]
    confirmed = true.count("true") / len(true)
    if name == "cited-pages":
        accuracy = (confirmed + 1 - others.count("true") / len(others)) / 2
        return (
            f"balanced accuracy {accuracy:.3f}, supported called false {true.count('false') / len(true):.1%}"
        )
    right = np.array([verdict in allowed for _, allowed, verdict in results])
    decided = np.array([verdict in DECIDED for *_, verdict in results])
    return (
        f"right {right.mean():.1%}, wrongly true or false {(decided & ~right).mean():.1%}, "
        f"true claims confirmed {confirmed:.1%}, decided {decided.mean():.1%}, "
        f"of which right {right[decided].mean():.1%} ({len(results)} claims)"
    )


def shared_cases(folder, path=DATA.parent / "cases" / "reading.json", judge="nli"):
    cases = json.loads(path.read_text(encoding="utf-8"))
    return [
        checked(case["name"], case["claim"], case["expected"].split("|"), case["docs"], folder, judge)
        for case in cases
    ]


def own_cases(folder):
    return [
        checked(case["name"], case["claim"], case["allowed"], case["pages"], folder) for case in HARD_CASES
    ]


def checked(name, claim, allowed, pages, folder, judge="nli"):
    return name, allowed, verdicts([claim], gathered([claim], write_pages(folder / name, pages)), judge)[0]


def real_pages(folder):
    for path in (DATA / "pages").glob("*.gz"):
        (folder / path.stem).write_bytes(gzip.decompress(path.read_bytes()))
    claims = rows_of("pages/claims.csv")
    texts = [claim["text"] for claim in claims]
    found = verdicts(texts, gathered(texts, folder))
    return [(c["text"], c["expected"].split("|"), verdict) for c, verdict in zip(claims, found, strict=True)]


def cited_pages(folder):
    write_pages(folder, {row["url"]: row["text"] for row in rows_of("cited-pages/evidence.csv")})
    results = []
    for fold in range(FOLDS):
        claims = [claim for claim in rows_of("cited-pages/claims.csv") if fold_of(claim["id"]) == fold]
        texts = [claim["text"] for claim in claims]
        for claim, verdict in zip(
            claims, verdicts(texts, gathered(texts, folder), judge_without(fold)), strict=True
        ):
            allowed = (
                ["true"] if claim["support"] == "supported" else ["false", "conflicting", "insufficient"]
            )
            results.append((claim["text"], allowed, verdict))
    return results


def balanced(name):
    claims, evidence = balanced_claims(name), defaultdict(list)
    for row in rows_of(f"{name}/evidence.csv"):
        evidence[row["claim_id"]].append(row)
    passages = [
        [(row["url"], Passage(claim["text"], row["text"])) for row in evidence[claim["id"]]]
        for claim in claims
    ]
    found = verdicts([claim["text"] for claim in claims], passages)
    return [(claim["text"], [claim["label"]], verdict) for claim, verdict in zip(claims, found, strict=True)]


def balanced_claims(name):
    """As many true claims as false, drawn by seed."""
    by_label = [
        [claim for claim in rows_of(f"{name}/claims.csv") if claim["label"] == label] for label in DECIDED
    ]
    return [claim for group in by_label for claim in random.Random(0).sample(group, min(map(len, by_label)))]


@cache
def judge_without(fold):
    return nli.EntailmentJudge(fitted_weights(fold))


def fitted_weights(left_out):
    """The regressions for pages and for lone passages, fitted without one fold."""
    kept = [(pair, reading, signs) for pair, reading, signs in read_pairs() if pair.fold != left_out]
    # Each stance of each set counts alike, unless it is rare there.
    sizes = Counter((pair.set, pair.side) for pair, _, _ in kept)
    weights = {}
    for kind, names in SIGNS.items():
        own = [(pair, signs) for pair, reading, signs in kept if reading.kind == kind]
        model = LogisticRegression(max_iter=2000).fit(
            [[signs[name] for name in names] for _, signs in own],
            [pair.side for pair, _ in own],
            [SET_WEIGHTS[pair.set] / max(sizes[pair.set, pair.side], 80) for pair, _ in own],
        )
        refutes, neutral, supports = np.column_stack([model.coef_, model.intercept_])
        rows = np.round([supports - neutral, refutes - neutral], 3).T.tolist()
        weights[kind] = dict(zip([*names, "constant"], rows, strict=True))
    return weights


@cache
def read_pairs():
    """Each pair that the judge would read, with its reading and signs, as if it were its claim's only one."""
    judge, read = nli.EntailmentJudge(), []
    for pair in labelled_pairs():
        reading = judge.read(Claim.of(pair.passage.claim), document_of(pair.passage))
        if reading.is_worth_reading:
            read.append((pair, reading, judge.signs([reading])[0]))
    return read


@cache
def labelled_pairs():
    """Of `llm-answers`, only pairs of claims whose verdicts are not scored. Partial support is neutral."""
    pairs = []
    for name in SET_WEIGHTS:
        claims, evidence = (
            {claim["id"]: claim for claim in rows_of(f"{name}/claims.csv")},
            rows_of(f"{name}/evidence.csv"),
        )
        if name == "llm-answers":
            scored = {claim["id"] for claim in balanced_claims(name)}
            evidence = random.Random(0).sample(
                [row for row in evidence if row["claim_id"] not in scored], ANSWER_PAIRS
            )
        for row in evidence:
            claim = claims[row["claim_id"]]
            side = int(claim["support"] == "supported") if "support" in claim else SIDES[row["stance"]]
            pairs.append(
                Pair(
                    name, Passage(claim["text"], row["text"]), side, fold_of(claim.get("story", claim["id"]))
                )
            )
    return pairs


@cache
def story_of(claim):
    return next(row["story"] for row in rows_of("articles/claims.csv") if row["text"] == claim)


def fold_of(key):
    return zlib.crc32(key.encode()) % FOLDS


@cache
def rows_of(path):
    with (DATA / path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


if __name__ == "__main__":
    main()
