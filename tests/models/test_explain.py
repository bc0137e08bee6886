"""Explanations, unstored verdicts and advice, against a real Neo4j."""

import json
from math import exp

import pytest

import claimeval
from claimeval.errors import InputError, LimitError, NotFoundError, StateError
from claimeval.models import held_out
from claimeval.models.catalog import load_model
from claimeval.models.default.model import PARTIAL_SUMS
from claimeval.pipeline.explain import explanation
from claimeval.pipeline.weigh import weigh_unstored
from claimeval.reading.checkable import uncheckable
from claimeval.rules import parse
from claimeval.store.runs import StoredRun
from tests.conftest import fresh_category
from tests.models.worlds import World, prose, talked_about, with_echoes, with_records


def story():
    world = with_records().claim("mislabelled", "false").claim("empty")
    world.say("good.example", "supports", "mislabelled").say("fair.example", "supports", "mislabelled")
    world.say("good.example", "supports", "open", "The \x1b[31mlab measured it.")
    world.say("bad.example", "refutes", "open").say("quiet.example", "neutral", "open")
    for number in range(3):
        world.say(f"mirror-{number}.example", "refutes", "open", prose(1), strength=0.8)
    world.say("x.example", "supports", "tie").say("y.example", "refutes", "tie")
    world.claim("a", group="g").claim("b", group="g")
    world.say("good.example", "supports", "a").say("fair.example", "supports", "b")
    for number in range(20):
        world.claim(f"fib-{number}", "false", speaker="Fibber").claim(
            f"fact-{number}", "true", speaker="Sage"
        )
    world.claims["open"]["speaker"] = "Sage"
    return world


@pytest.fixture(scope="module")
def evaluated(store):
    with fresh_category(store) as name:
        story().import_into(store, name)
        claimeval.evaluate(store, name, model="with-priors")
        yield name


@pytest.fixture
def imported(store, category):
    story().import_into(store, category)
    return category


def snapshot(store, category):
    return [list(claimeval.export_rows(store, category, what)) for what in ("claims", "domains", "evidence")]


@pytest.mark.parametrize("claim", ["open", "tie", "a", "b", "empty"])
def test_a_reader_can_recompute_the_stored_probability(store, evaluated, claim):
    said = claimeval.explain(store, evaluated, claim)
    speaking = [source for source in said["sources"] if source["voice"] is not None]
    pulls = [s["voice"] * s["share"] * s["credibility"] * s["weight"] for s in speaking]
    assert pulls == pytest.approx([source["pull"] for source in speaking], abs=1e-4)
    log_odds = said["sum"]["base"] + sum(pulls) + sum(signal["pull"] for signal in said["signals"])
    assert 1 / (1 + exp(-log_odds)) + said["sum"]["rules"] == pytest.approx(said["probability"], abs=1e-4)


def test_it_names_sides_copies_and_what_hangs_on_a_source(store, evaluated):
    said = claimeval.explain(store, evaluated, "open")
    sources = {source["domain"]: source for source in said["sources"]}
    assert (said["verdict"], said["sources"][0]["domain"]) == ("true", "good.example")
    assert [signal["name"] for signal in said["signals"]] == ["speaker"]
    assert sources["good.example"]["without"]["probability"] < said["probability"] - 0.1
    assert sources["bad.example"]["pull"] == 0
    assert sources["quiet.example"]["stance"] == "neutral"
    assert [sources[f"mirror-{n}.example"]["copy_of"] for n in range(3)] == [None, *["mirror-0.example"] * 2]
    query = "MATCH (:Evidence {category: $category})-[:COPIES]->(original) RETURN original.id AS id"
    original = sources["mirror-0.example"]["passages"][0]["id"]
    assert store.read(query, category=evaluated) == [{"id": original}] * 2


def test_the_command_prints_text_and_json(cli, store, evaluated):
    text = cli("explain", evaluated, "open").stdout
    assert "lab measured it." in text
    assert "\x1b" not in text
    assert "Without it:" not in text
    assert "= voice 1.000 * share" in cli("explain", evaluated, "open", "--arithmetic").stdout
    assert "no more than a prior" in cli("explain", evaluated, "empty").stdout
    assert json.loads(cli("explain", evaluated, "b", "--json").stdout) == claimeval.explain(
        store, evaluated, "b"
    )
    assert cli("explain", evaluated, "absent").exit_code == 1


