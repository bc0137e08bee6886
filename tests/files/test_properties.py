"""What holds for any text, and for any bytes."""

import csv
import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from claimeval.errors import InputError
from claimeval.files.records import differences
from claimeval.files.writers import csv_lines, json_lines
from tests.files.reading import read_file

PIECES = [
    *"=+-@'\",;|\t\r\n \\{[#\0\x85\u2028\ufeff＝",
    "#N/A",
    "```",
    "text",
    "id",
    "1",
    "é",
    "e\u0301",
    "👩",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)
JSON = st.recursive(
    st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXTS,
    lambda inner: st.lists(inner | st.none(), max_size=3) | st.dictionaries(TEXTS, inner, max_size=2),
    max_leaves=4,
)
COLUMNS = ["id", "text", "note"]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "file"


def saved(path, lines):
    path.write_bytes("".join(lines).encode())
    return path


@settings(max_examples=200)
@given(text=TEXTS, note=JSON)
@example(text="=1+1", note="'=1")
@example(text="#N/A", note=3.0)
def test_a_csv_export_is_inert_and_changes_nothing_when_imported(path, text, note):
    (stored,) = read_file(
        saved(path, json_lines(COLUMNS, [{"id": "-1", "text": text, "note": note}])), "claims"
    )
    lines = list(csv_lines(COLUMNS, [stored]))
    for cell in next(csv.reader(lines[1:])):
        if cell.lstrip().startswith(("=", "+", "-", "@")):
            assert float(cell) == stored["note"]
    (record,) = read_file(saved(path, lines), "claims")
    assert record["id"] == "-1"
    assert differences(stored, record) == {}


@settings(max_examples=100)
@given(text=TEXTS.filter(str.strip), note=JSON)
def test_json_lines_keep_text_exactly(path, text, note):
    (first,) = read_file(
        saved(path, json_lines(COLUMNS, [{"id": "1", "text": text, "note": note}])), "claims"
    )
    assert first["text"] == text
    assert read_file(saved(path, json_lines(COLUMNS, [first])), "claims") == [first]


@settings(max_examples=200)
@given(
    kind=st.sampled_from(["claims", "evidence", "ratings", "ranks"]),
    top=st.sampled_from(
        [b"", b"claim_id,url,text,rank,date,x\n", b'{"text": ', b"[{", b"PK\x03\x04", b"\x1f\x8b"]
    ),
    rest=st.binary(max_size=30) | st.lists(TEXTS, max_size=6).map(",".join).map(str.encode),
)
def test_any_bytes_give_records_or_an_input_error(path, kind, top, rest):
    path.write_bytes(top + rest)
    with suppress(InputError):
        assert all(read_file(path, kind))


REVIEW_KEYS = st.sampled_from(
    [
        *("claimReviewed", "claimReview", "reviewRating", "alternateName", "itemReviewed", "author", "name"),
        *("text", "datePublished", "item", "claims", "dataFeedElement", "@value"),
    ]
)
REVIEWS = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(REVIEW_KEYS, inner, max_size=4),
    max_leaves=8,
)


@settings(max_examples=100)
@given(first=REVIEWS, rest=st.dictionaries(REVIEW_KEYS, REVIEWS, max_size=3))
def test_any_review_gives_claims_or_an_input_error(path, first, rest):
    path.write_text(json.dumps({"claimReviewed": first} | rest))
    with suppress(InputError):
        assert all(record["text"] for record in read_file(path, "claims"))
