"""Our own parsers of layout, styles, links and replies give a result or a reason, whatever they are fed."""

import json

from hypothesis import example, given, settings
from hypothesis import strategies as st

from claimeval.reading.claims.links import with_links
from claimeval.reading.documents import read_document
from claimeval.reading.judges.llm import _chances
from claimeval.reading.llm import Answer
from tests.loopback.web import pdf

KEPT = "The bridge over the river was opened to traffic on Monday, the council said in a statement."
STYLE = "{ } ; : , . # * > [ ] ( ) /* */ @media !important display none opacity 0 -9999px 1e999 em p x \\"
LINK = ["<p>", "</p>", "<a>", "</a>", "<a href='https://a.example/'>", "<a href='javascript:x'>", "1", "Tea "]
VALUES = st.recursive(
    st.none() | st.floats() | st.sampled_from(['"stance": "', "sup", "ref", ""]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["token", "top_logprobs", "logprob"]), inner)
    ),
)


@given(st.lists(st.sampled_from([*STYLE.split(), " "]), max_size=30).map("".join))
def test_no_style_sheet_breaks_a_page_or_lets_hidden_text_in(style):
    page = f"<style>{style}</style><article><h1>Bridge</h1><div>{KEPT}</div><b hidden>Secret</b>"
    page += f"<i style='{style}'>Aside</i></article>"
    assert "Secret" not in " ".join(block.text for block in read_document(page.encode(), ".html").blocks)


@given(st.lists(st.sampled_from(LINK), max_size=20).map("".join))
def test_each_link_has_a_place_in_the_text_and_a_web_address(markup):
    body = f"<p>{KEPT}</p>{markup}".encode()
    document = with_links(read_document(body, ".html"), body, ".html")
    assert all(document.text[at].strip() and url == "https://a.example/" for at, url in document.links)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 30), st.sampled_from([8, 12, 18])), unique=True))
def test_no_layout_of_a_pdf_doubles_or_invents_a_word(places):
    lines = [
        (50 + 90 * x, 700 - 20 * y, size, f"word{chr(97 + n % 26) * (1 + n // 26)}")
        for n, (x, y, size) in enumerate(places)
    ]
    text = " ".join(block.text for block in read_document(pdf(*lines, (50, 60, 10, KEPT)), ".pdf").blocks)
    assert KEPT in text and text.count("word") <= len(lines)


@given(st.lists(VALUES, max_size=3), st.floats(), st.floats())
@example([], 0.0, float("nan"))
def test_any_token_probabilities_give_chances_for_the_stance(tokens, first, second):
    options = [{"token": "sup", "logprob": first}, {"token": "ref", "logprob": second}]
    tokens = [*tokens, {"token": '"stance": "'}, {"token": "sup", "top_logprobs": options}]
    chances = _chances(Answer({"stance": "supports"}, json.loads(json.dumps(tokens))))
    assert chances[0] == max(chances) and 0.5 <= sum(chances) <= 1 + 1e-9
