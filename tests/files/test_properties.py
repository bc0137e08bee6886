"""What holds for any text, and for any bytes."""

import csv
import json
from contextlib import suppress
from datetime import date
from zipfile import ZipFile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from claimeval.errors import InputError
from claimeval.files.atoms import read_atoms
from claimeval.files.dates import first_day
from claimeval.files.records import differences, read_fields
from claimeval.files.writers import csv_lines, json_lines
from tests.files.reading import read_file, write_workbook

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
    kind=st.sampled_from(["claims", "evidence", "ratings", "ranks", "assertions"]),
    top=st.sampled_from(
        [
            b"",
            b"claim_id,url,text,rank,date,x\n",
            b"source,object,value\n",
            b"1\tA\tB\tN/A\n2\t",
            b"1,A,B,N/A\n",
            b'{"text": ',
            b"[{",
            b"PK\x03\x04",
            b"\x1f\x8b",
        ]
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
    path.write_text(json.dumps({"@type": "ClaimReview", "claimReviewed": first} | rest))
    with suppress(InputError):
        assert all(record["text"] for record in read_file(path, "claims"))


WORDS = st.text('ab ,;|"\té', min_size=1, max_size=8).map(str.strip).filter(bool)


@settings(max_examples=300)
@given(
    rows=st.lists(st.tuples(WORDS, st.sampled_from(["true", "false"])), min_size=1, max_size=4),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_table_is_read_as_it_was_written(path, rows, separator, quoting, ending):
    table = [[f"c{number}", text, label] for number, (text, label) in enumerate(rows)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=ending)
        writer.writerows([["id", "text", "label"], *table])
    assert [list(record.values()) for record in read_file(path, "claims")] == table


DATE_FORMATS = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d %b %Y", "%B %d, %Y", "%a, %d %b %Y", "%d-%b-%Y"),
    *("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d. %m. %Y", "%d-%m-%Y", "%d/%m/%Y 00:00", "%d,%m,%Y", "%d%m%Y"),
    *("%d/%m/%y", "%d-%b-%y", "%d_%m_%Y", "%d.%m %Y"),
]


@settings(max_examples=600)
@given(day=st.dates(date(1990, 1, 1), date(2030, 12, 31)), spelling=st.sampled_from(DATE_FORMATS))
def test_a_date_is_read_rightly_or_refused(day, spelling):
    with suppress(InputError):
        assert read_fields({"date": day.strftime(spelling)}) == {"date": day.isoformat()}


CELL_PARTS = [*"0129 ,.:/-+%eE'²٣", "2024", "Jan", "PM", "UTC", "T", "Z", "9" * 30, "inf"]


@settings(max_examples=500)
@given(cell=st.lists(st.sampled_from(CELL_PARTS), max_size=8).map("".join))
def test_any_cell_gives_a_value_in_range_or_an_input_error(cell):
    checks = {"strength": lambda n: 0 <= n <= 1, "rank": lambda n: 0 <= n < 2**63, "date": first_day}
    for name, check in checks.items():
        with suppress(InputError):
            value = read_fields({name: cell})[name]
            assert value is None or check(value)


@given(number=st.decimals(-(10**9), 10**9, places=2).filter(bool))
def test_every_clear_spelling_of_a_number_is_one_value(path, number):
    english = f"{number:,}"
    german = english.translate(str.maketrans(",.", ".,"))
    values = [str(number), f"{float(number):.12E}", english, german]
    values += [english.replace(",", "'"), german.replace(".", "\xa0")]
    rows = [{"source": f"S{at}", "object": "Price", "value": value} for at, value in enumerate(values)]
    assert len(read_file(saved(path, [json.dumps(rows)]), "assertions")) == 1


@settings(max_examples=100)
@given(rest=st.lists(TEXTS, max_size=6).map(",".join), fractions=st.booleans())
def test_any_file_of_atoms_gives_whole_rows_or_an_input_error(path, rest, fractions):
    saved(path, ["domain,value\na,1\n", rest])
    with suppress(InputError):
        domains, values = read_atoms(path, "Owned", ["Domain"], fractions)
        assert len(domains) == len(values) > 0
        assert all(domains)


XML_PARTS = [
    *'<>/"=& A0-',
    "9" * 12,
    "ZZZZ",
    ' t="s"',
    ' t="d"',
    ' s="7"',
    '<c r="B9"><v>1</v></c>',
    "<row>",
    "1e999",
]


@settings(max_examples=300)
@given(at=st.integers(70, 420), length=st.integers(0, 6), part=st.sampled_from(XML_PARTS))
def test_a_damaged_sheet_gives_records_or_an_input_error(path, at, length, part):
    with ZipFile(write_workbook(path, {"A": [["id", "text", "label"], [1, "Owls", True]]})) as archive:
        members = {name: archive.read(name).decode() for name in archive.namelist()}
    sheet = members["xl/worksheets/sheet1.xml"]
    members["xl/worksheets/sheet1.xml"] = sheet[:at] + part + sheet[at + length :]
    with ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    with suppress(InputError):
        assert all(read_file(path, "claims"))
