"""Rules grounded by Cypher, against the same rules joined in memory and against the queries shown."""

import random
from dataclasses import replace

import numpy as np
import pytest

import claimeval
from claimeval.corpus import EVIDENCE
from claimeval.grounding import cypher
from claimeval.grounding.infer import infer
from claimeval.rules import parse
from claimeval.store.snapshot import read_corpus
from tests.conftest import fresh_category

DECLARED = """
    observed Implies(Claim, Claim) from relationship IMPLIES
    observed SaidBy(Claim, Person) from relationship SAID_BY
    0.1: Correct(C) = 0.3 ^2
    0.1: Credible(S) = 0.6 ^2
"""
PATH = "1: HasWebpage(D, W) & ContainsEvidence(W, E) & SupportsClaim(E, C) & Credible(D) -> Correct(C) ^2"
JOINS = [
    PATH,
    "1: SupportsClaim(A, C) & DoesNotSupportClaim(B, C) & Credible(A) & !PosClaim(C) -> !Credible(B) ^2",
    "1: HasWebpage(D, A) & HasWebpage(D, B) & Credible(A) -> Correct('c1') | !Credible(B) ^2",
    '1: HasWebpage("s1.example", W) & ContainsEvidence(W, E) -> Credible(E) ^2',
    "1: SupportsClaim(+E, C) * Credible(+D) >= Correct(C) ^2 {D: Domain(D)} {E: Evidence(E)}\n"
    "1: Credible(+E) <= 0.5 ^2 {E: ContainsEvidence(W, E) & HasWebpage(D, W)}",
    "1: Implies(A, B) & Implies(B, C) & Correct(A) -> !Correct(C) ^2",
    "1: Implies(A, B) & SupportsClaim(E, A) & Credible(E) -> Correct(B) ^2",
    "1: SaidBy(A, P) & SaidBy(B, P) & (A != B) & PosClaim(A) -> Correct(B) ^2",
]


@pytest.fixture(scope="module")
def graph(store):
    """A random category, with relationships that are drawn twice and two people of one name."""
    chance = random.Random(0)
    claims = [{"id": f"c{n}", "text": f"Claim {n}", "label": ["true", "", "false"][n % 3]} for n in range(9)]
    evidence = [
        {
            "claim_id": chance.choice(claims)["id"],
            "url": f"https://s{chance.randrange(4)}.example/{chance.randrange(3)}",
            "text": f"Passage {n}",
            "stance": chance.choice(["supports", "refutes", "neutral"]),
            "strength": chance.choice([0.7, 1]),
        }
        for n in range(60)
    ]
    with fresh_category(store) as name:
        claimeval.import_rows(store, name, claims, evidence)
        store.write(
            "UNWIND $links AS link "
            "MATCH (a:Claim {category: $name, id: link[0]}), (b:Claim {category: $name, id: link[1]}) "
            "CREATE (:Person {name: $name + link[1]})<-[:SAID_BY]-(a)-[:IMPLIES {strength: link[2]}]->(b)",
            name=name,
            links=[
                [f"c{chance.randrange(5)}", f"c{chance.randrange(5)}", chance.random()] for _ in range(14)
            ],
        )
        yield name
        store.write("MATCH (p:Person) WHERE p.name STARTS WITH $name DETACH DELETE p", name=name)


def shown(text, category):
    return claimeval.show_rules(parse(text), cypher=True, category=category).split(";\n")[:-1]


@pytest.mark.parametrize("rule", JOINS)
def test_a_join_in_cypher_grounds_what_the_join_in_memory_does(store, graph, rule, monkeypatch):
    program, corpus, chance = parse(DECLARED + rule), read_corpus(store, graph), np.random.default_rng(0)
    answers, match = {}, corpus.graph.match
    monkeypatch.setattr(corpus.graph, "match", lambda query: answers.setdefault(query, match(query)))
    what_if = replace(
        corpus,
        side=chance.permutation(corpus.side),
        hidden=chance.random(60) < 0.2,
        ignored=np.arange(4) == 0,
    )
    by_cypher = [infer(program, case, solver="newton") for case in (corpus, what_if)]
    assert [query for query in answers if query.most_rows == cypher.JOIN_ROWS]
    assert all(rows is not None for rows in answers.values())
    assert answers.keys() <= cypher.compile_program(program).keys()

    monkeypatch.setattr(cypher, "JOIN_ROWS", 1)
    for case, found in zip((corpus, what_if), by_cypher, strict=True):
        in_memory = infer(program, case, solver="newton")
        assert found.groundings == in_memory.groundings
        assert found.objective == pytest.approx(in_memory.objective)
        assert found.score == pytest.approx(in_memory.score, abs=1e-5)
    assert any(rows is None for rows in answers.values())
    assert by_cypher[0].groundings[-1] > 0


def test_a_long_column_is_read_in_parts_with_the_same_values(store, graph, monkeypatch):
    rows, texts = np.array([41, 3, 59, 3]), read_corpus(store, graph).column(EVIDENCE, "text")
    monkeypatch.setattr("claimeval.corpus.LONG_COLUMN", 0)
    assert read_corpus(store, graph).passage_texts(rows) == [texts[row] for row in rows]


def test_the_query_shown_lists_a_rules_groundings(store, graph):
    (query,) = [text for text in shown(PATH, graph) if "Grounds" in text]
    supporting = [row for row in store.read(query) if row["side"] == 1]
    assert infer(parse(PATH), read_corpus(store, graph)).groundings == [len(supporting)]
    assert {row["source"]["name"] for row in supporting} == {f"s{n}.example" for n in range(4)}


def test_rules_with_one_pattern_share_a_query():
    other = (
        "2: DoesNotSupportClaim(P, X) & Correct(X) & HasWebpage(S, U) & "
        "ContainsEvidence(U, P) -> !Credible(S)"
    )
    assert [text.count("Grounds") for text in shown(f"{PATH}\n{other}", None)] == [0, 0, 0, 0, 2]
    assert [text.count("Grounds") for text in shown("include paper", None)] == [3, 1, 4, 10]


@pytest.mark.parametrize(
    "text", ["Claim 1", 'a" OR true //', "a\\u0022 OR true //", "\\u000a RETURN 1 //$text0"]
)
def test_text_stays_text_in_the_queries_shown(store, graph, text):
    constant = '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
    rules = f"""observed Named(Claim) from cypher `MATCH (c:Claim) WHERE c.text = {constant} RETURN c`
        1: Named(C) & InGroup(C, "\\u000a RETURN 1 //") -> Correct(C) ^2"""
    (query,) = [part for part in shown(rules, graph) if "term1" in part]
    assert [row["term1"]["text"] for row in store.read(query)] == [text] * (text == "Claim 1")
