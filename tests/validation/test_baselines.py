"""The fact-finders against hand-worked rounds and closed forms, and what every baseline must obey."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import claimeval
from claimeval.corpus import CLAIM, DOMAIN, WEBPAGE
from claimeval.models import baselines
from claimeval.models.baselines import Assertions
from claimeval.models.catalog import load_model
from tests.corpora import random_corpus
from tests.validation import graphs
from tests.validation.graphs import corpus_of

BASELINES = ("vote", "sums", "truthfinder", "average-log", "investment", "pooled-investment")
EVERY = [*BASELINES, *(f"{name}:pages" for name in BASELINES)]
# Source 0 backs both claims, 1 backs the first, and 2 denies the first and backs the second.
THREE = Assertions.of(corpus_of([(0, 0, 1), (0, 1, 1), (1, 0, 1), (2, 0, -1), (2, 1, 1)]))


def test_sums_reaches_the_principal_singular_vectors():
    graph = Assertions.of(random_corpus(3, passages=80, labelled=0))
    trust, belief = baselines.sums(graph, rounds=200)
    left, _, right = np.linalg.svd(graph.weights.toarray())
    assert_allclose(trust, abs(left[:, 0]) / abs(left[:, 0]).max(), atol=1e-9)
    assert_allclose(belief, abs(right[0]) / abs(right[0]).max(), atol=1e-9)


def test_average_log_gives_no_trust_to_a_source_of_one_fact():
    trust, belief = baselines.average_log(THREE, rounds=1)
    assert_allclose(trust, [1, 0, 1])
    assert_allclose(belief, [0.5, 0.5, 1, 0])


def test_a_round_of_investment():
    # Stakes of 1/2, 1 and 1/2 in facts that are believed at 2/3, 1/3 and 1 return 13/18, 8/18 and 15/18.
    trust, belief = baselines.investment(THREE, rounds=1)
    assert_allclose(trust, np.array([13, 8, 15]) / 15)
    assert_allclose(belief, (np.array([14.5, 7.5, 14, 0]) / 14.5) ** 1.2)


def test_a_round_of_pooled_investment():
    # From beliefs of 1/2, 1/2 and 1 the returns are 2/3, 1/3 and 1, so 2/3, 1/2 and 5/6 are invested.
    trust, belief = baselines.pooled_investment(THREE, rounds=1)
    assert_allclose(trust, [2 / 3, 1 / 3, 1])
    share = 1 / (1 + 0.75**1.4)
    assert_allclose(belief, np.array([2 / 3 * share, (1 - share) / 2, 5 / 6, 0]) * 6 / 5)


def test_a_round_of_truthfinder():
    trust, sigma = baselines.truthfinder(THREE, rounds=1)
    assert_allclose(sigma, np.log(10) * np.array([2, 1, 2, 0]))
    backed, denied, second = (1 / (1 + 10 ** (-0.3 * net)) for net in (2 - 0.5, 1 - 1, 2))
    assert_allclose(trust, [(backed + second) / 2, backed, (denied + second) / 2])


def test_a_domain_has_one_vote_where_each_of_its_pages_has_one():
    corpus = corpus_of([(0, 0, -1)] * 3 + [(1, 0, 1), (2, 0, 1, 0.5)])
    assert load_model("vote").fit(corpus).score == pytest.approx([1.5 / 2.5])
    assert load_model("vote:pages").fit(corpus).score == pytest.approx([1.5 / 4.5])


def test_rivals_in_a_group_share_the_vote():
    corpus = corpus_of([(0, 0, 1), (1, 0, 1), (2, 1, 1), (2, 2, 1)], group=["a", "a", None])
    assert load_model("vote").fit(corpus).score == pytest.approx([2 / 3, 1 / 3, 1])


@pytest.mark.parametrize("name", BASELINES)
def test_all_but_the_vote_learn_from_labels_to_side_with_one_source_against_two(name):
    passages, labels = graphs.testimony(8, [1, 0, 0])
    del labels[0]
    model = load_model(name)
    assert model.fit(corpus_of(passages)).verdict[0] != "true"
    assert model.fit(corpus_of(passages, labels)).verdict[0] == ("false" if name == "vote" else "true")


@pytest.mark.parametrize("name", EVERY)
def test_held_sources_keep_their_credibility_and_distrusted_ones_have_no_say(name):
    passages, _ = graphs.testimony(2, [1, 0, 0])
    scores = load_model(name).fit(corpus_of([*passages, (1, 2, 1)], trust={0: 1, 1: 0, 2: 0}))
    assert scores.credibility[DOMAIN].tolist() == [1, 0, 0]
    assert scores.verdict.tolist() == ["true", "false", "insufficient"]


@pytest.mark.parametrize("name", EVERY)
def test_an_ignored_source_is_as_good_as_absent(name):
    corpus = random_corpus(1, claims=30, passages=120)
    ignoring = load_model(name).fit(replace(corpus, ignored=np.arange(4) == 0))
    silenced = load_model(name).fit(replace(corpus, side=corpus.side * (corpus.evidence_domain != 0)))
    assert_allclose(ignoring.score, silenced.score)
    assert np.isnan(ignoring.credibility[DOMAIN]).tolist() == [True, False, False, False]
    assert np.isnan(ignoring.credibility[WEBPAGE]).tolist() == (corpus.page_domain == 0).tolist()


@settings(max_examples=100)
@given(st.sampled_from(EVERY), st.integers(0, 999), st.integers(0, 60), st.sampled_from([1, 1e-310]))
def test_values_are_fractions_and_mirror_when_all_sides_and_labels_do(name, seed, passages, scale):
    corpus = random_corpus(seed, passages=passages)
    corpus = replace(corpus, strength=corpus.strength * scale)
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        scores = load_model(name).fit(corpus)
    for values in (scores.score, *scores.credibility.values()):
        assert ((values >= 0) & (values <= 1)).all()
    mirrored = load_model(name).fit(replace(corpus, side=-corpus.side, label=1 - corpus.label))
    assert_allclose(mirrored.score, 1 - scores.score, atol=1e-6)


@pytest.mark.parametrize("name", ["vote", "sums", "truthfinder"])
def test_probabilities_come_from_held_out_scores(name):
    # Each source speaks once, at random. Only a model that saw a claim's label could seem to know it.
    sides = np.random.default_rng(0).choice([-1, 1], 400)
    labels = {claim: claim % 2 for claim in range(380)}
    scores = load_model(name).fit(corpus_of([(c, c, side) for c, side in enumerate(sides)], labels))
    assert_allclose(scores.probability[380:], 0.5, atol=0.1)
    assert_allclose(scores.properties[CLAIM]["held_out"][:380], 0.5, atol=0.1)
    assert scores.probability[:380].tolist() == list(labels.values())


def test_too_few_labels_give_no_probability():
    assert np.isnan(load_model("sums").fit(corpus_of(*graphs.testimony(9, [0.9]))).probability).all()


def test_a_category_remembers_a_baseline_and_its_sources(store, category):
    claimeval.import_rows(store, category, **graphs.rows_of(*graphs.testimony(12, [0.9, 0.8, 0.3])))
    claimeval.label_claim(store, category, "c0", None)
    claimeval.evaluate(store, category, model="investment:pages")
    again = claimeval.evaluate(store, category)
    assert (again["model"], again["changed"]) == ("investment:pages", 0)
    [stored] = store.read(
        "MATCH (c:Claim {category: $name, id: 'c0'}) RETURN c.probability AS p", name=category
    )
    assert 0 < stored["p"] < 1


def test_half_true_labels_cast_no_doubt_on_true_ones():
    corpus = replace(random_corpus(0, claims=600, passages=1_200), label=np.tile([0, 0.5, 0.5, 1], 150))
    held_out = np.array(load_model("vote").fit(corpus).properties[CLAIM]["held_out"])
    assert held_out[corpus.label == 1].mean() == pytest.approx(0.5, abs=0.05)
