"""Weight learning: what it finds, what it leaves alone, and what a category keeps of it."""

import json
from dataclasses import replace

import numpy as np
import pytest

import claimeval
from claimeval.errors import InputError
from claimeval.models.rule_model import RuleModel
from claimeval.rules import parse
from claimeval.store.categories import read_fitted
from claimeval.validation import learning
from claimeval.validation.learning import GREATEST_FACTOR, Learning, Weights
from tests.validation import graphs
from tests.validation.graphs import corpus_of

# Source d0 is worth hearing. The rules start by hearing the crowd of others as much.
RULES = """
1: HasWebpage(D, W) & ContainsEvidence(W, E) & SupportsClaim(E, C) & (D == "d0{end}") -> Correct(C) ^2
1: HasWebpage(D, W) & ContainsEvidence(W, E) & DoesNotSupportClaim(E, C) & (D == "d0{end}") -> !Correct(C) ^2
1: SupportsClaim(E, C) -> Correct(C) ^2
1: DoesNotSupportClaim(E, C) -> !Correct(C) ^2
0: Correct(C) = 0.5 ^2
PosClaim(C) -> Correct(C) .
NegClaim(C) -> !Correct(C) .
"""
SOURCES = [0.97, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5]
GIVEN = [1, 1, 1, 1, 0, None, None]


def test_learned_weights_do_better_on_claims_that_they_never_saw():
    program, corpus = parse(RULES.format(end="")), corpus_of(*graphs.testimony(300, SOURCES))
    unseen = np.arange(300) >= 100

    def accuracy(model):
        return np.mean((model.fit(corpus.without_labels(unseen)).score > 0.5)[unseen] == corpus.label[unseen])

    assert accuracy(RuleModel(program)) < 0.85
    assert accuracy(Learning(program)) > 0.93


def test_hard_rules_and_those_switched_off_stay_so():
    values = Weights.learn(
        parse(RULES.format(end="")), corpus_of(*graphs.testimony(80, SOURCES)), None
    ).values
    assert values[4:] == [0, None, None]
    assert values[0] + values[1] > values[2] + values[3]
    assert all(1 / GREATEST_FACTOR <= value <= GREATEST_FACTOR for value in values[:4])


@pytest.mark.parametrize("seed", range(3))
def test_noise_moves_no_weight(seed):
    corpus = corpus_of(*graphs.testimony(60, [0.5] * 5, seed))
    assert Weights.learn(parse(RULES.format(end="")), corpus, None).values == GIVEN


def test_a_rule_and_its_contrapositive_move_together():
    harmful = "4: Claim(C) -> Correct(C) ^2\n4: !Correct(C) -> !Claim(C) ^2\n"
    corpus = corpus_of(*graphs.testimony(120, [0.9, 0.9, 0.9]))
    values = Weights.learn(parse(RULES.format(end="") + harmful), corpus, None).values
    assert values[-2] == values[-1] < 4


def test_weights_serve_until_a_tenth_of_the_labels_differ():
    corpus = corpus_of(*graphs.testimony(30, [0.9]))
    weights = Weights([1.0], "", {f"c{row}": corpus.label[row] for row in range(20)})
    assert weights.are_current(corpus.without_labels(np.arange(30) >= 22))
    assert not weights.are_current(corpus.without_labels(np.arange(30) >= 23))
    assert not weights.are_current(corpus.without_labels(np.arange(30) >= 17))
    assert not weights.are_current(
        replace(corpus, label=1 - corpus.label).without_labels(np.arange(30) >= 20)
    )


@pytest.fixture
def rules(store, category, tmp_path):
    """A rule file, with a category for it to learn from."""
    passages, labels = graphs.testimony(81, SOURCES)
    del labels[80]
    claimeval.import_rows(store, category, **graphs.rows_of(passages, labels))
    (path := tmp_path / "mine.psl").write_text(RULES.format(end=".example"))
    return path


def test_the_command_prints_a_rule_file_and_stores_nothing(cli, store, category, rules):
    printed = cli("learn", category, "--rules", rules)
    weights = [rule.weight for rule in parse(printed.stdout).rules]
    assert weights != GIVEN
    assert weights == json.loads(cli("learn", category, "--rules", rules, "--json").stdout)["weights"]
    assert read_fitted(store, category, "weights") is None


def test_an_evaluation_keeps_learned_weights_until_told_otherwise(store, category, rules, monkeypatch):
    first = claimeval.evaluate(store, category, rules=rules, learn=True)
    assert first["learned"] and first["weights"] != GIVEN
    assert json.loads(read_fitted(store, category, "weights"))["values"] == first["weights"]

    monkeypatch.setattr(
        learning, "learn_weights", lambda *_: pytest.fail("One label must not force a refit.")
    )
    claimeval.label_claim(store, category, "c80", "true")
    assert claimeval.evaluate(store, category)["weights"] == first["weights"]
    assert claimeval.evaluate(store, category, learn=False)["weights"] == GIVEN
    assert claimeval.evaluate(store, category)["weights"] == GIVEN


def test_a_model_chosen_anew_or_edited_does_not_get_the_old_weights(store, category, rules):
    claimeval.evaluate(store, category, rules=rules, learn=True)
    assert claimeval.evaluate(store, category, rules=rules, dry_run=True)["weights"] == GIVEN
    rules.write_text(rules.read_text().replace("0: Correct", "0.007: Correct"))
    assert claimeval.evaluate(store, category, rules=rules, learn=True)["weights"][4] > 0


def test_too_few_labels_or_no_rules(cli, store, category):
    claimeval.import_rows(store, category, **graphs.rows_of(*graphs.testimony(6, [0.9])))
    with pytest.raises(InputError, match=r"takes 20 labels.* has 6, with 3 true"):
        claimeval.learn(store, category, model="paper")
    with pytest.raises(InputError, match="vote has no rules"):
        claimeval.evaluate(store, category, model="vote", learn=True)
    evaluated = cli("evaluate", category, "--model", "paper", "--learn", "--json")
    assert "weights stay as given" in evaluated.stderr
    assert not json.loads(evaluated.stdout)["learned"]


def test_the_default_model_and_a_users_rule_in_it_are_learned_too(store, category):
    claimeval.import_rows(store, category, **graphs.rows_of(*graphs.testimony(40, [0.95, 0.9, 0.9])))
    harmful = parse("include default\n1: DoesNotSupportClaim(E, C) -> Correct(C) ^2")
    result = claimeval.learn(store, category, rules=harmful)
    assert result["weights"][-1] < 0.5
    assert result["after"]["accuracy"] > result["before"]["accuracy"]
    assert claimeval.evaluate(store, category, rules=parse(result["rules"]))["weights"] == result["weights"]
