"""One more claim, or one more label, by the stored records."""

import pytest

import claimeval
from claimeval.pipeline.check import add_claims, decide
from claimeval.rules import parse
from tests.models.worlds import prose, with_records


@pytest.fixture
def evaluated(store, category):
    world = with_records().claim("shut", "false", text="The Skerry bridge is closed")
    world.say("new.example", "supports", "lone").say("new.example", "supports", "other")
    for number in range(3):
        for site in ("wire", "mirror"):
            world.say(f"{site}.example", "supports", f"story-{number}", prose(number))
    world.import_into(store, category)
    claimeval.evaluate(store, category)
    return category


def claims(store, category):
    return {row["id"]: row for row in claimeval.export_rows(store, category, "claims")}


def test_a_new_claim_gets_the_verdict_of_an_evaluation_and_nothing_else_moves(store, evaluated):
    before, (key,) = claims(store, evaluated), add_claims(store, evaluated, ["Moonberries are sweet"])
    sides = {"good": "supports", "unseen": "refutes", "wire": "refutes", "mirror": "refutes"}
    evidence = [{"claim_id": key, "url": f"{site}.example/x", "stance": side} for site, side in sides.items()]
    claimeval.import_rows(store, evaluated, evidence=evidence)
    (said,) = decide(store, evaluated, [key])
    after = claims(store, evaluated)
    assert (said["run"], said["stale"], after.pop(key)["verdict"]) == (1, True, said["verdict"])
    assert "Evaluate again" in said["notes"][0]
    assert after == before
    assert said["sum"]["result"] == pytest.approx(said["score"], abs=1e-4)
    assert [source["follows"] for source in said["sources"] if source["follows"]] == ["mirror.example"]
    claimeval.evaluate(store, evaluated)
    full = claimeval.explain(store, evaluated, key)
    assert (full["verdict"], full["probability"]) == (
        said["verdict"],
        pytest.approx(said["probability"], abs=0.05),
    )


def test_check_keeps_its_stance_to_itself_and_notices_a_negation(store, evaluated, tmp_path):
    (tmp_path / "news.txt").write_text("The Skerry ferry carried 400 passengers on Monday.")

    def check(text, **options):
        return claimeval.check(store, text, evaluated, documents=tmp_path, **options)

    first = check("The Skerry ferry carried 400 passengers", stance=lambda *_: "supports")
    assert first["verdict"] == "true"
    assert check("The Skerry ferry carried passengers on Monday", stance="given")["verdict"] == "insufficient"
    assert claims(store, evaluated)[first["id"]]["verdict"] == "true"
    negation = check("The Skerry bridge is not closed", stance="given")
    assert (negation["verdict"], negation["similar"][0]["id"]) == ("true", "shut")
    assert negation["reason"] == 'It negates "The Skerry bridge is closed", which is false.'


def test_a_label_names_the_verdicts_that_it_will_change(store, evaluated):
    before = claims(store, evaluated)
    claimeval.label_claim(store, evaluated, "lone", "false")
    effects = claimeval.label_effects(store, evaluated, "lone")
    assert claims(store, evaluated)["other"] == before["other"]
    changes = [{name: change[name] for name in ("id", "before", "after")} for change in effects["changes"]]
    assert (changes, effects["complete"]) == (
        [{"id": "other", "before": "true", "after": "insufficient"}],
        True,
    )
    assert changes[0] in claimeval.evaluate(store, evaluated)["changes"]


def test_who_follows_whom_is_in_the_graph_until_another_model_runs(store, evaluated):
    query = "MATCH (a:Domain {category: $category})-[f:FOLLOWS]->(b) RETURN [a.name, b.name, f.rate] AS f"
    assert store.read(query, category=evaluated) == [{"f": ["wire.example", "mirror.example", 0.99]}]
    claimeval.evaluate(store, evaluated, model="vote")
    assert store.read(query, category=evaluated) == []


@pytest.mark.parametrize("edge", ["-->", "-[:FOLLOWS]->", "-[e]->", "-[{rate: 0.99}]->", "<-[e:FOLLOWS|X]-"])
def test_a_pattern_does_not_see_who_follows_whom(store, evaluated, edge):
    def groundings(other):
        pattern = f"`MATCH (a:Domain){edge}(:{other}) RETURN a`"
        rules = parse(f"observed Tied(Domain) from cypher {pattern}\n1: Tied(D) -> Credible(D) ^2")
        return claimeval.evaluate(store, evaluated, rules=rules, dry_run=True)["details"]["groundings"]

    assert groundings("Domain") == [0]
    assert (groundings("Webpage") != [0]) == (edge in ("-->", "-[e]->"))


def test_a_users_own_edge_between_sources_is_kept(store, evaluated):
    edge = "(:Domain {category: $category, name: 'new.example'})-[:FOLLOWS]->()"
    store.write(
        "MATCH (d:Domain {category: $category, name: 'new.example'}) CREATE (d)-[:FOLLOWS]->(d)",
        category=evaluated,
    )
    claimeval.evaluate(store, evaluated)
    assert store.read(f"RETURN COUNT {{ {edge} }} AS edges", category=evaluated) == [{"edges": 1}]


def test_a_run_of_the_earlier_format_is_explained_and_asks_for_another(store, evaluated):
    store.write(
        "MATCH (r:Run {category: $category}) REMOVE r.format SET r.details = '{}'", category=evaluated
    )
    said = claimeval.explain(store, evaluated, "lone")
    assert (said["verdict"], said["sources"][0]["domain"]) == ("true", "new.example")
    assert "Evaluate again" in said["notes"][-1]
    store.write(
        "MATCH (c:Claim {category: $category, id: 'lone'}) SET c.verdict = 'insufficient', c.score = 0.55",
        category=evaluated,
    )
    assert claimeval.explain(store, evaluated, "lone")["reason"].endswith("not sure enough for a verdict.")
    assert decide(store, evaluated, ["lone"])[0]["run"] == 2
