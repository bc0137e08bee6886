"""How well `find_claims` keeps what is worth checking, on `debates` and on `llm-answers`.

The weights in `reading/claims/worth.py` were fitted on every other debate in order of date, starting with
the first. The other debates are held out. `--fit` prints the weights again.
"""

import csv
import json
import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

import click
import numpy as np

import claimeval
from benchmarks.datasets import DATA
from claimeval.reading.claims import worth

KEPT_SHARE = 0.44
"""The share of the tuning debates' sentences that the threshold is set to keep. Speeches run higher."""
_DANGLING = re.compile(
    r"(?:[^,]{1,40}, )?(?:he|she|it|they|his|her|its|their|this|these|those|that)\b", re.IGNORECASE
)

Debate = list[dict[str, str]]


def read_debates(data: Path) -> list[Debate]:
    with (data / "debates" / "sentences.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [
        [row for row in rows if row["debate"] == name] for name in sorted({row["debate"] for row in rows})
    ]


def covered(text: str, spans: Sequence[tuple[int, int]]) -> list[bool]:
    """For each span, whether a claim that was found in the text overlaps it."""
    marked = np.zeros(len(text), dtype=bool)
    for claim in claimeval.find_claims(text):
        marked[claim["start"] : claim["end"]] = True
    return [bool(marked[start:end].any()) for start, end in spans]


def kept_in_transcript(debate: Debate) -> list[bool]:
    """The debate is given whole, with a paragraph for each turn."""
    speakers = [None, *(row["speaker"] for row in debate)]
    leads = [
        " " if row["speaker"] == last else f"\n\n{row['speaker']}: "
        for row, last in zip(debate, speakers, strict=False)
    ]
    parts = [lead + row["text"] for lead, row in zip(leads, debate, strict=True)]
    ends = accumulate(map(len, parts))
    return covered(
        "".join(parts), [(end - len(row["text"]), end) for row, end in zip(debate, ends, strict=True)]
    )


def kept_alone(debate: Debate) -> list[bool]:
    return [bool(row["text"].strip() and claimeval.find_claims(row["text"])) for row in debate]


def report_debates(name: str, debates: list[Debate]) -> None:
    checked = np.array([row["checked"] == "1" for debate in debates for row in debate])
    for way, keep in (("as transcripts", kept_in_transcript), ("sentence by sentence", kept_alone)):
        kept = np.concatenate([keep(debate) for debate in debates])
        print(
            f"{name} debates, {way}: kept {kept[checked].mean():.1%} of the {checked.sum()} checked "
            f"sentences, and {kept.mean():.1%} of all {len(kept):,}"
        )


def report_answers(data: Path) -> None:
    with (data / "llm-answers" / "answers.jsonl").open(encoding="utf-8") as file:
        answers = list(map(json.loads, file))
    kept, wanted, claims = [], [], []
    for answer in answers:
        text = answer["text"]
        starts = [(text.find(sentence["text"][:40].strip()), sentence) for sentence in answer["sentences"]]
        placed = [(start, sentence) for start, sentence in starts if start >= 0]
        kept += covered(text, [(start, start + len(sentence["text"].strip())) for start, sentence in placed])
        wanted += [sentence["checkworthy"] for _, sentence in placed]
        claims += [
            (claim["text"], text[claim["start"] : claim["end"]]) for claim in claimeval.find_claims(text)
        ]
    right = sum(map(min, kept, wanted))
    precision, recall = right / sum(kept), right / sum(wanted)
    print(f"llm-answers, {len(kept)} sentences: precision {precision:.1%}, recall {recall:.1%}")
    alone, before = (
        np.mean([not _DANGLING.match(text) for text in texts]) for texts in zip(*claims, strict=True)
    )
    print(f"Of {len(claims)} claims, {alone:.1%} open with no pronoun; {before:.1%} of their sentences do.")


def fit(debates: list[Debate]) -> None:
    from sklearn.linear_model import LogisticRegression

    rows = [row for debate in debates for row in debate]
    open_rows = [row for row in rows if not worth.is_ruled_out(row["text"])]
    features = worth.features([row["text"] for row in open_rows])
    table = np.array([list(own.values()) for own in features])
    model = LogisticRegression(C=0.1, max_iter=1_000).fit(table, [row["checked"] for row in open_rows])
    weights = model.coef_[0].round(2)
    plain = np.array([worth.is_plain(row["text"]) for row in open_rows])
    scores = np.sort(np.where(plain, np.inf, table @ weights))[::-1]
    print("WEIGHTS =", dict(zip(features[0], weights.tolist(), strict=True)))
    print(f"LEAST_SCORE = {scores[int(KEPT_SHARE * len(rows))]:.2f}")


@click.command(help=__doc__)
@click.option("--data", type=Path, default=DATA)
@click.option("--fit", "refit", is_flag=True, help="Fit the weights, and report only on the tuning debates.")
def main(data: Path, refit: bool) -> None:
    debates = read_debates(data)
    if refit:
        fit(debates[::2])
    report_debates("tuning", debates[::2])
    if not refit:
        report_debates("held-out", debates[1::2])
        report_answers(data)


if __name__ == "__main__":
    main()
