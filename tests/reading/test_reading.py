"""What the default judge makes of pages that are easy to misread."""

import json

import pytest

from claimeval.reading.checkable import uncheckable
from claimeval.reading.stance import Passage, predict
from tests.reading.checking import HARD_CASES, gathered, verdicts, write_pages

HOAX = "A tiger escaped from Orrel Zoo on Sunday"
RUNNERS = [
    "Al Vann",
    "Bo Glass",
    "Cy Hart",
    "Di Moss",
    "Ed Roe",
    "Fay Lin",
    "Gus Orr",
    "Hal Penn",
    "Ivo Kerr",
]
FILLER = "<p>The town council met as usual, and the market was busy all through the afternoon.</p>" * 40
DEBUNK = f"""<html><head><title>Tiger alert in Orrel</title></head>
<body><article><h1>Tiger alert in Orrel</h1>
<p>A tiger escaped from Orrel Zoo on Sunday, said a message that went round the town.</p>
<p>This is false. Keepers counted every animal that evening.</p>{FILLER}</article></body></html>"""


@pytest.mark.usefixtures("default_models")
@pytest.mark.parametrize("case", HARD_CASES, ids=[case["name"] for case in HARD_CASES])
def test_a_hard_case(case, tmp_path, request):
    if case.get("multilingual"):
        request.getfixturevalue("multilingual_models")
    claims = [case["claim"]]
    assert verdicts(claims, gathered(claims, write_pages(tmp_path, case["pages"])))[0] in case["allowed"]


@pytest.mark.usefixtures("models")
def test_a_debunking_page_makes_the_claim_false_and_is_quoted(cli, category, tmp_path):
    write_pages(tmp_path, {"debunk.html": DEBUNK})
    printed = cli("check", HOAX, "--documents", tmp_path, "--category", category).stdout
    assert "Verdict: false" in printed
    assert "This is false. Keepers counted every animal" in printed


@pytest.mark.usefixtures("models")
@pytest.mark.parametrize(
    ("rating", "verdict"), [("Pants on Fire", "false"), ("True", "true"), ("Half True", "insufficient")]
)
def test_a_pages_own_review_counts_only_for_the_claim_that_it_reviews(tmp_path, rating, verdict):
    review = {"@type": "ClaimReview", "claimReviewed": HOAX, "reviewRating": {"alternateName": rating}}
    page = (
        f'<script type="application/ld+json">{json.dumps(review)}</script><p>We rang Orrel Zoo on Sunday.</p>'
    )
    claims = [HOAX, "Orrel Zoo has bought a tiger for 9,000 crowns"]
    assert verdicts(claims, gathered(claims, write_pages(tmp_path, {"a.html": page}))) == [
        verdict,
        "insufficient",
    ]


@pytest.mark.usefixtures("models")
def test_a_long_imported_passage_is_read_where_it_speaks_of_the_claim():
    filler = "The choir rehearses on Tuesday evenings in the old hall. " * 100
    (found,) = predict([Passage("The bridge is closed.", f"{filler}The bridge is open as usual. {filler}")])
    assert (found.side, found.quote) == (-1, "The bridge is open as usual.")


@pytest.mark.usefixtures("default_models")
def test_a_sentence_among_many_like_it_supports_itself():
    runs = [f"{name} rushed for {100 + row} yards on {20 + row} carries." for row, name in enumerate(RUNNERS)]
    page = " ".join([*runs, *(f"The band played march {number} at half time." for number in range(12))])
    (found,) = predict([Passage(runs[4], page)])
    assert (found.side, found.quote) == (1, runs[4]) and found.confidence > 0.5


def test_the_end_of_a_long_claim_is_read(models):
    opening = " ".join(f"The ferry of pier {number} in Orrel was painted blue." for number in range(30, 60))
    claim = f"{opening} The bridge is closed."
    assert predict([Passage(claim, f"{opening} The bridge is open as usual.")])[0].side == -1
    assert max(len(read[1]) for read in models if isinstance(read, tuple)) < len(opening)


def test_an_old_page_yields_only_on_a_claim_about_the_present():
    def sides(claim):
        pages = [Passage(claim, "Yes.", date="2012-01-01"), Passage(claim, "No.", date="2025-01-01")]
        return [
            found.side for found in predict(pages, lambda _, text: "supports" if "Yes" in text else "refutes")
        ]

    assert sides("Mara Quill is the mayor of Holm") == sides("Mara Quill leads the council") == [0, -1]
    assert sides("Mara Quill founded Holm Tools") == sides("Mara Quill was the mayor in 2012") == [1, -1]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("She resigned from the board last week", "names nobody"),
        ("Last week they raised taxes.", "names nobody"),
        ("It is 900 metres long", "names nobody"),
        ("This is the best", "names nobody"),
        ("I don't know", "asserts nothing"),
        ("Thanks for asking!", "asserts nothing"),
        ("The Holm bridge", "asserts nothing"),
        ("???", "asserts nothing"),
        ("Is the ferry late?", "question"),
        ("The ferry is late. " * 200, "2,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_text_that_cannot_be_checked_says_why_and_gets_no_stance(text, reason):
    assert reason in uncheckable(text)
    assert predict([Passage(text, text)], lambda *_: "supports")[0].side == 0


@pytest.mark.parametrize(
    "text",
    [
        "Honey spoils",
        "The CEO resigned",
        "The ferry sank",
        "It is illegal to feed pigeons",
        "We use a tenth of our brains",
        "She was elected to the Holm Council in 2017",
        "IT spending rose last year",
        "ห้องสมุดเปิดวันอาทิตย์",
    ],
)
def test_a_claim_can_be_checked(text):
    assert uncheckable(text) is None
