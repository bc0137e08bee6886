"""Measures against values that are worked out by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from claimeval.errors import InputError
from claimeval.models.verdicts import CLASSES
from claimeval.validation.measures import Answers, mean_interval, measure
from tests.validation.figures import group_accuracy, tuned_macro_f1


def answers(label, score, probability=None, verdict=None):
    probability = [np.nan] * len(label) if probability is None else probability
    numbers = (np.array(column, dtype=float) for column in (label, score, probability))
    return Answers(*numbers, np.array(verdict or ["insufficient"] * len(label)))


def test_the_probability_decides_where_there_is_one_and_a_tie_is_false():
    given = answers([1, 1, 0, 0.5], [0.2, 0.5005, 0.5, 0.9], [0.8, np.nan, np.nan, 0.3])
    assert given.right.tolist() == [True, False, True, True]
    assert (given.accuracy, given.score_accuracy) == (0.75, 0.25)


def test_the_interval_is_wilsons():
    assert answers([1] * 10, [1] * 8 + [0] * 2).interval == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_a_mean_of_four_has_half_the_width():
    assert mean_interval([0.8] * 4, [[0.6, 0.9]] * 4) == pytest.approx([0.7, 0.85])


def test_abstentions_lower_coverage_and_not_precision():
    given = answers(
        [1, 1, 0, 0, 0.5], [0] * 5, verdict=["true", "false", "false", "conflicting", "half-true"]
    )
    assert (given.coverage, given.precision) == pytest.approx((0.8, 0.75))
    assert answers([1], [1]).precision is None


def test_calibration_error_weighs_bins_by_their_claims():
    given = answers([1, 0, 0, 0, 1, 1], [0] * 6, [0.11, 0.19, 0.15, 0.15, 1.0, np.nan])
    assert given.calibration_error == pytest.approx((4 * 0.1 + 0) / 5)
    assert answers([1], [1]).calibration_error is None


@pytest.mark.parametrize(("misses", "differs"), [(0, False), (5, False), (6, True)])
def test_one_sided_misses_count_from_six(misses, differs):
    perfect, worse = answers([1] * 50, [1] * 50), answers([1] * 50, np.arange(50) >= misses)
    assert worse.differs_from(perfect) is differs


def test_claims_that_tie_at_the_top_of_a_group_share_it():
    given = answers([1, 0, 1, 0, 0, 1], [0.9, 0.1, 0.5, 0.5, 0.7, 0.2])
    assert group_accuracy(given, np.array(list("aabbcc"))) == pytest.approx(0.5)


def test_a_threshold_is_not_chosen_on_the_fold_that_it_scores():
    # Each fold splits perfectly, but at the other's threshold all its claims fall on one side.
    assert tuned_macro_f1([answers([0, 1], [0.1, 0.2]), answers([0, 1], [0.8, 0.9])]) == pytest.approx(1 / 3)


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=1))
def test_measures_agree_with_scikit_learn(pairs):
    right, given = np.array(pairs).T
    measures = measure(np.array(CLASSES)[right], np.array(CLASSES)[given])
    macro = {"labels": np.unique(right), "average": "macro", "zero_division": 0}
    errors = np.abs(right - given)
    assert measures["mae"] == pytest.approx(errors.mean())
    assert measures["macro_mae"] == pytest.approx(np.mean([errors[right == c].mean() for c in set(right)]))
    assert measures["accuracy"] == pytest.approx(metrics.accuracy_score(right, given))
    assert measures["macro_f1"] == pytest.approx(metrics.f1_score(right, given, **macro))
    assert measures["macro_recall"] == pytest.approx(metrics.recall_score(right, given, **macro))


def test_an_abstention_is_a_miss():
    measures = measure(["true", "half-true", "false", "false"], ["true", "insufficient", None, "false"])
    assert (measures["accuracy"], measures["mae"], measures["abstentions"]) == (0.5, 0.5, 2)


def test_nothing_to_measure():
    with pytest.raises(InputError, match="no labelled claims"):
        measure([], [])
