import pytest

from claimeval.reading.language import language_of, normalise, sentences, tidy, tokens, without_stop_words


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("الْوِلَايَاتُ الْمُتَّحِدَةُ", "الولايات المتحدة"),
        ("الـــعــراق", "العراق"),
        ("\ufee3\ufebc\ufeae", "مصر"),
        ("\u200fعام ٢٠١٦\u200f", "عام 2016"),
    ],
    ids=["vowel signs", "tatweel", "presentation forms", "digits and direction marks"],
)
def test_tidy_leaves_the_letters_that_a_model_knows(written, plain):
    assert tidy(written) == plain


def test_arabic_spellings_match():
    assert normalise("أمريكا إلى مدينة") == normalise("امريكا الي مدينه")
    assert tokens("والاقتصاد") == tokens("الاقتصاد") == tokens("اقتصاد")


def test_stop_words_go_and_the_rest_keeps_its_spelling():
    assert without_stop_words("The world has 8 Million of them.") == "world 8 Million"
    assert without_stop_words("ارتفعت الأسعار في القاهرة") == "ارتفعت الأسعار القاهرة"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Ford is moving small car production to Mexico.", "en"),
        ("quinoa", "en"),
        ("", "en"),
        ("شركة فورد تنقل مصانعها إلى المكسيك", "ar"),
        ("Le gouvernement a augmenté les impôts sur le revenu cette année.", "fr"),
    ],
)
def test_language(text, code):
    assert language_of(text) == code


@pytest.mark.parametrize(
    "parts",
    [
        ["The bridge reopens in May.", "Buses will use it."],
        ["She said no.", "“Police came,” he wrote.", "Two fell ill.", "Doctors came."],
        ["Dr. Lin lives at no. 5 in the lane."],
    ],
)
def test_a_sentence_may_end_in_a_word_that_looks_like_an_abbreviation(parts):
    assert sentences(" ".join(parts), "en") == parts
