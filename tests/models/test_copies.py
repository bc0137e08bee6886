import numpy as np

from claimeval.reading.copies import copy_families
from claimeval.reading.hashing import hash_words
from tests.models.worlds import prose


def families(*texts, scope=None):
    return copy_families(
        lambda rows: [texts[row] for row in rows], np.array(scope or [0] * len(texts))
    ).tolist()


def test_case_punctuation_and_small_edits_do_not_hide_a_copy():
    text = prose(1)
    found = families(text, text.upper().replace(" ", ", "), f"Reuters: {text} (updated)", prose(2))
    assert found[0] == found[1] == found[2] != found[3]


def test_arabic_copies_are_found():
    text = "أعلنت وزارة الصحة اليوم عن تسجيل إصابات جديدة في العاصمة"
    found = families(text, f"{text} الكبرى", "فاز المنتخب الوطني بكأس البطولة بعد مباراة طويلة")
    assert found[0] == found[1] != found[2]


def test_stock_phrases_empty_texts_and_other_scopes_are_not_copies():
    assert len(set(families("Not true", "Not true", None, "", None))) == 5
    assert len(set(families(prose(1), prose(1), scope=[0, 1]))) == 2


def test_unrelated_texts_are_never_joined():
    assert len(set(families(*map(prose, range(1_000))))) == 1_000


def test_a_word_has_one_hash_wherever_it_stands():
    words = hash_words(["Cat “cat” category", None, "cat"])
    assert words.counts.tolist() == [3, 0, 1]
    assert words.hashes[0] == words.hashes[1] == words.hashes[3] != words.hashes[2]
