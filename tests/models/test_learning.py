"""Calibration, signals, and that results follow the data alone."""

from dataclasses import replace

import numpy as np
import pytest

from claimeval.corpus import CLAIM
from claimeval.models.calibration import PlattScaling
from claimeval.models.catalog import load_model
from claimeval.models.default.signals import FITTED
from claimeval.models.held_out import stable_folds, stratified_folds
from claimeval.store.excerpts import Excerpt
from tests.models.worlds import World, random_world, talked_about, with_records


def test_signals_read_three_classes_from_text_alone():
    scored = talked_about().score()
    assert [scored.verdict[f"c{number}"] for number in range(9)] == ["true", "false", "half-true"] * 3
    stored = scored.scores.properties[CLAIM]
    total = scored.scores.probability + stored["probability_half_true"] + stored["probability_false"]
    assert total == pytest.approx(1)


def test_signals_that_only_memorise_earn_no_weight():
    scores = random_world(3, claims=200, labelled=0.9).score().scores
    assert scores.details["calibration"]["signals"] == {}


def test_unjudged_passages_on_unlabelled_claims_alone_go_by_their_stance():
    world = with_records(60).say("good.example", None, "open", side=1)
    assert world.score().verdict["open"] == "true"


def test_a_new_label_reuses_the_signals_and_a_removed_one_is_forgotten():
    world, model = talked_about(), load_model("default")
    first = model.fit(world.corpus())

    class Remembering(Excerpt):
        def fitted(self, name):
            return first.fitted.get(name)

    again = model.fit(world.corpus(Remembering))
    assert not again.fitted
    assert (again.score == first.score).all()
    world.claims["c0"]["label"] = "true"
    assert not model.fit(world.corpus(Remembering)).fitted
    world.claims["c20"]["label"] = None
    assert FITTED in model.fit(world.corpus(Remembering)).fitted


@pytest.mark.parametrize(
    "make", [talked_about, lambda: random_world(5, claims=120), lambda: random_world(6, labelled=0)]
)
def test_row_order_and_ids_change_nothing(make):
    world, random = make(), np.random.default_rng(0)

    def shuffled(items):
        return [items[row] for row in random.permutation(len(items))]

    renamed = {key: f"renamed-{random.integers(10**9)}" for key in world.claims}
    other = World(
        {renamed[key]: claim | {"id": renamed[key]} for key, claim in shuffled(list(world.claims.items()))},
        [passage | {"claim_id": renamed[passage["claim_id"]]} for passage in shuffled(world.passages)],
        dict(shuffled(list(world.sites.items()))),
    )
    first, second = world.score(), other.score()
    assert {renamed[key]: score for key, score in first.score.items()} == pytest.approx(
        second.score, abs=1e-5
    )
    assert first.credibility == pytest.approx(second.credibility, abs=1e-5)


def test_probabilities_match_how_often_claims_are_true():
    world = random_world(8, claims=2_000, labelled=1)
    corpus = world.corpus()
    hidden = np.arange(2_000) % 2 == 0
    probability = load_model("default").fit(corpus.without_labels(hidden)).probability[hidden]
    truth = corpus.label[hidden]
    for low, high in ((0, 0.35), (0.35, 0.65), (0.65, 1)):
        band = (probability > low) & (probability <= high)
        assert band.sum() > 100
        assert truth[band].mean() == pytest.approx(probability[band].mean(), abs=0.06)


def test_a_held_out_probability_does_not_know_its_label():
    world = with_records()
    for number in range(5):
        world.claim("odd", "false").say("good.example", "supports", "odd").say(
            f"x{number}.example", "supports", "odd"
        )
    assert world.score().scores.properties[CLAIM]["held_out"][-1] > 0.8


def test_calibration_rises_and_needs_ten_labels_of_both_kinds():
    random = np.random.default_rng(0)
    chances = random.random(3_000)
    labels = (random.random(3_000) < chances).astype(float)
    timid = 0.5 + (chances - 0.5) / 20
    assert np.abs(PlattScaling.fit(timid, labels)(timid) - chances).mean() < 0.04
    assert (np.diff(PlattScaling.fit(timid, 1 - labels)(np.sort(timid))) >= 0).all()
    assert PlattScaling.fit(timid[:9], labels[:9]) is None
    assert PlattScaling.fit(timid, np.ones(3_000)) is None


def test_folds_keep_groups_together_and_deal_labels_evenly():
    world = with_records(40).claim("a", "true", group="g").claim("b", "false", group="g").claim("open")
    corpus = world.corpus()
    stable, even = stable_folds(corpus), stratified_folds(corpus)
    assert (stable[-3], even[-3], even[-1]) == (stable[-2], even[-2], -1)
    assert (stable == stable_folds(replace(corpus, label=corpus.label * np.nan))).all()
    assert np.bincount(even[:40], corpus.label[:40]).tolist() == [4] * 5
