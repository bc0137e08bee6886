"""Which column is taken for which field, and the readings that are refused or pointed out."""

import json

import pytest

from claimeval.errors import InputError
from claimeval.files.problems import Refusal
from tests.files.reading import load_file, read_file, write_workbook


@pytest.fixture
def load(tmp_path):
    def load(content, kind="claims", **options):
        (tmp_path / "file").write_text(content)
        return load_file(tmp_path / "file", kind, **options)

    return load


def test_the_report_names_each_column(load):
    report, _ = load("Claim ID,Statement,Checked by,score\n1,Owls nest,Bo,0.5\n")
    assert report.columns == {"id": "Claim ID", "text": "Statement"}
    assert report.unused == ["Checked by", "score"]


def test_chosen_columns_win_over_names(read):
    content = "id,text,Headline,Verdict,group\n1,The body,Owls nest,TRUE,Birds\n"
    (record,) = read(content, columns={"text": "headline", "label": "Verdict", "group": ""})
    assert record == {
        "id": "1",
        "text": "Owls nest",
        "label": "true",
        "given_text": "The body",
        "given_group": "Birds",
    }


def test_a_refusal_offers_the_headings(read):
    with pytest.raises(Refusal, match=r"claims.text=NAME") as refusal:
        read("Aussage;Urteil\nEulen nisten;wahr\n")
    assert refusal.value.files[0].headings == ["Aussage", "Urteil"]
    assert (
        read("Aussage;Urteil\nEulen;wahr\n", columns={"text": "Aussage", "label": "Urteil"})[0]["label"]
        == "true"
    )
    with pytest.raises(Refusal, match="no column 'Ruling' for label"):
        read("text\nOwls\n", columns={"label": "Ruling"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("claim_id,url,text,stance\n1,a.example,It is rock,refutes\n", "looks like a file of evidence"),
        ("Claim ID,Link,Text\n1,a.example,It is rock\n", "looks like a file of evidence"),
        (
            '{"id": 1, "source": "a.example", "text": "Rock", "stance": "for"}\n',
            "looks like a file of evidence",
        ),
        ("claim_id,claim,url,text\n1,It is cheese,a.example,It is rock\n", "Both 'claim' and 'text'"),
    ],
)
def test_a_passage_is_not_taken_for_a_claim(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
    assert read(content, columns={"text": "text"})


def test_stances_with_no_text_are_not_taken_for_claims(read):
    content = "claim_id,url,stance\n1,a.example,refutes\n"
    with pytest.raises(InputError, match=r"looks like a file of evidence.*claims.text=\)"):
        read(content)
    assert read(content, columns={"text": ""}) == [{"id": "1", "url": "a.example", "stance": "refutes"}]


def test_claims_may_have_a_url_of_their_own(read):
    assert read("id,text,url\n1,Owls nest,a.example\n")[0]["url"] == "a.example"


@pytest.mark.parametrize(
    ("kind", "content", "suggested"),
    [
        ("claims", "claim,rating\nA,False\n", {"label": "rating"}),
        ("claims", "claim,Verdict\nA,Whopper\n", {"label": "Verdict"}),
        ("claims", "claim,Outcome,Desk\nA,Pants on Fire,North\n", {"label": "Outcome"}),
        ("claims", "claim,label,rating\nA,true,False\n", {}),
        ("evidence", "claim_id,url,label\n1,a.example,REFUTES\n", {"stance": "label"}),
        ("evidence", "claim_id,url,desk\n1,a.example,North\n", {}),
    ],
)
def test_a_label_or_stance_under_another_heading_is_pointed_out(load, notes, kind, content, suggested):
    assert load(content, kind)[0].suggested == suggested
    assert sum("looks like one" in note for note in notes) == len(suggested)


@pytest.mark.parametrize("heading", ["fake", "Is Unreliable", "misinformation_risk", "flag", "y"])
def test_ratings_that_may_count_the_other_way_are_refused(read, heading):
    content = f"domain,{heading}\nliar.example,1\ngood.example,0\n"
    with pytest.raises(InputError, match="may count the other way"):
        read(content, "ratings")
    assert read(content, "ratings", invert_ratings=True) == {"liar.example": 0, "good.example": 1}
    assert read(content, "ratings", columns={"rating": heading})["liar.example"] == 1


def test_a_rating_scale_is_shown_and_can_be_changed(load):
    content = "id,text,label\n1,A,Mostly True\n2,B,PANTS ON FIRE!\n3,C,Unproven\n4,D,false\n"
    report, records = load(content)
    assert report.scale == {"Mostly True": "true", "PANTS ON FIRE!": "false", "Unproven": "none"}
    assert [record.get("ruling") for record in records] == [*report.scale, None]
    assert load(content, scale={"mostly-true": "Half True", "Absent": "true"})[1][0]["label"] == "half-true"


def test_an_unknown_rating_is_asked_about(read):
    with pytest.raises(Refusal, match="--scale") as refusal:
        read("text,label\nA,1\n")
    assert refusal.value.files[0].scale == {"1": None}
    assert read("text,label\nA,1\n", scale={"1": "false"})[0]["label"] == "false"


def test_stray_quotes_do_not_swallow_rows(read, notes):
    rows = ['1\t"We will halve taxes\ttrue', "2\tCrime doubled\tfalse", '3\tIt rained 12"\tfalse']
    content = "\n".join(["id\ttext\tlabel", *rows])
    assert [record["label"] for record in read(content)] == ["true", "false", "false"]
    with pytest.raises(InputError, match="one cell or several rows"):
        read(content + "\n4\tNo label")
    read(content.replace("\t", ","))
    assert "lines that look like rows" in notes[-1]


@pytest.mark.parametrize("row", ["b\tThe fair is in May    false", "b\tThe fair is in May;Mostly True"])
def test_a_short_row_does_not_lose_its_label(read, notes, row):
    with pytest.raises(InputError, match=r"row 2: .* A separator seems to be missing"):
        read(f"id\ttext\tlabel\n{row}\n")
    read("id\ttext\tlabel\nb\tThe fair is in May false\n")
    assert "read as empty: row 2" in notes[-1]


def test_an_unread_sheet_is_named_and_can_be_chosen(tmp_path, notes):
    sheets = {"Claims": [["text"], ["Old"]], "Claims (2)": [["text"], ["New"]], "Evidence": [["url"]]}
    path = write_workbook(tmp_path / "a.xlsx", sheets)
    assert read_file(path, "claims")[0]["text"] == "Old"
    assert "these were not: 'Claims (2)'." in notes[0]
    assert read_file(path, "claims", sheet="Claims (2)")[0]["text"] == "New"


def test_many_faults_of_one_kind_do_not_hide_another(read):
    rows = "".join(f"{number},A,day {number}x,\n" for number in range(40))
    with pytest.raises(InputError, match=r"(?s)35 more like these.*label 'maybe'.*differ in text"):
        read(f"id,text,date,label\n{rows}a,A,,maybe\nb,A,,\nb,B,,\n")


@pytest.mark.parametrize(
    ("texts", "labels", "is_topic"),
    [
        (["Smoking causes cancer", "Exercise is good for the heart"], ["true", ""], True),
        (["The tower is old", "The tower is tall"], ["true", "true"], True),
        (["Ann won the race", "Bo won the race"], ["true", ""], False),
    ],
)
def test_a_group_that_looks_like_a_topic_is_named(read, notes, texts, labels, is_topic):
    read("text,label,group\n" + "".join(f"{t},{label},G\n" for t, label in zip(texts, labels, strict=True)))
    assert any("look like topics instead: 'G'" in note for note in notes) == is_topic


REVIEW = {
    "@type": "ClaimReview",
    "url": "https://checker.example/a",
    "name": "No, owls do not",
    "text": "We rate this false.",
    "claimReviewed": "Owls nest in the café",
    "author": [{"name": "The Checker"}],
    "datePublished": "2020-02-01",
    "itemReviewed": {"author": {"name": "Bo"}, "datePublished": "2020-01-02T00:00:00Z"},
    "reviewRating": {"ratingValue": 5, "alternateName": "Pants on Fire"},
}
GOOGLE = {
    "text": "Owls nest in the café",
    "claimant": "Bo",
    "claimDate": "2020-01-02T00:00:00Z",
    "claimReview": [
        {
            "publisher": {"name": "The Checker"},
            "url": "https://checker.example/a",
            "title": "No, owls do not",
            "reviewDate": "2020-02-01",
            "textualRating": "Pants on Fire",
        }
    ],
}


def feed(*items):
    return {
        "@type": "DataFeed",
        "dataFeedElement": [{"@type": "DataFeedItem", "item": item} for item in items],
    }


@pytest.mark.parametrize(
    "document",
    [
        REVIEW,
        [REVIEW],
        {"@graph": [{"@type": "WebPage"}, REVIEW]},
        feed(None, [REVIEW]),
        {"claims": [GOOGLE]},
    ],
)
@pytest.mark.parametrize(("indent", "encoding"), [(None, "utf-8"), (1, "utf-8-sig"), (1, "utf-16")])
def test_a_review_becomes_the_claim_that_it_reviews(read, document, indent, encoding):
    (record,) = read(json.dumps(document, indent=indent, ensure_ascii=False).encode(encoding))
    assert record == {
        "id": record["id"],
        "text": "Owls nest in the café",
        "label": "false",
        "ruling": "Pants on Fire",
        "speaker": "Bo",
        "date": "2020-01-02",
        "title": "No, owls do not",
        "reviewer": "The Checker",
        "review_url": "https://checker.example/a",
        "review_date": "2020-02-01",
    }


def test_plain_rows_with_a_column_claim_reviewed_keep_their_labels(read):
    assert read('{"id": "a", "claimReviewed": "Owls nest", "label": "false"}') == [
        {"id": "a", "text": "Owls nest", "label": "false"}
    ]


@pytest.mark.parametrize(
    "cell", ["Gazette(https://a.example/x)", "https://a.example/x https://b.example/y", "N/A"]
)
def test_a_url_that_names_no_one_source_is_pointed_out(read, notes, cell):
    read(f"claim_id,url\n1,The Gazette\n1,https://a.example/?u=http://b c\n1,{cell}\n", "evidence")
    (note,) = notes
    assert "nor a source's name in row 4," in note


def test_a_markdown_table_is_read_without_its_rule(read):
    assert read("| id | claim |\n|:---|---:|\n| a | Owls nest |\n") == [{"id": "a", "text": "Owls nest"}]


@pytest.mark.parametrize(
    "rating", [{"alternateName": ["True", "Misleading"]}, [{"name": "True"}, {"alternateName": "Misleading"}]]
)
def test_a_review_with_several_ratings_gives_no_label(read, rating):
    (claim,) = read(json.dumps(REVIEW | {"claimReviewed": "Tea &amp; milk", "reviewRating": rating}))
    assert (claim["text"], claim["label"], claim["ruling"]) == ("Tea & milk", "none", "True / Misleading")


def test_the_faults_of_a_feed_cost_only_their_values(load, notes):
    reviews = [
        REVIEW | {"claimReviewed": "A", "reviewRating": {"alternateName": "Whopper"}},
        REVIEW
        | {
            "claimReviewed": "B",
            "reviewRating": {"ratingValue": 1},
            "itemReviewed": {"datePublished": "soon"},
        },
        REVIEW | {"claimReviewed": None},
        *(
            REVIEW | {"claimReviewed": "C", "reviewRating": {"alternateName": word}}
            for word in ("True", "False")
        ),
    ]
    report, records = load(json.dumps(feed(reviews)))
    assert {record["text"]: record.get("label", "none") for record in records} == dict.fromkeys("ABC", "none")
    assert report.scale == {"Whopper": None, "1 (1 to 5)": None, "Pants on Fire": "false"}
    assert "review 3: text is empty" in notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps(feed([REVIEW], [REVIEW]))[:-40], "not valid JSON"),
        (json.dumps({"@type": "ClaimReview", "text": "We rate this false."}), "has a claimReviewed"),
        (json.dumps({"rows": [{"text": "A"}]}, indent=1), "one JSON object, not an array"),
    ],
)
def test_other_json_is_refused_by_name(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
