"""The shipped examples, and predicates of each origin, on a real graph."""

import pytest

import claimeval
from claimeval.errors import RuleError
from claimeval.rules import parse
from claimeval.rules.program import shipped_files
from tests.conftest import fresh_category

CLAIM = [{"id": "c", "text": "The bridge is open"}]


def dispute(store, category, first, second, **more):
    """One passage for the claim and one against, which the paper's rules leave tied."""
    sides = [{"stance": "supports", **first}, {"stance": "refutes", **second}]
    claimeval.import_rows(store, category, CLAIM, [{"claim_id": "c", **side} for side in sides], **more)


@pytest.fixture(params=["paper", "default"])
def example(request, tmp_path):
    """The path of an example's copy, which adds its rules to either model."""

    def copy(name):
        shipped = shipped_files()[name]
        (tmp_path / "owners.csv").write_bytes(shipped.with_name("owners.csv").read_bytes())
        (tmp_path / shipped.name).write_text(
            shipped.read_text().replace("include paper", f"include {request.param}")
        )
        return tmp_path / shipped.name

    copy.model = request.param
    return copy


def gain(store, category, stored, example, name, claim="c"):
    """How far the example's rules raise a claim's score."""
    claimeval.evaluate(store, category, model=example.model)
    before = stored("claims", "score")[claim]
    claimeval.evaluate(store, category, rules=example(name))
    return stored("claims", "score")[claim] - before


@pytest.mark.parametrize("site", ["roads.gov", "campus.edu"])
def test_official_sites(store, category, stored, example, site):
    dispute(store, category, {"url": f"https://{site}/a"}, {"url": "https://gov.example/a"})
    assert gain(store, category, stored, example, "official-sites") > 0.02


def test_ratings(store, category, stored):
    ratings = [{"domain": "a.example", "rating": 0.2}, {"domain": "b.example/news", "rating": 0.9}]
    dispute(store, category, {"url": "a.example/x"}, {"url": "b.example/news/x"}, ratings=ratings)
    claimeval.evaluate(store, category, rules="ratings")
    assert stored("claims", "verdict") == {"c": "false"}
    assert stored("domains", "credibility") == pytest.approx({"a.example": 0.2, "b.example": 0.9}, abs=0.02)


def test_one_per_group(store, category, stored, example):
    claims = [{"id": name, "text": name, "group": "weather"} for name in ("rain", "snow", "sun")]
    evidence = [{"claim_id": claim["id"], "url": "a.example", "stance": "supports"} for claim in claims]
    claimeval.import_rows(store, category, claims, evidence)
    claimeval.set_source(store, category, "a.example", "trust")
    claimeval.evaluate(store, category, rules=example("one-per-group"))
    assert 0 < sum(stored("claims", "score").values()) <= 1.00001


def test_same_owner(store, island, stored, example):
    dispute(store, island, {"url": "new.example"}, {"url": "glow-daily.example/bridge"})
    claimeval.drop_claim(store, island, "star-syrup")
    assert gain(store, island, stored, example, "same-owner") > 0.02


def test_authors_carry_their_record_to_a_new_site(store, island, stored, example):
    dispute(
        store,
        island,
        {"url": "a.example", "author": "Nutrition desk"},
        {"url": "b.example", "author": "Sales desk"},
    )
    assert gain(store, island, stored, example, "authors") > 0.02
    atoms = (
        "MATCH (a:Atom {category: $name, predicate: 'Reliable'}) RETURN a.terms[0] AS author ORDER BY a.value"
    )
    assert [row["author"] for row in store.read(atoms, name=island)] == ["Sales desk", "Nutrition desk"]
    claimeval.evaluate(store, island, model="paper")
    assert store.read(atoms, name=island) == []


def test_old_evidence(store, category, stored, example):
    dispute(store, category, {"url": "a.example"}, {"url": "b.example", "date": "4 March 2009"})
    assert gain(store, category, stored, example, "old-evidence") > 0.02


def test_a_relationship_that_the_user_drew_in_cypher(store, island, stored):
    store.write(
        "MATCH (a:Claim {category: $name, id: 'moonberry'}), (b:Claim {category: $name, id: 'frost-mint'}) "
        "CREATE (a)-[:IMPLIES {strength: 0.8}]->(b)",
        name=island,
    )
    rules = """include paper
        observed Implies(Claim, Claim) from relationship IMPLIES
        Correct(A) & Implies(A, B) -> Correct(B) ."""
    claimeval.evaluate(store, island, rules=parse(rules))
    assert stored("claims", "score")["frost-mint"] == pytest.approx(0.8, abs=1e-5)


def test_a_pattern_sees_only_its_own_category(store, island):
    rules = parse(
        'observed Fishy(Claim) from cypher `MATCH (c:Claim) WHERE c.text CONTAINS "fish" RETURN c`\n'
        "1: Fishy(C) -> Correct(C) ^2"
    )
    with fresh_category(store) as other:
        claimeval.import_rows(store, other, [{"text": "A fish"}])
        assert claimeval.evaluate(store, island, rules=rules)["details"]["groundings"] == [1]


def test_an_inferred_property_is_stored_and_never_over_the_users_data(store, island, stored):
    rules = "inferred Doubt(Claim) from property {}\ninclude paper\n1: Doubt(C) = 1 - Correct(C) ^2"
    with pytest.raises(RuleError, match="holds data already"):
        claimeval.evaluate(store, island, rules=parse(rules.format("text")))
    doubt = "MATCH (c:Claim {category: $name, id: 'glow-tonic'}) RETURN c.doubt AS doubt"
    claimeval.evaluate(store, island, rules=parse(rules.format("doubt")))
    assert store.read(doubt, name=island)[0]["doubt"] == pytest.approx(1, abs=1e-3)
    claimeval.evaluate(store, island, model="paper")
    assert store.read(doubt, name=island)[0]["doubt"] is None


def test_a_rule_that_grounds_nothing_is_reported(cli, island):
    notes = cli("evaluate", island, "--rules", "official-sites").stderr
    assert notes.count("grounds nothing") == 2


def test_the_queries_shown_run_and_are_shared_among_rules(cli, store, island):
    queries = [text for text in cli("rules", "paper", "--cypher").stdout.split(";\n") if text.strip()]
    assert len(queries) == 4
    assert [len(store.read(query, category=island)) for query in queries] == [14, 9, 40, 49]
