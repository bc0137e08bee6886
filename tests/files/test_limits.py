"""Each limit, at its edge and just past it. Those that take long to reach are lowered first."""

import gzip

import pytest

from claimeval.errors import InputError, LimitError
from claimeval.files import limits, problems
from tests.files.reading import read_file, write_workbook


def columns(count):
    return ",".join(["text", *(f"x{number}" for number in range(count - 1))]) + "\nA\n"


@pytest.mark.parametrize(
    ("kind", "make", "limit", "message"),
    [
        ("claims", lambda n: f"id,text\n{'x' * n},A\n", limits.KEY_BYTES, "limit of 500 bytes"),
        (
            "evidence",
            lambda n: f"claim_id,url\n1,{'https://a.example/':x<{n}}\n",
            limits.URL_BYTES,
            "4,000 bytes",
        ),
        ("claims", lambda n: f"text\n{'x' * n}\n", limits.CELL_CHARACTERS, "1,000,000 characters"),
        ("claims", lambda n: '{"text": "A"}'.ljust(n) + "\n", limits.LINE_CHARACTERS, "4,000,000 characters"),
        ("claims", columns, limits.COLUMNS, "200 columns"),
        ("claims", lambda n: "Title\n" * n + "text\nA\n", limits.LINES_ABOVE_HEADER, "no header"),
    ],
)
def test_limit(read, kind, make, limit, message):
    assert len(read(make(limit), kind)) == 1
    with pytest.raises(InputError, match=message):
        read(make(limit + 1), kind)


def test_rows_of_a_list(read, monkeypatch):
    monkeypatch.setattr(limits, "LISTING_ROWS", 2)
    assert len(read("1,a.example\n2,b.example\n", "ranks")) == 2
    with pytest.raises(LimitError, match="limit of 2 rows"):
        read("1,a.example\n2,b.example\n3,c.example\n", "ranks")


def test_unpacked_size(read, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 7)
    assert len(read(gzip.compress(b"text\nA\n"))) == 1
    with pytest.raises(LimitError, match="packed or piped"):
        read(gzip.compress(b"text\nAB\n"))


def test_size_of_a_json_array(read, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 15)
    assert len(read('[{"text": "A"}]')) == 1
    with pytest.raises(LimitError, match="Write it as JSON Lines"):
        read('[{"text": "AB"}]')


def test_a_feed_may_be_of_any_size_but_not_one_review(read, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 200_000)
    reviews = [f'{{"claimReviewed": "{number}", "padding": "{"x" * 60_000}"}}' for number in range(6)]
    assert len(read(f'{{"dataFeedElement": [{",".join(reviews)}]}}')) == 6
    with pytest.raises(LimitError, match="one JSON value past the limit"):
        read(f'{{"@graph": [{",".join(reviews)}]}}')


def test_a_stray_cell_far_from_the_table(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"A": {1: ["text"], 1_000_001: [""] * 19 + ["stray"]}})
    with pytest.raises(LimitError, match="20,000,000 cells"):
        read_file(path, "claims")


def test_reading_stops_when_faults_pile_up(read, monkeypatch):
    monkeypatch.setattr(problems, "MOST_FAULTS", 1_000)
    with pytest.raises(InputError, match="rows 2, 3, 4, 5, 6 and 995 more") as error:
        read("text,label\n" + "A,maybe\n" * 2_000)
    assert "Reading stopped after 1,000 faults" in str(error.value)