def test_evaluating_again_changes_nothing(store, evaluated):
    before = snapshot(store, evaluated)
    assert claimeval.evaluate(store, evaluated)["changed"] == 0
    assert snapshot(store, evaluated) == before


def test_weighing_a_stored_claim_afresh_gives_its_verdict_and_stores_nothing(store, evaluated):
    world, keys, before = story(), ["open", "tie", "a", "b", "empty"], snapshot(store, evaluated)
    claims = [
        world.claims[key] | {"evidence": [p for p in world.passages if p["claim_id"] == key]} for key in keys
    ]
    for key, weighed in zip(keys, claimeval.weigh(store, evaluated, claims), strict=True):
        stored = claimeval.explain(store, evaluated, key)
        assert weighed["verdict"] == stored["verdict"]
        assert weighed["probability"] == pytest.approx(stored["probability"], abs=1e-3)
    assert snapshot(store, evaluated) == before


def test_weighing_obeys_ratings_and_settings_made_since_the_run(store, imported, tmp_path):
    with pytest.raises(StateError, match="Evaluate it first"):
        claimeval.weigh(store, imported, [])
    claimeval.evaluate(store, imported)
    (tmp_path / "ratings.csv").write_text("domain,rating\nrated.example,0.95\nrated.example/blogs,0\n")
    claimeval.import_files(store, imported, ratings=tmp_path / "ratings.csv")
    claimeval.set_source(store, imported, "good.example", "distrust")
    claimeval.set_source(store, imported, "fair.example", "ignore")
    urls = ["rated.example/news", "rated.example/blogs/1", "good.example", "fair.example"]
    claims = [{"text": "So", "evidence": [{"url": url, "stance": "supports"}]} for url in urls]
    verdicts = [said["verdict"] for said in claimeval.weigh(store, imported, claims)]
    assert verdicts == ["true", *["insufficient"] * 3]


@pytest.mark.parametrize(
    ("claims", "error", "message"),
    [
        ([{"text": " "}], InputError, r"claims\[0\] has no text"),
        (["words"], InputError, "must be an object"),
        (
            [{"text": "So", "evidence": [{"url": "a.example", "stance": "maybe?"}]}],
            InputError,
            r"evidence\[0\]: stance",
        ),
        ([{"text": "So"}] * 101, LimitError, "limit is 100"),
        ([{"text": "So", "evidence": [{}] * 5_001}], LimitError, "5,000"),
    ],
)
def test_weighing_names_bad_input(store, evaluated, claims, error, message):
    with pytest.raises(error, match=message):
        claimeval.weigh(store, evaluated, claims)


def test_close_calls_and_spot_checks_take_turns(cli, store, category):
    claims = [{"id": f"c{n}", "text": f"Claim {n}"} for n in range(12)]
    evidence = [
        {"claim_id": f"c{n}", "url": f"site-{site}.example/{n}", "stance": "supports"}
        for n in range(11)
        for site in range(1 + (n > 2) * 3)
    ]
    evidence += [{"claim_id": "c1", "url": "denier.example", "stance": "refutes"}]
    evidence += [{"claim_id": "c11", "url": "ignored.example", "stance": "refutes"}]
    claimeval.import_rows(store, category, claims=claims, evidence=evidence)
    cli("source", category, "ignored.example", "ignore")
    claimeval.evaluate(store, category)

    rows = json.loads(cli("next", category, "--limit", 20, "--json").stdout)
    assert sorted(row["id"] for row in rows) == sorted(f"c{n}" for n in range(11))
    assert [row["kind"] for row in rows[:4]] == ["close call", "spot check"] * 2
    assert rows[0]["id"] == "c1"
    cli("label", category, "c1", "true")
    assert claimeval.next_to_label(store, category, 20) == rows[1:]


def test_advice_names_the_doubtful_claim_and_the_wrong_label(cli, store, imported):
    claimeval.evaluate(store, imported)
    assert [row["id"] for row in json.loads(cli("disputed", imported, "--json").stdout)] == ["mislabelled"]
    # With an even number of labels a close call comes first, before a spot check can draw it.
    cli("label", imported, "empty", "true")
    assert json.loads(cli("next", imported, "--json").stdout)[0]["id"] in ("tie", "b")
    assert cli("next", imported, "--limit", 0).exit_code == 1


