"""Sources as who speaks: accounts, spellings, merges, and the upgrade of a store that had none of these."""

import gzip
import json

import pytest

import claimeval
from claimeval import progress
from claimeval.errors import InputError, StateError
from claimeval.files.identity import evidence_id
from claimeval.pipeline.history import undo
from claimeval.pipeline.sources import merge_sources, merged_sources, part_source
from claimeval.store import migration, writer
from claimeval.store.listings import _shard
from claimeval.store.store import Store
from tests.conftest import SHARED_DATA, fresh_category
from tests.pipeline.data.graph import Graph


def cite(graph, *urls):
    return claimeval.import_rows(*graph, evidence=[{"claim_id": "fair", "url": url} for url in urls])


def settings(graph):
    return {name: node["trust"] for name, node in graph.nodes("Domain").items() if "trust" in node}


def sources(graph):
    return {end: start for start, kind, end, _ in graph.edges() if kind == "HAS_WEBPAGE"}


@pytest.mark.parametrize("order", [1, -1])
def test_a_name_that_looks_like_a_site_is_pointed_out_whichever_came_first(graph, order):
    listener, notes = progress.Listener(), []
    listener.note = notes.append
    with progress.listening(listener):
        for url in [*["Owl Post", "https://owlpost.example/a"][::order], "https://other.example/"]:
            cite(graph, url)
        assert len(notes) == 1
        claimeval.set_source(*graph, "owlpost.example", "trust")
    assert ["may be one: 'Owl Post' and owlpost.example." in note for note in notes] == [True, True]


def test_trusting_an_account_trusts_no_other(graph):
    cite(graph, "https://twitter.com/WHO/status/1", "https://x.com/troll/status/2")
    claimeval.set_source(*graph, "https://x.com/who", "trust")
    with pytest.raises(InputError, match="trusted one by one"):
        claimeval.set_source(*graph, "twitter.com", "trust")
    assert settings(graph) == {"x.com/who": "trust"}


def test_ignoring_a_host_reaches_its_accounts_but_not_their_own_settings(graph):
    cite(graph, "x.com/who", "x.com/troll")
    claimeval.set_source(*graph, "x.com/who", "trust")
    claimeval.set_source(*graph, "twitter.com", "ignore")
    cite(graph, "x.com/late")
    assert settings(graph) == {
        "x.com/who": "trust",
        **dict.fromkeys(["x.com", "x.com/troll", "x.com/late"], "ignore"),
    }
    claimeval.set_source(*graph, "x.com", None)
    assert settings(graph) == {"x.com/who": "trust"}


@pytest.mark.parametrize("by_undo", [False, True])
def test_an_account_that_loses_its_own_setting_follows_its_host_again(graph, by_undo):
    cite(graph, "x.com/who")
    claimeval.set_source(*graph, "x.com", "distrust")
    claimeval.set_source(*graph, "x.com/who", "trust")
    if by_undo:
        undo(*graph, claimeval.history(*graph)[0]["id"])
    else:
        assert claimeval.set_source(*graph, "x.com/who", None)["trust"] == "distrust"
    assert settings(graph) == {"x.com": "distrust", "x.com/who": "distrust"}
    claimeval.set_source(*graph, "x.com", None)
    assert settings(graph) == {}


def test_a_rating_reaches_an_account_and_not_its_neighbours(graph):
    ratings = [{"domain": "twitter.com/WHO", "rating": 0.9}, {"domain": "x.com", "rating": 0.5}]
    claimeval.import_rows(*graph, ratings=[*ratings, {"domain": "PARISH NOTES", "rating": 0.7}])
    cite(graph, "x.com/who/status/1", "x.com/troll")
    rated = {name: node["rating"] for name, node in graph.nodes("Domain").items() if "rating" in node}
    assert rated == {"x.com/who": 0.9, "Parish notes": 0.7}


def test_names_that_differ_in_case_are_one_source(graph, cli, tmp_path):
    (tmp_path / "e.csv").write_text("claim_id,url\nfair,PARISH NOTES\nfair,News\nfair,news\n")
    assert "'News' and news.example" in cli("import", graph.category, "--evidence", tmp_path / "e.csv").stderr
    assert sorted(graph.nodes("Domain")) == ["News", "Parish notes", "blog.example", "news.example"]
    assert claimeval.set_source(*graph, "parish Notes", "trust")["name"] == "Parish notes"


def test_a_merge_holds_for_later_pages_until_the_sources_are_parted(graph):
    claimeval.set_source(*graph, "blog.example", "distrust")
    merge_sources(*graph, "Parish notes", "blog.example")
    merge_sources(*graph, "blog.example", "https://news.example/any")
    cite(graph, "https://blog.example/late", "parish notes")
    assert (set(sources(graph).values()), settings(graph)) == ({"news.example"}, {"news.example": "distrust"})
    assert merged_sources(*graph, "news.example") == ["Parish notes", "blog.example"]
    part_source(*graph, "blog.example")
    assert sources(graph)["parish notes"] == sources(graph)["https://blog.example/late"] == "blog.example"
    assert settings(graph)["blog.example"] == "distrust"
    with pytest.raises(StateError, match="has not been merged"):
        part_source(*graph, "blog.example")


