import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval.errors import UnavailableError
from claimeval.reading import embeddings
from claimeval.reading.assertions import relevance
from claimeval.reading.assertions.excerpts import read_excerpt
from claimeval.reading.assertions.outline import outline_of
from claimeval.reading.documents.document import Block, Document
from claimeval.reading.documents.text import read_text
from claimeval.reading.passages import PARAGRAPH_CHARACTERS, PASSAGES_PER_CLAIM, select

pytestmark = pytest.mark.usefixtures("hub_models")

CLAIM = "The Harbour Bridge was closed to traffic in March."


def documents(pages):
    return [Document(tuple(map(Block, page))) for page in pages]


def texts(claim, pages, language="en", **options):
    return [passage.text for passage in select(claim, documents(pages), language, **options)]


def test_a_short_claim_gets_the_paragraphs_that_hold_its_phrase():
    page = ["Sweet potatoes are rich in fibre.", "A potato is not sweet.", "Bake a SWEET POTATO!"]
    assert set(texts("sweet potato", [page])) == {page[0], page[2]}
    assert texts("ham", [["Graham ate a hamburger."]]) == []


def test_a_template_makes_a_longer_claim_a_phrase():
    page = ["The University of West Marrow leads.", "West of Marrow is a university."]
    assert texts("University of West Marrow", [page], templated=True) == [page[0]]
    assert len(texts("University of West Marrow", [page])) == 2


def test_sixty_are_drawn_by_seed_whatever_the_order_of_pages():
    pages = [[f"Kale note {page} {number}." for number in range(20)] for page in range(10)]
    drawn = texts("kale", pages)
    assert len(drawn) == 60
    assert drawn == texts("kale", pages[::-1])
    assert set(drawn) != set(texts("kale", pages, seed=1))


def test_a_sentence_gets_the_closest_passage_whichever_its_side():
    page = [
        "The weather in March was mild.",
        "Traffic on the bridge is heavy in the harbour.",
        "Dr. Lee denied that they were closing the Harbour Bridge to traffic in March.",
    ]
    assert texts(CLAIM, [page]) == [page[2]]


def test_pages_on_another_subject_give_nothing():
    pages = [
        [f"The team was in the final in March, as {number} fans saw.", "Sales closed up."]
        for number in range(10)
    ]
    assert texts(CLAIM, pages) == texts(CLAIM, []) == texts("It is what it is, or not", pages) == []


def test_one_wordy_page_does_not_crowd_out_the_others():
    wordy = [f"{CLAIM} Report {number}." for number in range(50)]
    chosen = select(CLAIM, documents([wordy] * 11 + [["The bridge over the harbour had traffic."]]), "en")
    assert len(chosen) == PASSAGES_PER_CLAIM
    assert {passage.page for passage in chosen} == set(range(12))


def test_a_long_paragraph_is_cut_between_sentences():
    filler = "Mr. J. Smith of the U.S. Navy spoke at length about other things that day. " * 20
    (text,) = texts(CLAIM, [[f"{filler}{CLAIM} {filler}"]])
    assert CLAIM in text and text.startswith(("Mr. J.", CLAIM)) and len(text) <= 400


def test_a_passage_is_found_by_its_meaning():
    page = ["March is a busy month in the harbour.", "Cars could not cross the span, which was shut."]
    assert page[1] in texts("The bridge was closed to cars", [[*page, "A bridge club meets here."]])


def test_an_embedding_model_that_failed_is_reported_and_tried_again_later(monkeypatch, heard):
    def offline(*_):
        raise UnavailableError("No network.")

    def cosine_at(seconds):
        monkeypatch.setattr(relevance, "monotonic", lambda: seconds)
        match = relevance.Match(
            relevance.Claim.of("Cars are banned"), outline_of(read_text("No vehicle may enter."))
        )
        return max(match.cosines.values())

    monkeypatch.setattr(relevance, "_retry_at", {})
    with monkeypatch.context() as broken:
        broken.setattr(embeddings, "embed", offline)
        assert cosine_at(0) == 0
    assert cosine_at(relevance.RETRY_SECONDS - 1) == 0
    assert heard.notes == ["Passages are found by their words alone. No network."]
    assert cosine_at(relevance.RETRY_SECONDS) > 0.3


def test_the_excerpt_of_a_long_page_keeps_what_governs_the_quote():
    filler = "\n\n".join(f"The choir sang hymn {number} on a wet evening." for number in range(200))
    page = read_text(f"# Roads\n\n{filler}\n\n## Rumours\n\nNone of these is true:\n\n- {CLAIM}\n\n{filler}")
    context = select(CLAIM, [page], "en")[0].context
    assert f"## Rumours\nNone of these is true:\n- {CLAIM}" in context
    assert len(context) < 3_000
    assert set(read_excerpt(context, None).blocks) <= {*page.blocks, Block(CLAIM, "item")}


@pytest.mark.usefixtures("multilingual_models")
def test_arabic_matches_across_spellings_and_affixes():
    page = ["وقد ارتفعت اسعار النِّفط في الاسواق", "فاز الفريق في المباراة النهائية"]
    assert texts("ارتفاع أسعار النفط في الأسواق العالمية", [page], "ar") == [page[0]]


@given(st.lists(st.sampled_from(["kale ", "is. ", "x" * 900, "؟ ", "。", " ", "word " * 150]), max_size=30))
def test_passages_are_bounded_quotes_and_miss_no_mention(pieces):
    paragraph = " ".join(pieces)
    chosen = texts("kale", [[paragraph]])
    assert all(text in paragraph and len(text) <= 2 * PARAGRAPH_CHARACTERS for text in chosen)
    assert bool(chosen) == ("kale" in paragraph)