def test_disputed_says_when_it_checked_only_some_labels(cli, store, imported, monkeypatch):
    claimeval.evaluate(store, imported, model="paper")
    assert "not checked" not in cli("disputed", imported).stderr
    monkeypatch.setattr(held_out, "MANY_PASSAGES", 10)
    monkeypatch.setattr(held_out, "ENOUGH_HELD_OUT", 10)
    claimeval.evaluate(store, imported)
    assert "52 of 65 labels were not checked. Evaluate again" in cli("disputed", imported).stderr


def test_a_higher_threshold_withholds_verdicts_until_it_is_reset(cli, store, imported):
    assert cli("threshold", imported, 0.2).exit_code == 1
    for setting, verdict in ((1, "conflicting"), ("--reset", "true")):
        cli("threshold", imported, setting)
        claimeval.evaluate(store, imported)
        assert claimeval.explain(store, imported, "open")["verdict"] == verdict


def test_a_users_rule_is_shown_with_its_effect(store, imported):
    claimeval.evaluate(store, imported, rules=parse('include default\n// Retracted.\n9: !Correct("open") ^2'))
    said = claimeval.explain(store, imported, "open")
    assert said["verdict"] == "false"
    assert said["rules"][-1]["comment"] == "Retracted."
    assert said["sum"]["chance"] + said["rules"][-1]["pull"] == pytest.approx(said["score"], abs=1e-4)


def test_what_ifs_obey_a_rule_that_names_the_claim(store, category):
    world = World().say("a.example", "supports", "open").say("b.example", "supports", "open", strength=0.7)
    world.say("c.example", "refutes", "open", strength=0.4).import_into(store, category)

    def what_ifs(rule):
        claimeval.evaluate(store, category, rules=parse(f"include default\n{rule}"))
        return [
            source["without"]["score"] for source in claimeval.explain(store, category, "open")["sources"]
        ]

    of_every_claim = what_ifs("2: DenialSum(C) = 0.3 ^2")
    assert what_ifs('2: DenialSum("open") = 0.3 ^2') == pytest.approx(of_every_claim, abs=1e-6)
    assert all(plain > ruled + 0.01 for plain, ruled in zip(what_ifs(""), of_every_claim, strict=True))


def test_a_sum_that_reads_other_claims_is_said_to(store, evaluated, imported):
    assert PARTIAL_SUMS not in claimeval.explain(store, evaluated, "open")["notes"]
    rule = "1: For(D, A) & For(D, B) & SupportSum(A) -> SupportSum(B) ^2"
    claimeval.evaluate(store, imported, rules=parse(f"include default\n{rule}"))
    assert PARTIAL_SUMS in claimeval.explain(store, imported, "open")["notes"]


def test_three_classes_from_text_alone_add_up_and_can_be_weighed(store, category):
    world = talked_about()
    for passage in world.passages:
        del passage["side"]
    world.import_into(store, category)
    claimeval.evaluate(store, category, stance="svm")
    said = claimeval.explain(store, category, "c2")
    ends, middle = exp(said["sum"]["log_odds"] / 2), exp(said["sum"]["middle"])
    assert said["verdict"] == "half-true"
    assert middle / (ends + middle + 1 / ends) == pytest.approx(said["classes"]["half-true"], abs=1e-4)
    (weighed,) = claimeval.weigh(store, category, [world.claims["c2"] | {"evidence": [world.passages[2]]}])
    assert weighed["classes"] == pytest.approx(said["classes"], abs=1e-4)


def test_a_trusted_sources_full_weight_is_explained_and_weighed(store, category):
    world = with_echoes()
    for passage in world.passages:
        passage["stance"] = "supports" if passage.pop("side") > 0 else "refutes"
    world.say("trusted.example", "supports", "open").import_into(store, category)
    claimeval.set_source(store, category, "trusted.example", "trust")
    assert claimeval.evaluate(store, category)["details"]["calibration"]["scale"] < 0.5
    said = claimeval.explain(store, category, "open")
    (weighed,) = claimeval.weigh(store, category, [world.claims["open"] | {"evidence": world.passages[-1:]}])
    assert said["probability"] > 0.9
    assert [said["sum"]["result"], weighed["score"]] == pytest.approx([said["score"]] * 2, abs=1e-4)


