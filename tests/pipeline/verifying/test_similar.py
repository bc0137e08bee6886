import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import claimeval
from claimeval import similar_claims
from claimeval.errors import InputError, NotFoundError, UnavailableError
from claimeval.pipeline import similar
from claimeval.pipeline.similar import close_matches
from claimeval.reading.embeddings import embed
from claimeval.reading.settings import TextSettings
from claimeval.reading.vector_index import VectorIndex
from claimeval.store.search import WordIndex, search_words
from tests.conftest import fresh_category

CLAIMS = [
    {"id": "jabs", "text": "Vaccines cause autism in children.", "label": "false", "reviewer": "Checkers"},
    {"id": "mayor", "text": "The mayor of Oxney resigned on Monday.", "label": "true"},
    {"id": "dog", "text": "A dog bit a postman."},
]
FILLER = [{"id": f"f{n}", "text": f"The price of item {n} in the shop rose."} for n in range(120)]


def ids(matches):
    return [match["id"] for match in matches]


@pytest.fixture
def checked(store, category, hub_models):
    claimeval.import_rows(store, category, claims=CLAIMS)
    return category


@pytest.mark.parametrize("others", [[], FILLER])
def test_claims_are_found_by_meaning_alone(store, checked, others):
    claimeval.import_rows(store, checked, claims=[*CLAIMS, *others])
    assert ids(similar_claims(store, checked, "Puppy attacks mail carrier", 1)) == ["dog"]
    claimeval.edit_claim(store, checked, "dog", text="Glaciers melt quickly.")
    assert ids(similar_claims(store, checked, "Ice sheets thaw fast", 1)) == ["dog"]
    claimeval.drop_claim(store, checked, "dog")
    assert "dog" not in ids(similar_claims(store, checked, "Ice sheets thaw fast"))


def test_close_matches_show_rulings_and_only_this_category(store, checked):
    with fresh_category(store) as other:
        claimeval.import_rows(
            store, other, claims=[{"id": "foreign", "text": "Vaccines do not cause autism"}]
        )
        (match,) = close_matches(store, checked, "Vaccines do not cause autism")
    assert (match["id"], match["label"], match["reviewer"]) == ("jabs", "false", "Checkers")
    assert close_matches(store, checked, CLAIMS[0]["text"], without="jabs") == []


def test_a_check_embeds_only_its_candidates(store, checked, monkeypatch):
    claimeval.import_rows(store, checked, claims=FILLER)
    embedded = []
    monkeypatch.setattr(VectorIndex, "update", None)
    monkeypatch.setattr(similar, "embed", lambda texts, model: embedded.extend(texts) or embed(texts, model))
    assert ids(close_matches(store, checked, "The price of item 77 in the shop rose."))[0] == "f77"
    assert len(embedded) <= 2 * similar.CANDIDATES + 1


def test_with_no_model_a_check_goes_by_words(store, checked, monkeypatch, tmp_path):
    monkeypatch.setenv("CLAIMEVAL_EMBEDDING_MODEL", str(tmp_path))
    assert ids(close_matches(store, checked, "Oxney's mayor resigned")) == ["mayor"]
    with pytest.raises((InputError, UnavailableError), match="model"):
        similar_claims(store, checked, "Oxney's mayor resigned")


def test_the_command_and_bad_input(cli, store, checked):
    assert (
        "labelled false, Checkers"
        in cli("similar", checked, "#VaccinesCauseAutism https://t.example/x").stdout
    )
    found = json.loads(cli("similar", checked, 'mayor AND (NOT "resigned/ *:* ~ \\', "--json").stdout)
    assert sorted(ids(found)) == ["dog", "jabs", "mayor"]
    for text, limit in ((" ", 5), ("a" * 5_001, 5), ("a", 0)):
        with pytest.raises(InputError):
            similar_claims(store, checked, text, limit)
    with pytest.raises(NotFoundError):
        similar_claims(store, f"{checked}-none", "a")


def test_the_vector_index_survives_a_torn_write(tmp_path, hub_models):
    model, file = TextSettings.load().embedding_model, tmp_path / "claims.vectors"
    texts = [claim["text"] for claim in CLAIMS]
    vectors = embed(texts, model)
    index = VectorIndex(file, model, vectors.shape[1])
    assert not index.update([7, 8, 9], texts, most=2)
    file.write_bytes(file.read_bytes()[:-5])
    assert index.update([7, 8, 9], texts)
    assert [index.nearest(vector, 1) for vector in vectors] == [[7], [8], [9]]
    assert index.update([9], texts[2:])
    assert index.nearest(np.asarray(vectors[0]), 5) == [9]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Trump’s wall isn’t built", "isn't TRUMP'S"),
        ("Le café de Łódź", "lodz cafe"),
        ("Cafe Strasse", "straße CAFE\u0301"),
        ("أَحْمَد ذهب إلى المدرسة", "مدرسه الي احمد"),
        ("It had 9,050 residents", "9050"),
        ("北京是中国的首都", "首都 北京"),
    ],
)
def test_words_are_found_in_any_order_and_spelling(text, query):
    assert WordIndex(["something else", text]).find(query) == [1]


@given(st.lists(st.text("abÉe’ -", max_size=9), max_size=8), st.text("abÉe’ -", max_size=5))
def test_the_index_agrees_with_a_scan(texts, query):
    words = search_words(query)
    holds = [all(word in " ".join(search_words(text)) for word in words) for text in texts]
    assert sorted(WordIndex(texts).find(query)) == [
        row for row, all_in in enumerate(holds) if words and all_in
    ]
