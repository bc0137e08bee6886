"""The work that faults interrupt. Each task moves a category of its own between two known states."""

import csv
import json
import os
import random
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import claimeval
from claimeval.pipeline.browsing import page_claims
from claimeval.pipeline.paging import MAX_PAGE_SIZE
from claimeval.pipeline.request_base import Request
from claimeval.pipeline.requests import Evaluation, Gathering
from claimeval.pipeline.sources import merge_sources
from tests.loopback import Reply, Web, article
from tests.pipeline.data.graph import Graph
from tests.pipeline.data.test_sources import write_format_1

SCORE_TOLERANCE = 1e-3
PAGES, PASSAGES = 10, 6
BRIDGES = [f"Bridge number {number} over the river reopens to traffic in May" for number in range(6)]
WORDS = ("report", "rumour")
STATES = (0, 1)


def _exported(what, store, category):
    """Without empty cells: an interrupted evaluation may already list its columns."""
    rows = claimeval.export_rows(store, category, what)
    return [{name: value for name, value in row.items() if value is not None} for row in rows]


def _paged(store, category):
    claims = page_claims(store, category, limit=MAX_PAGE_SIZE)["items"]
    return [
        {name: claim.get(name) for name in ("id", "text", "label", "score", "verdict")} for claim in claims
    ]


def _last_change(store, category):
    return [{"old": row["old"], "new": row["new"]} for row in claimeval.history(store, category, limit=1)]


def _history(store, category):
    names = ("kind", "key", "field", "old", "new", "undoable")
    return [{name: row[name] for name in names} for row in claimeval.history(store, category)]


def _quotes_by_claim(store, category):
    quotes = defaultdict(list)
    for row in _exported("evidence", store, category):
        quotes[row["claim_id"]].append((row["url"], row["text"]))
    return [{"id": claim, "quotes": sorted(quotes[claim])} for claim in sorted(quotes)]


def _searches(store, category):
    names = ("id", "search_query", "search_status")
    return [{name: row.get(name) for name in names} for row in _exported("claims", store, category)]


READERS = {what: partial(_exported, what) for what in ("claims", "domains", "pages", "evidence")}
READERS["claims page"] = _paged
SEARCH_READERS = {"searches": _searches, "quotes": _quotes_by_claim}


@dataclass
class Task:
    category: str
    prepare: Callable[[int], list]
    """Makes ready for one of the two states, and gives the command that leads to it."""
    readers: dict[str, Callable] = field(default_factory=lambda: READERS)
    job: Callable[[int], Request] | None = None
    """The same work as a job."""
    by_row: bool = False
    """Whether each row changes on its own. If not, a reader must see every row in one state."""
    watched: bool = True
    """Whether others read and write meanwhile."""
    repeatable: bool = True
    """Whether the command may be given again once its work is done."""
    documents: Path | None = None
    """A folder. The command is killed while it reads these files, and not at a request to Neo4j."""
    state: int = 1
    answers: dict[int, dict[str, list]] = field(default_factory=dict)
    """What each reader gives in each state, when nothing interrupts."""
    steps: dict[tuple[int, bool], int] = field(default_factory=dict)
    """How many requests lead to a state, by the state and whether it is done as a job."""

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


