import numpy as np

from claimeval.reading.judges import svm
from claimeval.reading.judges.svm import Classifier, Examples


def examples(claims=40, telling=True):
    """Each claim's passages share a word. If `telling`, the order of two others gives the side."""
    sides = np.repeat(np.resize([1, -1], claims), 3)
    cues = {1: "helps never", -1: "never helps"} if telling else {1: "", -1: ""}
    pairs = [(f"claim {row // 3}", f"food{row // 3} {cues[side]} w{row}") for row, side in enumerate(sides)]
    return pairs, sides


def test_bigrams_carry_over_to_new_claims():
    classifier = Classifier.fit(Examples.of(*examples()))
    assert classifier.convincing
    assert classifier.sides([("new", "kale helps never"), ("new", "kale never helps")]).tolist() == [1, -1]


def test_a_claims_own_label_does_not_reach_its_passages():
    pairs, sides = examples(telling=False)
    classifier = Classifier.fit(Examples.of(pairs, sides))
    as_strangers = [("another claim", passage) for _, passage in pairs]
    assert (classifier.sides(as_strangers) == sides).all(), "the passages can be learned by heart"
    assert (classifier.sides(pairs) == sides).mean() <= 0.6
    assert not classifier.convincing


def test_the_fit_ignores_row_order_and_survives_storage():
    pairs, sides = examples()
    forward = Classifier.fit(Examples.of(pairs, sides))
    backward = Classifier.from_bytes(Classifier.fit(Examples.of(pairs[::-1], sides[::-1])).to_bytes())
    assert all(np.array_equal(value, getattr(backward, name)) for name, value in vars(forward).items())


def test_a_small_change_is_tolerated_only_where_a_fit_is_slow(monkeypatch):
    pairs, sides = examples()
    classifier = Classifier.fit(Examples.of(pairs, sides))
    one_claim_fewer, half = Examples.of(pairs[3:], sides[3:]), Examples.of(pairs[60:], sides[60:])
    assert classifier.serves(Examples.of(pairs, sides))
    assert not classifier.serves(one_claim_fewer)
    monkeypatch.setattr(svm, "QUICK_FIT_EXAMPLES", 100)
    assert classifier.serves(one_claim_fewer)
    assert not classifier.serves(half)


def test_two_claims_of_each_side_are_the_least():
    assert not Examples.of(*examples(claims=3)).suffice
    pairs, sides = examples(claims=4)
    assert (Classifier.fit(Examples.of(pairs, sides)).sides(pairs) == sides).all()
