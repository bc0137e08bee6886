from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimeval.gathering.dates import read_date
from claimeval.gathering.extract import read_page
from claimeval.gathering.outcomes import WebError
from tests.loopback import article, pdf

ENGLISH = "It was the first time that the café had been open in the winter, and all of the town came."
ARABIC = "أعلنت وزارة الصحة في بيان لها أن اللقاح آمن وأنه قد تم اختباره على آلاف من المتطوعين في البلاد."


def paragraphs(body, content_type="text/html"):
    return read_page("", body.encode() if isinstance(body, str) else body, content_type).paragraphs


@pytest.mark.parametrize("text", [ENGLISH, ARABIC], ids=["en", "ar"])
def test_the_article_is_told_from_the_rest(text):
    story = [f"{text} {number}" for number in range(4)]
    page = article(*story).replace("<html>", "<html lang='en'>")
    clutter = (
        "<div class='comments'><p>I think that this is the best of all of them.</p></div><div>Log in</div>"
    )
    assert paragraphs(page.replace("</body>", clutter + "</body>")) == story


def test_markup_inside_a_sentence_leaves_no_gaps():
    marked = ENGLISH.replace("winter", "<a href='/'><b>win</b>ter</a>")
    assert paragraphs(f"<div><p>{marked}</p></div>") == [ENGLISH]


def test_a_page_with_no_running_text_is_read_block_by_block():
    page = "<h1>Foods</h1><ul><li>Kale: <b>healthy</b></li></ul><table><tr><td>Soda<td>sugar</table>"
    assert paragraphs(page) == ["Foods", "Kale: healthy", "Soda sugar"]


def test_a_huge_page_is_read_whole():
    assert len(paragraphs(article(*(f"{ENGLISH} {number}" for number in range(20_000))))) == 20_000


@pytest.mark.parametrize(("piece", "count"), [("<b>it</b> is ", 100_000), ("it <a href=x>is</a> ", 10_000)])
def test_markup_that_is_slow_to_score_is_read_as_it_is(piece, count):
    assert paragraphs(f"<nav>Home</nav><div>{piece * count}</div>") == [" ".join(["it is"] * count)]


@pytest.mark.parametrize(
    ("body", "content_type", "text"),
    [
        (article(ENGLISH).encode("cp1252"), "text/html; charset=ISO-8859-1", ENGLISH),
        (article(ARABIC, head="<meta charset='windows-1256'>").encode("cp1256"), "text/html", ARABIC),
        (article(ARABIC).encode(), "text/html", ARABIC),
        (article(ENGLISH).encode("utf-16"), "", ENGLISH),
        (
            f"<?xml version='1.0' encoding='utf-8'?>{article(ENGLISH)}".encode(),
            "application/xhtml+xml",
            ENGLISH,
        ),
        (f"{ENGLISH}\r\n\r\n".encode("utf-16"), "text/plain", ENGLISH),
        (article(ARABIC).encode("cp1256"), "text/html", ARABIC),
        (ARABIC.encode("cp1256"), "text/plain", ARABIC),
        (ARABIC.encode("iso-8859-6"), "text/plain; charset=iso-8859-6", ARABIC),
    ],
    ids=range(9),
)
def test_encodings(body, content_type, text):
    assert paragraphs(body, content_type) == [text]


def test_a_pdf_is_known_by_its_content():
    assert paragraphs(pdf("Tea grows on hills."), "application/octet-stream") == ["Tea grows on hills."]


def test_a_pdf_page_past_the_limit_is_left_out():
    with pytest.raises(WebError, match="no text"):
        paragraphs(pdf("a" * 2_000_000), "application/pdf")


def test_wrapped_lines_are_joined_and_finished_ones_are_not():
    text = "Tea is grown by Dr.\rLee on steep hills.\rSoda is sweet\r- and fizzy"
    assert paragraphs(text.encode(), "text/plain") == [
        "Tea is grown by Dr. Lee on steep hills.",
        "Soda is sweet",
        "- and fizzy",
    ]


def test_the_date_of_publication():
    head = "<meta property='article:published_time' content='2019-11-18T23:10:00-05:00'>"
    assert read_page("", article(ENGLISH, head=head).encode(), "text/html").date == "2019-11-18"


def test_pages_read_at_once_do_not_mix():
    pages = [f"<div>{ENGLISH} {number}<p>{ENGLISH}</p></div>" for number in range(100)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(paragraphs, pages)) == list(map(paragraphs, pages))


@given(
    st.lists(st.sampled_from([b"<p>", b"</div>", b"<!--", b"<a ", b"\x1b", b"&#0;", b"<ul>"]) | st.binary())
)
def test_any_bytes_give_printable_text_or_a_reason(pieces):
    try:
        text = "".join(paragraphs(b"".join(pieces)))
    except WebError as error:
        assert str(error).startswith("the page")
    else:
        assert text and min(text) >= " "


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("Mar 3, 2021", "2021-03-03"),
        ("Feb 2021", "2021-02-28"),
        ("", None),
        ("May 5", None),
        ("9" * 40, None),
    ],
)
def test_dates(text, day):
    assert read_date(text) == day


def test_a_terminals_colour_codes_are_left_out():
    assert paragraphs("The \x1b[1;32mbri\x1b[0mdge is open.\x1b[K", "text/plain") == ["The bridge is open."]


@pytest.mark.parametrize("text", [ENGLISH, ARABIC], ids=["en", "ar"])
def test_utf_16_with_no_mark_is_refused_and_not_misread(text):
    with pytest.raises(WebError, match="UTF-16"):
        paragraphs(text.encode("utf-16-le"), "text/plain")
