"""The model checkthat: its features, its forest and its analysis."""

import json
from dataclasses import replace

import numpy as np
import pytest

import claimeval
from claimeval.corpus import CLAIM, DOMAIN
from claimeval.errors import StateError
from claimeval.models.checkthat import Features, extract_features, score_features
from claimeval.store.snapshot import read_corpus
from tests.corpora import random_corpus
from tests.loopback import Web

pytestmark = pytest.mark.usefixtures("models")

TOWNS = (
    "Oslo Lima Cairo Quito Perth Porto Dakar Tunis Hanoi Sofia Turin Basel Leeds Miami Osaka Accra Bern Riga"
)
LABELS = ("true", "half-true", "false")


def claim_on(town):
    return f"The mayor of {town} doubled the budget for schools."


def snippet_on(town, label):
    return {
        "true": claim_on(town),
        "half-true": f"Teachers in {town} ask the council for more money.",
        "false": "Ten quick recipes with lentils.",
    }[label]


def truths():
    return {town: LABELS[number % 3] for number, town in enumerate(TOWNS.split())}


@pytest.fixture
def towns(store, category):
    """Fifteen labelled claims, three unlabelled, and one with no results."""
    claims = [
        {"id": town, "text": claim_on(town), "label": label if number < 15 else None}
        for number, (town, label) in enumerate(truths().items())
    ]
    evidence = [
        {"claim_id": town, "url": f"https://{label}.example/{town}", "text": snippet_on(town, label)}
        for town, label in truths().items()
    ]
    ranks = [{"rank": 10, "domain": "true.example"}, {"rank": 1000, "domain": "half-true.example"}]
    claimeval.import_rows(store, category, [*claims, {"id": "new", "text": "New."}], evidence, ranks=ranks)
    return category


def test_features_by_hand(store, category):
    claim = "The river flooded the town."
    results = [
        ("google", 2, "unlisted.example/a", "Ten quick recipes with lentils."),
        ("google", 1, "big.example/a", "A river flooded a town."),
        ("google", 1, "big.example/a", "Another passage of the same page."),
        *(("bing", rank, f"big.example/{rank}", claim) for rank in range(1, 6)),
        ("bing", 6, "unlisted.example/b", "Past the first five."),
    ]
    evidence = [
        dict(zip(("engine", "rank", "url", "text"), row, strict=True), claim_id="c") for row in results
    ]
    ranks = [{"rank": 100, "domain": "big.example"}]
    claimeval.import_rows(store, category, [{"id": "c", "text": claim}], evidence, ranks=ranks)
    corpus = read_corpus(store, category)
    features = extract_features(corpus)
    value = dict(zip(features.names, features.matrix[0], strict=True))
    assert len(value) == 38
    assert value["google: cosine 1"] == pytest.approx(1, abs=0.001), "only stop words differ"
    assert value["google: cosine 2"] < 0.2
    assert value["google: cosine mean"] == pytest.approx((value["google: cosine 2"] + 1) / 2, abs=0.001)
    expected = {
        "google: tokens 1": 3 / 5,
        "google: tokens 2": 0,
        "google: site rank 1": 2,
        "google: site rank 2": 7,
        "google: site rank mean": 4.5,
        "google: site rank deviation": 2.5,
        "google: cosine 3": 0,
        "google: site rank 3": 7,
        "bing: tokens 5": 1,
        "bing: site rank mean": 2,
        "bing: cosine deviation": 0,
    }
    assert {name: value[name] for name in expected} == pytest.approx(expected, abs=0.001)

    opposite = np.array([name == "unlisted.example" for name in corpus.keys(DOMAIN)], dtype=float)
    overruled = extract_features(replace(corpus, trust=opposite)).matrix[0]
    assert overruled[[features.names.index(f"google: site rank {n}") for n in (1, 2)]].tolist() == [7, 0]


