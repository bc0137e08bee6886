"""The work that faults interrupt. Each task moves a category of its own between two known states."""

import csv
import json
import os
import random
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import claimeval
from claimeval.errors import NotFoundError
from claimeval.pipeline.browsing import page_claims, page_evidence
from claimeval.pipeline.paging import MAX_PAGE_SIZE
from claimeval.pipeline.request_base import Request
from claimeval.pipeline.requests import Check, Evaluation, Gathering, Verification
from claimeval.pipeline.sources import merge_sources
from claimeval.service.jobs.lifecycle import get_job, page_jobs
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


def _about_bridges(part, store, category):
    """For each claim about a bridge, its part of one stage, or None before that stage."""

    def read():
        claims = {row["text"].rstrip("."): row for row in _exported("claims", store, category)}
        return [
            {"part": str(part(store, category, claims[text]) if text in claims else None)} for text in BRIDGES
        ]

    # It takes several calls, and a commit may fall between two of them.
    rows = read()
    while rows != (again := read()):
        rows = again
    return rows


def _verdict(_store, _category, claim):
    return (claim["verdict"], round(claim["score"], 2)) if "verdict" in claim else None


def _quotes(store, category, claim):
    return (
        sorted((row["url"], row["text"]) for row in page_evidence(store, category, claim["id"])["items"])
        or None
    )


def _documents(store, category, claim):
    query = "MATCH (d:Document)-[:MAKES_CLAIM]->(:Claim {category: $category, id: $id}) RETURN d.text"
    return store.read(query, category=category, id=claim["id"]) or None


READERS = {what: partial(_exported, what) for what in ("claims", "domains", "pages", "evidence")}
READERS["claims page"] = _paged
SEARCH_READERS = {"searches": _searches, "quotes": _quotes_by_claim}
STAGE_READERS = {part.__name__[1:]: partial(_about_bridges, part) for part in (_quotes, _documents, _verdict)}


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
    in_stages: bool = False
    """Whether `prepare` always goes back to state 0, from which several commits lead to state 1.

    Each reader must then see all of a stage or none of it, but one may be ahead of another.
    """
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

    @property
    def targets(self) -> tuple[int, ...]:
        """The states that its command can lead to."""
        return STATES[1:] if self.in_stages else STATES

    def prepare_next(self) -> list:
        self.state = 1 if self.in_stages else 1 - self.state
        return self.prepare(self.state)

    def states_shown(self, reader: str, rows: list[dict]) -> list[set[int]]:
        """For each part that changes as a whole, the states that it fits. An empty set is a torn read."""
        answers = {state: self.answers[state][reader] for state in STATES}
        if not self.by_row or len(rows) != len(answers[0]):
            return [{state for state in STATES if _alike(rows, answers[state])}]
        return [{state for state in STATES if row == answers[state][place]} for place, row in enumerate(rows)]


def _alike(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_alike(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return abs(one - other) <= SCORE_TOLERANCE
    return one == other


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

    def drop(self) -> None:
        with claimeval.connect() as store, suppress(NotFoundError):
            claimeval.drop_category(store, self.category)

    def use_language_model(self, stance: str) -> None:
        """One that gives every passage this stance."""

        def answer(request):
            page = json.loads(request.fields["messages"][-1]["content"])["page"]
            content = json.dumps({"quote": page, "stance": request.fields["model"]})
            return Reply({"choices": [{"message": {"content": content}}]})

        site = self.web.site(99)
        site.add("/chat/completions", answer)
        Path(os.environ["CLAIMEVAL_CONFIG"]).write_text(f'llm_url = "{site.url}"\nllm_model = "{stance}"\n')

    def start_again(self, evaluated: bool) -> None:
        """Back to a small category that knows nothing of the bridges."""
        self.drop()
        self.load(*self.rows(0, 3))
        self.use_language_model("supports")
        if evaluated:
            with claimeval.connect() as store:
                claimeval.evaluate(store, self.category)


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
        given.drop()
        with claimeval.connect() as store:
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

    def prepare(state):
        given.use_language_model(("supports", "refutes")[state])
        return ["evaluate", given.category, "--model", "vote", "--stance", "llm"]

    readers = {name: READERS[name] for name in ("claims", "domains", "claims page")}
    return Task(given.category, prepare, readers, job=lambda _: Evaluation(model="vote", stance="llm"))


def check(given: Setting) -> Task:
    """A new claim, which is weighed by the records of the last evaluation."""
    text = BRIDGES[0]
    for site, word in enumerate(WORDS, start=1):
        given.web.publish(text, site, article(f"{text}, according to a {word} that reached the editors."))

    def prepare(_state):
        given.start_again(evaluated=True)
        return ["check", text, "--category", given.category, "--search", "searxng", "--stance", "llm"]

    request = Check(text=text, search="searxng", stance="llm")
    return Task(given.category, prepare, STAGE_READERS, lambda _: request, in_stages=True)


def verify(given: Setting) -> Task:
    """A text with several claims, in a category that was never evaluated and so is evaluated whole."""
    text, source = given.folder / "text.txt", given.folder / "source.txt"
    text.write_text("\n\n".join(f"{claim}." for claim in BRIDGES[:3]))
    source.write_text("\n\n".join(f"{claim}, according to a report." for claim in BRIDGES[:3]))

    def prepare(_state):
        given.start_again(evaluated=False)
        return ["verify", text, "--against", source, "--category", given.category, "--stance", "llm"]

    sources = [{"name": source.name, "text": source.read_text()}]
    request = Verification.of(text=text.read_text(), against=sources, stance="llm")
    return Task(given.category, prepare, STAGE_READERS, lambda _: request, in_stages=True)


def verify_batch(given: Setting) -> Task:
    """Each text has one claim. The results go to a file, or else stay with the job."""
    texts = [{"id": text, "text": f"{text}.", "against": [f"{text}, a report says."]} for text in BRIDGES]
    batch, output = given.folder / "batch.jsonl", given.folder / "results.jsonl"
    batch.write_text("".join(f"{json.dumps(text)}\n" for text in texts))

    def prepare(_state):
        given.start_again(evaluated=True)
        output.unlink(missing_ok=True)
        return ["verify", batch, "--output", output, "--category", given.category, "--stance", "llm"]

    def results(store, category):
        # A kill may cut the last line short.
        found = list(map(json.loads, output.read_text().split("\n")[:-1])) if output.exists() else []
        for job in page_jobs(store, category=category, status="succeeded")["items"]:
            found += get_job(store, job["id"])["result"]["results"]
        return [{"part": str([one["summary"] for one in found if one["id"] == text])} for text in BRIDGES]

    readers, request = STAGE_READERS | {"results": results}, Verification.of(texts=texts, stance="llm")
    return Task(given.category, prepare, readers, lambda _: request, by_row=True, in_stages=True)


_EDITS = (replace_rows, amend_rows, label, undo, merge, upgrade)
JOBS = (evaluate, gather, judge, check, verify, verify_batch)
TASKS = {task.__name__.replace("_", "-"): task for task in (*_EDITS, index_documents, *JOBS)}