def test_every_kind_of_model_can_be_explained(cli, store, imported):
    assert claimeval.explain(store, imported, "open")["reason"] == "This claim has not been evaluated yet."
    with pytest.raises(NotFoundError):
        claimeval.explain(store, imported, "absent")
    asked = [{"text": "So", "evidence": [{"url": "good.example", "stance": "supports"}]}]
    for choice in ({"model": "truthfinder"}, {"rules": "authors"}, {"model": "paper"}):
        claimeval.evaluate(store, imported, **choice)
        assert "good.example" in cli("explain", imported, "open").stdout
        assert claimeval.weigh(store, imported, asked)[0]["verdict"] == "true"
    said = claimeval.explain(store, imported, "open")
    assert sum(rule["pull"] or 0 for rule in said["rules"]) == pytest.approx(0, abs=2e-3)
    assert max(abs(rule["pull"] or 0) for rule in said["rules"]) > 0.01
    assert said["sources"][0]["without"]["verdict"] is not None


def test_late_evidence_and_failed_searches_are_said_to_be_so(store, imported):
    claimeval.evaluate(store, imported)
    before = claimeval.explain(store, imported, "open")
    late = {"claim_id": "open", "url": "late.example", "stance": "refutes"}
    claimeval.import_rows(store, imported, evidence=[late])
    store.write(
        "MATCH (c:Claim {category: $category, id: 'empty'}) SET c.search_status = 'throttled',"
        " c.unread_urls = ['https://a.example/'], c.unread_reasons = ['blocked']",
        category=imported,
    )
    after, failed = (claimeval.explain(store, imported, claim) for claim in ("open", "empty"))
    assert (after["stale"], after["sum"]) == (True, before["sum"])
    assert "It was not part of the last evaluation." in [source["note"] for source in after["sources"]]
    assert "throttled" in failed["reason"]
    assert failed["unread"] == [{"url": "https://a.example/", "reason": "blocked"}]


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("open", "On the other side, 2 copy another source, 1 has little or no record and 1 has no say."),
        ("tie", "1 source for, 1 against. The sides are too evenly matched."),
        ("b", 'Its group "g" decided: at most one claim of a group is true'),
        ("empty", "No usable passage takes a side."),
    ],
)
def test_the_first_line_gives_the_reason(store, evaluated, claim, reason):
    said = claimeval.explain(store, evaluated, claim)
    assert reason in said["reason"]
    assert said["prior_only"] == (claim == "empty")


def test_weak_evidence_is_more_than_a_prior_and_shows_its_deciding_words():
    passage = {"source": "a.txt", "stance": "supports", "confidence": 0.3, "text": "Long.", "quote": "Short."}
    weak, question = weigh_unstored([{"text": "So", "evidence": [passage]}, {"text": "Is the sea salt?"}])
    assert (weak["verdict"], weak["prior_only"]) == ("insufficient", False)
    assert weak["reason"].endswith("It leans true at 0.56, short of the threshold of 0.60.")
    assert weak["sources"][0]["passages"][0]["quote"] == "Short."
    assert question["reason"] == uncheckable("Is the sea salt?")


def test_a_confirmed_label_is_no_longer_disputed(store, imported):
    claimeval.evaluate(store, imported)
    assert claimeval.disputed_labels(store, imported, offset=1) == []
    assert len(claimeval.disputed_labels(store, imported)) == 1
    claimeval.confirm_label(store, imported, "mislabelled")
    assert claimeval.disputed_labels(store, imported) == []


@pytest.mark.parametrize("supporting", [1, 7])
def test_a_source_on_both_sides_is_said_to_be(cli, store, category, supporting):
    world = World()
    for number in range(supporting):
        world.say("torn.example", "supports", "open", f"Gate {number} opened.")
    world.say("torn.example", "refutes", "open", "It did not.", strength=0.8).import_into(store, category)
    claimeval.evaluate(store, category)
    printed = cli("explain", category, "open").stdout
    assert "torn.example has passages on both sides" in printed
    assert 'This passage is against the claim:\n    "It did not."' in printed


def test_a_source_as_credible_as_the_lead_is_not_said_to_have_a_weaker_record():
    world = World().say("a.example", "supports", "c").say("b.example", "refutes", "c", strength=0.3)
    for site in world.sites.values():
        site["credibility"] = 0.5
    excerpt, run = world.excerpt(), StoredRun(1, "vote", None, {})
    (breakdown,) = load_model("vote").predict(excerpt, run)
    assert explanation(excerpt, 0, breakdown, run)["reason"].endswith("1 weighs less on this claim.")
