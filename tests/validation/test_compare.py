"""Cross-validation through Neo4j: its results, its plots, and that no hidden label gets through."""

import json

import numpy as np
import pytest
from matplotlib.image import imread

import claimeval
from claimeval.corpus import CLAIM
from claimeval.errors import InputError, NotFoundError
from claimeval.models.catalog import BASELINES, load_model
from claimeval.models.held_out import as_if_new
from claimeval.rules import parse
from claimeval.store.categories import write_fitted
from claimeval.store.snapshot import read_corpus
from claimeval.validation import plots
from claimeval.validation.cross_validation import cross_validate, with_evidence_limited
from tests.conftest import fresh_category
from tests.corpora import random_corpus
from tests.validation import graphs


@pytest.fixture(scope="module")
def outnumbered(store):
    """One source is always right, and two others are wrong more often than not."""
    with fresh_category(store) as name:
        claimeval.import_rows(store, name, **graphs.rows_of(*graphs.testimony(60, [1, 0.4, 0.4])))
        yield name


@pytest.fixture
def from_text(store, category):
    """Passages with no stance, whose words say nothing of the label, after an evaluation by the SVM."""
    random = np.random.default_rng(0)
    rows = graphs.rows_of(*graphs.testimony(80, [1, 1]))
    for number, passage in enumerate(rows["evidence"]):
        words = [f"word{word}" for word in random.integers(300, size=4)] + [f"topic{number // 2}"]
        passage.update(stance=None, text=" ".join(words))
    claimeval.import_rows(store, category, **rows)
    claimeval.evaluate(store, category, model="paper", stance="svm")
    return category


def everything_in(store, category):
    query = "MATCH (n:Category|Run|Fitted) WHERE $name IN [n.category, n.name] RETURN properties(n) AS stored"
    return store.read(query, name=category), list(claimeval.export_rows(store, category, "claims"))


def test_a_model_that_learns_whom_to_trust_wins_and_nothing_is_stored(store, outnumbered):
    before = everything_in(store, outnumbered)
    [row] = claimeval.compare(store, outnumbered, models=["vote", "investment"])["categories"]
    passages, labels = graphs.testimony(60, [1, 0.4, 0.4])
    majorities = np.reshape([side for _, _, side in passages], (60, 3)).sum(axis=1) > 0
    assert row["results"]["vote"]["score_accuracy"] == np.mean(majorities == list(labels.values()))
    assert row["results"]["investment"]["accuracy"] == 1
    assert (row["best"], row["near_best"], row["claims"]) == (["investment"], [], 60)
    assert everything_in(store, outnumbered) == before


def test_the_command_prints_the_papers_table(cli, store, outnumbered, category):
    claimeval.import_rows(store, category, **graphs.rows_of(*graphs.testimony(12, [1, 1])))
    result = cli("compare", outnumbered, category, "--folds", 2)
    header, *lines = (line.split() for line in result.stdout.splitlines()[2 : 5 + len(BASELINES)])
    assert header == ["model", outnumbered, category, "(average)"]
    assert [line[0] for line in lines] == ["default", "paper", *BASELINES]
    for line in lines:
        first, second, average = (float(cell) for cell in line if cell[0].isdigit())
        assert average == pytest.approx((first + second) / 2, abs=1e-3)
    assert "only 12 labels" in result.stderr


def test_rule_files_of_one_name_and_their_learned_weights_get_rows(cli, outnumbered, tmp_path):
    options = []
    for folder, head in (("a", "Correct(C)"), ("b", "!Correct(C)")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "r.psl").write_text(f"1: Claim(C) -> {head} ^2")
        options += ["--rules", tmp_path / folder / "r.psl"]
    result = json.loads(cli("compare", outnumbered, *options, "--learn", "--folds", 2, "--json").stdout)
    assert result["models"] == ["r.psl", "r.psl (2)", "r.psl:learned", "r.psl (2):learned"]
    assert {row["score_accuracy"] for row in result["categories"][0]["results"].values()} == {0.5}


def test_plots_show_the_results(cli, store, outnumbered, tmp_path):
    printed = cli("compare", outnumbered, "--model", "investment", "--plots", tmp_path / "new", "--json")
    comparison = json.loads(printed.stdout)
    result = comparison["categories"][0]["results"]["investment"]
    [line] = plots.accuracy_plot(comparison).axes[0].lines
    assert list(line.get_xdata()) == [1, 2, 3]
    assert line.get_ydata()[0] < line.get_ydata()[-1] == result["accuracy"]
    assert list(plots.calibration_plot(comparison).axes[0].lines[-1].get_ydata()) == [0, 1]
    for name in ("accuracy.png", "calibration.png"):
        assert imread(tmp_path / "new" / name).std() > 0
    assert len(claimeval.save_plots(comparison, str(tmp_path))) == 2
    with pytest.raises(InputError, match="curve=True"):
        claimeval.save_plots(claimeval.compare(store, outnumbered, models=["vote"]), tmp_path)


