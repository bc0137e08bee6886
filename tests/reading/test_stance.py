"""`evaluate --stance`, from the command line to the edges in the graph."""

import pytest

import claimeval
from claimeval.errors import UnavailableError
from claimeval.pipeline.stance import claims_to_judge, judge_claims, predict_in
from claimeval.reading import judging
from claimeval.reading.judges.judge import Passage
from claimeval.reading.judges.nli.judge import EntailmentJudge
from claimeval.reading.similarity import similarities
from tests.loopback import Web, article
from tests.models.worlds import prose

pytestmark = pytest.mark.usefixtures("models")

EDGES = {"SUPPORTS_CLAIM": "supports", "DOES_NOT_SUPPORT_CLAIM": "refutes", "MENTIONS_CLAIM": "neutral"}
BRIDGE = "The bridge is closed."
PASSAGES = {
    "supports": "Police closed the bridge on Monday.",
    "refutes": "The bridge is open as usual.",
    "neutral": "Ten quick recipes with lentils.",
}
HEALTHY, UNHEALTHY = ["kale", "leek", "bean", "oat"], ["soda", "lard", "candy", "fries"]


def edges(store, category):
    """By passage: the stance of its edge, its predicted stance, and the edge's strength."""
    rows = store.read(
        "MATCH (e:Evidence {category: $name})-[r]->(:Claim) WHERE e.id IS NOT NULL "
        "RETURN e.id AS id, type(r) AS type, e.predicted_stance AS predicted, r.strength AS strength",
        name=category,
    )
    return {row["id"]: (EDGES[row["type"]], row["predicted"], row["strength"]) for row in rows}


def verdicts(store, category):
    return {claim["id"]: claim["verdict"] for claim in claimeval.export_rows(store, category, "claims")}


@pytest.fixture
def bridge(store, category):
    evidence = [{"id": side, "text": text, "url": f"{side}.example"} for side, text in PASSAGES.items()]
    evidence.append({"id": "given", "text": PASSAGES["supports"], "url": "a.example", "stance": "refutes"})
    rows = [row | {"claim_id": "c"} for row in evidence]
    claimeval.import_rows(store, category, [{"id": "c", "text": BRIDGE}], rows)
    return category


def import_foods(store, category, wording="{}"):
    """The first food of each kind has no label."""
    claims, evidence = [], []
    for foods, label, cue in ((HEALTHY, "true", "rich in fibre"), (UNHEALTHY, "false", "full of calories")):
        for food in foods:
            known = None if food == foods[0] else label
            claims.append({"id": food, "text": wording.format(food), "label": known})
            evidence.append({"id": food, "claim_id": food, "url": "diet.example", "text": f"{food} is {cue}"})
    claimeval.import_rows(store, category, claims, evidence)


def test_without_labels_auto_takes_nli_and_reads_each_pair_once(cli, store, bridge, models):
    result = cli("evaluate", bridge, "--model", "paper")
    assert "stance of 3 passages by nli" in result.stderr
    assert edges(store, bridge) == {side: (side, side, 1) for side in PASSAGES} | {
        "given": ("refutes", None, 1)
    }

    models.clear()
    added = "Crews have shut the bridge."
    claimeval.import_rows(store, bridge, evidence=[{"claim_id": "c", "url": "b.example", "text": added}])
    assert cli("evaluate", bridge).exit_code == 0
    assert models == [added, (added, BRIDGE)]


def test_given_removes_predictions_and_is_remembered(cli, store, bridge):
    claimeval.evaluate(store, bridge, model="paper", stance="nli")
    for options in (["--stance", "given"], []):
        assert cli("evaluate", bridge, *options).exit_code == 0
        assert [edges(store, bridge)[side] for side in PASSAGES] == [("neutral", None, 1)] * 3


def test_a_dry_run_stores_no_stance(store, bridge):
    before = edges(store, bridge)
    claimeval.evaluate(store, bridge, model="paper", stance="nli", dry_run=True)
    assert edges(store, bridge) == before


def test_for_labelled_phrases_auto_takes_the_svm(cli, store, category, models):
    import_foods(store, category)
    result = cli("evaluate", category, "--model", "paper")
    assert "by svm, since the claims are short phrases" in result.stderr
    assert verdicts(store, category) == dict.fromkeys(HEALTHY, "true") | dict.fromkeys(UNHEALTHY, "false")
    assert edges(store, category)["soda"] == ("refutes", "refutes", 1)
    found = predict_in(store, category, [Passage("pea", "pea is rich in fibre"), Passage("pea", " ")])
    assert [prediction.side for prediction in found] == [1, 0]
    assert models == []


def test_for_many_passages_auto_takes_the_svm(store, category, monkeypatch, heard):
    import_foods(store, category, "Doctors say that {} is healthy.")
    monkeypatch.setattr(judging, "MANY_PASSAGES", 5)
    claimeval.evaluate(store, category, model="paper")
    assert any("by svm, since they are many" in note for note in heard.notes)