def test_sources_with_opposite_settings_are_not_merged(graph):
    claimeval.set_source(*graph, "blog.example", "distrust")
    claimeval.set_source(*graph, "news.example", "trust")
    with pytest.raises(InputError, match="same setting first"):
        merge_sources(*graph, "blog.example", "news.example")


WRAPPED = "https://duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2Fx"
OLD_PAGES = {
    "https://twitter.com/WHO/status/1": "twitter.com",
    "https://x.com/troll/status/2": "x.com",
    "https://www.facebook.com/spam": "facebook.com",
    "https://archive.ph/AbC": "archive.ph",
    "Gazette": "Gazette",
    "gazette": "gazette",
    WRAPPED: "duckduckgo.com",
}
OLD_SETTINGS = {"twitter.com": "trust", "facebook.com": "ignore", "Gazette": "trust", "gazette": "distrust"}


def write_format_1(graph):
    claimeval.import_rows(*graph, [{"id": "c", "text": "Owls nest", "label": "true"}])
    graph.query(
        "MATCH (c:Claim {category: $category, id: 'c'}) UNWIND $rows AS row "
        "MERGE (d:Domain {category: $category, name: row[1]}) SET d.trust = $settings[row[1]] "
        "CREATE (d)-[:HAS_WEBPAGE]->(:Webpage {category: $category, url: row[0]})-[:CONTAINS_EVIDENCE]->"
        "(:Evidence {category: $category, id: row[2], stance: 'supports'})"
        "-[:SUPPORTS_CLAIM {strength: 0.5}]->(c)",
        rows=[[url, name, evidence_id("c", url)] for url, name in OLD_PAGES.items()],
        settings=OLD_SETTINGS,
    )
    graph.query(
        "CREATE (:Listing {category: $category, kind: 'rating', shard: $shard, data: $data}), "
        "(:Change {category: $category, at: '2020', kind: 'Claim', key: 'c', "
        "field: 'label', new: 'true', by: 'user'})",
        shard=_shard("twitter.com"),
        data=json.dumps({"twitter.com/who": 0.9}),
    )


def test_an_upgrade_keeps_every_setting_and_stance(store, category):
    graph = Graph(store, category)
    write_format_1(graph)
    migration.migrate_category(*graph)
    assert settings(graph) == {
        "x.com/who": "trust",
        "facebook.com": "ignore",
        "facebook.com/spam": "ignore",
        "Gazette": "distrust",
    }
    assert {"x.com/troll", "archive.ph/AbC", "a.example"} == graph.nodes("Domain").keys() - settings(
        graph
    ).keys()
    assert graph.nodes("Domain")["x.com/who"]["rating"] == 0.9
    rows = [{"claim_id": "c", "url": url, "stance": "supports", "strength": 0.5} for url in OLD_PAGES]
    assert claimeval.import_rows(*graph, evidence=rows).evidence.unchanged == len(rows)
    lost, labelled = claimeval.history(*graph)
    assert (lost["key"], lost["old"]) == ("Gazette", "trust")
    undo(*graph, labelled["id"])
    assert "label" not in graph.nodes("Claim")["c"]


def test_an_upgrade_that_is_interrupted_again_and_again_ends_the_same(store, category, monkeypatch):
    graph, transact, left = Graph(store, category), Store.transact, 0
    monkeypatch.setattr(writer, "BATCH", 3)

    def failing(self, work):
        nonlocal left
        if (left := left - 1) < 0:
            raise KeyboardInterrupt
        return transact(self, work)

    write_format_1(graph)
    with monkeypatch.context() as patch:
        patch.setattr(Store, "transact", failing)
        for commits in range(1, 100):
            left = commits
            try:
                migration.migrate_category(*graph)
                break
            except KeyboardInterrupt:
                continue
    assert commits > 8
    with fresh_category(store) as name:
        write_format_1(Graph(store, name))
        migration.migrate_category(store, name)
        assert graph.contents() == Graph(store, name).contents()


def test_a_released_backup_restores_exports_the_same_rows_and_evaluates(tmp_path, monkeypatch):
    folder = SHARED_DATA.parent / "stores" / "format-1"
    if not folder.is_dir():
        pytest.skip("The stores of earlier releases are not beside this checkout.")
    monkeypatch.setenv("NEO4J_URI", "")
    monkeypatch.setenv("CLAIMEVAL_HOME", str(tmp_path))
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")
    try:
        claimeval.restore_database(folder / "backup.zip")
        with claimeval.connect() as store:
            for name in ("island-claims", "island-evidence", "rumours-claims", "rumours-evidence"):
                old = map(
                    json.loads, gzip.decompress((folder / f"{name}.jsonl.gz").read_bytes()).splitlines()
                )
                for before, after in zip(old, claimeval.export_rows(store, *name.split("-")), strict=True):
                    assert after | {"domain": None} == before | {"domain": None}
            assert settings(Graph(store, "island")) == {
                "miracle-tonics.example": "distrust",
                "x.com/harbour": "trust",
            }
            old = json.loads(gzip.decompress((folder / "island-history.json.gz").read_bytes()))
            assert [
                {name: entry[name] for name in old[0]} for entry in claimeval.history(store, "island")
            ] == old
            for category in ("island", "rumours"):
                claimeval.evaluate(store, category, stance="given")
            assert not any(row["stale"] for row in claimeval.list_categories(store))
    finally:
        claimeval.stop_database()
