"""Exports, and importing them again."""

import csv
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import claimeval
from claimeval.errors import StateError
from claimeval.files import layouts
from claimeval.models.default.signals import SIGNALS
from claimeval.store import writer
from claimeval.store.report import Tally
from tests.conftest import fresh_category
from tests.files.test_properties import JSON, TEXTS
from tests.pipeline.data.graph import Graph

URLS = st.sampled_from(
    ["a.example", "https://www.a.example/x?utm_source=1#top", "=Reuters", "https://b.example/é x"]
)
CLAIM = st.fixed_dictionaries(
    {"text": TEXTS.filter(str.strip)},
    optional={
        "label": st.sampled_from(["true", "half-true"]),
        "speaker": TEXTS,
        "date": st.dates().map(str),
        "note": JSON,
    },
)
PASSAGE = st.fixed_dictionaries(
    {"claim_id": st.sampled_from(["0", "1"]), "url": URLS},
    optional={
        "text": TEXTS,
        "stance": st.sampled_from(["supports", "refutes", "neutral"]),
        "strength": st.floats(0, 1),
        "rank": st.integers(0, 10**6),
        "note": JSON,
    },
)


def export(store, category, folder, file_format):
    paths = [folder / f"{what}.{file_format}" for what in ("claims", "evidence")]
    for path in paths:
        path.write_bytes("".join(claimeval.export_lines(store, category, path.stem, file_format)).encode())
    return paths


def assert_round_trips(store, category, folder):
    for file_format in ("csv", "jsonl"):
        paths = export(store, category, folder, file_format)
        report = claimeval.import_files(store, category, *paths, replace=True)
        for tally in (report.claims, report.evidence):
            assert tally == Tally(unchanged=tally.unchanged), report.changes
    with fresh_category(store) as copy:
        claimeval.import_files(store, copy, *paths)
        assert Graph(store, copy).contents() == Graph(store, category).contents()


@settings(max_examples=12)
@given(claims=st.lists(CLAIM, min_size=2, max_size=6), evidence=st.lists(PASSAGE, min_size=1, max_size=8))
def test_any_category_round_trips(store, tmp_path_factory, claims, evidence):
    with fresh_category(store) as category:
        claimeval.import_rows(
            store, category, [{"id": n, **claim} for n, claim in enumerate(claims)], evidence
        )
        assert_round_trips(store, category, tmp_path_factory.mktemp("export"))


def test_a_public_set_round_trips(store, category, shared_data, tmp_path):
    folder = shared_data / "emergent"
    report = claimeval.import_files(store, category, folder / "claims.csv", folder / "evidence.csv")
    assert (report.claims.added, report.evidence.added) == (300, 2_593)
    assert_round_trips(store, category, tmp_path)


def test_computed_columns_come_last_and_are_not_imported(store, graph, tmp_path):
    imported = graph.contents()
    claimeval.evaluate(*graph, model="paper", stance="given")
    paths = export(*graph, tmp_path, "csv")
    fair, owls, _ = csv.DictReader(paths[0].read_text().splitlines())
    assert list(fair)[:9] == [
        "id",
        "text",
        "label",
        "speaker",
        "date",
        "group",
        "score",
        "probability",
        "verdict",
    ]
    assert (fair["verdict"], owls["score"]) == ("insufficient", "1")
    claimeval.import_files(*graph, *paths)
    assert not graph.state()["stale"]
    with fresh_category(store) as copy:
        claimeval.import_files(store, copy, *paths)
        assert Graph(store, copy).contents() == imported


def test_a_models_columns_are_not_imported_in_any_order(store, graph):
    imported = graph.contents()
    claimeval.evaluate(*graph, stance="given")
    claims, evidence = (
        [dict(sorted(row.items())) for row in claimeval.export_rows(*graph, what)]
        for what in ("claims", "evidence")
    )
    assert claims[0]["score_before_rules"] is not None
    assert "COPIES" not in evidence[0]
    with fresh_category(store) as copy:
        claimeval.import_rows(store, copy, claims, evidence)
        assert Graph(store, copy).contents() == imported


def test_every_signal_is_known_to_be_derived():
    assert {f"signal_{name}" for name in SIGNALS} <= set(layouts.CLAIMS.derived)


def test_passages_orphaned_in_cypher_do_not_end_an_export(graph, monkeypatch):
    monkeypatch.setattr(writer, "BATCH", 1)
    graph.query("MATCH (c:Claim {category: $category, id: 'tide'}) DETACH DELETE c")
    exported = [row["claim_id"] for row in claimeval.export_rows(*graph, "evidence")]
    assert exported == ["owls", "owls", "fair"]


def test_values_set_in_cypher_can_be_exported(graph):
    graph.query(
        "MATCH (c:Claim {category: $category, id: 'fair'}) SET c.due = date('2024-05-01'), c.odds = 0.0 / 0.0"
    )
    fair = json.loads(next(claimeval.export_lines(*graph, "claims", "jsonl")))
    assert (fair["due"], fair["odds"]) == ("2024-05-01", None)


def test_half_written_scores_are_not_exported(graph):
    graph.query("MATCH (k:Category {name: $category}) SET k.writing = true")
    assert len(list(claimeval.export_rows(*graph, "domains"))) == 3
    with pytest.raises(StateError, match="Evaluate again"):
        claimeval.export_rows(*graph, "pages")
