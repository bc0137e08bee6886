"""Imports that take many transactions: their result, their interruption, and other writers."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import claimeval
from claimeval import progress
from claimeval.errors import StateError
from claimeval.files import spool
from claimeval.pipeline import load, receipts
from claimeval.store import writer
from claimeval.store.locking import category_lock
from tests.conftest import fresh_category
from tests.pipeline.data.graph import Graph

CLAIMS = [{"id": f"c{number}", "text": f"Claim {number}"} for number in range(12)]


def passages(seed, count=90):
    choose = random.Random(seed)
    return [
        {
            "claim_id": choose.choice(CLAIMS)["id"],
            "url": f"https://site-{choose.randrange(4)}.example/{choose.randrange(8)}",
            "text": f"Passage {number} of {seed}",
            "stance": choose.choice(["supports", "refutes", None]),
        }
        for number in range(count)
    ]


@pytest.fixture(scope="module")
def whole(store):
    """What one transaction makes of the rows."""
    with fresh_category(store) as category:
        claimeval.import_rows(store, category, CLAIMS, passages(0))
        return Graph(store, category).contents()


@pytest.fixture
def small_batches(whole, monkeypatch):
    monkeypatch.setattr(load, "ATOMIC_ROWS", 20)
    monkeypatch.setattr(spool, "BATCH_ROWS", 20)
    monkeypatch.setattr(writer, "BATCH", 20)


class Interrupter(progress.Listener):
    def __init__(self, task, done):
        self.place = task, done

    def advance(self, task, done, total):
        if task == self.place[0] and done >= self.place[1]:
            raise KeyboardInterrupt


def test_batches_and_row_order_do_not_matter(store, category, whole, small_batches):
    claimeval.import_rows(store, category, CLAIMS, random.Random(1).sample(passages(0), 90))
    assert Graph(store, category).contents() == whole
    assert [row["id"] for row in claimeval.export_rows(store, category, "evidence")] == sorted(whole[0][1])


@pytest.mark.parametrize("done", [0, 40, 90])
def test_an_interrupted_import_is_marked_until_it_is_repeated(store, category, whole, small_batches, done):
    with progress.listening(Interrupter("Importing evidence", done)), pytest.raises(KeyboardInterrupt):
        claimeval.import_rows(store, category, CLAIMS, passages(0))
    claimeval.import_rows(store, category, ranks=[{"rank": 1, "domain": "other.example"}])
    with pytest.raises(StateError, match="was interrupted"):
        claimeval.export_rows(store, category, "claims")
    claimeval.import_rows(store, category, CLAIMS, passages(0))
    assert Graph(store, category).contents() == whole
    assert len(list(claimeval.export_rows(store, category, "claims"))) == 12


def test_an_interrupted_drop_is_marked_until_it_is_repeated(graph):
    with progress.listening(Interrupter("Removing Evidence nodes", 0)), pytest.raises(KeyboardInterrupt):
        claimeval.drop_category(*graph)
    with pytest.raises(StateError, match="partly dropped"):
        claimeval.import_rows(*graph, CLAIMS)
    claimeval.drop_category(*graph)
    assert graph.contents() == ([{}] * 4, [])


def test_labelling_does_not_wait_for_the_lock(graph):
    with ThreadPoolExecutor() as pool, category_lock(*graph):
        assert pool.submit(claimeval.label_claim, *graph, "fair", "true").result(60)["verdict"] == "true"


def test_eight_writers_lose_and_double_nothing(store, category, small_batches):
    start = Barrier(8)

    def write(number):
        with claimeval.connect() as own:
            start.wait(60)
            claimeval.import_rows(own, category, CLAIMS, passages(number // 2, 30))
            claimeval.label_claim(own, category, f"c{number}", "true")
            claimeval.label_claim(own, category, "c11", ["true", "false", "half-true"][number % 3])
            claimeval.set_source(own, category, passages(number // 2)[0]["url"], "trust")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(8)))

    graph = Graph(store, category)
    with fresh_category(store) as serial:
        claimeval.import_rows(store, serial, CLAIMS, [row for seed in range(4) for row in passages(seed, 30)])
        assert graph.edges() == Graph(store, serial).edges()
    claims = graph.nodes("Claim")
    assert all(claims[f"c{number}"]["label"] == "true" for number in range(8))
    entries = claimeval.history(*graph, claim_id="c11")
    assert [entry["new"] for entry in entries] + [None] == [
        claims["c11"]["label"],
        *(entry["old"] for entry in entries),
    ]
    assert "unfinished" not in graph.state()


@pytest.mark.parametrize(
    "edit",
    [
        "SET e.text = replace(e.text, 'P', 'Q')",
        "SET e.text = date()",
        "DETACH DELETE e",
        "CREATE (w)-[:CONTAINS_EVIDENCE]->(:Evidence {category: $category, id: 'x'})-[:MENTIONS_CLAIM]->(c)",
    ],
)
def test_a_file_goes_unread_only_while_its_passages_are_unchanged(
    store, category, tmp_path, monkeypatch, edit
):
    graph, paths = Graph(store, category), [tmp_path / "claims", tmp_path / "evidence"]
    for path, rows in zip(paths, (CLAIMS, passages(0, 30)), strict=True):
        path.write_text(json.dumps(rows))
    monkeypatch.setattr(receipts, "LEAST_BYTES", 1)
    first = claimeval.import_files(*graph, *paths)
    before = graph.contents()
    with monkeypatch.context() as patch:
        patch.delattr(load, "stage_evidence")
        again = claimeval.import_files(*graph, *paths, replace=True)
    assert (again.files, again.evidence.unchanged, graph.contents()) == (first.files, 30, before)
    graph.query(f"MATCH (c:Claim {{category: $category, id: 'c6'}})<-[edge]-(e)<--(w) WITH * LIMIT 1 {edit}")
    assert graph.contents() != before
    claimeval.import_files(*graph, *paths, replace=True)
    assert graph.contents() == before