@dataclass
class Setting:
    """What a task is made from. Each claim has 60 passages, so an import has several batches from 84 on."""

    category: str
    folder: Path
    web: Web
    claims: int

    def rows(self, seed: int, claims: int | None = None) -> tuple[list[dict], list[dict]]:
        draw, numbers = random.Random(seed), range(claims or self.claims)
        labels = ("true", "false", "", "", "")
        return [{"id": f"c{n}", "text": f"Claim {n}", "label": draw.choice(labels)} for n in numbers], [
            {
                "claim_id": f"c{n}",
                "url": f"https://site-{site}.example/page-{n}",
                "text": f"Passage {passage} on claim {n}",
                "stance": draw.choice(("supports", "supports", "refutes")),
            }
            for n in numbers
            for site in draw.sample(range(2 * PAGES), PAGES)
            for passage in range(PASSAGES)
        ]

    def importing(self, claims: list[dict], evidence: list[dict]) -> list:
        """The command that imports these rows from files."""
        command = ["import", self.category]
        for name, rows in (("claims", claims), ("evidence", evidence)):
            with (self.folder / f"{name}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, list(rows[0]))
                writer.writeheader()
                writer.writerows(rows)
            command += [f"--{name}", file.name]
        return command

    def load(self, *rows: list[dict], **options) -> None:
        with claimeval.connect() as store:
            claimeval.import_rows(store, self.category, *rows, **options)


def replace_rows(given: Setting) -> Task:
    def prepare(state):
        claims, evidence = given.rows(state, given.claims - state)
        return [*given.importing(claims, evidence), "--replace"]

    return Task(given.category, prepare)


def amend_rows(given: Setting) -> Task:
    """A small import, which is one transaction: every claim is reworded, and every stance changes."""

    def prepare(state):
        claims, evidence = given.rows(0, min(given.claims, 50))
        if state:
            claims = [row | {"text": f"{row['text']}!"} for row in claims]
            evidence = [row | {"stance": "neutral"} for row in evidence]
        return given.importing(claims, evidence)

    return Task(given.category, prepare)


def evaluate(given: Setting) -> Task:
    given.load(*given.rows(0))
    models = ("paper", "default")
    return Task(
        given.category,
        lambda state: ["evaluate", given.category, "--model", models[state]],
        job=lambda state: Evaluation(model=models[state]),
    )


def label(given: Setting) -> Task:
    given.load(given.rows(0)[0])
    return Task(
        given.category,
        lambda state: ["label", given.category, "c0", ("true", "false")[state]],
        readers={"claims": READERS["claims"], "claims page": _paged, "history": _last_change},
    )


def undo(given: Setting) -> Task:
    """Takes back an import that changed labels and removed a page, then takes that back, and so on."""
    claims, evidence = given.rows(0, 2)
    given.load([row | {"label": "true"} for row in claims], evidence)
    given.load([row | {"label": "false"} for row in claims], evidence[PASSAGES:], replace=True)

    def prepare(_state):
        with claimeval.connect() as store:
            (last,) = claimeval.history(store, given.category, limit=1)
        return ["undo", given.category, last["id"].partition(".")[0]]

    return Task(given.category, prepare, repeatable=False)


def merge(given: Setting) -> Task:
    claims, evidence = given.rows(0)
    names = sorted({urlsplit(row["url"]).hostname for row in evidence})[:2]
    given.load(claims, evidence)
    with claimeval.connect() as store:
        merge_sources(store, given.category, *names)
    commands = [["merge", given.category, *names], ["part", given.category, names[0]]]
    return Task(given.category, commands.__getitem__, repeatable=False)


def upgrade(given: Setting) -> Task:
    """The store is put back to format 1. Every connection would upgrade it, so nobody else may connect."""

    def prepare(state):
        with claimeval.connect() as store:
            if any(row["name"] == given.category for row in claimeval.list_categories(store)):
                claimeval.drop_category(store, given.category)
            write_format_1(Graph(store, given.category))
            claimeval.label_claim(store, given.category, "c", ("false", "half-true")[state])
            store.write("MATCH (k:Category {name: $name}) REMOVE k.claimeval_name", name=given.category)
            store.write("MATCH (f:Format) SET f.version = 1")
        return ["list"]

    return Task(given.category, prepare, READERS | {"history": _history}, watched=False)


def gather(given: Setting) -> Task:
    given.load([{"text": text} for text in BRIDGES])
    for text in BRIDGES:
        for site, word in enumerate(WORDS, start=1):
            page = article(f"{text}, according to a {word} that reached the editors on Monday.")
            given.web.publish(f"{text} {word}", site, page)
    queries = [f"{{claim}} {word}" for word in WORDS]
    return Task(
        given.category,
        lambda state: ["gather", given.category, "--search", "searxng", "--query", queries[state]],
        readers=SEARCH_READERS,
        job=lambda state: Gathering(search="searxng", query=queries[state]),
        by_row=True,
    )


def index_documents(given: Setting) -> Task:
    """Every file of a folder has changed, so its index is brought up to date."""
    given.load([{"text": text} for text in BRIDGES])
    folder = given.folder / "documents"
    folder.mkdir()

    def prepare(state):
        for number, text in enumerate(BRIDGES):
            (folder / f"bridge-{number}.txt").write_text(f"{text}, according to a {WORDS[state]} on Monday.")
            (folder / f"other-{number}.txt").write_text(f"Otters were seen {number + state} times last year.")
        return ["gather", given.category, "--documents", folder]

    return Task(given.category, prepare, readers=SEARCH_READERS, by_row=True, documents=folder)


def judge(given: Setting) -> Task:
    """Two language models that disagree on every passage. The scores show whether any was missed."""
    claims = [{"id": f"c{number}", "text": text} for number, text in enumerate(BRIDGES)]
    given.load(
        claims, [{"claim_id": c["id"], "url": f"{c['id']}.example", "text": c["text"]} for c in claims]
    )

    def answer(request):
        page = json.loads(request.fields["messages"][-1]["content"])["page"]
        content = json.dumps({"quote": page, "stance": request.fields["model"]})
        return Reply({"choices": [{"message": {"content": content}}]})

    url = given.web.site(99).add("/chat/completions", answer).removesuffix("/chat/completions")

    def prepare(state):
        model = ("supports", "refutes")[state]
        Path(os.environ["CLAIMEVAL_CONFIG"]).write_text(f'llm_url = "{url}"\nllm_model = "{model}"\n')
        return ["evaluate", given.category, "--model", "vote", "--stance", "llm"]

    readers = {name: READERS[name] for name in ("claims", "domains", "claims page")}
    return Task(given.category, prepare, readers, job=lambda _: Evaluation(model="vote", stance="llm"))


_EDITS = (replace_rows, amend_rows, label, undo, merge, upgrade)
TASKS = {
    task.__name__.replace("_", "-"): task for task in (*_EDITS, evaluate, gather, index_documents, judge)
}