def test_names_in_plots_are_not_formulas(tmp_path):
    plots.bar_chart(tmp_path / "bars.svg", [r"$\nonsense{$"], [1], title="$_$", axis="gain")
    assert "nonsense" in (tmp_path / "bars.svg").read_text()
    with pytest.raises(InputError, match="no picture format"):
        plots.bar_chart(tmp_path / "bars.txt", ["a"], [1], title="", axis="")


def test_limits_on_evidence_are_nested_and_exact():
    corpus = random_corpus(0, passages=60)
    two, five = (with_evidence_limited(corpus, limit) for limit in (2, 5))
    kept = np.bincount(corpus.evidence_claim[~five.hidden])
    assert kept.tolist() == np.minimum(np.bincount(corpus.evidence_claim), 5).tolist()
    assert (two.hidden >= five.hidden).all()


def test_hidden_labels_change_no_answer(store, from_text):
    corpus = read_corpus(store, from_text)
    hidden = np.arange(80) < 20
    models = {"sums": load_model("sums"), "default": load_model("default")}
    trials = cross_validate(models, corpus, [(~hidden, hidden)], "svm")

    for key, label in zip(corpus.keys(CLAIM)[:20], corpus.label, strict=False):
        claimeval.label_claim(store, from_text, key, "false" if label else "true")
    claimeval.evaluate(store, from_text, model="default")
    flipped = read_corpus(store, from_text)
    assert (flipped.side != corpus.side).any()
    for name, trial in cross_validate(models, flipped, [(~hidden, hidden)], "svm").items():
        assert trial.answers.belief == pytest.approx(trials[name].answers.belief, abs=1e-6)


def test_a_fold_sees_no_stored_fit_or_result(store, from_text):
    store.transact(lambda transaction: write_fitted(transaction, from_text, "threshold", b"0.9"))
    corpus = read_corpus(store, from_text)
    fold = as_if_new(corpus, np.arange(80) < 20)
    assert corpus.reader.fitted("stance-svm") and corpus.last
    assert fold.reader.fitted("stance-svm") is None and not fold.last
    assert set(fold.column(CLAIM, "verdict")) == set(fold.column(CLAIM, "label")) == {None}
    assert fold.reader.fitted("threshold") == b"0.9"


@pytest.mark.parametrize(
    "source",
    ["cypher `MATCH (e:Evidence)-[:SUPPORTS_CLAIM]->(c:Claim) RETURN e, c`", "relationship SUPPORTS_CLAIM"],
)
def test_rules_that_read_stances_made_from_all_labels_are_refused(store, from_text, source):
    rules = parse(f"observed Backs(Evidence, Claim) from {source}\n1: Backs(E, C) -> Correct(C) ^2")
    with pytest.raises(InputError, match="Backs reads SUPPORTS_CLAIM"):
        claimeval.compare(store, from_text, rules=[rules])


@pytest.mark.parametrize(
    ("labels", "group", "message"),
    [
        ({}, None, "too few labels to compare models on: none"),
        ({0: 1, 1: 0, 2: 1, 3: 0}, None, "2 true, 2 false. It takes 5"),
        ({**dict.fromkeys(range(7), 1), 7: 0}, None, "7 true, 1 false"),
        ({0: 1, 1: 0, 2: 0, 3: 0, 4: 1, 5: 0}, 4, "fill only 2 of 5 folds"),
    ],
)
def test_too_few_labels(store, category, outnumbered, labels, group, message):
    rows = graphs.rows_of(graphs.testimony(8, [1])[0], labels)
    for number, claim in enumerate(rows["claims"]):
        claim["group"] = group and f"g{number // group}"
    claimeval.import_rows(store, category, **rows)
    with pytest.raises(InputError, match=message):
        claimeval.compare(store, [outnumbered, category], models=["vote"])


def test_bad_choices(store, outnumbered):
    with pytest.raises(NotFoundError):
        claimeval.compare(store, "no-such-category", models=["vote"])
    with pytest.raises(InputError, match="from 2 to 20"):
        claimeval.compare(store, outnumbered, folds=1)
    with pytest.raises(InputError, match="None of these models has rules"):
        claimeval.compare(store, outnumbered, models=["vote"], learn=True)