@pytest.mark.parametrize(("model", "method"), [("default", "svm"), ("paper", "nli")])
def test_a_weak_svm_serves_only_a_model_that_reads_passages(
    store, category, monkeypatch, heard, model, method
):
    claims = [{"id": f"c{n}", "text": f"Town {n} has a zoo.", "label": bool(n % 2)} for n in range(20)]
    evidence = [{"claim_id": f"c{n}", "url": "a.example", "text": prose(n)} for n in range(20)]
    claimeval.import_rows(store, category, claims, evidence)
    monkeypatch.setattr(judging, "MANY_PASSAGES", 5)
    monkeypatch.setattr(judging, "MANY_LABELS", 20)
    assert claimeval.evaluate(store, category, model=model)["stance"] == method
    assert any("little better than chance" in note for note in heard.notes) == (method == "svm")


@pytest.fixture
def offline(monkeypatch):
    def refuse(judge, pairs):
        raise UnavailableError("The model could not be downloaded.")

    monkeypatch.setattr(EntailmentJudge, "judge", refuse)


@pytest.mark.usefixtures("offline")
def test_when_nli_cannot_run_auto_says_so_and_goes_on(cli, store, bridge):
    assert cli("evaluate", bridge, "--model", "paper", "--stance", "nli").exit_code == 1
    result = cli("evaluate", bridge, "--model", "paper")
    assert result.exit_code == 0
    assert "No new stances were judged" in result.stderr
    import_foods(store, bridge, "Doctors say that {} is healthy.")
    assert "by svm, since nli cannot run" in cli("evaluate", bridge).stderr


@pytest.mark.parametrize(("method", "cause"), [("svm", "two claims labelled true"), ("guess", "Choose from")])
def test_a_method_that_cannot_work_is_refused(cli, bridge, method, cause):
    result = cli("evaluate", bridge, "--model", "paper", "--stance", method)
    assert result.exit_code == 1
    assert cause in result.stderr


def test_predictions_of_an_earlier_reader_are_judged_again_and_given_stances_stay(store, bridge):
    claimeval.evaluate(store, bridge, model="paper")
    expected = edges(store, bridge)
    claimeval.evaluate(store, bridge, stance=lambda claim, text: "supports")
    claimeval.evaluate(store, bridge)
    assert edges(store, bridge)["refutes"] == ("supports", "supports", 1)
    store.write(
        "MATCH (e:Evidence {category: $name}) WHERE e.id IS NOT NULL REMOVE e.predicted_by", name=bridge
    )
    claimeval.evaluate(store, bridge)
    assert edges(store, bridge) == expected


def test_claims_can_be_judged_apart_from_an_evaluation(store, bridge, heard):
    store.write("MATCH (k:Category {name: $name}) SET k.stale = false", name=bridge)
    assert claims_to_judge(store, bridge) == ["c"]
    judge_claims(store, bridge, ["c"])
    assert store.read("MATCH (k:Category {name: $name}) RETURN k.stale AS stale", name=bridge)[0]["stale"]
    assert claims_to_judge(store, bridge) == []
    assert [edges(store, bridge)[side][0] for side in PASSAGES] == list(PASSAGES)
    claimeval.evaluate(store, bridge)
    assert not any("Judging" in note for note in heard.notes)


@pytest.mark.usefixtures("multilingual_models")
def test_arabic_goes_from_import_to_verdict(cli, store, category, tmp_path):
    rose, won = "ارتفعت أسعار النفط هذا الأسبوع", "فاز الفريق بالمباراة النهائية"
    reports = {
        rose: "قال محللون في السوق إن أسعار النفط ارتفعت هذا الأسبوع بعد تراجع الإنتاج في عدد من الدول.",
        won: "خَسِرَ الفريقُ المباراةَ النهائيةَ مساء أمس أمام جمهوره، وخرج من البطولة من دون أي لقب.",
    }
    (tmp_path / "claims.csv").write_text(f"id,text\nrose,{rose}\nwon,{won}\n", encoding="utf-8")
    assert cli("import", category, "--claims", tmp_path / "claims.csv").exit_code == 0
    with Web() as web:
        for claim, report in reports.items():
            for site in (1, 2):
                web.publish(claim, site, article(report), snippet=report)
        assert cli("gather", category, env=web.environment).exit_code == 0
    assert cli("evaluate", category, "--model", "vote").exit_code == 0
    assert verdicts(store, category) == {"rose": "true", "won": "false"}


@pytest.mark.usefixtures("multilingual_models")
def test_arabic_snippets_are_compared_by_meaning():
    claim = "ارتفعت أسعار النفط"
    alike = similarities([(claim, "زيادة في ثمن البترول"), (claim, "وصفة سريعة لحساء العدس")])
    assert alike[0, 0] > 0.6 > 0.3 > alike[1, 0]
    assert not alike[:, 1].any(), "no word is shared"
