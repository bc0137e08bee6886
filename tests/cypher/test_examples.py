"""The example queries, the cookbook and Browser links, on a graph whose answers are known."""

import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from claimeval.localdb.browser import examples
from claimeval.pipeline.browser_links import browser_address, claim_link, source_link
from claimeval.pipeline.browsing import get_domain
from claimeval.store.statements import statement
from tests.conftest import fresh_category
from tests.cypher.known_graph import AGAINST, FOR, create_known_graph

COOKBOOK = Path(__file__).parents[2] / "docs" / "cypher.md"
PARAMETERS = {"claim": "bridge", "domain": "tabloid.example", "words": "BRIDGE"}
HERALD, BLOG, TABLOID = "herald.example", "blog.example", "tabloid.example"

# The leading columns of every row.
ANSWERS = {
    "against_the_majority": [("ferry", "false", 2, 1)],
    "claims_without_evidence": [("otters", 1)],
    "close_calls": [("ferry", "false", 0.4), ("library", "true", 0.8)],
    "contested_claims": [("comet", 2, 2), ("bridge", 2, 1), ("ferry", 2, 1)],
    "false_claims_backed": [("comet",), ("ferry",)],
    "least_credible_sources": [(TABLOID, 0.1, 3), (BLOG, 0.4, 4), (HERALD, 0.9, 4)],
    "search_claims": [("bridge", "true"), ("otters", "insufficient")],
    "self_contradictions": [(BLOG, "comet")],
    "single_source_verdicts": [("library", "true", HERALD)],
    "source_records": [(HERALD, 2, 0), (TABLOID, 0, 2), (BLOG, 1, 0)],
    "verdict_counts": [("false", 2, 1), ("true", 2, 1), ("insufficient", 1, 0)],
    "who_contradicts_whom": [([HERALD, TABLOID], 3), ([BLOG, HERALD], 2), ([BLOG, TABLOID], 2)],
    "why_this_verdict": [(HERALD, 0.9, FOR), (BLOG, 0.4, FOR), (TABLOID, 0.1, AGAINST)],
}


@pytest.fixture(scope="module")
def known(store):
    """The known graph, beside a twin that no answer may include."""
    with fresh_category(store) as name, fresh_category(store) as twin:
        create_known_graph(store, name)
        create_known_graph(store, twin)
        yield name


def ask(store, category, name):
    return store.read(statement(f"examples/{name}"), category=category, **PARAMETERS)


def test_every_example_has_a_comment_a_test_and_a_place_in_the_cookbook():
    assert set(examples()) == {*ANSWERS, "claim_graph", "source_graph", "source_across_categories"}
    for name, text in examples().items():
        assert text.startswith("// ")
        assert f"`{name}`" in COOKBOOK.read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "answer"), ANSWERS.items())
def test_example(store, known, name, answer):
    assert [tuple(row.values())[: len(answer[0])] for row in ask(store, known, name)] == answer


def test_the_records_are_those_of_the_sources_screens(store, known):
    for row in ask(store, known, "source_records"):
        record = get_domain(store, known, row["source"])["record"]
        assert (row["right"], row["wrong"]) == (record["right"], record["wrong"])


def test_a_source_is_found_in_each_category(store, known):
    rows = ask(store, known, "source_across_categories")
    assert {"category": known, "credibility": 0.1, "stale": False} in rows
    assert len(rows) >= 2


def test_the_pictures_run_from_source_to_claim(store, known):
    def ends(name):
        paths = [row["path"] for row in ask(store, known, name)]
        return sorted((path.start_node["name"], path.end_node["id"]) for path in paths)

    assert ends("claim_graph") == [(BLOG, "bridge"), (HERALD, "bridge"), (TABLOID, "bridge")]
    assert ends("source_graph") == [(TABLOID, "bridge"), (TABLOID, "comet"), (TABLOID, "ferry")]


def test_a_claims_label_follows_its_verdict(store, category):
    query = f"""MERGE (c:Claim {{category: $category, id: "c"}}) SET c.verdict = $verdict
        {statement("browser/mark_verdict")} RETURN labels(c) AS labels"""
    marks = {"true": ["True"], "false": ["False"], "insufficient": [], "half-true": ["HalfTrue"]}
    for verdict, labels in (marks | {"conflicting": ["Conflicting"], None: []}).items():
        assert set(store.write(query, category=category, verdict=verdict)[0]["labels"]) == {"Claim", *labels}


def query_in(link):
    """What Browser puts in its editor: it decodes the whole address before it splits it."""
    return re.search(r"[?&]arg=([^&#]*)", unquote(link.replace("+", " ")))[1]


@settings(max_examples=20)
@given(text=st.lists(st.sampled_from([*"\\\"'&#+%;/$`\n\0ué😀 ", "u0022", "%26", "$claim"])).map("".join))
@example(text='x"}) RETURN 1 AS c //')
@example(text="\\u0022")
def test_text_in_a_link_stays_text(store, known, text):
    query = query_in(claim_link("http://browser.example/?dbms=x", known, text))
    with store.uncommitted() as transaction:
        transaction.run("CREATE (:Claim {category: $category, id: $id})", category=known, id=text)
        assert [row["c"]["id"] for row in transaction.run(query)] == [text]


def test_a_source_link_draws_the_source(store, known):
    rows = store.read(query_in(source_link("http://browser.example/", known, HERALD)))
    assert [row["d"]["name"] for row in rows] == [HERALD] * 4


def test_another_servers_browser_is_known_only_from_the_setting(neo4j_server, monkeypatch):
    assert browser_address() is None
    monkeypatch.setenv("CLAIMEVAL_BROWSER_URL", "http://browser.example/")
    assert browser_address() == "http://browser.example/"


def recipes(language):
    """Each block of this language in the cookbook, with the output shown under it."""
    return re.findall(rf"```{language}\n(.*?)```\s*```text\n(.*?)```", COOKBOOK.read_text("utf-8"), re.DOTALL)


def test_the_cookbooks_queries_give_the_answers_shown(store, category):
    create_known_graph(store, category)
    assert len(recipes("cypher")) == COOKBOOK.read_text("utf-8").count("```cypher") > 0
    for query, shown in recipes("cypher"):
        rows = store.write(query, category=category)
        table = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
        assert table == [re.split(r" {2,}", line) for line in shown.splitlines()]


@pytest.mark.parametrize("client", ["py2neo", "neo4j"])
def test_the_cookbooks_clients_print_what_is_shown(known, client):
    [(program, shown)] = [recipe for recipe in recipes("python") if f"from {client} import" in recipe[0]]
    program = program.replace('"town"', repr(known))
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == shown
