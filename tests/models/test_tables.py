"""Tables of source, object and value, with no labels."""

import numpy as np
import pytest

import claimeval
from claimeval.errors import InputError
from tests.models.worlds import World

ACCURACIES = [0.95, 0.85, 0.6, 0.5, 0.45, 0.4, 0.35, 0.3]


def table(seed, accuracies=ACCURACIES, objects=150, copies=0):
    """The true value is always 0. The copies repeat the last source."""
    random = np.random.default_rng(seed)
    said = [np.where(random.random(objects) < rate, 0, random.integers(1, 5, objects)) for rate in accuracies]
    return [
        {"source": f"Source {source}", "object": f"o{number}", "value": f"{number}:{value}"}
        for source, values in enumerate(said + said[-1:] * copies)
        for number, value in enumerate(values)
    ]


def share_right(answers):
    return np.mean([answer["value"].endswith(":0") for answer in answers])


def test_credibility_follows_accuracy_and_objects_get_a_true_value(store, category):
    rows = table(0)
    claimeval.import_rows(store, category, assertions=rows)
    run = claimeval.evaluate(store, category)
    credibility = {
        row["name"]: row["credibility"] for row in claimeval.export_rows(store, category, "domains")
    }
    assert [credibility[name] for name in sorted(credibility)] == pytest.approx(ACCURACIES, abs=0.1)
    assert run["counts"]["verdicts"]["true"] > 135
    stored = {row["object"]: row for row in claimeval.export_rows(store, category, "answers")}
    assert share_right(stored.values()) > 0.93
    for answer in claimeval.aggregate(rows):
        assert stored[answer["object"]]["probability"] == pytest.approx(answer["probability"], abs=1e-4)
    loser = next(row for row in claimeval.export_rows(store, category, "claims") if row["verdict"] == "false")
    said = claimeval.explain(store, category, loser["id"])
    assert said["reason"].startswith(f'Its group "{loser["group"]}" decided')
    assert said["sum"]["result"] == pytest.approx(said["score"], abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_a_ring_that_copies_a_poor_source_counts_as_one(seed):
    assert share_right(claimeval.aggregate(table(seed, [0.7, 0.7, 0.7, 0.7, 0.3], copies=6))) > 0.8


def test_a_label_decides_its_object():
    rows = table(0)
    odd = next(row for row in rows if not row["value"].endswith(":0"))
    answers = claimeval.aggregate([*rows, odd | {"label": True}])
    assert {"object": odd["object"], "value": odd["value"], "probability": 1.0} in answers
    with pytest.raises(InputError, match="another label"):
        claimeval.aggregate([odd | {"label": "true"}, odd | {"label": "false"}])


@pytest.mark.parametrize(("source", "low", "high"), [("Source 0", 0.5, 0.9), ("Source 5", 0, 0.1)])
def test_two_labels_against_a_source_do_not_hide_the_rest_of_its_record(source, low, high):
    rows, world = table(2, [0.8, 0.8, 0.6, 0.6, 0.6, 0]), World()
    wrong = [row["value"] for row in rows if row["source"] == source and not row["value"].endswith(":0")]
    for row in rows:
        world.claim(row["value"], "false" if row["value"] in wrong[:2] else None, group=row["object"])
        world.say(row["source"], "supports", row["value"])
    assert low <= world.score().credibility[source] < high


def test_names_and_row_order_change_nothing():
    rows = table(1, copies=2)
    renamed = [row | {"source": f"S{99 - int(row['source'].split()[1])}"} for row in rows[::-1]]
    first, second = ({a["object"]: a["probability"] for a in claimeval.aggregate(r)} for r in (rows, renamed))
    assert first == pytest.approx(second, abs=1e-4)


def test_it_learns_which_classes_a_source_confuses():
    """Three sources call most wolves dogs. Two others seldom do, but guess a third of the time."""
    random, rows = np.random.default_rng(0), []
    truth = random.choice(["dog", "wolf", "cat"], 300)
    for number, kind in enumerate(truth):
        said = ["dog" if kind == "wolf" and random.random() < 0.6 else kind for _ in range(3)]
        said += [random.choice(truth) if random.random() < 0.3 else kind for _ in range(2)]
        rows += [{"source": source, "object": number, "value": value} for source, value in enumerate(said)]
    assert (
        np.mean([answer["value"] for answer in claimeval.aggregate(rows)] == truth) > 0.92
    )  # a vote gets 0.89


def test_spellings_of_one_value_agree_and_an_absent_value_is_no_answer():
    values = ["1,250.5", 1250.5, "1250.50", 7, 7, *["N/A"] * 4, None]
    rows = [{"source": source, "object": "price", "value": value} for source, value in enumerate(values)]
    assert [answer["value"] for answer in claimeval.aggregate(rows)] == ["1,250.5"]


def test_a_row_without_a_value_is_named():
    assert claimeval.aggregate([]) == []
    with pytest.raises(InputError, match="Row 1 has no value"):
        claimeval.aggregate([{"source": "a", "object": "b"}])
