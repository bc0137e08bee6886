"""However a table was saved, it gives the same records, or a message that says why not."""

import csv
import gzip
import io
import json
import unicodedata
from zipfile import ZipFile

import pytest

from claimeval.errors import InputError
from tests.files.reading import read_file, write_workbook

RECORDS = [
    {"id": "1", "text": "The café in Zürich opens early, they say", "label": "true", "date": "2024-01-31"},
    {"id": "2", "text": 'Renée said "never; not again"', "label": "false", "date": "2023-03-04"},
    {"id": "3", "text": "Owls nest\nin the tower"},
]
HEADER = ["id", "text", "label", "date"]
ROWS = [[record.get(name, "") for name in HEADER] for record in RECORDS]


def table(rows=(HEADER, *ROWS), lineterminator="\n", **dialect):
    text = io.StringIO()
    csv.writer(text, lineterminator=lineterminator, **dialect).writerows(rows)
    return text.getvalue()


def zipped(**members):
    data = io.BytesIO()
    with ZipFile(data, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


JSON_LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
SAVED = {
    "csv": table(),
    "tsv": table(delimiter="\t"),
    "semicolons": table(delimiter=";"),
    "bars": table(delimiter="|"),
    "windows line ends": table().replace("\n", "\r\n"),
    "old mac line ends": table().replace("\n", "\r"),
    "no last line end": table().rstrip(),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "byte order mark": table().encode("utf-8-sig"),
    "utf-16": table(delimiter="\t").encode("utf-16"),
    "cp1252": table().encode("cp1252"),
    "separate accents": unicodedata.normalize("NFD", table()),
    "title": "Claims, spring\n\n" + table(),
    "separator line": "sep=;\n" + table(delimiter=";"),
    "empty rows": table([HEADER, [], ROWS[0], ["  "], *ROWS[1:], ["", "", "", ""]]),
    "repeated header": table([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "header in words": table([["Claim ID", " Claim Text", "LABEL ", "Date"], *ROWS]),
    "columns reversed": table([row[::-1] for row in (HEADER, *ROWS)]),
    "separator after each row": table([HEADER, *([*row, ""] for row in ROWS)]),
    "short last row": table([HEADER, *ROWS[:2], ROWS[2][:2]]),
    "code fence": f"```csv\n{table()}```\n",
    "spreadsheet booleans": table().replace("true", "WAHR").replace("false", "FALSE"),
    "day first": table().replace("2024-01-31", "31/01/2024").replace("2023-03-04", "04/03/2023"),
    "month first": table().replace("2024-01-31", "1/31/2024").replace("2023-03-04", "3/4/2023"),
    "gzip": gzip.compress(table().encode(), mtime=0),
    "zip": zipped(claims=table()),
    "json lines": JSON_LINES,
    "json lines with remarks": f"```json\n// exported\n\n{JSON_LINES}```\n",
    "json array": json.dumps(RECORDS, indent=2),
    "json array in a code fence": f"```json\n// exported\n{json.dumps(RECORDS, indent=2)}\n```\n",
    "json types": JSON_LINES.replace('"true"', "true").replace('"1"', "1").replace('"2"', "2.0"),
}


@pytest.mark.parametrize("way", SAVED)
def test_each_way_of_saving_gives_the_same_records(read, way):
    assert read(SAVED[way]) == RECORDS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "It’s said that the bridge cost £5m – “far too much”"),
        ("cp1252", "Le maire a déclaré que l'école fermera à Noël"),
        ("cp1252", "Café prices rose"),
        ("cp1251", "Мост через реку закрыт с прошлой недели"),
        ("cp1256", "الجسر مغلق منذ الأسبوع الماضي بسبب الأمطار"),
        ("cp1252", "The mayor’s bridge is shut"),
        ("cp932", "市長は、川にかかる橋が先週から大雨のために閉鎖されていると述べた。"),
        ("cp1250", "Rząd podwyższył podatki w Łodzi"),
        ("cp1250", "Vláda zvýšila daně v Třebíči"),
        ("cp1253", "Η κυβέρνηση αύξησε τους φόρους"),
        ("utf-8", "\x1b[32mRenée Müller\x1b[0m"),
    ],
)
def test_encodings_are_told_apart(read, notes, encoding, text):
    assert read(f"id,text\n1,{text}\n".encode(encoding))[0]["text"] == text
    assert bool(notes) == (encoding != "utf-8")


def test_a_guessed_encoding_is_noted_with_the_words_that_it_gives(read, notes):
    read(("text\n" + "A plain claim\n" * 20_000 + "Rząd podwyższył podatki w Łodzi\n").encode("cp1250"))
    assert "read as cp1250, which gives 'Rząd', 'podwyższył', 'Łodzi'. If that is wrong" in notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("rest", ["é", "市" * 100_000, "😀" * 30_000], ids=["two bytes", "three", "four"])
@pytest.mark.parametrize("plain", range(56, 60))
def test_unicode_is_recognised_wherever_the_sample_cuts_a_character(read, notes, encoding, rest, plain):
    text = "a" * plain + rest
    assert read(table([["text"], [text]]).encode(encoding))[0]["text"] == text
    assert not notes


