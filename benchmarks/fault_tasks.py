"""The work that faults interrupt. Each task moves a category of its own between two known states."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import pytest

import claimeval
from benchmarks.synthetic import generate
from claimeval.pipeline.browsing import MAX_PAGE_SIZE, page_claims
from tests.loopback import Web, article

SCORE_TOLERANCE = 1e-3
SMALL_IMPORT_CLAIMS = 50
GATHERED_CLAIMS = 12
SEARCH_WORDS = ("report", "rumour")
STATES = (0, 1)


def _exported(what, store, category):
    return list(claimeval.export_rows(store, category, what))


def _paged(store, category):
    claims = page_claims(store, category, limit=MAX_PAGE_SIZE)["items"]
    return [
        {name: claim.get(name) for name in ("id", "text", "label", "score", "verdict")} for claim in claims
    ]


def _last_change(store, category):
    return [{"old": row["old"], "new": row["new"]} for row in claimeval.history(store, category, limit=1)]


def _quotes_by_claim(store, category):
    quotes = defaultdict(list)
    for row in _exported("evidence", store, category):
        quotes[row["claim_id"]].append((row["url"], row["text"]))
    return [{"id": claim, "quotes": sorted(quotes[claim])} for claim in sorted(quotes)]


def _searches(store, category):
    names = ("id", "search_query", "search_status")
    return [{name: row[name] for name in names} for row in _exported("claims", store, category)]


READERS = {what: partial(_exported, what) for what in ("claims", "domains", "pages", "evidence")}
READERS["claims page"] = _paged


@dataclass
class Task:
    category: str
    setup: list[list]
    commands: list[list]
    """The command that leads to each of the two states."""
    readers: dict[str, Callable] = field(default_factory=lambda: READERS)
    jobs: list[tuple[str, dict]] | None = None
    """The same as jobs: their kind and options."""
    by_row: bool = False
    """Whether each row changes on its own. If not, a reader must see every row in one state."""
    state: int = 1
    answers: dict[int, dict[str, list]] = field(default_factory=dict)
    """What each reader gives in each state, when nothing interrupts."""
    requests: dict[int, int] = field(default_factory=dict)

    def states_shown(self, reader: str, rows: list[dict]) -> list[set[int]]:
        """For each part that changes as a whole, the states that it fits. An empty set is a torn read."""
        answers = {state: self.answers[state][reader] for state in STATES}
        if not self.by_row or len(rows) != len(answers[0]):
            return [{state for state in STATES if _alike(rows, answers[state])}]
        return [{state for state in STATES if row == answers[state][place]} for place, row in enumerate(rows)]


def _alike(rows, others):
    if len(rows) != len(others):
        return False
    pairs = zip(rows, others, strict=True)
    return all(row == other or row == pytest.approx(other, abs=SCORE_TOLERANCE) for row, other in pairs)


def make_tasks(folder: Path, web: Web, claims: int) -> dict[str, Task]:
    """Each claim has 60 passages. An import takes more than one batch from 84 claims on."""
    first, second = (generate(folder / f"{seed}", claims - seed, seed=seed) for seed in STATES)
    small = generate(folder / "small", min(claims, SMALL_IMPORT_CLAIMS))
    models = ("paper", "sums")
    return {
        "import": Task(
            "fault-import",
            [],
            [[*_importing("fault-import", files), "--replace"] for files in (first, second)],
        ),
        "amend": Task(
            "fault-amend", [], [_importing("fault-amend", files) for files in (small, _amended(small))]
        ),
        "evaluate": Task(
            "fault-evaluate",
            [_importing("fault-evaluate", first)],
            [["evaluate", "fault-evaluate", "--model", model] for model in models],
            jobs=[("evaluation", {"model": model}) for model in models],
        ),
        "label": Task(
            "fault-label",
            [_importing("fault-label", small[:1])],
            [["label", "fault-label", "c0", label] for label in ("true", "false")],
            readers={"claims": READERS["claims"], "claims page": _paged, "history": _last_change},
        ),
        "gather": _gathering("fault-gather", folder, web),
    }


def _importing(category, files):
    options = zip(("--claims", "--evidence"), files, strict=False)
    return ["import", category, *(word for option in options for word in option)]


def _amended(files):
    """The same rows, with every claim reworded and every supporting passage made neutral."""
    amended = [file.with_stem(f"{file.stem}-amended") for file in files]
    for file, copy in zip(files, amended, strict=True):
        copy.write_text(file.read_text().replace(",Claim ", ",Assertion ").replace(",supports,", ",neutral,"))
    return amended


def _gathering(category, folder, web):
    texts = [
        f"Bridge number {number} over the river reopens to traffic in May"
        for number in range(GATHERED_CLAIMS)
    ]
    (folder / "bridges.csv").write_text("\n".join(["text", *texts]))
    for text in texts:
        for site, word in enumerate(SEARCH_WORDS * 2, start=1):
            page = article(
                f"{text}, according to a {word} that reached the editors of site {site} on Monday."
            )
            web.publish(f"{text} {word}", site, page)
    queries = [f"{{claim}} {word}" for word in SEARCH_WORDS]
    return Task(
        category,
        [_importing(category, [folder / "bridges.csv"])],
        [["gather", category, "--search", "searxng", "--query", query] for query in queries],
        readers={"searches": _searches, "quotes": _quotes_by_claim},
        jobs=[("gathering", {"search": "searxng", "query": query}) for query in queries],
        by_row=True,
    )
