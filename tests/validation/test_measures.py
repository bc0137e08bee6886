import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from claimeval.errors import InputError
from claimeval.models.verdicts import CLASSES
from claimeval.validation.measures import measure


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