def test_a_given_encoding_is_used(read):
    assert read("text\nŁódź\n".encode("cp1250"), encoding="cp1250")[0]["text"] == "Łódź"
    with pytest.raises(InputError, match="is not utf-8 text"):
        read("text\nŁódź\n".encode("cp1250"), encoding="utf-8")
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read("text\nA\n", encoding="klingon")


def test_a_typed_list_of_claims_needs_no_quotes(read):
    texts = {record["text"] for record in read("Claim\nOwls hunt, mostly at night\nThe tide is high\n")}
    assert texts == {"Owls hunt, mostly at night", "The tide is high"}


def test_quotes_in_plain_tsv_are_text(read):
    records = read('id\ttext\n1\t"Never," he said\n2\t"It is open\n3\tShut"\n')
    assert [record["text"] for record in records] == ['"Never," he said', '"It is open', 'Shut"']


def test_skipped_titles_and_misspelt_columns_are_noted(read, notes):
    read("My claims\n\ntext,lable\nA,true\n")
    assert "starts at row 3" in notes[0]
    assert "Did you mean 'label'?" in notes[1]


def test_unknown_columns_are_kept_whatever_their_names(read):
    (record,) = read(f"id,text,Notes,notes,Category,#,{'q' * 300},Check\n1,A,a,b,c,d,e,#N/A\n")
    extras = {"notes": "a", "notes_2": "b", "given_category": "c", "q" * 100: "e", "check": "#N/A"}
    assert record == {"id": "1", "text": "A", **extras}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("name;age\nBo;3\n", "no header with the column text"),
        ("id,text\n1,Owls hunt, mostly\n", "row 2: has 3 cells, and the header has 2"),
        ('id,text\n1,"Owls\n2,Tides\n', "row 2: has a quote that is never closed"),
        ("text,Text\nA,B\n", "more than one column 'text'"),
        ("id,text\n1,#NAME?\n", "row 2: text holds the spreadsheet error #NAME"),
        ("id,text\n1.23E+17,A\n", "row 2: id 1.23E.17 is a long number"),
        ("id,text\n1,A\n1,B\n", "rows 2, 3: share the id '1' but differ in text"),
        ("text,label\n,true\n", "row 2: text is empty"),
        ('{"text": "A"}\n{"text": "B",}\n', "line 2: is not valid JSON"),
        ('```json\n[\n{"text": "A",}\n]\n```', "line 3: is not valid JSON"),
        ('{"text": "A", "text": "B"}\n', "line 1: repeats a key: text"),
        ('{"text": "A"}\nnull\n', "line 2: is not an object"),
        ('{"text": ["A"]}\n', "line 1: text holds a list"),
        ('{"text": "A \\ud83d"}\n', "line 1: text holds half of a surrogate pair"),
        pytest.param('{"text": ' + "[" * 50_000 + "\n", "line 1: is nested too deeply", id="nested"),
        (b"%PDF-1.7", "is a PDF"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted Excel file"),
        pytest.param(gzip.compress(table().encode())[:-12], "damaged", id="cut gzip"),
        pytest.param(zipped(a="text", b="text"), "nor a zip of one file", id="zip of two"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_one_message_names_every_fault(read):
    with pytest.raises(InputError) as error:
        read("claim_id,url,stance,strength\n1,a.example,maybe,2\n1,b.example,,\n,c.example,,\n", "evidence")
    assert str(error.value).splitlines()[1:] == [
        "  row 2: stance 'maybe' is not one of supports, refutes, neutral, or empty",
        "  row 2: strength '2' is not a number from 0 to 1",
        "  row 4: claim_id is empty",
    ]


def test_a_workbook_is_read_from_the_sheet_that_fits(tmp_path):
    typed = [[1, ROWS[0][1], True, ROWS[0][3]], [2, ROWS[1][1], False, ROWS[1][3]], ROWS[2]]
    sheets = {"Notes": [["Read me"], ["#DIV/0!"]], "Data": [[], ["Title"], HEADER, *typed], "Empty": []}
    assert read_file(write_workbook(tmp_path / "a.xlsx", sheets), "claims") == RECORDS


def test_a_workbook_with_two_such_sheets_needs_one_named(tmp_path):
    old, new = [["text"], ["Old"]], [["text"], ["New"]]
    with pytest.raises(InputError, match="several sheets"):
        read_file(write_workbook(tmp_path / "a.xlsx", {"A": old, "B": new}), "claims")
    assert (
        read_file(write_workbook(tmp_path / "b.xlsx", {"A": old, "Claims": new}), "claims")[0]["text"]
        == "New"
    )


def test_an_error_cell_is_refused_by_its_row_in_the_sheet(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"A": {4: ["", "text", "label"], 6: ["", "Owls", "#N/A"]}})
    with pytest.raises(InputError, match="row 6: label holds the spreadsheet error #N/A"):
        read_file(path, "claims")
