"""Labels, source settings, corrections and removals, and their history."""

import pytest

import claimeval
from claimeval.errors import InputError, LimitError, NotFoundError
from claimeval.store.report import Tally
from tests.conftest import fresh_category
from tests.pipeline.data.graph import CLAIMS, EVIDENCE, Graph, changed


def test_a_label_decides_the_verdict_until_it_is_removed(graph):
    graph.query("MATCH (c:Claim {category: $category, id: 'fair'}) SET c.model_verdict = 'false'")
    graph.query("MATCH (k:Category {name: $category}) SET k.stale = false")
    claimeval.label_claim(*graph, "fair", True)
    assert graph.nodes("Claim")["fair"]["verdict"] == "true"
    assert graph.state()["stale"]
    assert claimeval.label_claim(*graph, "fair", None)["previous"] == "true"
    assert graph.nodes("Claim")["fair"]["verdict"] == "false"


def test_a_setting_that_changes_nothing_leaves_no_trace(graph):
    before = graph.state()
    claimeval.label_claim(*graph, "owls", "true")
    claimeval.set_source(*graph, "news.example", None)
    claimeval.edit_evidence(*graph, "dry", stance="refutes")
    assert (graph.state(), claimeval.history(*graph)) == (before, [])


def test_a_source_keeps_its_setting_while_it_has_no_pages(graph):
    assert claimeval.set_source(*graph, "https://WWW.blog.example/any", "distrust")["name"] == "blog.example"
    assert claimeval.drop_claim(*graph, "owls").kept_sources == ["blog.example"]
    claimeval.import_rows(*graph, CLAIMS, EVIDENCE)
    assert graph.nodes("Domain")["blog.example"]["trust"] == "distrust"


def test_a_correction_outlasts_an_older_file(graph):
    claimeval.edit_evidence(*graph, "dry", stance="supports", strength="0,5")
    claimeval.edit_claim(*graph, "fair", text="The fair is in June")
    report = claimeval.import_rows(*graph, CLAIMS, changed(EVIDENCE, 2, title="Dry"))
    assert [(row.id, row.field) for row in report.conflicts] == [("fair", "text"), ("dry", "stance")]
    assert ("dry", "SUPPORTS_CLAIM", "tide", 0.5) in graph.edges()
    assert graph.nodes("Evidence")["dry"]["title"] == "Dry"


def test_a_field_can_be_cleared(graph):
    claimeval.edit_evidence(*graph, "dry", stance=None)
    assert ("dry", "MENTIONS_CLAIM", "tide", 1.0) in graph.edges()


def test_history_is_newest_first_and_can_be_narrowed(graph):
    claimeval.label_claim(*graph, "tide", "true")
    claimeval.set_source(*graph, "news.example", "trust")
    claimeval.drop_evidence(*graph, "dry")

    def fields(**options):
        return [entry["field"] for entry in claimeval.history(*graph, **options)]

    (last,) = claimeval.history(*graph, limit=1)
    assert last["old"] == "https://news.example/tide: It stays dry"
    assert fields(before=last["at"]) == ["trust", "label"]
    assert fields(claim_id="tide") == ["removed", "label"]
    assert fields(domain="news.example") == fields(domain="https://news.example/owls") == ["trust"]


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda *at: claimeval.label_claim(*at, "absent", "true"), NotFoundError),
        (lambda *at: claimeval.label_claim(*at, "x" * 10_000, "true"), NotFoundError),
        (lambda *at: claimeval.label_claim(*at, "owls", "maybe"), InputError),
        (lambda *at: claimeval.set_source(*at, "absent.example", "trust"), NotFoundError),
        (lambda *at: claimeval.set_source(*at, "news.example", "like"), InputError),
        (lambda *at: claimeval.edit_claim(*at, "owls", verdict="true"), InputError),
        (lambda *at: claimeval.edit_claim(*at, "owls", text=" "), InputError),
        (lambda *at: claimeval.edit_evidence(*at, "absent", title="A"), NotFoundError),
        (lambda *at: claimeval.drop_evidence(*at, "dry", "absent"), NotFoundError),
        (lambda *at: claimeval.history(*at, limit=1_001), LimitError),
    ],
)
def test_a_bad_request_changes_nothing(graph, call, error):
    before = graph.state()
    with pytest.raises(error):
        call(*graph)
    assert graph.state() == before


def test_dropping_a_claim_takes_what_only_it_used(graph):
    report = claimeval.drop_claim(*graph, "owls")
    assert (report.evidence, report.pages, report.domains) == (
        Tally(removed=2),
        Tally(removed=2),
        Tally(removed=1),
    )
    assert sorted(graph.nodes("Domain")) == ["Parish notes", "news.example"]
    assert {entry["old"] for entry in claimeval.history(*graph)} == {"true", "Owls nest in the tower"}


def test_dropping_a_category_takes_all_of_it_and_nothing_else(store, graph):
    with fresh_category(store) as other:
        claimeval.import_rows(store, other, CLAIMS, EVIDENCE, [{"domain": "news.example", "rating": 1}])
        claimeval.label_claim(store, other, "fair", "true")
        claimeval.evaluate(store, other, model="paper", stance="given")
        before = graph.contents()
        assert claimeval.drop_category(store, other).evidence.removed == 4
        assert graph.contents() == before
        assert Graph(store, other).query("MATCH (n {category: $category}) RETURN labels(n)") == []
        assert other not in [
            row["name"] for row in claimeval.list_categories(store, after=other[:-1], limit=1)
        ]


def test_a_removed_label_leaves_no_certainty_behind(graph):
    claimeval.evaluate(*graph, model="paper", stance="given")
    claimeval.label_claim(*graph, "owls", None)
    assert not graph.nodes("Claim")["owls"].keys() & {"score", "probability", "verdict"}


@pytest.mark.parametrize(
    "edit",
    [
        "(n:Claim {category: $category, id: 'fair'}) SET n.label = true",
        "(n:Claim {category: $category, id: 'owls'}) SET n.label = 'false'",
        "(n:Claim {category: $category, id: 'owls'}) REMOVE n.label",
        "(n:Domain {category: $category, name: 'news.example'}) SET n.trust = 'ignore'",
    ],
)
def test_a_label_or_setting_made_in_cypher_shows_as_stale(graph, edit):
    def is_stale():
        return claimeval.list_categories(graph.store, graph.category[:-1], 1)[0]["stale"]

    claimeval.set_source(*graph, "blog.example", "trust")
    claimeval.evaluate(*graph, stance="given")
    assert not is_stale()
    graph.query(f"MATCH {edit}")
    assert is_stale()
    claimeval.evaluate(*graph, model="paper", stance="given")
    assert not is_stale()