def test_three_classes_and_their_probabilities_are_stored(cli, store, towns, models):
    assert cli("evaluate", towns, "--model", "checkthat").exit_code == 0
    claims = {claim["id"]: claim for claim in claimeval.export_rows(store, towns, "claims")}
    assert {key: claim["verdict"] for key, claim in claims.items()} == truths() | {"new": "insufficient"}
    for town in TOWNS.split():
        chances = [claims[town][f"probability{suffix}"] for suffix in ("", "_half_true", "_false")]
        assert sum(chances) == pytest.approx(1)
        assert LABELS[np.argmax(chances)] == claims[town]["verdict"]
    assert claims["new"]["probability"] == pytest.approx(1 / 3)
    assert store.read("MATCH (f:Fitted {category: $name}) RETURN f", name=towns) == []

    models.clear()
    claimeval.label_claim(store, towns, "Riga", "true")
    assert claimeval.explain(store, towns, "Riga")["stale"]
    assert claimeval.evaluate(store, towns)["model"] == "checkthat"
    assert models == [], "a label change embeds nothing"


def test_the_analysis(cli, towns, tmp_path):
    result = cli("checkthat", "analyse", towns, "--plot", tmp_path / "gain.png", "--json")
    analysis = json.loads(result.stdout)
    assert [fold["claims"] for fold in analysis["folds"]] == [3] * 5
    assert (analysis["measures"]["macro_f1"], analysis["measures"]["mae"]) == (1, 0)
    gains = analysis["information_gain"]
    # One threshold parts one of three equal classes from the other two.
    assert gains["unnamed: site rank 1"] == pytest.approx(np.log2(3) - 2 / 3)
    assert gains["unnamed: site rank 2"] == 0
    assert (tmp_path / "gain.png").read_bytes().startswith(b"\x89PNG")
    assert "macro recall" in cli("checkthat", "analyse", towns).stdout


def noise(claims):
    corpus = random_corpus(0, claims=claims, labelled=0.8)
    return corpus, Features([], np.random.default_rng(1).random((claims, 4)), np.ones(claims, dtype=bool))


def test_features_that_say_nothing_give_no_confidence_even_on_labelled_claims():
    corpus, features = noise(400)
    scores = score_features(corpus, features)
    held_out = np.array(scores.properties[CLAIM]["held_out"])
    assert abs(held_out[corpus.label == 1].mean() - held_out[corpus.label == 0].mean()) < 0.05
    assert held_out[corpus.label == 1].mean() == pytest.approx(0.5, abs=0.05), "true as against false"
    assert scores.probability[np.isnan(corpus.label)].max() < 0.7


def test_row_order_changes_nothing():
    corpus, features = noise(60)
    forward = score_features(corpus, features)
    backward = score_features(
        replace(corpus, label=corpus.label[::-1]), replace(features, matrix=features.matrix[::-1])
    )
    assert np.array_equal(forward.score, backward.score[::-1])


def test_few_labels_give_no_probability_and_one_class_no_model():
    corpus, features = noise(8)
    assert np.isnan(score_features(corpus, features).probability).all()
    with pytest.raises(StateError, match="two different labels"):
        score_features(corpus.without_labels(corpus.label != 1), features)


def test_a_debate_goes_from_two_engines_to_official_results(cli, tmp_path, store, category):
    lines = [
        f"{number}\tMAYOR\tI did.\t{number}\t{claim_on(town)}\t{label.upper() if number <= 15 else ''}\n"
        for number, (town, label) in enumerate(truths().items(), 1)
    ]
    (tmp_path / "training.txt").write_text("".join(lines[:15]))
    (tmp_path / "test.txt").write_text("".join(lines[15:]))
    for name in ("training.txt", "test.txt"):
        assert cli("import", category, "--claims", tmp_path / name).exit_code == 0
    with Web() as web:
        for town, label in truths().items():
            for site in (1, 2):
                web.publish(claim_on(town), site, "A page", snippet=snippet_on(town, label))
        engines = "--search", "serpapi-google", "--search", "serpapi-bing"
        assert cli("gather", category, "--snippets", *engines, env=web.environment).exit_code == 0
        assert not web.site(1).requests
    assert claimeval.evaluate(store, category, model="checkthat")["details"]["features"] == 38
    assert cli("checkthat", "export", category, "test").stdout == "16\tTRUE\n17\tHALF-TRUE\n18\tFALSE\n"
