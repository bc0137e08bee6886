import csv
import json
import random
import threading

import numpy as np
import pytest

import claimeval
from claimeval import progress
from claimeval.errors import InputError, SolveError, StateError
from claimeval.models.catalog import load_model
from claimeval.rules import parse
from claimeval.store.categories import read_category
from claimeval.store.runs import read_run
from claimeval.store.snapshot import read_corpus
from tests.conftest import fresh_category
from tests.solvers.optimum import KINDS, PaperLoss


class OnStoring(progress.Listener):
    """Acts in the middle of the write-back."""

    def __init__(self, action):
        self.action = action

    def advance(self, task, done, total):
        if task == "Storing scores" and done:
            self.action()


@pytest.mark.parametrize("model", ["paper", "default"])
def test_the_example_tells_the_papers_two_stories(store, island, stored, model):
    claimeval.evaluate(store, island, model=model)
    verdicts, credibility = stored("claims", "verdict"), stored("domains", "credibility")
    assert credibility["eat-nothing.example"] < 0.5 < credibility["island-health.example"]
    assert verdicts["cloudfowl"] == verdicts["lantern-fish"] == "true"
    assert verdicts["star-syrup"] == "false"
    assert verdicts["frost-mint"] == "insufficient"
    assert verdicts["tide-plum"] in ("conflicting", "insufficient")
    assert None not in [*stored("pages", "credibility").values(), *stored("evidence", "credibility").values()]


def test_the_command_prints_the_run_that_it_stores(cli, store, island):
    run = json.loads(cli("evaluate", island, "--model", "paper", "--json").stdout)
    assert set(run["seconds"]) == {"stance", "ground", "solve", "write", "total"}
    corpus = read_corpus(store, island)
    values = np.concatenate([corpus.last[kind] for kind in KINDS])
    assert run["objective"] == pytest.approx(PaperLoss(corpus)(values), abs=1e-6)
    kept = read_run(store, island)
    assert all(
        kept[name] == run[name] for name in ("number", "model", "rules", "weights", "counts", "objective")
    )


def test_a_dry_run_lists_changes_and_stores_nothing(cli, store, island, stored):
    claimeval.evaluate(store, island, model="paper")
    before = stored("claims", "score")
    result = cli("evaluate", island, "--rules", "old-evidence", "--dry-run")
    assert result.stdout.splitlines()[-1].split() == ["conflicting", "true", "tide-plum"]
    assert stored("claims", "score") == before
    assert read_category(store, island)["model"] == "paper"


def test_rules_are_remembered_after_their_file_is_gone(store, island, stored, tmp_path):
    (file := tmp_path / "mine.psl").write_text("1: Correct(C) = 0.25 ^2")
    claimeval.evaluate(store, island, rules=file)
    file.unlink()
    assert claimeval.evaluate(store, island)["model"] == "mine.psl"
    assert stored("claims", "score")["cloudfowl"] == 0.25


def test_a_label_set_in_cypher_counts_and_a_wrong_one_is_named(store, island, stored):
    set_label = "MATCH (c:Claim {category: $name, id: 'cloudfowl'}) SET c.label = $label"
    store.write(set_label, name=island, label=False)
    claimeval.evaluate(store, island, model="paper")
    assert (stored("claims", "score")["cloudfowl"], stored("claims", "verdict")["cloudfowl"]) == (0, "false")
    store.write(set_label, name=island, label="maybe")
    with pytest.raises(InputError, match="'cloudfowl' has the label 'maybe'"):
        claimeval.evaluate(store, island)


def test_an_infeasible_solve_stores_nothing(store, island, stored):
    claimeval.evaluate(store, island, model="paper")
    before = stored("claims", "score"), read_category(store, island)
    with pytest.raises(SolveError, match=r"(?s)Correct\('moonberry'\).*PosClaim.*line 2"):
        claimeval.evaluate(store, island, rules=parse('include paper\nCorrect("moonberry") <= 0.5 .'))
    assert (stored("claims", "score"), read_category(store, island)) == before


def test_after_a_crash_the_last_claims_are_served_and_half_written_pages_are_refused(store, island, stored):
    def crash():
        raise KeyboardInterrupt

    claimeval.evaluate(store, island, model="paper")
    before = stored("claims", "score")
    with progress.listening(OnStoring(crash)), pytest.raises(KeyboardInterrupt):
        claimeval.evaluate(store, island, rules="old-evidence")
    assert stored("claims", "score") == before
    with pytest.raises(StateError):
        stored("pages", "credibility")
    claimeval.evaluate(store, island)
    assert stored("pages", "credibility")["https://south-shore-post.example/plums"] == 0.5


def test_a_label_given_during_an_evaluation_stands_and_leaves_the_scores_stale(store, island, stored):
    def label():
        thread = threading.Thread(target=claimeval.label_claim, args=(store, island, "cloudfowl", "false"))
        thread.start()
        thread.join(20)

    with progress.listening(OnStoring(label)):
        claimeval.evaluate(store, island, model="paper")
    assert stored("claims", "verdict")["cloudfowl"] == "false"
    assert read_category(store, island)["stale"]
    claimeval.evaluate(store, island)
    assert not read_category(store, island)["stale"]


def test_only_what_moved_is_written(store, island, stored):
    claimeval.evaluate(store, island, model="paper")
    shift = "MATCH (w:Webpage {category: $name, url: $url}) SET w.credibility = w.credibility + $by"
    near, far = "https://north-shore-post.example/plums", "https://south-shore-post.example/plums"
    store.write(shift, name=island, url=near, by=1e-5)
    store.write(shift, name=island, url=far, by=0.1)
    claimeval.evaluate(store, island)
    assert [stored("pages", "credibility")[url] for url in (near, far)] == [0.5 + 1e-5, 0.5]


def test_an_empty_category_and_one_with_no_evidence(store, category, stored):
    claimeval.import_rows(store, category, claims=[{"id": "a", "text": "A"}])
    for model in ("paper", "default", "vote"):
        claimeval.evaluate(store, category, model=model)
        assert stored("claims", "verdict") == {"a": "insufficient"}
    claimeval.drop_claim(store, category, "a")
    for model in ("paper", "default", "vote"):
        assert claimeval.evaluate(store, category, model=model)["counts"]["claims"] == 0


def test_real_rumours_reach_the_optimum_in_any_row_order(store, category, stored, shared_data):
    def rows(name):
        with (shared_data / "emergent" / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    claims, evidence = rows("claims.csv"), rows("evidence.csv")
    claimeval.import_rows(store, category, claims, evidence)
    claimeval.evaluate(store, category, model="paper")
    corpus = read_corpus(store, category)
    values = np.concatenate([corpus.last[kind] for kind in KINDS])
    assert np.abs(values - PaperLoss(corpus).optimum(values)).max() < 1e-5

    with fresh_category(store) as other:
        shuffled = (random.Random(0).sample(table, len(table)) for table in (claims, evidence))
        claimeval.import_rows(store, other, *shuffled)
        claimeval.evaluate(store, other, model="paper", solver="cvxpy")
        for column in ("score", "probability"):
            again = {row["id"]: row[column] for row in claimeval.export_rows(store, other, "claims")}
            assert again == pytest.approx(stored("claims", column), abs=1e-4)

    folds, accuracies = np.array(corpus.column("Claim", "fold"), dtype=int), []
    for fold in range(5):
        called = load_model("paper").fit(corpus.without_labels(folds == fold)).score > 0.501
        scored = (folds == fold) & ~np.isnan(corpus.label)
        accuracies.append(np.mean(called[scored] == corpus.label[scored]))
    assert np.mean(accuracies) >= 0.79
